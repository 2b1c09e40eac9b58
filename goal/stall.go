package goal

import (
	"encoding/json"
	"slices"
	"strconv"
	"time"
)

const (
	staleToWarn  = 3
	staleToPause = 6
	waitSeconds  = 30  // a turn that sleeps this long is waiting
	maxWaits     = 12  // in a row
	recentCalls  = 100 // how many calls a repeat is looked for among
)

// Call is a finished tool call.
type Call struct {
	Tool   string
	Input  map[string]any
	Output string
	Failed bool
	Slept  time.Duration // how long a shell call has waited in sleep commands
}

// isWork reports a call that does more than read the status.
func (c Call) isWork() bool {
	return !slices.Contains([]string{getTool, "TaskList", "TaskGet"}, c.Tool) && (c.Tool != updateTool || !c.Failed)
}

// Stall tracks whether recent turns have found out anything new.
type Stall struct {
	Recent []string `json:"recent,omitempty"` // digests of calls with their results
	Stale  int      `json:"stale,omitempty"`  // turns in a row
	Waits  int      `json:"waits,omitempty"`
}

// observe takes in a turn. For a stale one it returns how many there have been in a row, else 0.
func (s *Stall) observe(calls []Call) int {
	if len(calls) == 0 {
		return 0
	}
	earlier, fresh, slept := slices.Clone(s.Recent), false, 0.0
	for _, call := range calls {
		// The goal's own counters move on every turn, and are no news. Its tools ignore extra arguments.
		if call.Tool == getTool {
			call.Output = ""
		}
		if call.Tool == getTool || call.Tool == updateTool {
			call.Input = nil
		}
		input, _ := json.Marshal(call.Input) // it was decoded from JSON
		id := digest(call.Tool+string(input)+strconv.FormatBool(call.Failed), call.Output)
		fresh = fresh || !slices.Contains(earlier, id)
		s.Recent = append(slices.DeleteFunc(s.Recent, func(other string) bool { return other == id }), id)
		s.Recent = s.Recent[max(0, len(s.Recent)-recentCalls):]
		slept += call.Slept.Seconds()
	}
	switch {
	case fresh:
		s.Stale, s.Waits = 0, 0
	case slept >= waitSeconds && s.Waits < maxWaits:
		s.Waits++
	default:
		s.Stale++
		return s.Stale
	}
	return 0
}
