package hook

import (
	"fmt"
	"time"

	"pirules/internal/diag"
	"pirules/internal/git"
	"pirules/internal/unsaved"
	"pirules/state/copies"
	"pirules/steering"
	"pirules/steering/stake"
)

// This file keeps a copy of what a call would lose, once nothing else stands in the call's way.

// namesInNotice is how many files the line about a copy names.
const namesInNotice = 3

// keepBudget is how long git may take to hand over a stash, a branch or staged files.
const keepBudget = 3 * time.Second

// For a copy of more than quickBytes or quickFiles, the host is asked to wait as long as slowKeep.
const (
	quickBytes = 20 << 20
	quickFiles = 200
	slowKeep   = time.Minute
)

// stakeOf returns the finding that says what a call would lose, or nil.
func stakeOf(findings steering.Findings) *steering.Finding {
	for i := range findings {
		if findings[i].Answer.Stake != nil {
			return &findings[i]
		}
	}
	return nil
}

// keepThenAdmit lets a call run. If it would lose anything, that waits until the copy is made.
func (e *ToolCall) keepThenAdmit(config *Config, state *State, findings steering.Findings) Outcome {
	finding := stakeOf(findings)
	if finding == nil {
		return e.admit(config, state, findings)
	}
	return do(keepCopy{ToolCall: e, findings: findings, lost: finding.Answer.Stake, subject: finding.Subject})
}

// keepCopy is the effect that makes the copy.
type keepCopy struct {
	*ToolCall
	findings steering.Findings
	lost     *stake.Stake
	subject  string // the tool, or the program and its subcommand
}

func (k keepCopy) carryOut(w *worker) Event {
	result := copyKept{keepCopy: k, err: k.lost.Err}
	if k.lost.IsTooMuch() || k.lost.Work.IsEmpty() {
		return result
	}
	isSlow := k.lost.Bytes > quickBytes || len(k.lost.Work.Files) > quickFiles
	if isSlow {
		w.announce("keeping a copy", slowKeep)
	}
	p := w.config.Project
	request := copies.Request{
		Work:    k.lost.Work,
		Project: p.Root,
		Call:    k.subject,
		Time:    w.Now(),
		Git:     git.NewClient(p.Env, keepBudget),
	}
	if k.lost.Way == stake.Overwrites {
		request.Durability = copies.Written
	}
	result.kept, result.err = copies.Open(p.StateDir()).Keep(request)
	return result
}

// copyKept is what came of keepCopy.
type copyKept struct {
	keepCopy
	kept copies.Copy
	err  error
}

func (e copyKept) decide(config *Config, state *State) Outcome {
	if e.err != nil {
		return e.withoutCopy(config, state)
	}
	out := e.admit(config, state, e.findings)
	if len(e.lost.Uncopied) > 0 {
		names := briefNames(config, unsaved.Work{Files: e.lost.Uncopied})
		out.Add(warnOnce("pirules keeps no copy of %s before it is overwritten: that is too much to copy.", names))
	}
	if e.lost.Err != nil {
		out.Add(notify(diag.Warning, fmt.Sprintf("The copy for `%s` may not hold all that it destroys: %v.",
			e.subject, e.lost.Err)))
	}
	isNews := e.lost.Way == stake.Discards || e.lost.DeletesOlder
	if e.kept.ID == "" || !isNews {
		return out
	}
	names := briefNames(config, e.kept.Work())
	out.Add(notify(diag.Info, fmt.Sprintf("Before `%s`, pirules kept a copy of %s. To get it back: pirules restore %s",
		e.subject, names, e.kept.ID)))
	forModel := fmt.Sprintf("pirules kept a copy, since `%s` takes work that exists nowhere else: %s. "+
		"If that was a mistake, `pirules restore %s` puts it back.", e.subject, names, e.kept.ID)
	out.Add(tellAtTurnEnd(state, forModel))
	return out
}

// withoutCopy has the guards judge the call again, now that they know. So the guard's action and an override count
// here as they do for any other objection.
func (e copyKept) withoutCopy(config *Config, state *State) Outcome {
	findings := e.findings
	if e.lost.Err == nil {
		e.cannotKeep = e.err
		findings = e.judge(config, state)
	}
	out := e.enforce(config, state, findings)
	if out.Decision == Block || out.Decision == Ask {
		return out
	}
	out.Add(e.admit(config, state, findings))
	if e.lost.Way != stake.Overwrites {
		text := fmt.Sprintf("`%s` runs with no copy kept of what it destroys: %v.", e.subject, e.err)
		out.Add(notify(diag.Warning, text))
		return out
	}
	// When all state is unwritable, opening the session brings the notice that says so.
	state.Session()
	if state.fault == nil {
		out.Add(warnOnce("pirules cannot keep copies of the files that are overwritten: %v.", e.err))
	}
	return out
}

func briefNames(config *Config, work unsaved.Work) string {
	return diag.OneLine(diag.Brief(work.Names(config.Project.Display), namesInNotice))
}

// pruneCopies is the effect that removes the copies that are too old.
type pruneCopies struct{}

func (pruneCopies) carryOut(w *worker) Event {
	copies.Open(w.config.Project.StateDir()).Prune(w.Now())
	return nil
}
