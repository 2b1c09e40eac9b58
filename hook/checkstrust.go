package hook

import (
	"slices"
	"strings"

	"pirules/hook/report"
	"pirules/internal/project"
	"pirules/state"
	"pirules/steering/checks"
)

// This file asks the user whether a project's checks may run, and records the answer.

// checksToRun returns the checks in force. If the user must first be asked about some, the outcome's decision is Ask.
func checksToRun(facts *Facts, config *Config, state *State) ([]checks.Check, Outcome) {
	all := loadChecks(config)
	memory := state.checksMemory()
	out := warnOfFaults(config.Project, all.Faults)
	if all.TrustFault != nil {
		out.Add(warnOnce("The record of trusted checks cannot be read: %v.", all.TrustFault))
	}

	var agreed, unasked, skipped []checks.Set
	for _, set := range all.Sets {
		// An answer is about the checks that were shown, even if their file has changed while the dialog was open.
		asked := slices.Contains(memory.Asked, set.ID())
		canAsk := facts.HasUI && facts.Answer == NotAsked && state.Unsaved() == ""
		switch {
		case all.trustedIn(memory, set) || len(switchedOn(config, set)) == 0:
		case slices.Contains(memory.Asking, set.ID()) && facts.Answer.approves():
			agreed = append(agreed, set)
		case !asked && canAsk:
			unasked = append(unasked, set)
		default:
			skipped = append(skipped, set)
		}
	}
	if facts.Answer != NotAsked {
		memory.Asked = append(memory.Asked, memory.Asking...)
		memory.Asking = nil
	}
	if len(unasked) > 0 {
		memory.Asking = setIDs(unasked)
		out.Add(askForTrust(config.Project, all, unasked, state.Session()))
		return nil, out
	}
	for _, set := range skipped {
		out.Add(warnOnce("The checks in %s %s, so they are skipped. To see them and let them run: pirules trust",
			config.Project.Display(set.File), all.Standing(set)))
	}
	if len(agreed) > 0 {
		memory.Agreed = append(memory.Agreed, setIDs(agreed)...)
		out.Add(do(recordTrust{facts: facts, sets: agreed}))
	}
	return all.inForce(config, memory), out
}

func setIDs(sets []checks.Set) []string {
	var ids []string
	for _, set := range sets {
		ids = append(ids, set.ID())
	}
	return ids
}

func askForTrust(p *project.Project, all *ProjectChecks, sets []checks.Set, session *Session) Outcome {
	var text strings.Builder
	printer := report.NewPrinter(&text, p.Display, false)
	for _, set := range sets {
		printer.Linef("The checks in %s %s:", p.Display(set.File), all.Standing(set))
		printer.Checks(set.Checks)
	}
	printer.Linef("They run on this computer with your rights, when the agent changes files. Trust them?")

	out := decided(Ask, strings.TrimSpace(text.String()))
	out.Question = &Question{Choices: []Choice{{"No, skip them in this session", No}, {"Yes, trust them", Yes}}}
	// A waiting goal is woken only after this question, and perhaps by another extension.
	if session.Goal.Running() || session.Goal.Goal.IsLive() {
		out.Question.TimeoutMs = questionTimeInGoal.Milliseconds()
		out.Bell = true
	}
	return out
}

// RecordTrust puts on record that the user agrees to the checks as they now are.
// If the old record was corrupt, it returns where that is set aside.
func RecordTrust(p *project.Project, sets []checks.Set) (setAside string, err error) {
	return state.Store{Dir: p.StateDir()}.ChangeTrust(func(trust *state.Trust) {
		for _, set := range sets {
			trust.Add(set.File, set.ID())
		}
	})
}

// RevokeTrust ends the trust in every version of the checks of a project's config files, and returns those files.
func RevokeTrust(p *project.Project) (files []string, err error) {
	_, err = state.Store{Dir: p.StateDir()}.ChangeTrust(func(trust *state.Trust) {
		for _, file := range Inspect(p).Policy().Files {
			if trust.Knows(file.Path) {
				trust.Revoke(file.Path)
				files = append(files, file.Path)
			}
		}
	})
	return files, err
}

// recordTrust is the effect that makes the user's answer last beyond the session.
type recordTrust struct {
	facts *Facts
	sets  []checks.Set
}

func (r recordTrust) carryOut(w *worker) Event {
	_, err := RecordTrust(w.config.Project, r.sets)
	return trustRecorded{r.facts, setIDs(r.sets), err}
}

type trustRecorded struct {
	*Facts
	ids []string
	err error
}

func (e trustRecorded) decide(_ *Config, state *State) Outcome {
	if e.err != nil {
		return warnOnce("The checks are trusted for this session only, because that cannot be recorded: %v.", e.err)
	}
	// From now on the record decides, so that `pirules trust --revoke` reaches this session too.
	memory := state.checksMemory()
	memory.Agreed = slices.DeleteFunc(memory.Agreed, func(id string) bool { return slices.Contains(e.ids, id) })
	return Outcome{}
}
