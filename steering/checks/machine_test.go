package checks

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pirules/internal/proc"
	"pirules/internal/project"
	"pirules/internal/tree"
)

// play feeds a machine with events, and fakes the rounds that it orders.
type play struct {
	Machine
	Scene
	files  int // counts the edits
	edited time.Time
	// failure is the output with which the check fails, or "".
	failure string
}

func newPlay() *play {
	set := Set{File: "steering.json", Trust: Own, Checks: []Check{{Name: "lint", Run: "lint", When: AtStop, Dir: "/p"}}}
	set.Checks[0].At.File = set.File
	p := &play{}
	p.Now = time.Unix(1, 0)
	p.Sets = []Set{set}
	p.Display = strings.TrimSpace
	p.TreeNow = func() tree.ID { return tree.ID(fmt.Sprint(p.files)) }
	return p
}

// round runs a real round, on a file that each edit changes and with a check that only pretends to run.
func (p *play) round(moment Moment) Step {
	round := p.Due(moment, p.Scene).Round
	round.Run(Runner{
		Project: &project.Project{Root: "/p"},
		WorkSince: func(since time.Time) (tree.Work, error) {
			work := tree.Work{ID: p.TreeNow()}
			if p.edited.After(since) {
				now := tree.Version{Sum: string(work.ID)}
				work.Changes = []tree.Change{{Path: "/p/a.ts", Now: now, Author: tree.Session}}
			}
			return work, nil
		},
		Execute: func(string, proc.Job) proc.Result {
			if p.failure == "" {
				return proc.Result{}
			}
			return proc.Result{Cause: "failed", Output: p.failure}
		},
	})
	return p.Ran(round)
}

func (p *play) event(name string) Step {
	p.Now = p.Now.Add(time.Second)
	name, p.failure = splitEvent(name, p.failure)
	switch name {
	case "prompt":
		p.Scene.PromptedAt++
		return p.Start(true, p.Scene)
	case "read":
		return p.Turn(false, p.Scene)
	case "edit":
		p.files++
		p.edited = p.Now
		return p.Turn(true, p.Scene)
	case "reply":
		return p.LastTurn(true, p.Scene)
	case "checks":
		return p.round(AtStop)
	case "complete":
		p.Goal = Goal{Started: p.Now}
		defer func() { p.Goal.Reporting = true }()
		return p.round(OnDemand)
	case "pause":
		p.Goal = Goal{Started: p.Now, Stopped: true}
		return Step{}
	case "stop":
		return p.BeforeSettle(p.Scene)
	case "continued":
		return p.Continued()
	}
	return p.Settle(Ending{Aborted: name == "esc"}, p.Scene)
}

// splitEvent splits "edit:output" into the event and how the check fails from then on.
func splitEvent(event, failure string) (string, string) {
	if name, output, found := strings.Cut(event, ":"); found {
		return name, output
	}
	return event, failure
}

// describe gives the phase, and a word for each thing that the step asks for.
func (p *play) describe(step Step) string {
	words := []string{string(p.Phase)}
	for word, applies := range map[string]bool{
		"due": step.Due != "", "order": step.Round != nil, "continue": step.Continue, "notice": step.Notices != nil,
		"bell": step.Bell, "fails": step.Fails, "takeBack": step.TakeBack != "", "unchecked": step.Unchecked != nil,
		"carries": p.carries(),
	} {
		if applies {
			words = append(words, word)
		}
	}
	slices.Sort(words[1:])
	return strings.TrimSpace(strings.Join(words, " "))
}

func TestTransitions(t *testing.T) {
	const (
		try   = " reply checks stop"
		spent = "prompt edit:a" + try + try + try + try
	)
	for events, want := range map[string]string{
		"prompt":                            "working",
		"edit":                              "working",
		"prompt read reply":                 "checked",
		"prompt edit reply":                 "working due",
		"prompt edit reply checks":          "checked",
		"prompt edit reply checks edit":     "working",
		"prompt edit stop":                  "working order",
		"prompt edit" + try:                 "concluded",
		"prompt edit" + try + " continued":  "working",
		"prompt edit" + try + " settle":     "",
		"prompt edit pause reply":           "working",
		"prompt edit pause stop":            "working",
		"prompt edit pause settle":          "carries unchecked",
		"prompt edit esc":                   "carries",
		"prompt read reply esc":             "",
		"prompt edit prompt":                "working carries",
		"prompt edit esc prompt reply":      "checked carries",
		"prompt edit esc prompt reply stop": "concluded carries",

		"prompt edit esc prompt reply stop settle":      "carries",
		"prompt edit esc prompt edit" + try + " settle": "",

		"prompt edit:a" + try:                     "working continue",
		"prompt edit:a" + try + try + try:         "working continue",
		"prompt edit:a" + try + " edit:" + try:    "concluded",
		"prompt edit:a reply checks esc":          "carries fails",
		spent:                                     "concluded bell notice",
		spent + " settle":                         "fails",
		spent + " settle prompt reply":            "working due",
		spent + " settle prompt" + try:            "concluded notice",
		spent + " settle prompt edit" + try:       "concluded notice",
		spent + " settle prompt edit:b" + try:     "working continue",
		spent + " settle prompt edit:" + try:      "concluded",
		spent + " settle prompt edit esc":         "carries fails",
		"prompt complete" + try + " settle":       "",
		"prompt complete edit" + try:              "concluded",
		"prompt complete edit:a" + try:            "working continue takeBack",
		"prompt complete esc":                     "carries",
		"prompt complete edit esc":                "carries takeBack",
		"prompt edit complete read:a" + try:       "concluded",
		"prompt complete edit:a reply checks esc": "carries fails takeBack",
	} {
		p := newPlay()
		var step Step
		for event := range strings.FieldsSeq(events) {
			step = p.event(event)
			// The machine is stored between any two events.
			stored, _ := json.Marshal(p.Machine)
			p.Machine = Machine{}
			if err := json.Unmarshal(stored, &p.Machine); err != nil {
				t.Fatal(err)
			}
		}
		if got := p.describe(step); got != want {
			t.Errorf("%s: got %q, want %q", events, got, want)
		}
	}
}

func TestWhenAFailureIsTheSame(t *testing.T) {
	const shown = "a.ts:1:1 noDebugger\nb.ts:2:1 noVar\nChecked 1 file in 4ms.\n"
	for output, want := range map[string]bool{
		"a.ts:1:1 noDebugger\nb.ts:2:1 noVar\nChecked 12 files in 1.2 s.\n":                            true,
		"b.ts:2:1 noVar\na.ts:1:1 noDebugger\nok  \tcart\t0.004s\nStart at 09:14:07\n":                 true,
		"a.ts:1:1 noDebugger\nb.ts:2:1 noVar\n  duration_ms: 1.9\n# duration_ms 45.1\n":                true,
		"a.ts:1:1 noDebugger\nb.ts:2:1 noVar\nRandomized with seed 17\nc = <Cart at 0x7f3a9c0d1e50>\n": true,
		"a.ts:1:1 noDebugger\nChecked 1 file in 4ms.\n":                                                false,
		"a.ts:1:1 noDebugger\nb.ts:2:1 noVar\nc.ts:10:12 noVar\nChecked 1 file in 4ms.\n":              false,
	} {
		failure := Record{Result: Result{Output: output}, Shown: Result{Output: shown}.gist()}
		if failure.isNew() == want {
			t.Errorf("%q: the same is %v, want %v", output, !want, want)
		}
	}
}
