package hook

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"pirules/goal"
	"pirules/hook/patch"
	"pirules/hook/report"
	"pirules/hook/restore"
	"pirules/internal/diag"
	"pirules/internal/unsaved"
	"pirules/state/checkpoint"
)

// This file answers /undo, /redo and /diff, and offers an undo after a move in the conversation.

// linesInPi is how much of a diff /diff shows.
const linesInPi = 400

// UndoMemory is what a session remembers of undos.
type UndoMemory struct {
	// Offered is the digest of the plan that the user was last asked about. A yes holds for no other.
	Offered string `json:"offered,omitempty"`
	// Told is the moment up to which the model knows of them.
	Told time.Time `json:"told,omitzero"`
}

// undoCommand answers /undo and /redo. The event comes again with the user's answer.
func undoCommand(e *Command, _ *Config, state *State) Outcome {
	offered := state.Session().Undo.Offered
	var span restore.Span
	if e.MovedTo > 0 {
		// What happened within that millisecond came before the entry.
		span = restore.Span{Since: time.UnixMilli(e.MovedTo + 1), Point: "at this point of the conversation"}
	}
	if e.Answer != NotAsked && !e.Answer.approves() {
		return Outcome{}
	}
	return do(onCopies{e.Name, func(command restore.Command, out *report.Printer) (Outcome, error) {
		if e.Busy {
			return Outcome{}, restore.ErrRunning
		}
		plan, err := command.Plan(e.Name, span, splitWords(e.Args))
		switch {
		case err != nil, e.MovedTo > 0 && len(plan.Changes) == 0:
			return Outcome{}, err
		case e.Answer.approves() && plan.Digest() != offered:
			return Outcome{}, restore.ErrStale
		case e.Answer.approves():
			return Outcome{}, command.CarryOut(out, plan)
		}
		command.PrintPlan(out, plan)
		switch {
		case len(plan.Changes) == 0:
			return Outcome{}, command.CarryOut(out, plan)
		case !e.HasUI:
			return Outcome{}, restore.Mistake("there is nobody to ask; `pirules undo --yes` needs no answer")
		}
		return e.offer(plan), nil
	}})
}

func (e *Command) offer(plan restore.Plan) Outcome {
	out := decided(Ask, "")
	out.Question = &Question{Choices: []Choice{{"No", No}, {"Yes", Yes}}}
	if e.MovedTo > 0 {
		out.Question.TimeoutMs = questionTimeInGoal.Milliseconds() // an extension may have moved, with nobody there
	}
	out.Add(do(slowly(func(w *worker) Event {
		return decision{w.facts, func(_ *Config, state *State) Outcome {
			state.Session().Undo.Offered = plan.Digest()
			return Outcome{}
		}}
	})))
	return out
}

// tellOfUndos tells the model, at the start of a run, which files the user has put back, in Pi or in a terminal.
func tellOfUndos(facts *Facts, config *Config, session *Session) Outcome {
	const named = 50
	since := cmp.Or(session.Undo.Told, facts.Now)
	session.Undo.Told = facts.Now
	files := unsaved.Work{Files: config.timeline().RewoundSince(since)}
	if files.IsEmpty() {
		return Outcome{}
	}
	return tellLine(fmt.Sprintf("The user has put files back to another state, with an undo or a redo: %s. "+
		"They may differ from what you last saw or wrote, or be gone. Read them again before you rely on them.",
		diag.Brief(files.Names(config.Project.Display), named)))
}

// diffCommand answers /diff.
func diffCommand(e *Command, _ *Config, _ *State) Outcome {
	return do(onCopies{e.Name, func(command restore.Command, out *report.Printer) (Outcome, error) {
		words := splitWords(e.Args)
		args := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "--stat" || word == "--goal" })
		var span restore.Span
		var err error
		if slices.Contains(words, "--goal") {
			if command, span, err = OfNewestGoal(command); err != nil {
				return Outcome{}, err
			}
		}
		files, err := command.Diff(span, args)
		switch {
		case err != nil:
		case len(files) == 0:
			out.Linef("No changes.")
		case slices.Contains(words, "--stat"):
			command.PrintStat(out, files)
		default:
			restore.PrintDiff(out, patch.Text(command.Home, files), linesInPi)
		}
		return Outcome{}, err
	}})
}

// OfNewestGoal turns a command to the newest goal of the repository.
func OfNewestGoal(command restore.Command) (restore.Command, restore.Span, error) {
	newest := NewestGoal(command.Project)
	if newest == nil {
		return command, restore.Span{}, restore.Mistake("this project has had no goal")
	}
	start, end := newest.Span()
	command.Owner, command.Home = loggedSession(newest.Session), checkpoint.RootOf(command.Project.At(newest.Dir))
	isRunning := newest.IsLive() && newest.Goal.Status == goal.Active && newest.Driver.Pid > 0 && !newest.Driver.Gone
	return command, restore.Span{Since: start, Until: end, Point: "before the goal", IsRunning: isRunning}, nil
}
