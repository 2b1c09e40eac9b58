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
	recentCalls  = 100 // how many calls a repeat is looked for among

	// A turn whose calls take minWait is waiting, and not stale, for up to maxWaiting in a row.
	minWait    = 15 * time.Second
	maxWaiting = 2 * time.Hour
	// A wait_goal costs nothing however long it is, so it uses up no more of maxWaiting than this.
	longestCountedWait = 5 * time.Minute
)

// statusTools only read the state of the goal or of its tasks.
var statusTools = []string{GetTool, "TaskList", "TaskGet"}

// Call is a finished tool call.
type Call struct {
	Tool  string
	Input map[string]any
	// Output is the call's result, or anything that changes when the result does.
	Output string
	Failed bool
	// Slept is how long its sleep commands ask for.
	Slept time.Duration
	// Edits says that it is a tool's change to a file, which World.Files may not see.
	Edits bool
}

// isWork reports a call that does more than read the status.
func (c Call) isWork() bool {
	refused := c.Failed && (c.Tool == UpdateTool || c.Tool == WaitTool)
	return !refused && !slices.Contains(statusTools, c.Tool)
}

// waits returns how long the call asks to wait.
func (c Call) waits() time.Duration {
	if c.Tool != WaitTool || c.Failed {
		return c.Slept
	}
	asked, _ := c.Input["seconds"].(float64)
	return seconds(min(asked, longestCountedWait.Seconds()))
}

// digests identifies what the call asks for, and that together with what it got.
func (c Call) digests(now time.Time) (request, result string) {
	// The goal's own counters move on every turn, and are no news. Nor is a new wording of a reason.
	if c.Tool == GetTool || c.Tool == WaitTool {
		c.Output = ""
	}
	if c.Tool == GetTool || c.Tool == UpdateTool || c.Tool == WaitTool {
		c.Input = nil
	}
	input, _ := json.Marshal(c.Input) // it was decoded from JSON
	request = digest(c.Tool+string(input), "", now)
	return request, digest(request+strconv.FormatBool(c.Failed), c.Output, now)
}

// Stall tracks whether recent turns have found out anything new.
type Stall struct {
	Recent  []string      `json:"recent,omitempty"`  // digests of calls with their results
	Failing []string      `json:"failing,omitempty"` // digests of the calls that have failed since the last edit
	Stale   int           `json:"stale,omitempty"`   // turns in a row
	Waited  time.Duration `json:"waited,omitempty"`  // since the last turn that brought news
	// Looked says that Recent has had World.Files, which only a turn that seems stale asks for.
	Looked bool `json:"looked,omitempty"`
}

// progress is what a turn has achieved.
type progress struct {
	edited bool
	waited bool
	// stale is how many stale turns there have been in a row, if this is one, and else 0.
	stale int
}

func (s *Stall) observe(turn Turn, world World) progress {
	var seen progress
	if len(turn.Calls) == 0 {
		return seen
	}
	earlier := slices.Clone(s.Recent)
	fresh := false
	var took time.Duration
	for _, call := range turn.Calls {
		request, result := call.digests(world.Now)
		failsAgain := call.Failed && slices.Contains(s.Failing, request)
		isNews := !failsAgain && !slices.Contains(earlier, result)
		if isNews && call.Edits {
			seen.edited = true
			s.Failing = nil
		}
		if call.Failed {
			s.Failing = remember(s.Failing, request)
		}
		s.Recent = remember(s.Recent, result)
		fresh = fresh || isNews
		took += min(call.waits(), maxWaiting)
	}

	// A call that seems to repeat itself may still change a file each time.
	seen.edited = seen.edited || (!fresh && s.filesAreNew(world.Files()))
	took = max(took, turn.Took)
	seen.waited = took >= minWait
	switch {
	case fresh || seen.edited:
		s.Stale = 0
		s.Waited = 0
	case seen.waited && s.Waited < maxWaiting:
		// The turns between two waits only look whether the wait is over.
		s.Stale = 0
		s.Waited += took
	default:
		s.Stale++
		seen.stale = s.Stale
	}
	return seen
}

// filesAreNew reports whether a call that seems to repeat itself has made the files what they have not been lately.
func (s *Stall) filesAreNew(files string) bool {
	if files == "" {
		return false
	}
	isNew := s.Looked && !slices.Contains(s.Recent, files)
	s.Looked = true
	s.Recent = remember(s.Recent, files)
	return isNew
}

// remember moves a digest to the end of a list of recent ones.
func remember(recent []string, id string) []string {
	others := slices.DeleteFunc(recent, func(other string) bool { return other == id })
	return keepLast(append(others, id), recentCalls)
}
