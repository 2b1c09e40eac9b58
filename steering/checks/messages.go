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
type Message struct {
	Summary string `json:"summary"`
	Content string `json:"content"`
}

// Notice is text for the user. One with Once is a standing fault, which is said once in a session.
type Notice struct {
	Level diag.Level
	Text  string
	Once  bool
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

// tellEditFailures tells the model of the checks that its last turn has made fail, and the user of one that cannot start.
func (s *Step) tellEditFailures(failures []*Record) {
	var fixable []*Record
	for _, failure := range failures {
		switch {
		case !failure.hasRun:
		case failure.CannotStart:
			s.tellUser(failure)
		case failure.isNew():
			fixable = append(fixable, failure)
		}
	}
	const opening = "One of the project's checks fails after your last edits, and must pass before you stop. "
	s.tellFailures(fixable, "", opening+fixTheCause)
}

func (s *Step) tellFailures(failures []*Record, note, opening string) {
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

// noteRewrite tells the user which files a check has changed, and keeps that for the model.
func (m *Machine) noteRewrite(step *Step, name string, files []string) {
	message := Message{
		Summary: fmt.Sprintf("The check %s rewrote %s", name, diag.Brief(files, namedFiles)),
		Content: fmt.Sprintf("The project's check %s has changed these files. Read one again before you edit it.\n%s",
			name, quoteFiles(files)),
	}
	if len(files) > 0 && !slices.Contains(m.Untold, message) {
		m.Untold = append(m.Untold, message)
		step.notify(diag.Info, message.Summary+".")
	}
}

func quoteFiles(files []string) string {
	return diag.Quoted("files", strings.Join(diag.BriefLines(files, maxListedFiles), "\n"))
}

// tellUser tells the user, once in a run, of the failures that the model is not asked to fix. A new one rings the bell.
func (s *Step) tellUser(failures ...*Record) {
	for _, failure := range failures {
		if gist := failure.gist(); gist != failure.Told {
			s.notify(diag.Error, failure.notice())
			s.Bell = s.Bell || failure.isNew()
			failure.Told, failure.Shown = gist, gist
		}
	}
}

func (r *Record) notice() string {
	opening := fmt.Sprintf("The check %s still fails: it %s.", r.Label(), r.Cause)
	next := "Run `pirules check`" + r.Where + " to see it all"
	if r.CannotStart {
		opening = fmt.Sprintf("The check %s cannot start, so the changes are not checked: it %s.", r.Label(), r.Cause)
		next = "Install the program or correct the check's \"run\""
	}
	if r.isNew() && r.Output != "" {
		opening += "\n" + lastLines(r.Output)
	}
	return fmt.Sprintf("%s\n%s, or switch it off for this session with /guards off %s.", opening, next, r.Name)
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
