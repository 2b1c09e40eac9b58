package hook

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"pirules/goal"
	"pirules/internal/diag"
	"pirules/internal/git"
	"pirules/internal/tree"
	"pirules/state"
	"pirules/state/checkpoint"
	"pirules/state/copies"
	"pirules/steering/stake"
)

// This file takes checkpoints at the user's messages and after turns, and tells what they find.

const (
	// patience is the longest that a call waits for checkpoints.
	patience = 2 * time.Second
	// plainBudget is git's time for a checkpoint whose host waits for the process to exit.
	plainBudget = 5 * time.Second
	// messageInLog is how much of a message is logged, to show which one an undo goes back to.
	messageInLog = 80
)

// UserMessage is a message of the user's that joins a run which is under way.
type UserMessage struct {
	Facts
	Prompt string `json:"prompt"`
}

func (e *UserMessage) decide(_ *Config, state *State) Outcome {
	return checkpointAtMessage(&e.Facts, state.Session(), e.Prompt)
}

// checkpointAtRunStart marks the user's message, unless a timer, an extension or a parent agent has started the run.
func checkpointAtRunStart(e *RunStart, session *Session) Outcome {
	hasWritten := e.AsUser || e.PromptedAt == 0 || time.UnixMilli(e.PromptedAt).After(session.PromptedAt)
	switch {
	case e.SessionID == "":
		return Outcome{}
	case hasWritten && e.ParentSession == "":
		return checkpointAtMessage(&e.Facts, session, e.Prompt)
	}
	return do(slowly(checkpointProject))
}

func checkpointAtMessage(facts *Facts, session *Session, text string) Outcome {
	session.PromptedAt = facts.Now
	text = goal.Redact(diag.Clip(strings.TrimSpace(text), 10*messageInLog))
	if facts.SessionID == "" {
		return Outcome{}
	}
	return do(slowly(func(w *worker) Event {
		timeline := w.config.timeline()
		message := timeline.NewRecord(copies.Message, facts.Now)
		message.Call = diag.Clip(diag.OneLine(text), messageInLog)
		if err := timeline.Note(message); err != nil {
			return checkpointTaken{Facts: facts, err: err}
		}
		return checkpointProject(w)
	}))
}

func checkpointProject(w *worker) Event {
	return w.checkpoint(checkpointJob{roots: []string{checkpoint.RootOf(w.config.Project)}, thorough: true})
}

// checkpointAtTurnEnd has a checkpoint taken unless the turn has surely changed no file.
func checkpointAtTurnEnd(e *TurnEnd, config *Config) Outcome {
	end := endCalls{continues: e.continues(), wrote: e.Calls == nil}
	mayHaveBegunCalls := end.wrote
	for _, finished := range e.Calls {
		if finished.Call == nil {
			mayHaveBegunCalls = true // it may have been admitted, and then have failed
			continue
		}
		reach := stake.Reach(finished.Call, config.Project)
		end.wrote = end.wrote || reach.Writes
		end.places = slices.Concat(end.places, reach.Dirs, reach.Files)
	}
	if e.SessionID == "" || !end.wrote && !mayHaveBegunCalls {
		return Outcome{}
	}
	return do(end)
}

// endCalls is the effect that logs the end of a turn's calls, and takes a checkpoint of where they have worked.
type endCalls struct {
	wrote, continues bool
	places           []string
}

func (e endCalls) carryOut(w *worker) Event {
	timeline := w.config.timeline()
	ended, err := timeline.EndCalls(checkpoint.Turn{Wrote: e.wrote, Checkouts: timeline.CheckoutsAt(e.places)}, w.Now())
	if err != nil {
		return checkpointTaken{Facts: w.facts, err: err}
	}
	job := checkpointJob{roots: ended.Checkouts, findsLosses: !timeline.NoCopies, modelListens: e.continues}
	// The model should hear of a loss before it goes on. That is worth a wait, and a glance tells when one is likely.
	if job.findsLosses && (ended.Destroys || slices.ContainsFunc(job.roots, timeline.MayHaveLost)) {
		job.wait = patience
	}
	return w.checkpoint(job)
}

// checkpointJob asks for checkpoints. What is not done when its wait is over goes on after the verdict.
type checkpointJob struct {
	roots        []string
	wait         time.Duration
	thorough     bool
	findsLosses  bool
	modelListens bool // a message in this verdict would be answered
}

// checkpointLock is shared by a session's checkpoints until they have been told of.
func (w *worker) checkpointLock() string {
	return w.store.Path(w.facts.key(w.config.Project)) + ".checkpoint"
}

