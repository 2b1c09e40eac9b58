package checks

import (
	"fmt"
	"path/filepath"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/git"
	"pirules/internal/jsonc"
)

// Config is the checks that a project's config files define, outermost file first, and which of them may run.
type Config struct {
	Sets   []Set
	Faults []*diag.Diagnostic
	// OnRecord holds the IDs of the sets that the user trusts, by their files.
	OnRecord map[string][]string
	// TrustFault is why that record cannot be read. No project's checks are trusted then.
	TrustFault error
	// SwitchedOff tells the names that /guards off has been given.
	SwitchedOff func(name string) bool
	// Display words a path for the user.
	Display func(path string) string
}

// Add takes in the checks of the set's file, which run in dir.
func (c *Config) Add(set Set, source *jsonc.File, dir string) {
	var faults []*diag.Diagnostic
	set.Checks, faults = Read(source, dir)
	c.Faults = append(c.Faults, faults...)
	if len(set.Checks) > 0 {
		c.Sets = append(c.Sets, set)
	}
}

// Own returns the project's own sets, which need trust.
func (c *Config) Own() []Set {
	return slices.DeleteFunc(slices.Clone(c.Sets), func(set Set) bool { return set.Global })
}

// Shared returns the set as it would be in its repository's main worktree. Trust is recorded for that,
// and so holds in every worktree.
func (s Set) Shared() Set {
	root := git.Root(filepath.Dir(s.File))
	main := mainWorktree(root)
	shared := Set{File: moved(s.File, root, main)}
	for _, check := range s.Checks {
		check.Dir = moved(check.Dir, root, main)
		shared.Checks = append(shared.Checks, check)
	}
	return shared
}

// Trusted reports whether the user has agreed to a file's checks as they now are.
func (c *Config) Trusted(set Set) bool {
	isOnRecord := func(set Set) bool { return slices.Contains(c.OnRecord[set.File], set.ID()) }
	return set.Global || isOnRecord(set) || isOnRecord(set.Shared())
}

// Standing says whether the checks of a file are trusted, in a sentence with no full stop.
func (c *Config) Standing(set Set) string {
	subject := "The checks in " + c.Display(set.File)
	switch {
	case set.Global:
		return subject + " are your own, and need no trust"
	case c.Trusted(set):
		return subject + " are trusted until they change"
	case len(c.OnRecord[set.File]) > 0 || len(c.OnRecord[set.Shared().File]) > 0:
		return subject + " have changed since you trusted them"
	}
	return subject + " are not trusted yet"
}

func (c *Config) switchedOn(set Set) []Check {
	return slices.DeleteFunc(slices.Clone(set.Checks), func(check Check) bool { return c.SwitchedOff(check.Name) })
}

// Names lists the names that /guards off takes.
func (c *Config) Names() []string {
	var names []string
	for _, set := range c.Sets {
		for _, check := range set.Checks {
			names = append(names, check.Name)
		}
	}
	return names
}

// Skipped completes "the check is ..." for one that does not run, and is else "".
func (c *Config) Skipped(set Set, check Check) string {
	switch {
	case c.SwitchedOff(check.Name):
		return "switched off"
	case !c.Trusted(set):
		return "not trusted: run `pirules trust`"
	}
	return ""
}

// Lines describes each check on one line, for /guards.
func (c *Config) Lines() []string {
	var lines []string
	for _, set := range c.Sets {
		for _, check := range set.Checks {
			line := fmt.Sprintf("%s (%s:%d)", check.Name, c.Display(set.File), check.At.Line)
			if skipped := c.Skipped(set, check); skipped != "" {
				line += ", " + skipped
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// Consent is what a session has asked the user about its checks. Each list holds the IDs of sets.
type Consent struct {
	// Asking holds those that the open question shows, and Asked those on which the user has answered.
	Asking []string `json:"asking,omitempty"`
	Asked  []string `json:"asked,omitempty"`
	// Agreed holds those that the user trusts, but that are not on record.
	Agreed []string `json:"agreed,omitempty"`
}

// isSkipped reports a set that would run if it were trusted.
func (c *Consent) isSkipped(set Set, config *Config) bool {
	isTrusted := config.Trusted(set) || slices.Contains(c.Agreed, set.ID())
	return !isTrusted && len(config.switchedOn(set)) > 0
}

// inForce returns the checks that the session runs: those that are trusted, and not switched off.
func (c *Consent) inForce(config *Config) []Check {
	var inForce []Check
	for _, set := range config.Sets {
		if !c.isSkipped(set, config) {
			inForce = append(inForce, config.switchedOn(set)...)
		}
	}
	return inForce
}

// seek takes in the user's answer, or asks about the sets on which there has been none.
func (c *Consent) seek(in Scene) Step {
	step := Step{Faults: in.Config.Faults}
	if in.Config.TrustFault != nil {
		step.warnOnce(fmt.Sprintf("The record of trusted checks cannot be read: %v.", in.Config.TrustFault))
	}
	canAsk := in.CanAsk && in.Answer == nil && !in.Unsaved
	approves := in.Answer != nil && *in.Answer
	for _, set := range in.Config.Sets {
		// An answer is about the checks that were shown, even if their file has changed while the dialog was open.
		switch {
		case !c.isSkipped(set, in.Config):
		case approves && slices.Contains(c.Asking, set.ID()):
			step.Agreed = append(step.Agreed, set)
		case canAsk && !slices.Contains(c.Asked, set.ID()):
			step.Ask = append(step.Ask, set)
		default:
			step.warnOnce(in.Config.Standing(set) + ", so they are skipped. To see them and let them run: pirules trust")
		}
	}
	c.Agreed = append(c.Agreed, setIDs(step.Agreed)...)
	if in.Answer != nil {
		c.Asked = append(c.Asked, c.Asking...)
		c.Asking = nil
	}
	if step.Ask != nil {
		c.Asking = setIDs(step.Ask)
	}
	return step
}

// Recorded notes that the record now decides on some sets, so that `pirules trust --revoke` reaches this session too.
func (c *Consent) Recorded(sets []Set) {
	ids := setIDs(sets)
	c.Agreed = slices.DeleteFunc(c.Agreed, func(id string) bool { return slices.Contains(ids, id) })
}

func setIDs(sets []Set) []string {
	var ids []string
	for _, set := range sets {
		ids = append(ids, set.ID())
	}
	return ids
}
