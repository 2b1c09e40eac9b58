package hook

import (
	"cmp"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/state"
	"pirules/steering"
	"pirules/steering/checks"
	"pirules/steering/stake"
)

// This file feeds the checks' machine with each event of a run, and turns its steps into outcomes.

var checksFormat = state.Format[checks.Machine]{Version: 2, Migrate: checks.FromFormat1}

func (s *State) checksPath() string { return s.store.Path(s.key) + ".checks" }

// checksMachine locks what the session knows about its checks, and returns it to be changed.
// It has a file of its own, which a session with no checks never gets.
func (s *State) checksMachine() *checks.Machine {
	if s.checks == nil {
		s.Session()
		s.checks, _ = open(s, checksFormat, s.checksPath())
	}
	return s.checks
}

// hasChecks reports whether the project or the goal has checks, or has had: the user must hear of any that vanish.
func hasChecks(config *Config, state *State) bool {
	hasKey := func(file *steering.File) bool { return file.Source != nil && file.Source.Has("/checks") }
	g := state.Session().Goal.Goal
	return (g != nil && (len(g.Checks) > 0 || g.Review != "")) || slices.ContainsFunc(config.Policy().Files, hasKey) ||
		paths.Exists(state.checksPath())
}

// checks returns the checks' machine, and what it needs to know at any event.
// A session with no checks gets a machine that is not kept, and has nothing to do.
func (f *Facts) checks(config *Config, state *State) (*checks.Machine, checks.Scene) {
	if !hasChecks(config, state) {
		return &checks.Machine{}, checks.Scene{}
	}
	return state.checksMachine(), checks.Scene{
		Now:        f.Now,
		Config:     loadChecks(config),
		Display:    config.Project.Display,
		PromptedAt: f.PromptedAt,
		Prompted:   config.lastMessage(),
		CanAsk:     f.HasUI,
		Answer:     f.Answer.given(),
		Unsaved:    state.Unsaved() != "",
		TreeNow:    config.TreeID,
		Goal:       goalForChecks(state.Session(), config),
	}
}

func goalForChecks(session *Session, config *Config) checks.Goal {
	machine := &session.Goal
	seen := checks.Goal{
		Active:    machine.IsActive(),
		Live:      machine.Goal.IsLive(),
		Timed:     machine.Alarm != nil,
		Stopped:   cutShortByGoal(session) && !machine.IsActive(),
		Reporting: machine.IsReporting(),
	}
	if g := machine.OfRun(); g != nil {
		seen.Started = g.Started
		for _, command := range g.Checks {
			seen.Checks = append(seen.Checks, checks.OfGoal(command, config.Project.RealDir, g.CheckLimit()))
		}
	}
	return seen
}

// takeChecks turns a step of the checks into an outcome. Its TakeBack is the caller's.
func (f *Facts) takeChecks(step checks.Step, config *Config, state *State, then afterRound) Outcome {
	out := warnOfFaults(config.Project, step.Faults)
	out.Bell = step.Bell
	for _, notice := range step.Notices {
		out.Notices = append(out.Notices, Notice(notice))
	}
	for _, sentence := range step.Unchecked {
		out.Add(notify(diag.Warning, "Not checked: "+sentence))
	}
	for _, message := range step.Messages {
		out.Add(tell(message.Summary, message.Content))
	}
	if step.Fails && !f.HasUI {
		out.Add(exitWith(1))
	}
	if step.Agreed != nil {
		out.Add(recordAgreement(step.Agreed))
	}
	switch {
	case step.Ask != nil:
		out.Add(askForTrust(step.Ask, config, state.Session()))
	case step.Continue:
		out.Add(decided(Continue, ""))
	case step.Round != nil:
		out.Add(do(f.runChecks(step.Round, state, then)))
	case f.ChecksApart:
		out.ChecksDue = step.Due
	// A host that does not send the event gets it in this process. Whether the agent really stops is known only later.
	case step.Due != "" && step.Due != checks.AtStop:
		due := ChecksDue{Facts: *f, When: step.Due}
		due.HasUI = false // a question would have the host send its own event again
		out.Add(due.decide(config, state))
	}
	return out
}