// checkpoint does a job. It returns nil if the job goes on, and the next event then tells what it has found.
func (w *worker) checkpoint(job checkpointJob) Event {
	if len(job.roots) == 0 {
		return nil
	}
	timeline := w.config.timeline()
	if w.Progress == nil {
		return job.run(w.facts, timeline, checkpoint.Options{Budget: cmp.Or(job.wait, plainBudget)})
	}
	release, err := w.store.Share(w.checkpointLock(), patience)
	if err != nil {
		return checkpointTaken{Facts: w.facts, err: err}
	}
	began := make(chan struct{}, len(job.roots))
	done := make(chan checkpointTaken, 1)
	go func() { done <- job.run(w.facts, timeline, checkpoint.Options{Began: func() { began <- struct{}{} }}) }()
	// If another session is taking one, the next call waits for that instead.
	for range job.roots {
		select {
		case <-began:
		case <-time.After(5 * time.Millisecond):
		}
	}
	select {
	case taken := <-done:
		release()
		return taken
	case <-time.After(job.wait):
	}
	w.later(func() {
		defer release()
		taken := <-done
		taken.isLate = true
		w.settle(taken)
	})
	return nil
}

func (job checkpointJob) run(facts *Facts, timeline checkpoint.Session, options checkpoint.Options) checkpointTaken {
	options.Thorough, options.Tells = job.thorough, !timeline.NoCopies
	taken := checkpointTaken{Facts: facts, uncovered: map[tree.Path]string{}, modelListens: job.modelListens}
	results, faults := make([]checkpoint.Result, len(job.roots)), make([]error, len(job.roots))
	var lookers sync.WaitGroup
	for i, root := range job.roots {
		own := timeline
		own.Project = timeline.Project.At(timeline.Project.Dir) // it has a cache
		lookers.Go(func() { results[i], faults[i] = own.Take(root, options) })
	}
	lookers.Wait()
	for i, result := range results {
		taken.err = cmp.Or(taken.err, faults[i], result.Unkept)
		taken.hasGrown = taken.hasGrown || result.HasGrown
		maps.Copy(taken.uncovered, result.Uncovered)
	}
	if job.findsLosses {
		var err error
		taken.loss, err = timeline.TellLosses(timeline.LastMessage().Time, time.Now())
		taken.err = cmp.Or(taken.err, err)
	}
	return taken
}

// checkpointTaken is what came of a checkpointJob.
type checkpointTaken struct {
	*Facts
	err          error
	uncovered    map[tree.Path]string
	loss         copies.Record
	hasGrown     bool
	modelListens bool
	isLate       bool // the verdict has gone
}

func (e checkpointTaken) decide(config *Config, state *State) Outcome {
	out := pruneCopies(e.hasGrown)
	if e.err != nil && !config.timeline().NoCopies {
		out.Add(cannotKeep(state, e.err))
	}
	if len(e.uncovered) > 0 {
		out.Add(notify(diag.Warning, checkpoint.UncoveredNotice(e.uncovered, config.Project.Display)))
	}
	if e.loss.ID != "" {
		forUser, forModel := config.timeline().LossNotices(e.loss)
		out.Add(notify(diag.Warning, forUser))
		if e.modelListens && !e.isLate {
			out.Add(tellLine(forModel))
		} else {
			state.Session().Warnings = append(state.Session().Warnings, forModel)
		}
	}
	if e.isLate && len(out.Notices) > 0 {
		state.hold(out.Notices)
		out.Notices = nil
	}
	return out
}

// cannotKeep is an outcome that says, once, why there is no checkpoint or copy.
func cannotKeep(saved *State, err error) Outcome {
	// When all state is unwritable, opening the session brings the notice that says so.
	saved.Session()
	switch {
	case saved.fault != nil:
		return Outcome{}
	case errors.Is(err, state.ErrBusy), errors.Is(err, git.ErrTimeout):
		return warnOnce("Checkpoints are slow here, and calls do not wait for them. Until one is taken, " +
			"only the files that calls name are kept, and not what a script changes.")
	}
	return warnOnce("pirules cannot keep copies of the files that are changed: %v.", err)
}

// awaitCheckpoints lets a run's last checkpoint finish, so that the user hears what it has found.
func awaitCheckpoints(w *worker) Event {
	if w.Progress == nil || w.facts.SessionID == "" {
		return nil
	}
	if unlock, err := w.store.Lock(w.checkpointLock(), patience); err == nil {
		unlock()
	}
	return decision{w.facts, func(_ *Config, state *State) Outcome { return state.heldNotices() }}
}

// pruneCopies is an outcome that sweeps the store if that is due, once the verdict has gone.
func pruneCopies(hasGrown bool) Outcome {
	return do(slowly(func(w *worker) Event {
		w.later(func() { copies.Open(w.store.Dir).Prune(w.Now(), hasGrown) })
		return nil
	}))
}

// content returns the bytes of one of a change's versions.
func (w *worker) content(change tree.Change, version tree.Version) ([]byte, error) {
	if w.reader == nil {
		w.reader = copies.Open(w.store.Dir).Reader(w.config.Project.Env)
		w.later(w.reader.Close)
	}
	content, err := w.reader.Read(change.Path, version)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", w.config.Project.Display(change.Path), err)
	}
	return content, nil
}
