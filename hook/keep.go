package hook

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"pirules/internal/diag"
	"pirules/internal/tree"
	"pirules/internal/unsaved"
	"pirules/state"
	"pirules/state/checkpoint"
	"pirules/state/copies"
	"pirules/steering"
	"pirules/steering/stake"
)

// This file readies a call that can write, once nothing else stands in its way: it waits for the checkpoint, keeps a
// copy of the files that the call names, and logs that it begins.

// For a copy of more than quickBytes or quickFiles, the host is asked to wait as long as slowKeep.
const (
	quickBytes = 20 << 20
	quickFiles = 200
	slowKeep   = time.Minute
)

// keepThenAdmit lets a call run. If it can write, that waits until the copy is made.
func (e *ToolCall) keepThenAdmit(config *Config, state *State, findings steering.Findings) Outcome {
	keep := keepCopy{ToolCall: e, findings: findings, reach: stake.Reach(e.Call, config.Project), subject: e.Call.Tool}
	for _, finding := range findings {
		if finding.Answer.Stake != nil {
			keep.lost, keep.subject = finding.Answer.Stake, finding.Subject
		}
	}
	// With no session there are no turns to look after, and so only a copy is worth a record.
	isLogged := keep.reach.Writes && e.SessionID != "" || len(keep.reach.Files) > 0
	if keep.lost == nil && !isLogged {
		return e.admit(config, state, findings)
	}
	return do(keep)
}

// keepCopy is the effect that makes the copy.
type keepCopy struct {
	*ToolCall
	findings steering.Findings
	reach    stake.Reached
	lost     *stake.Stake // what it visibly deletes or discards, or nil
	subject  string       // the tool, or the program and its subcommand
}

func (k keepCopy) destroys() bool { return k.lost != nil }

func (k keepCopy) carryOut(w *worker) Event {
	timeline := w.config.timeline()
	result := copyKept{keepCopy: k}
	checkouts := timeline.CheckoutsAt(slices.Concat(k.reach.Dirs, k.reach.Files))
	result.taken, result.slow = k.awaitCheckpoint(w, checkouts)

	result.kept = timeline.NewRecord(copies.Call, w.Now())
	result.kept.Call, result.kept.Blind, result.kept.Checkouts = k.subject, k.reach.Blind, checkouts
	writer, err := timeline.Store().Write()
	if err != nil {
		result.err = err
		return result
	}
	defer writer.Close()
	result.left = k.keep(w, writer, &result.kept)
	result.err = timeline.Append(writer, &result.kept)
	if k.destroys() {
		writer.Include(result.kept.Sums()) // a checkpoint may have kept the content, and has not flushed it
		result.err = cmp.Or(result.err, writer.Flush())
	}
	result.hasGrown = writer.HasGrown()
	return result
}

// awaitCheckpoint waits for the checkpoints of where the call works, and takes those that are missing or may be stale:
// the user saves files while the model thinks, and a worktree has none from the user's message.
func (k keepCopy) awaitCheckpoint(w *worker, others []tree.Path) (taken Event, slow error) {
	timeline := w.config.timeline()
	if k.SessionID == "" && !k.destroys() || w.config.hasWaited {
		return nil, nil
	}
	deadline := time.Now().Add(patience)
	roots, known := []string{timeline.Home}, []string{timeline.Home}
	for _, root := range others {
		roots = append(roots, string(root))
	}
	if len(others) > 0 {
		known = timeline.CheckoutsSinceMessage()
	}
	var due []string
	for _, root := range roots {
		exists, err := timeline.Await(root, time.Until(deadline))
		if err != nil {
			w.config.hasWaited = true
			return nil, err
		}
		if !exists || k.destroys() || !slices.Contains(known, root) {
			due = append(due, root)
		}
	}
	taken = w.checkpoint(checkpointJob{roots: due, wait: max(time.Until(deadline), time.Millisecond)})
	if taken == nil && len(due) > 0 {
		w.config.hasWaited = true
		return nil, state.ErrBusy
	}
	return taken, nil
}

