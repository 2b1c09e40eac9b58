package hook

import (
	"time"

	"pirules/state"
)

// guardMemory is what a session remembers about guards. Every tool call reads it, so it has a small file of its own,
// which is read without the session's lock and is absent while there is nothing to remember.
type guardMemory struct {
	// Off gives the guards and checks that the user has switched off, each with the time at which it is on again.
	// The zero time stands for the rest of the session.
	Off map[string]time.Time `json:"off,omitempty"`
}

var guardMemoryFormat = state.Format[guardMemory]{Version: 1}

func (s *State) guardMemoryPath() string { return s.store.Path(s.key) + ".guards" }

// guardMemory returns what the session remembers about guards, as last saved.
func (c *Config) guardMemory() *guardMemory {
	if c.memory != nil {
		return c.memory
	}
	c.memory = &guardMemory{}
	saved := NewState(c.Project, c.facts)
	if saved.key.Session != "" && saved.store.Dir != "" {
		*c.memory = guardMemoryFormat.Peek(saved.guardMemoryPath())
	}
	return c.memory
}

// SwitchedOff reports whether the user has switched a guard or a check off with /guards off.
func (c *Config) SwitchedOff(name string) bool {
	until, off := c.guardMemory().Off[name]
	return off && (until.IsZero() || c.facts.Now.Before(until))
}
