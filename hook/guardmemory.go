package hook

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pirules/internal/diag"
	"pirules/state"
	"pirules/steering"
)

// guardMemory is what a session remembers about guards. Every tool call reads it, so it has a small file of its own,
// which is read without the session's lock and is not made while there is nothing to remember.
type guardMemory struct {
	// Off gives the guards and checks that the user has switched off, each with the time at which it is on again.
	// The zero time stands for the rest of the session.
	Off map[string]time.Time `json:"off,omitempty"`
	// Approved lists the guards whose questions the user has answered with yes for the whole session.
	Approved []string `json:"approved,omitempty"`
	// Files holds the last content of each config file that was not broken.
	Files steering.Texts `json:"files,omitempty"`
}

var guardMemoryFormat = state.Format[guardMemory]{Version: 1}

func (s *State) guardMemoryPath() string { return s.store.Path(s.key) + ".guards" }

// guardMemory locks the session, and returns what it remembers about guards, to be changed.
func (s *State) guardMemory() *guardMemory {
	if s.guards == nil {
		s.guards, _ = open(s, guardMemoryFormat, s.guardMemoryPath())
	}
	return s.guards
}

// guardMemory returns what the session remembers about guards, as last saved. Changes to the result are not kept.
func (c *Config) guardMemory() *guardMemory {
	if c.memory != nil {
		return c.memory
	}
	c.memory = &guardMemory{}
	saved := NewState(c.Project, c.facts)
	if saved.hasFiles() {
		*c.memory = guardMemoryFormat.Peek(saved.guardMemoryPath())
	}
	return c.memory
}

// SwitchedOff reports whether the user has switched a guard or a check off with /guards off.
func (c *Config) SwitchedOff(name string) bool {
	until, off := c.guardMemory().Off[name]
	return off && !hasRunOut(until, c.facts.Now)
}

func hasRunOut(until, now time.Time) bool { return !until.IsZero() && !now.Before(until) }

func (c *Config) trust() steering.Trust { return steering.Trust(c.facts.trusted()) }

// forgetGuards starts the guards afresh from the files on disk. A session can be resumed weeks later,
// so what the user has allowed for it ends here too.
func forgetGuards(facts *Facts, config *Config, state *State) Outcome {
	config.memory = &guardMemory{}
	config.policy = nil

	memory := state.guardMemory()
	wereOff := slices.Sorted(maps.Keys(memory.Off))
	*memory = guardMemory{Files: config.Policy().Texts(nil)}
	return onAgain(facts, memory, wereOff, "the session was started again")
}

// watchGuards keeps the memory up to date, and tells the user how the guards have changed since the last event.
// While nothing has, it takes no lock.
func watchGuards(facts *Facts, config *Config, state *State) Outcome {
	if facts.SessionID == "" {
		return Outcome{}
	}
	var out Outcome
	for _, file := range config.Policy().Files {
		if file.Gone {
			out.Add(warnOnce("%s", goneNotice(config, file)))
		}
	}
	seen := config.guardMemory()
	if !maps.Equal(seen.Files, config.Policy().Texts(seen.Files)) {
		out.Add(rememberFiles(config, state))
	}
	for _, until := range seen.Off {
		if hasRunOut(until, facts.Now) {
			out.Add(endTimedSwitches(facts, state))
			break
		}
	}
	return out
}

func goneNotice(config *Config, file *steering.File) string {
	return config.Project.Display(file.Path) + " is gone. Its guards stay in force until /reload."
}

// rememberFiles records the config files' new content, and announces each guard that it weakens.
func rememberFiles(config *Config, state *State) Outcome {
	// A call that runs beside this one may have done it already, so the comparison is made again under the lock.
	memory := state.guardMemory()
	before := memory.Files
	if state.fault != nil {
		before = config.guardMemory().Files
	}
	after := config.Policy().Texts(before)
	memory.Files = after

	p := config.Project
	weakened := steering.Recall(p, config.trust(), after).Weakened(steering.Recall(p, config.trust(), before))
	if len(weakened) == 0 {
		return Outcome{}
	}
	var changed []string
	for _, path := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		if before[path] != after[path] {
			changed = append(changed, p.Display(path))
		}
	}
	slices.Sort(changed)
	text := fmt.Sprintf("A change to %s switches off or softens these guards: %s.",
		strings.Join(slices.Compact(changed), " and "), steering.JoinNames(weakened))
	if state.fault != nil {
		return warnOnce("%s", text) // the change cannot be recorded, so every call finds it again
	}
	return notify(diag.Warning, text)
}

func endTimedSwitches(facts *Facts, state *State) Outcome {
	memory := state.guardMemory()
	var ended []string
	for _, name := range slices.Sorted(maps.Keys(memory.Off)) {
		if hasRunOut(memory.Off[name], facts.Now) {
			delete(memory.Off, name)
			ended = append(ended, name)
		}
	}
	return onAgain(facts, memory, ended, "its time has run out")
}

// onAgain tells the user, the footer and the audit log that guards which were off have come back by themselves.
func onAgain(facts *Facts, memory *guardMemory, names []string, cause string) Outcome {
	if len(names) == 0 {
		return Outcome{}
	}
	out := memory.footer()
	for _, name := range names {
		out.Add(notify(diag.Info, fmt.Sprintf("%s is on again: %s.", name, cause)))
	}
	out.Add(auditSwitch(facts, state.SwitchedOn, cause, names...))
	return out
}

// footer is an outcome that shows what is switched off, or clears that part of the footer.
func (m *guardMemory) footer() Outcome {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(m.Off)) {
		until := m.Off[name]
		if !until.IsZero() {
			name += " until " + clockTime(until)
		}
		parts = append(parts, name)
	}
	footer := Footer{Key: "guards"}
	if len(parts) > 0 {
		footer.Text = "guards off: " + steering.JoinNames(parts)
	}
	return Outcome{Verdict: Verdict{Footers: []Footer{footer}}}
}

func clockTime(moment time.Time) string { return moment.Local().Format("15:04") }
