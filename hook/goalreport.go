package hook

import (
	"time"

	"pirules/goal"
	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/proc"
	"pirules/internal/project"
	"pirules/state"
)

// This file keeps each goal's report, in a file of its own that outlives the session's state.

// storedReport is the content of a report's file.
type storedReport struct {
	goal.Report
	Baseline *baseline `json:"baseline,omitempty"`
}

var reportFormat = state.Format[storedReport]{Version: 1}

// fileNews is the effect that writes events into their goals' reports.
type fileNews []goal.News

func (all fileNews) carryOut(w *worker) Event {
	var out Outcome
	for _, news := range all {
		out.Add(w.fileOne(news))
	}
	return w.afterwards(out)
}

func (w *worker) fileOne(news goal.News) Outcome {
	path := w.reportPath(news.Goal)
	// Git is slow, so it is asked before the lock is taken.
	report := w.peekReport(path, news.Snapshot)
	if report.Baseline == nil && news.Goal.IsLive() {
		report.Baseline = takeBaseline(w.config.Project)
	}
	// Any other goal's work is looked up when its report is shown. This one's would be mixed with its successor's.
	var work *goal.Work
	if news.Kind == goal.Replaced && report.WorkIsStale() {
		work = new(report.survey(w.config.Project, w.store, w.Now(), git.Budget))
	}
	return w.changeReport(path, func(saved *storedReport) {
		if saved.Baseline == nil {
			saved.Baseline = report.Baseline
		}
		stoppedBefore := !saved.WorkIsStale()
		saved.Add(news)
		if work != nil {
			saved.SetWork(*work)
		}
		if stoppedBefore && !saved.IsLive() {
			saved.Work.Seen = saved.Updated // the goal has not run since its work was seen
		}
	})
}

func (w *worker) reportPath(g *goal.Goal) string {
	return w.store.ReportPath(w.facts.SessionID, g.Started)
}

// peekReport returns a report as last saved, brought up to date with its goal.
func (w *worker) peekReport(path string, now goal.Snapshot) storedReport {
	report := reportFormat.Peek(path)
	w.label(&report)
	report.Update(now)
	return report
}

func (w *worker) label(report *storedReport) {
	key := w.facts.key(w.config.Project)
	report.Session = key.Session
	report.Project = key.Project
	report.Dir = w.config.Project.RealDir
	report.Repository = repository(w.config.Project)
	if pid := w.facts.HostPid; pid > 0 {
		report.Driver = goal.Driver{Pid: pid, Birth: proc.Birth(pid)}
	}
}

// changeReport changes a report's file. A fault here is only a notice, since no limit depends on a report.
func (w *worker) changeReport(path string, change func(*storedReport)) Outcome {
	if w.facts.SessionID == "" {
		return Outcome{}
	}
	notSaved := func(err error) Outcome {
		return warnOnce("The goal's report cannot be saved: %v. The goal itself is not affected.", err)
	}
	unlock, err := w.store.LockReports()
	if err != nil {
		return notSaved(err)
	}
	defer unlock()
	doc, err := reportFormat.Load(path)
	if err != nil {
		return notSaved(err)
	}
	if doc.Data.Session == "" {
		defer w.store.PruneReports() // a report is being added
	}
	w.label(&doc.Data)
	change(&doc.Data)
	if err := doc.Save(); err != nil {
		return notSaved(err)
	}
	if doc.SetAside != "" {
		return warnOnce("The goal's report was corrupt. It is set aside as %s, and starts afresh.", doc.SetAside)
	}
	return Outcome{}
}

// hurriedBudget is how long git may take over one step after Esc, when the host waits only briefly.
const hurriedBudget = 500 * time.Millisecond

// takeWithReport is take for a step that may ask for a goal's report.
func (f *RunFacts) takeWithReport(step goal.Step, subject goal.Snapshot, hurried bool) Outcome {
	if step.Report == goal.NoReport {
		return f.take(step)
	}
	show := showReport{step: step, subject: subject, budget: git.Budget}
	if hurried {
		show.budget = hurriedBudget
	}
	// Pi shows only the last of two notices in a row, so the report's notice holds the step's.
	step.Notice = ""
	out := f.take(step)
	out.Add(do(show))
	return out
}

// showReport is the effect that looks up what a goal has done, and shows its report.
type showReport struct {
	step    goal.Step
	subject goal.Snapshot
	budget  time.Duration // for git
}

func (s showReport) carryOut(w *worker) Event {
	path := w.reportPath(s.subject.Goal)
	report := w.peekReport(path, s.subject)
	var out Outcome
	if report.WorkIsStale() {
		report.SetWork(report.survey(w.config.Project, w.store, w.Now(), s.budget))
		out = w.changeReport(path, func(saved *storedReport) {
			saved.Update(s.subject)
			saved.Work = report.Work
		})
	}
	out.Add(notify(s.step.Level, s.step.Notice+"\n"+report.Text(s.step.Report)))
	return w.afterwards(out)
}

// GoalReports returns the reports of the latest goals, newest first, and the files that could not be read.
// It looks at every project's with everywhere, and else at those of this one and its worktrees. It writes nothing.
func GoalReports(p *project.Project, everywhere bool, most int) (reports []goal.Report, unreadable []string) {
	store := state.Store{Dir: p.StateDir()}
	for _, path := range store.ReportPaths() {
		if len(reports) == most {
			break
		}
		report := reportFormat.Peek(path)
		switch {
		case report.Goal.Status == "":
			unreadable = append(unreadable, path)
		case everywhere || report.belongsTo(p):
			report.refresh(p, store)
			reports = append(reports, report.Report)
		}
	}
	return reports, unreadable
}

// NewestGoal returns the report of the latest goal in a project and its worktrees, as last saved, or nil.
func NewestGoal(p *project.Project) *goal.Report {
	for _, path := range (state.Store{Dir: p.StateDir()}).ReportPaths() {
		report := reportFormat.Peek(path)
		if report.Goal.Status != "" && report.belongsTo(p) {
			return &report.Report
		}
	}
	return nil
}

// repository names what a project's worktrees have in common. With no git, that is only the project itself.
func repository(p *project.Project) string { return paths.Real(git.CommonDir(p.Root)) }

// belongsTo asks the report, since a worktree may have been removed, and the folder, which may be in git by now.
func (r *storedReport) belongsTo(p *project.Project) bool {
	own := repository(p)
	return r.Project == p.Root || r.Repository == own || repository(p.At(r.Dir)) == own
}

// refresh adds what a goal has spent and done since its report was last written.
func (r *storedReport) refresh(p *project.Project, store state.Store) {
	if !r.WorkIsStale() {
		return
	}
	if r.Driver.Pid > 0 {
		r.Driver.Gone = proc.Birth(r.Driver.Pid) != r.Driver.Birth
	}
	session := sessionFormat.Peek(store.Path(state.Key{Session: r.Session, Project: r.Project}))
	if session.Goal.Goal.Is(&r.Goal) {
		r.Update(session.Goal.Snapshot())
	}
	r.SetWork(r.survey(p.At(r.Dir), store, time.Now(), git.Budget))
}
