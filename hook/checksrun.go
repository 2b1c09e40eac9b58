package hook

import (
	"context"
	"time"

	"pirules/goal"
	"pirules/internal/diag"
	"pirules/state"
	"pirules/steering/checks"
)

// This file holds the effects that look at the project's files and run its checks, with no lock held.

// startSnapshot is the project as it was at the start of a run. It can be large, so it has a file of its own.
type startSnapshot struct {
	Started  time.Time        `json:"started,omitzero"`
	Snapshot *checks.Snapshot `json:"snapshot,omitempty"`
}

var snapshotFormat = state.Format[startSnapshot]{Version: 1}

func (s *State) snapshotPath() string { return s.store.Path(s.key) + ".snapshot" }

// takeSnapshot is the effect that notes what was already changed before the run.
type takeSnapshot struct {
	facts   *Facts
	started time.Time
}

func (t takeSnapshot) carryOut(w *worker) Event {
	_, done := w.begin(checks.Looking, checks.ScanBudget)
	defer done()
	snapshot, err := checks.NewScanner(w.config.Project).Snapshot()
	if err != nil {
		return nil // the next look goes by the files' times, or fails too and tells the user
	}
	return snapshotTaken{t.facts, startSnapshot{t.started, snapshot}}
}

type snapshotTaken struct {
	*Facts
	startSnapshot startSnapshot
}

func (e snapshotTaken) decide(_ *Config, state *State) Outcome {
	saved, _ := open(state, snapshotFormat, state.snapshotPath())
	*saved = e.startSnapshot
	return Outcome{}
}

// workOf returns what the run answers for. The effect that needs its snapshot reads that with withSnapshot.
func workOf(state *State) checks.Work {
	memory := state.checksMemory()
	return checks.Work{Started: memory.Started, Carried: memory.Carried, Resumed: state.Session().Goal.Run.Involved}
}

func (w *worker) withSnapshot(work checks.Work) *checks.Work {
	state := NewState(w.config.Project, w.facts)
	if !state.hasFiles() {
		return &work
	}
	saved := snapshotFormat.Peek(state.snapshotPath())
	if saved.Started.Equal(work.Started) {
		work.Before = saved.Snapshot
	}
	return &work
}

// checksRun is the effect that runs the checks that are due.
type checksRun struct {
	facts   *Facts
	checks  []checks.Check
	moment  checks.Moment
	work    checks.Work
	records checks.Records
	// isWanted, if it is set, is asked throughout whether the session's goal still needs the checks.
	isWanted func(*goal.Machine) bool
	// then decides what follows, once the round is in the session's memory.
	then func(checks.Round, *Config, *State) Outcome
}

func newChecksRun(facts *Facts, state *State, inForce []checks.Check, moment checks.Moment) checksRun {
	records := checksInRun(facts, state).Records
	run := checksRun{facts: facts, checks: inForce, moment: moment, work: workOf(state), records: records}
	if state.Session().Goal.IsActive() && state.Unsaved() == "" {
		run.isWanted = (*goal.Machine).IsActive
	}
	return run
}

func (c checksRun) carryOut(w *worker) Event {
	// One context spans all the steps, so that Esc is not lost between two of them.
	whole, release := untilHostLeaves()
	defer release()
	runner := checks.Runner{
		Scanner: checks.NewScanner(w.config.Project),
		Shell:   c.facts.Shell,
		Changes: w.withSnapshot(c.work).Changes,
		Begin: func(text string, limit time.Duration) (context.Context, context.CancelFunc) {
			w.announce(text, limit)
			ctx, stop := context.WithCancel(whole)
			if c.isWanted != nil {
				go w.stopUnless(ctx, stop, c.isWanted)
			}
			return ctx, stop
		},
	}
	return checksRan{c.facts, runner.Run(c.checks, c.records, c.moment), c}
}

// checksRan is the result of a round of checks.
type checksRan struct {
	*Facts
	round checks.Round
	run   checksRun
}

func (e checksRan) decide(config *Config, state *State) Outcome {
	state.checksMemory().Note(e.round)
	var out Outcome
	for _, rewrite := range e.round.Rewrites() {
		out.Add(notify(diag.Info, rewriteSummary(rewrite)+"."))
	}
	if e.round.GitFault != nil {
		out.Add(warnOnce("Checks cannot ask git what has changed (%v), so files that git would ignore count too.",
			e.round.GitFault))
	}
	// update_goal records its own round, and must be answered even if that is unfinished.
	forUpdateGoal := e.run.moment == checks.OnDemand
	if !forUpdateGoal {
		out.Add(fileRound(e.round, &state.Session().Goal, e.Now))
	}
	if forUpdateGoal || !e.round.Interrupted {
		out.Add(e.run.then(e.round, config, state))
	}
	return out
}

// carryChanges is the effect that lists what a run has changed before it was cut short.
type carryChanges struct {
	facts *Facts
	work  checks.Work
	// hurried says that the user has pressed Esc, after which the host waits only briefly.
	hurried bool
}

func (c carryChanges) carryOut(w *worker) Event {
	scanner := checks.NewScanner(w.config.Project)
	if c.hurried {
		scanner.Budget = hurriedBudget
	} else {
		_, done := w.begin(checks.Looking, checks.LookLimit)
		defer done()
	}
	result := changesCarried{Facts: c.facts}
	now, err := scanner.Snapshot()
	if err == nil {
		c.work.Resumed = true
		result.changed, err = w.withSnapshot(c.work).Changes(scanner, now)
	}
	result.err = err
	return result
}

type changesCarried struct {
	*Facts
	changed checks.Stamps
	err     error
}

func (e changesCarried) decide(_ *Config, state *State) Outcome {
	if e.err != nil {
		return warnOnce("This run ended before its checks passed, and the next cannot take over its changes: %v. "+
			"Run `pirules check` to check them.", e.err)
	}
	state.checksMemory().Carried = e.changed
	return Outcome{}
}
