package hook

import (
	"os"

	"pirules/internal/git"
	"pirules/internal/project"
	"pirules/rules"
	"pirules/steering"
)

// Config is what an event is decided by: the project, and its rules and guards.
// Each part is read on first use, since most events need only one.
type Config struct {
	Project *project.Project

	facts   *Facts
	catalog *rules.Catalog
	policy  *steering.Policy
	memory  *guardMemory
	git     *git.Client
}

// NewConfig returns a project's config, as the host's facts modify it.
func NewConfig(p *project.Project, facts *Facts) *Config {
	return &Config{Project: p, facts: facts}
}

// ForNextEvent returns the config for another event that the same process answers, with the same project and host.
// Only the rules are shared: they are slow to read, and do not depend on the session.
func (c *Config) ForNextEvent(facts *Facts) *Config {
	return &Config{Project: c.Project, facts: facts, catalog: c.catalog}
}

// Rules returns the project's rules.
func (c *Config) Rules() *rules.Catalog {
	if c.catalog == nil {
		c.catalog = openRules(c.Project, c.facts)
	}
	return c.catalog
}

// Policy returns the guards in force.
func (c *Config) Policy() *steering.Policy {
	if c.policy == nil {
		c.policy = steering.Load(c.Project, c.trust(), c.guardMemory().Files)
	}
	return c.policy
}

// Git returns the client through which this event asks git.
func (c *Config) Git() *git.Client {
	if c.git == nil {
		c.git = git.NewClient(c.Project.Env, git.Budget)
	}
	return c.git
}

// IsOlder reports whether a file was there at the user's last message. With no message on record, every file was.
func (c *Config) IsOlder(path string) bool {
	prompted := promptedAt(c.facts, NewState(c.Project, c.facts))
	info, err := os.Lstat(path)
	return err != nil || prompted.IsZero() || info.ModTime().Before(prompted)
}
