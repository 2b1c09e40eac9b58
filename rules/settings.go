package rules

import "cmp"

// settings is what the repository's rules.json and the user's come to.
type settings struct {
	// config is the repository's file if there is one, and else the user's.
	config configFile
	// own governs the user's own folders. It differs from config where the repository has no say over those.
	own configFile
	// users is the user's file as it stands.
	users   configFile
	sources []Source
}

// configure reads the two files, of which either may be "", and applies the host's patches.
func (c *Catalog) configure(repoPath, userPath string) {
	repo := c.readConfig(repoPath)
	c.users = c.readConfig(userPath)
	confined := repo.path != "" && c.host.Untrusted
	switch {
	case repo.path == "":
		c.config, c.own = c.users, c.users
		c.reportConfig(c.users, "no rules load")
	case confined:
		c.config, c.own = repo, c.users
		c.reportConfig(repo, "none of the project's rules load")
		c.reportConfig(c.users, "none of your own rules load")
	default:
		c.config, c.own = repo, repo
		c.own.FollowSymlinks = cmp.Or(c.users.FollowSymlinks, repo.FollowSymlinks)
		c.reportConfig(repo, "no rules load")
	}
	c.ConfigFile = c.config.path

	for _, data := range c.host.Patches {
		patch := c.readPatch(data)
		c.config.apply(patch)
		c.own.apply(patch)
		c.users.apply(patch)
	}
	c.sources = c.config.sources()
	if confined {
		c.sources = append(inScope(c.sources, repoScope), inScope(c.own.sources(), userScope)...)
	}
}

func (c *Catalog) reportConfig(file configFile, consequence string) {
	c.report(file.warnings...)
	if file.fault != nil {
		file.fault.Message = consequence + ": " + file.fault.Message
		c.report(file.fault)
	}
}

// Enabled reports whether any rule may be sent.
func (c *Catalog) Enabled() bool { return c.config.enabled() || c.own.enabled() }
