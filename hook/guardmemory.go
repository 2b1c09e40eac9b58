package hook

import (
	"pirules/internal/diag"
	"pirules/state"
	"pirules/steering"
)

// Every tool call reads the guards' memory, so it has a small file of its own,
// which is read without the session's lock and is not made while there is nothing to remember.

var guardMemoryFormat = state.Format[steering.Memory]{Version: 1}

func (s *State) guardMemoryPath() string { return s.store.Path(s.key) + ".guards" }

// guardMemory locks the session, and returns what it remembers about guards, to be changed.
func (s *State) guardMemory() *steering.Memory {
	if s.guards == nil {
		s.guards, _ = open(s, guardMemoryFormat, s.guardMemoryPath())
	}
	return s.guards
}

// guardMemory returns what the session remembers about guards, as last saved. Changes to the result are not kept.
func (c *Config) guardMemory() *steering.Memory {
	if c.memory != nil {
		return c.memory
	}
	c.memory = &steering.Memory{}
	saved := NewState(c.Project, c.facts)
	if saved.hasFiles() {
		*c.memory = guardMemoryFormat.Peek(saved.guardMemoryPath())
	}
	return c.memory
}

// SwitchedOff reports whether the user has switched a guard or a check off with /guards off.
func (c *Config) SwitchedOff(name string) bool { return c.guardMemory().IsOff(name, c.facts.Now) }

func (c *Config) trust() steering.Trust { return steering.Trust(c.facts.trusted()) }

// watchGuards keeps the memory up to date, and tells the user how the guards have changed since the last event.
// While nothing has, it takes no lock.
func watchGuards(facts *Facts, config *Config, state *State) Outcome {
	if facts.SessionID == "" {
		return Outcome{}
	}
	var out Outcome
	for _, notice := range config.Policy().Gone {
		out.Add(warnOnce("%s", notice))
	}
	if !config.guardMemory().HasSeen(config.Policy()) {
		out.Add(seeConfigFiles(config, state))
	}
	if len(config.guardMemory().Overdue(facts.Now)) > 0 {
		out.Add(announceSwitches(facts, state, state.guardMemory().EndOverdue(facts.Now)...))
	}
	return out
}

func seeConfigFiles(config *Config, state *State) Outcome {
	// A call that runs beside this one may have done it already, so the comparison is made again under the lock.
	memory := state.guardMemory()
	if state.fault != nil {
		memory = new(*config.guardMemory())
	}
	notice := memory.See(config.Policy())
	switch {
	case notice == "":
		return Outcome{}
	case state.fault != nil:
		return warnOnce("%s", notice) // the change cannot be recorded, so every call finds it again
	}
	return notify(diag.Warning, notice)
}

// announceSwitches tells the user, the footer and the audit log what has been switched.
func announceSwitches(facts *Facts, saved *State, switches ...steering.Switch) Outcome {
	var out Outcome
	var lines writeAudit
	for _, each := range switches {
		out.Add(notify(each.Level, each.Notice))
		decision := state.SwitchedOff
		if each.On {
			decision = state.SwitchedOn
		}
		if each.Name != "" {
			lines = append(lines, auditLine(facts, decision, each.Name, "/guards", each.Cause))
			out.Footers = []Footer{{Key: "guards", Text: saved.guardMemory().Footer()}}
		}
	}
	out.Add(lines.outcome())
	return out
}
