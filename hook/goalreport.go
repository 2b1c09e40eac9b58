package hook

import (
	"time"

	"pirules/goal"
	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/proc"
	"pirules/internal/project"
	"pirules/internal/tree"
	"pirules/state"
)

// This file keeps each goal's report, in a file of its own that outlives the session's state.

var reportFormat = state.Format[goal.Report]{Version: 2, Migrate: goal.ReportFromFormat1}

// fileNews is an outcome that writes what has happened to the session's goals into their reports.
func fileNews(machine *goal.Machine) (out Outcome) {
	for _, news := range machine.TakeNews() {
		out.Add(do(slowly(func(w *worker) Event {
			filed := w.changeReport(news.After.Goal, func(saved *goal.Report) { saved.Add(news) })
			if news.EndsWork() {
				_, saving := w.latestReport(news.After, git.Budget)
				filed.Add(saving)
			}
			return w.afterwards(filed)
		})))
	}
	return out
}

// latestReport returns a goal's report with all that the goal has done, and what came of saving that.
func (w *worker) latestReport(now *goal.Machine, budget time.Duration) (goal.Report, Outcome) {
	report := reportFormat.Peek(w.store.ReportPath(w.facts.SessionID, now.Goal.Started))
	report.Place = w.place()
	report.Update(now)
	if !report.WorkIsStale() {
		return report, Outcome{}
	}
	// Git is slow, so it is asked before the lock is taken.
	w.survey(&report, budget)
	return report, w.changeReport(now.Goal, func(saved *goal.Report) {
		saved.Update(now)
		saved.Work = report.Work
	})
}

func (w *worker) place() goal.Place {
	p := w.config.Project
	key := w.facts.key(p)
	place := goal.Place{Session: key.Session, Project: key.Project, Dir: p.RealDir, Repository: repository(p)}
	if pid := w.facts.HostPid; pid > 0 {
		place.Driver = goal.Driver{Pid: pid, Birth: proc.Birth(pid)}
	}
	return place
}

// repository names what a project's worktrees have in common. With no git, that is only the project itself.
func repository(p *project.Project) string { return paths.Real(git.CommonDir(p.Root)) }

// changeReport changes a report's file. A fault here is only a notice, since no limit depends on a report.
func (w *worker) changeReport(g *goal.Goal, change func(*goal.Report)) Outcome {
	if w.facts.SessionID == "" {
		return Outcome{}
	}
	path := w.store.ReportPath(w.facts.SessionID, g.Started)
	setAside, err := reportFormat.Change(w.store, path, w.store.ReportsLock(), patience, func(saved *goal.Report) {
		if saved.Session == "" {
			w.store.MakeRoomForReport()
		}
		saved.Place = w.place()
		change(saved)
	})
	switch {
	case err != nil:
		return warnOnce("The goal's report cannot be saved: %v. The goal itself is not affected.", err)
	case setAside != "":
		return warnOnce("The goal's report was corrupt. It is set aside as %s, and starts afresh.", setAside)
	}
	return Outcome{}
}

// showReport is an outcome that looks up what a goal has done, and shows its report.
func showReport(step goal.Step, isHurried bool) Outcome {
	budget := tree.Budget
	if isHurried {
		budget = 500 * time.Millisecond
	}
	return do(slowly(func(w *worker) Event {
		report, out := w.latestReport(step.Subject, budget)
		// Pi shows only the last of two notices in a row, so one notice holds both.
		out.Add(notify(report.Level(step.Level), step.Notice+"\n"+report.Text(step.Report, true)))
		return w.afterwards(out)
	}))
}

// GoalReports returns the reports of the latest goals, newest first, and the files that could not be read.
// It looks at every project's with everywhere, and else at those of this one and its worktrees.
func GoalReports(p *project.Project, everywhere bool, most int) (reports []goal.Report, unreadable []string) {
	reports, unreadable = savedReports(p, everywhere, most)
	for i := range reports {
		refresh(&reports[i], p.At(reports[i].Dir))
	}
	return reports, unreadable
}

// NewestGoal returns the report of the latest goal in a project and its worktrees, as last saved, or nil.
func NewestGoal(p *project.Project) *goal.Report {
	reports, _ := savedReports(p, false, 1)
	if len(reports) == 0 {
		return nil
	}
	return &reports[0]
}

func savedReports(p *project.Project, everywhere bool, most int) (reports []goal.Report, unreadable []string) {
	own := repository(p)
	for _, path := range (state.Store{Dir: p.StateDir()}).ReportPaths() {
		if len(reports) == most {
			break
		}
		report := reportFormat.Peek(path)
		// The report knows of a worktree that has been removed, and its folder of a `git init` since.
		switch {
		case report.Goal.Status == "":
			unreadable = append(unreadable, path)
		case everywhere || report.Project == p.Root || report.Repository == own || repository(p.At(report.Dir)) == own:
			report.FindDriver(proc.Birth(report.Driver.Pid))
			reports = append(reports, report)
		}
	}
	return reports, unreadable
}

// refresh adds what a goal has spent and done since its report was last written. The report's file stays as it is.
func refresh(report *goal.Report, p *project.Project) {
	if !report.WorkIsStale() {
		return
	}
	facts := &Facts{SessionID: report.Session, SessionRoot: report.Project}
	session := NewState(p, facts).Peek()
	if session.Goal.Goal.Is(&report.Goal) {
		report.Update(&session.Goal)
	}
	w := &worker{Host: Host{Now: time.Now}, facts: facts, config: NewConfig(p, facts), store: state.Store{Dir: p.StateDir()}}
	defer w.finish()
	hasCheckpoints := !w.config.timeline().LastMessage().Time.IsZero()
	if hasCheckpoints && paths.Exists(report.Dir) {
		w.survey(report, tree.Budget)
	}
}
