package goal

import (
	"time"

	"pirules/internal/diag"
)

// This file tells from outside Pi how a goal stands.

// Driver is the process of the Pi that has last driven a goal.
type Driver struct {
	Pid int `json:"pid"`
	// Birth tells it from a later process with the same id.
	Birth string `json:"birth"`
	// Gone says that it was found to have ended, and to have left behind a goal that would go on.
	Gone bool `json:"gone,omitempty"`
}

// FindDriver takes in the birth of the process that has the driver's id now, which is "" for none.
func (r *Report) FindDriver(birth string) {
	r.Driver.Gone = r.IsLive() && r.Driver.Pid > 0 && birth != r.Driver.Birth
}

// State says how the goal stands: running, waiting, paused, ended or left behind.
func (r *Report) State() string {
	const shown = 80
	reason := diag.Clip(r.Goal.Reason, shown)
	waiting := r.Goal.Status == Waiting
	switch {
	case r.Driver.Gone && waiting:
		return "left behind by a Pi that has ended, while waiting: " + reason
	case r.Driver.Gone:
		return "left behind by a Pi that has died"
	case r.Dropped != "" || r.Goal.IsComplete():
		return "ended, " + r.Outcome()
	case waiting && !r.Until.IsZero():
		return "waiting until " + clock(r.Until) + ": " + reason
	case waiting:
		return "waiting for you: " + reason
	case r.Goal.Status != Active:
		return "paused: " + reason
	case r.Driver.Pid == 0:
		return "running, unless its Pi has been closed"
	}
	return "running"
}

// Overview returns the goal on one line.
func (r *Report) Overview() string {
	const shown = 40
	started := r.Goal.Started.Local().Format(stampLayout)
	return diag.OneLine(started + "  “" + diag.Clip(r.Goal.Objective, shown) + "”  " + r.State())
}

// Span returns when the goal began and when its work was over. The end is zero while it is live.
func (r *Report) Span() (start, end time.Time) {
	switch {
	case r.IsLive():
		return r.Goal.Started, time.Time{}
	case r.WorkIsStale():
		return r.Goal.Started, r.Stopped
	}
	return r.Goal.Started, r.Work.Seen
}
