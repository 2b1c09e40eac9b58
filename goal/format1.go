package goal

import (
	"encoding/json"
	"time"
)

// runFormat1 is a Run as state files of format 1 hold it, with flags in place of a phase.
type runFormat1 struct {
	Since     time.Time    `json:"since"`
	Involved  bool         `json:"involved"`
	Driven    bool         `json:"driven"`
	Answered  bool         `json:"answered"`
	Acted     bool         `json:"acted"`
	LastWords string       `json:"lastWords"`
	Grace     int          `json:"grace"`
	MidTurn   bool         `json:"midTurn"`
	BriefDue  bool         `json:"briefDue"`
	Chat      bool         `json:"chat"`
	WrapUpDue bool         `json:"wrapUpDue"`
	Stall     stallFormat1 `json:"stall"`
	Failure   string       `json:"failure"`
	Failures  int          `json:"failures"`
	Unpriced  bool         `json:"unpriced"`
}

// stallFormat1 counts waits, each of 30 seconds or more, where a Stall adds up their time.
type stallFormat1 struct {
	Recent []string `json:"recent"`
	Stale  int      `json:"stale"`
	Waits  int      `json:"waits"`
}

// FromFormat1 reads the "goal" object of a state file of format 1. An absent object is a session with no goal.
func FromFormat1(data json.RawMessage) (Machine, error) {
	if len(data) == 0 {
		return Machine{}, nil
	}
	var old struct {
		Goal *Goal      `json:"goal"`
		Run  runFormat1 `json:"run"`
	}
	if err := json.Unmarshal(data, &old); err != nil {
		return Machine{}, err
	}
	run := old.Run
	waited := time.Duration(run.Stall.Waits) * 30 * time.Second
	stall := Stall{Recent: run.Stall.Recent, Stale: run.Stall.Stale, Waited: waited}
	return Machine{
		Goal:      old.Goal,
		LastWords: run.LastWords,
		Run: Run{
			Phase:     run.phase(old.Goal),
			Since:     run.Since,
			Involved:  run.Involved,
			TurnsLeft: run.Grace,
			Stretch:   run.stretch(),
		},
		Watch: Watch{Stall: stall, Failure: run.Failure, Failures: run.Failures, Unpriced: run.Unpriced},
	}, nil
}

func (r runFormat1) phase(g *Goal) Phase {
	active := g != nil && g.Status == Active
	switch {
	case active && r.BriefDue:
		return Briefing
	case active:
		return Working
	case r.Grace == 0:
		return Idle
	case r.Chat:
		return Chatting
	case r.WrapUpDue:
		return WrapUpDue
	case r.MidTurn:
		return Stopping
	}
	return WindingDown
}

func (r runFormat1) stretch() Stretch {
	var stretch Stretch
	if r.Driven {
		stretch.Cause = byContinuation
	}
	if r.Answered {
		stretch.Turns = 1
	}
	if r.Acted {
		stretch.Actions = 1
	}
	return stretch
}

// ReportFromFormat1 reads a report from before checkpoints. Until it had seen the work, it listed the calls' edits.
func ReportFromFormat1(_ int, data json.RawMessage) (Report, error) {
	var old struct {
		Report
		Edited []string `json:"edited"`
	}
	err := json.Unmarshal(data, &old)
	report := old.Report
	report.BeforeCheckpoints = true
	report.Stopped = report.Updated
	if report.Work.Seen.IsZero() {
		report.Work.Unknown = beforeCheckpoints
		report.Work.FileCount = len(old.Edited)
		for _, path := range old.Edited {
			report.Work.Files = append(report.Work.Files, File{Path: report.name(path)})
		}
	}
	return report, err
}
