package hook

import (
	"fmt"
	"slices"

	"pirules/internal/diag"
	"pirules/steering/checks"
)

// This file holds the checks' part of a run's end: sending the model back, and telling the user the outcome.

// checksBeforeSettle sends the model back to work while a check fails. It comes before all else that may continue
// a run, which must stand down if the result is true.
func checksBeforeSettle(e *BeforeSettle, config *Config, state *State) (out Outcome, takesOver bool) {
	isStopping := !e.Queued && e.Outcome.orCompleted() == completed && !checksStandDown(state.Session())
	if !isStopping || !mayHaveChecks(config, state) {
		return Outcome{}, false
	}
	inForce, out := checksToRun(&e.Facts, config, state)
	if out.Decision == Ask || len(inForce) == 0 {
		return out, out.Decision == Ask
	}
	memory := state.checksMemory()
	if memory.Phase != checks.Checked {
		run := newChecksRun(&e.Facts, state, inForce, checks.AtStop)
		run.then = e.afterChecks
		out.Add(do(run))
		return out, true
	}

	// Retries that cannot be counted would never end.
	if state.Unsaved() == "" {
		failures := memory.SendBack(inForce)
		if len(failures) > 0 {
			memory.Phase = checks.Working
			state.Session().Goal.Prolong()
			out.Add(sendBack(failures, memory.Retries))
			out.Add(tellRewrites(memory))
			return out, true
		}
	}
	memory.Phase = checks.Concluded
	out.Add(reportChecks(memory, inForce))
	if state.Session().Goal.IsActive() {
		out.Bell = false // the goal goes on, so the user is not needed yet
	}
	if state.Unsaved() != "" {
		out.Add(exitForChecks(&e.Facts, memory, inForce)) // agent_settled will not know
	}
	return out, false
}

// afterChecks takes the event up again, once the checks that it had to run itself have run.
func (e *BeforeSettle) afterChecks(_ checks.Round, config *Config, state *State) Outcome {
	state.checksMemory().Phase = checks.Checked
	state.Session().HasChecks = true
	again := *e
	again.RunFacts = e.later()
	again.Answer = NotAsked
	return again.decide(config, state)
}

// checksOnContinuing tells the model what the checks have rewritten, when something else has continued the run.
func checksOnContinuing(state *State) Outcome {
	if !state.Session().HasChecks {
		return Outcome{}
	}
	memory := state.checksMemory()
	memory.Phase = checks.Working
	return tellRewrites(memory)
}

// checksSettled gives the user the outcome, and keeps the changes of a run that was cut short for the next.
func checksSettled(e *Settled, config *Config, state *State) Outcome {
	if !mayHaveChecks(config, state) || state.Unsaved() != "" {
		return Outcome{}
	}
	memory := state.checksMemory()
	all := loadChecks(config)
	inForce := all.inForce(config, memory)
	finished := memory.Phase == checks.Concluded && !cutShortByGoal(state.Session())
	wasRunning := memory.Phase != checks.Idle
	memory.Phase = checks.Idle
	memory.PromptedAt = e.PromptedAt
	var out Outcome
	machine := &state.Session().Goal
	if !e.Compacting && machine.Alarm == nil {
		out = reportLostChecks(&e.Facts, config, all, memory)
	}
	goesOnLater := e.Compacting || machine.Goal.IsLive()
	if !goesOnLater {
		memory.Files = nil
	}
	if len(inForce) == 0 {
		return out
	}

	if !goesOnLater {
		out.Add(exitForChecks(&e.Facts, memory, inForce))
	}
	if !goesOnLater && !e.Aborted {
		out.Add(reportChecks(memory, inForce))
	}
	switch {
	case finished && memory.SawChanges:
		memory.Carried = nil
	case !finished && wasRunning && memory.Activity != checks.Reading:
		out.Add(do(carryChanges{facts: &e.Facts, work: workOf(state), hurried: e.Aborted}))
	}
	return out
}

// lostChecks names the config files whose checks were in force in this run, and have since been changed or removed.
func lostChecks(config *Config, all *ProjectChecks, memory *checks.Memory) []string {
	var lost []string
	for _, file := range memory.Files {
		stillHolds := func(set checks.Set) bool {
			allSwitchedOff := len(switchedOn(config, set)) == 0
			return set.File == file && (allSwitchedOff || all.trustedIn(memory, set))
		}
		if !slices.ContainsFunc(all.Sets, stillHolds) {
			lost = append(lost, config.Project.Display(file))
		}
	}
	return lost
}

// reportLostChecks keeps a run that has changed or removed its own checks from looking as if it had passed them.
func reportLostChecks(facts *Facts, config *Config, all *ProjectChecks, memory *checks.Memory) Outcome {
	var out Outcome
	for _, file := range lostChecks(config, all, memory) {
		text := fmt.Sprintf("The checks in %s were changed or removed during this run, so its work is not checked. "+
			"Look at the file, then run `pirules trust` and `pirules check`.", file)
		out.Add(notify(diag.Warning, text))
		if !facts.HasUI {
			out.Add(exitWith(1))
		}
	}
	return out
}

// exitForChecks makes `pi -p` fail while a check fails, or could not be run.
func exitForChecks(facts *Facts, memory *checks.Memory, inForce []checks.Check) Outcome {
	failing := memory.Blind != "" || len(memory.Records.Failures(inForce)) > 0
	if !failing || facts.HasUI {
		return Outcome{}
	}
	return exitWith(1)
}

// reportChecks tells the user of the failures that the model is no longer asked to fix.
func reportChecks(memory *checks.Memory, inForce []checks.Check) Outcome {
	out := warnIfBlind(memory)
	for _, failure := range memory.Unreported(inForce) {
		out.Add(notify(diag.Error, failureNotice(failure)))
		out.Bell = true
	}
	return out
}