// keep adds the files to the call's record, and returns why each of some has no copy.
func (k keepCopy) keep(w *worker, writer *copies.Writer, record *copies.Record) map[string]error {
	names := k.reach.Files
	if k.destroys() {
		names = slices.Concat(names, k.lost.Work.Files)
		record.Destroys = true
		for _, folder := range k.lost.Work.Folders {
			record.Empty = append(record.Empty, tree.Path(folder))
		}
	}
	found := copies.Find(names)
	maxSize := int64(unsaved.MaxBytes)
	switch {
	case w.config.timeline().NoCopies:
		writer.Keep(record, found, -1) // the names still tell whose change it is
		return nil
	case k.reach.Blind && !k.destroys():
		maxSize = tree.MaxFileSize // an argument is more often read than changed
	}
	if found.Bytes() > quickBytes || len(found) > quickFiles {
		w.announce("keeping a copy", slowKeep)
	}
	left := writer.Keep(record, found, maxSize)
	isNews := k.destroys() && k.lost.DeletesOlder
	record.Told = isNews && !k.atStake(left).IsEmpty()
	return left
}

// atStake returns the files that the call visibly destroys, without those that have no copy.
func (k keepCopy) atStake(left map[string]error) unsaved.Work {
	isLeft := func(path string) bool { return left[path] != nil }
	return unsaved.Work{Files: slices.DeleteFunc(slices.Clone(k.lost.Work.Files), isLeft)}
}

// copyKept is what came of keepCopy.
type copyKept struct {
	keepCopy
	taken    Event // the result of a checkpoint before the call, or nil
	slow     error // why the call has not waited for one
	kept     copies.Record
	left     map[string]error
	err      error // why there is no record
	hasGrown bool
}

func (e copyKept) decide(config *Config, state *State) Outcome {
	var out Outcome
	if e.taken != nil {
		out.Add(e.taken.decide(config, state))
	}
	if e.hasGrown {
		out.Add(pruneCopies(true))
	}
	if e.destroys() {
		out.Add(e.admitDestroying(config, state))
		return out
	}
	out.Add(e.admit(config, state, e.findings))
	fault := cmp.Or(e.err, e.slow)
	switch {
	case config.timeline().NoCopies:
	case fault != nil:
		out.Add(cannotKeep(state, fault))
	case len(e.left) > 0 && !e.reach.Blind:
		names, why := e.leftOut(config.timeline())
		out.Add(warnOnce("pirules keeps no copy of %s before it is changed: %v.", names, why))
	}
	return out
}

func (e copyKept) leftOut(timeline checkpoint.Session) (names string, why error) {
	files := slices.Sorted(maps.Keys(e.left))
	return timeline.Brief(unsaved.Work{Files: files}), e.left[files[0]]
}

// admitDestroying has the guards judge the call again if a copy is missing, now that they know. So the guard's action
// and an override count here as they do for any other objection.
func (e copyKept) admitDestroying(config *Config, state *State) Outcome {
	timeline := config.timeline()
	missing := cmp.Or(e.err, e.lost.Err)
	for _, path := range e.lost.Work.Files {
		missing = cmp.Or(missing, e.left[path])
	}
	findings := e.findings
	if missing != nil && e.lost.Err == nil {
		e.cannotKeep = missing
		findings = e.judge(config, state)
		if out := e.enforce(config, state, findings); out.Decision == Block || out.Decision == Ask {
			return out
		}
	}
	out := e.admit(config, state, findings)
	switch {
	case missing != nil || len(e.left) > 0:
		what := "some of what it destroys"
		if e.err == nil && len(e.left) > 0 {
			what, missing = e.leftOut(timeline)
		}
		out.Add(notify(diag.Warning, fmt.Sprintf("`%s` runs with no copy kept of %s: %v.", e.subject, what, missing)))
	case e.slow != nil:
		out.Add(cannotKeep(state, e.slow))
	}
	if !e.kept.Told || e.err != nil {
		return out
	}
	names := timeline.Brief(e.atStake(e.left))
	out.Add(notify(diag.Info, fmt.Sprintf("Before `%s`, pirules kept a copy of %s. To get it back: pirules restore %s",
		e.subject, names, e.kept.ID)))
	forModel := fmt.Sprintf("pirules kept a copy, since `%s` takes work that exists nowhere else: %s. "+
		"If that was a mistake, `pirules restore %s` puts it back.", e.subject, names, e.kept.ID)
	out.Add(tellAtTurnEnd(state, forModel))
	return out
}
