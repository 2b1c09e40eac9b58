package checks

import (
	"cmp"
	"path/filepath"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/git"
	"pirules/internal/jsonc"
)

// Trust is whether the user has agreed to some checks. It completes "the checks ...".
type Trust string

// The degrees of trust.
const (
	Own       Trust = "are your own, and need no trust"
	Trusted   Trust = "are trusted until they change"
	Changed   Trust = "have changed since you trusted them"
	Untrusted Trust = "are not trusted yet"
)

// switchedOff is why a check is skipped whose name /guards off has been given.
const switchedOff = "switched off"

// Set is the checks of one config file. They are trusted together.
type Set struct {
	File   string
	Trust  Trust
	Checks []Check
}

// ID is what trust is recorded by. Comments, layout and the file's other keys do not change it.
func (s Set) ID() string {
	var ids []string
	for _, check := range s.Checks {
		ids = append(ids, check.ID())
	}
	return digest(ids)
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

// IsTrusted reports whether the user has agreed to the checks as they now are.
func (s Set) IsTrusted() bool { return s.Trust == Own || s.Trust == Trusted }

// Standing says whether the checks are trusted, in a sentence with no full stop. Display words the file's path.
func (s Set) Standing(display func(path string) string) string {
	return "The checks in " + display(s.File) + " " + string(s.Trust)
}

func (s Set) switchedOn() []Check {
	return slices.DeleteFunc(slices.Clone(s.Checks), func(check Check) bool { return check.Skipped == switchedOff })
}

// Config is the checks that a project's config files define, outermost file first.
type Config struct {
	Sets   []Set
	Faults []*diag.Diagnostic
}

// Add takes in the checks of the set's file, which run in dir.
func (c *Config) Add(set Set, source *jsonc.File, dir string, isSwitchedOff func(name string) bool) {
	checks, faults := Read(source, dir)
	c.Faults = append(c.Faults, faults...)
	for _, check := range checks {
		if isSwitchedOff(check.Name) {
			check.Skipped = switchedOff
		}
		set.Checks = append(set.Checks, check)
	}
	if len(set.Checks) > 0 {
		c.Sets = append(c.Sets, set)
	}
}

// NeedingTrust returns the project's own sets.
func (c Config) NeedingTrust() []Set {
	return slices.DeleteFunc(slices.Clone(c.Sets), func(set Set) bool { return set.Trust == Own })
}

// Judge settles the trust in each set by the record, which holds the IDs of the trusted sets by their files.
// The fault, which may be nil, is why it cannot be read.
func (c *Config) Judge(record map[string][]string, fault *diag.Diagnostic) {
	c.Faults = slices.DeleteFunc(c.Faults, isOfRecord)
	if fault != nil {
		c.Faults = append(c.Faults, fault)
	}
	for i, set := range c.Sets {
		shared := set.Shared()
		switch {
		case set.Trust == Own:
		case slices.Contains(record[set.File], set.ID()) || slices.Contains(record[shared.File], shared.ID()):
			c.Sets[i].Trust = Trusted
		case len(record[set.File]) > 0 || len(record[shared.File]) > 0:
			c.Sets[i].Trust = Changed
		}
	}
}

// isOfRecord tells the fault that Judge was given from those of entries, which have a line.
func isOfRecord(fault *diag.Diagnostic) bool { return fault.Line == 0 }

// All returns every check, each with the reason why it is skipped.
func (c Config) All() (all []Check) {
	for _, set := range c.Sets {
		for _, check := range set.Checks {
			if !set.IsTrusted() {
				check.Skipped = cmp.Or(check.Skipped, "not trusted: run `pirules trust`")
			}
			all = append(all, check)
		}
	}
	return all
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
func (c *Consent) isSkipped(set Set) bool {
	return !set.IsTrusted() && !slices.Contains(c.Agreed, set.ID()) && len(set.switchedOn()) > 0
}

// inForce returns the checks that the session runs: those that are trusted, and not switched off.
func (c *Consent) inForce(in Scene) (inForce []Check) {
	for _, set := range in.Sets {
		if !c.isSkipped(set) {
			inForce = append(inForce, set.switchedOn()...)
		}
	}
	return inForce
}

// seek takes in the user's answer, or asks about the sets on which there has been none.
func (c *Consent) seek(in Scene) Step {
	step := Step{Faults: in.Faults}
	canAsk := in.CanAsk && in.Answer == nil && !in.Unsaved
	approves := in.Answer != nil && *in.Answer
	var asking []string
	for _, set := range in.Sets {
		// An answer is about the checks that were shown, even if their file has changed while the dialog was open.
		switch {
		case !c.isSkipped(set):
		case approves && slices.Contains(c.Asking, set.ID()):
			step.Agreed = append(step.Agreed, set)
			c.Agreed = append(c.Agreed, set.ID())
		case canAsk && !slices.Contains(c.Asked, set.ID()):
			step.Ask = append(step.Ask, set)
			asking = append(asking, set.ID())
		default:
			step.warnOnce(set.Standing(in.Display) + ", so they are skipped. To see them and let them run: pirules trust")
		}
	}
	if in.Answer != nil {
		c.Asked = append(c.Asked, c.Asking...)
	}
	if in.Answer != nil || asking != nil {
		c.Asking = asking
	}
	return step
}

// Recorded notes that the record now decides, so that `pirules trust --revoke` reaches this session too.
func (c *Consent) Recorded() { c.Agreed = nil }