// checksAtSessionStart tells the user what is wrong with the checks.
func checksAtSessionStart(config *Config) Outcome {
	return warnOfFaults(config.Project, loadChecks(config).Faults)
}

// checksAtGoalStart has a new goal's checks tried. In mid-run the files are changing, and the model cannot wait.
func checksAtGoalStart(e *Command, config *Config, state *State) Outcome {
	if e.Busy || !hasChecks(config, state) {
		return Outcome{}
	}
	return e.takeChecks(checks.Step{Due: checks.AtStart}, config, state, nil)
}

func checksAtRunStart(e *RunStart, config *Config, state *State) Outcome {
	machine, scene := e.checks(config, state)
	return e.takeChecks(machine.Start(e.AsUser, scene), config, state, nil)
}

func checksAtTurnEnd(e *TurnEnd, config *Config, state *State) Outcome {
	if !hasChecks(config, state) {
		return Outcome{}
	}
	machine, scene := e.checks(config, state)
	if e.continues() {
		return e.takeChecks(machine.Turn(e.mayHaveWritten(config), scene), config, state, nil)
	}
	return e.takeChecks(machine.LastTurn(e.Outcome.orCompleted() == completed, scene), config, state, nil)
}

// mayHaveWritten is true of a turn whose calls the host does not report.
func (e *TurnEnd) mayHaveWritten(config *Config) bool {
	return e.Calls == nil || slices.ContainsFunc(e.Calls, func(finished FinishedCall) bool {
		return finished.Call != nil && stake.Reach(finished.Call, config.Project).Writes
	})
}

// ChecksDue follows an event whose verdict asks for it, or a turn in which a tool has ended the run.
// As an event of its own it can take long and be interrupted, while the turn's account is safe and the user's
// commands are answered.
type ChecksDue struct {
	Facts
	When checks.Moment `json:"when"`
	// Queued says that a message is waiting, so that the agent is not about to stop after all.
	Queued bool `json:"queued"`
}

func (e *ChecksDue) decide(config *Config, state *State) Outcome {
	moment := cmp.Or(e.When, checks.AtStop)
	if e.Queued && moment == checks.AtStop {
		return Outcome{}
	}
	machine, scene := e.checks(config, state)
	return e.takeChecks(machine.Due(moment, scene), config, state, nil)
}

// checksBeforeSettle sends the model back to work while a check fails. It comes before all else that may continue
// a run, which must stand down if the result is true.
func checksBeforeSettle(e *BeforeSettle, config *Config, state *State) (out Outcome, takesOver bool) {
	if e.Queued || e.Outcome.orCompleted() != completed {
		return Outcome{}, false
	}
	machine, scene := e.checks(config, state)
	step := machine.BeforeSettle(scene)
	goalMachine := &state.Session().Goal
	if step.TakeBack != "" {
		step.Continue = goalMachine.TakeBack(step.TakeBack, false, e.Now)
	}
	again := *e
	again.RunFacts = e.later()
	again.Answer = NotAsked
	out = again.takeChecks(step, config, state, again.decide)
	switch {
	case step.Continue:
		goalMachine.Prolong()
	case step.Ask == nil && step.Round == nil:
		out.Add(e.take(goalMachine.ChallengeLate(e.Now)))
	}
	return out, step.Round != nil || out.Decision == Ask || out.Decision == Continue
}

// checksOnContinuing tells the model what the checks have rewritten, when something else has continued the run.
func checksOnContinuing(e *BeforeSettle, config *Config, state *State) Outcome {
	machine, _ := e.checks(config, state)
	return e.takeChecks(machine.Continued(), config, state, nil)
}

// checksSettled gives the user the outcome. What was not checked goes into a goal's report, if there is one.
func checksSettled(e *Settled, config *Config, state *State) Outcome {
	machine, scene := e.checks(config, state)
	step := machine.Settle(checks.Ending{Aborted: e.Aborted, Compacting: e.Compacting}, scene)
	session := state.Session()
	if step.TakeBack != "" {
		session.Goal.TakeBack(step.TakeBack, true, e.Now)
	}
	if session.Goal.OfRun() != nil {
		session.Goal.NoteUnchecked(step.Unchecked, e.world(config, session))
		step.Unchecked = nil
	}
	return e.takeChecks(step, config, state, nil)
}
