package hook

import (
	"cmp"
	"slices"
	"time"

	"pirules/internal/git"
	"pirules/internal/project"
	"pirules/internal/tree"
	"pirules/rules"
	"pirules/state/checkpoint"
	"pirules/steering"
	"pirules/steering/builtin"
)

// Config is what an event is decided by: the project, and its rules and guards.
// Each part is read on first use, since most events need only one.
type Config struct {
	Project *project.Project

	facts   *Facts
	catalog *rules.Catalog
	policy  *steering.Policy
	memory  *steering.Memory
	git     *git.Client
	older   func(path string) bool
	// hasWaited says that a call of this process has already waited for a checkpoint in vain.
	hasWaited bool
}

// NewConfig returns a project's config, as the host's facts modify it.
func NewConfig(p *project.Project, facts *Facts) *Config {
	return &Config{Project: p, facts: facts}
}

// ForNextEvent returns the config for another event that the same process answers, with the same project and host.
// Only the rules are shared: they are slow to read, and do not depend on the session.
func (c *Config) ForNextEvent(facts *Facts) *Config {
	return &Config{Project: c.Project, facts: facts, catalog: c.catalog, hasWaited: c.hasWaited}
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

// timeline returns the session's view of the checkpoints.
func (c *Config) timeline() checkpoint.Session {
	timeline := checkpoint.Of(c.Project, cmp.Or(loggedSession(c.facts.SessionID), "-")).For(c.facts.ParentSession)
	isKeeper := func(g steering.Guard) bool { return g.Name == builtin.Keeper }
	timeline.NoCopies = !slices.ContainsFunc(c.Policy().Guards, isKeeper) || c.SwitchedOff(builtin.Keeper)
	return timeline
}

// TreeID returns the ID of the session's files as they are now, or "" if that cannot be told at once.
func (c *Config) TreeID() tree.ID { return c.timeline().TreeID() }

// IsOlder reports whether a file holds work that was there at the user's last message. With no message on record, all do.
func (c *Config) IsOlder(path string) bool {
	if c.older == nil {
		c.older = c.timeline().Older(c.lastMessage())
	}
	return c.older(path)
}

// lastMessage returns when the user last wrote, or the zero time. A host may say so before a checkpoint marks it.
func (c *Config) lastMessage() time.Time {
	logged := c.timeline().LastMessage().Time
	said := time.UnixMilli(c.facts.PromptedAt)
	if c.facts.PromptedAt > 0 && c.facts.ParentSession == "" && said.After(logged) {
		return said
	}
	return logged
}
