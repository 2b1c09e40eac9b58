package checks

import (
	"fmt"
	"slices"
	"strings"

	"pirules/internal/diag"
)

// This file words what the model and the user are told.

const (
	// maxListedFiles and maxQuotedFailures bound one message. Each failure holds up to 4 KB of output.
	maxListedFiles    = 50
	maxQuotedFailures = 5
	// noticeLines is how much of a failure's output the user sees, and namedFiles how many files of a list.
	noticeLines = 10
	namedFiles  = 3

	fixTheCause = "Fix the cause in your changes, and do not weaken or bypass a check. " +
		"If the cause lies outside your task, tell the user."
)

// Message is text for the model, of which the user sees the summary.
type Message struct{ Summary, Content string }

// Notice is text for the user. One with Once is a standing fault, which is said once in a session.
type Notice struct {
	Level diag.Level
	Text  string
	Once  bool
}

// Rewrite names the files that have changed while a check ran.
type Rewrite struct {
	Name  string   `json:"name"`
	Files []string `json:"files"`
}

func (s *Step) notify(level diag.Level, text string) {
	s.Notices = append(s.Notices, Notice{Level: level, Text: text})
}

func (s *Step) warnOnce(text string) {
	s.Notices = append(s.Notices, Notice{Level: diag.Warning, Text: text, Once: true})
}

// BlindSentence tells the user why the changed files are not known, and what they can do.
func BlindSentence(cause string) string {
	return fmt.Sprintf("pirules cannot tell which files have changed: %s. "+
		"Make sure that `git status` works there and is quick, and list large folders in .gitignore.", cause)
}

func (s *Step) sendBack(failures []*Failure, try int) {
	s.Continue = true
	s.tellFailures(failures, fmt.Sprintf(" (try %d of %d)", try, maxTries),
		fmt.Sprintf("The project's checks must pass before you stop, and will run again when you do. "+
			"This is try %d of %d. %s", try, maxTries, fixTheCause))
}

func (s *Step) takeBack(failures []*Failure) {
	s.Continue = true
	s.TakeBack = fmt.Sprintf("files changed after the checks had passed, and then the check %s %s",
		failures[0].Label(), failures[0].Cause)
	s.tellFailures(failures, "", "The goal is not complete after all: files have changed since its checks passed, "+
		"and they no longer do. "+fixTheCause+" Then call update_goal again.")
}

// tellEditFailures tells the model of the checks that its last turn has made fail, and the user of one that cannot start.
func (s *Step) tellEditFailures(round Round) {
	var fixable []*Failure
	for _, failure := range round.Records.Failures(round.Checks) {
		isFromRound := func(result Result) bool { return result.Label() == failure.Label() }
		switch {
		case !slices.ContainsFunc(round.Results, isFromRound):
		case failure.CannotStart:
			s.tellUser(failure)
		case failure.isNew():
			fixable = append(fixable, failure)
		}
	}
	const opening = "One of the project's checks fails after your last edits, and must pass before you stop. "
	s.tellFailures(fixable, "", opening+fixTheCause)
}

func (s *Step) tellFailures(failures []*Failure, note, opening string) {
	if failures == nil {
		return
	}
	var names []string
	paragraphs := []string{opening}
	for i, failure := range failures {
		names = append(names, failure.Label())
		paragraph := fmt.Sprintf("The check %s %s.", failure.Label(), failure.Cause)
		if i < maxQuotedFailures {
			paragraph += "\n" + diag.Quoted("check", failure.Run)
			if strings.Contains(failure.Run, Placeholder) {
				paragraph += "\n" + quoteFiles(failure.Files)
			}
			paragraph += "\n" + diag.Quoted("output", failure.Output)
		}
		paragraphs = append(paragraphs, paragraph)
	}
	summary := "Check failed: " + strings.Join(names, ", ") + note
	s.Messages = append(s.Messages, Message{summary, strings.Join(paragraphs, "\n\n")})
}

// noteRewrites tells the user which files a round has changed, and keeps that for the model.
func (m *Machine) noteRewrites(round Round) (step Step) {
	for _, result := range round.Results {
		rewrite := Rewrite{Name: result.Label(), Files: result.Rewrote}
		isKnown := slices.ContainsFunc(m.Rewrites, func(known Rewrite) bool { return known.summary() == rewrite.summary() })
		if len(rewrite.Files) > 0 && !isKnown {
			m.Rewrites = append(m.Rewrites, rewrite)
			step.notify(diag.Info, rewrite.summary()+".")
		}
	}
	return step
}

// tellRewrites tells the model which files the checks have changed since it was last told.
func (m *Machine) tellRewrites(step *Step) {
	for _, rewrite := range m.Rewrites {
		text := fmt.Sprintf("The project's check %s has changed these files. Read one again before you edit it.\n%s",
			rewrite.Name, quoteFiles(rewrite.Files))
		step.Messages = append(step.Messages, Message{rewrite.summary(), text})
	}
	m.Rewrites = nil
}

func (r Rewrite) summary() string {
	return fmt.Sprintf("The check %s rewrote %s", r.Name, diag.Brief(r.Files, namedFiles))
}

func quoteFiles(files []string) string {
	return diag.Quoted("files", strings.Join(diag.BriefLines(files, maxListedFiles), "\n"))
}

// tellUser tells the user, once in a run, of the failures that the model is not asked to fix. A new one rings the bell.
func (s *Step) tellUser(failures ...*Failure) {
	for _, failure := range failures {
		if failure.Told {
			continue
		}
		s.notify(diag.Error, failure.notice())
		s.Bell = s.Bell || failure.isNew()
		failure.Told = true
		failure.Shown = failure.gist()
	}
}

func (f *Failure) notice() string {
	opening := fmt.Sprintf("The check %s still fails: it %s.", f.Label(), f.Cause)
	next := "Run `pirules check`" + f.Where + " to see it all"
	if f.CannotStart {
		opening = fmt.Sprintf("The check %s cannot start, so the changes are not checked: it %s.", f.Label(), f.Cause)
		next = "Install the program or correct the check's \"run\""
	}
	if f.isNew() && f.Output != "" {
		opening += "\n" + lastLines(f.Output)
	}
	return fmt.Sprintf("%s\n%s, or switch it off for this session with /guards off %s.", opening, next, f.Name)
}

// lastLines returns the end of a check's output, indented.
func lastLines(output string) string {
	lines := slices.Collect(strings.Lines(output))
	lines = lines[max(0, len(lines)-noticeLines):]
	for i, line := range lines {
		lines[i] = strings.TrimRight("  "+diag.Clip(line, 200), " \r\n")
	}
	return strings.Join(lines, "\n")
}
