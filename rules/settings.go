package rules

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/textfile"
)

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

// Survey reads the rules of the working folder, and adds a diagnostic for whole folders of rules that are not read.
func (c *Catalog) Survey() {
	c.governing(c.project.RealDir)
	c.report(c.userRulesOff(), c.onlyUnreadRules())
}

// userRulesOff warns when the repository's rules.json keeps rules of the user's own from loading.
func (c *Catalog) userRulesOff() *diag.Diagnostic {
	if c.config.path == c.users.path || c.config.fault != nil {
		return nil
	}
	var lost []string
	for _, source := range inScope(c.users.sources(), userScope) {
		dir := userDir(c.project, source.layout())
		if !slices.Contains(c.sources, source) && hasEntries(dir) {
			lost = append(lost, c.project.Display(dir))
		}
	}
	if lost == nil {
		return nil
	}
	return diag.Position{File: c.config.path}.
		Warnf("user-rules-off", "this file switches off your own rules in %s", abridge(lost)).
		Fixf(`if that is not meant, remove "enabled": false, or list the "user" sources under "sources"`)
}

func hasEntries(dir string) bool {
	entries, _ := textfile.ReadDir(dir) // most of the user's folders do not exist
	return len(entries) > 0
}

// onlyUnreadRules says how to load Cursor's or Copilot's rules, in a repository that has no others.
// Whoever lists the sources has made that choice already.
func (c *Catalog) onlyUnreadRules() *diag.Diagnostic {
	isRepos := func(r *Rule) bool { return !r.folder.isUsers }
	hasOwnRules := slices.ContainsFunc(c.governing(c.project.RealDir), isRepos)
	if hasOwnRules || c.config.Sources != nil || !c.config.enabled() {
		return nil
	}
	unread := c.unreadSources()
	if unread == nil {
		return nil
	}
	dir := filepath.Join(c.project.Root, unread[0].layout().dir)
	return diag.Position{File: dir}.
		Warnf("unread", "this repository's only rules are written for another tool, and are not read by default").
		Fixf("%s", c.howToRead(unread))
}

// Unread returns a note on each of the repository's rules folders that exists, but is not among the sources.
func (c *Catalog) Unread() []string {
	var notes []string
	for _, source := range c.unreadSources() {
		notes = append(notes, source.layout().dir+" is not read. To read it, "+c.howToRead([]Source{source}))
	}
	return notes
}

func (c *Catalog) unreadSources() []Source {
	var unread []Source
	for _, layout := range layouts {
		source := Source{repoScope, layout.kind}
		if !slices.Contains(c.config.listed(), source) && paths.IsDir(filepath.Join(c.project.Root, layout.dir)) {
			unread = append(unread, source)
		}
	}
	return unread
}

// howToRead words a change that adds sources and loses none.
func (c *Catalog) howToRead(sources []Source) string {
	var entries []string
	for _, source := range slices.Concat(c.config.ExtraSources, sources) {
		entries = append(entries, fmt.Sprintf(`{"scope": %q, "kind": %q}`, source.Scope, source.Kind))
	}
	// A new file in the repository would take the place of the user's.
	file := c.project.Display(cmp.Or(c.ConfigFile, RepoConfig(c.project)))
	return fmt.Sprintf(`set {"extraSources": [%s]} in %s`, abridge(entries), file)
}
