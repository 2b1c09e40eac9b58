package checks

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pirules/internal/proc"
)

// The bytes of file names that one command line takes. Systems allow more, but npx joins its arguments into a single
// one, of which Linux allows 128 KB. On Windows they pass through cmd.exe, which takes 8,191 characters.
const (
	maxArguments        = 32 << 10
	maxArgumentsWindows = 6000
)

// execute runs a check's command on files, in as many parts as they need, up to the first part that fails.
func (r *Round) execute(check Check, files []string) Result {
	parts := [][]string{nil}
	if check.takesFiles {
		parts = commandLines(relative(check.Dir, files))
	}
	var ran proc.Result
	for i := 0; i < len(parts) && ran.Passed(); i++ {
		text := "Checking: " + check.Name
		if check.isOfGoal() {
			text = "Checking the goal: " + check.Run
		}
		if len(parts) > 1 {
			text += fmt.Sprintf(" (part %d of %d)", i+1, len(parts))
		}
		ran = r.runner.Execute(text, proc.Job{Dir: check.Dir, Command: check.script, Args: parts[i], Timeout: check.Timeout})
	}
	r.Interrupted = ran.Interrupted
	return Result{Name: check.Name, Run: check.Run, Cause: ran.Cause, Output: ran.Output, CannotStart: r.cannotStart(ran)}
}

// cannotStart goes by the two statuses that shells have for a program which they cannot find or execute. They name
// the script at fault, and if that is among the changes, the model can put it right.
func (r *Round) cannotStart(ran proc.Result) bool {
	const notExecutable, notFound = 126, 127
	words := strings.FieldsFunc(ran.Output, func(r rune) bool { return unicode.IsSpace(r) || r == ':' || r == '/' })
	isNamed := func(file string) bool { return slices.Contains(words, filepath.Base(file)) }
	return (ran.ExitCode == notFound || ran.ExitCode == notExecutable) && !slices.ContainsFunc(r.changed.paths(), isNamed)
}

// commandLines divides the names of files among command lines, spelt so that no program takes one for anything else.
func commandLines(names []string) (lines [][]string) {
	limit := maxArguments
	if runtime.GOOS == "windows" {
		limit = maxArgumentsWindows
	}
	room := 0
	for _, name := range names {
		first, _ := utf8.DecodeRuneInString(name)
		// Programs read -x and +x as options, @x as a file of options, !x as an exclusion and x=y as a setting.
		startsPlainly := unicode.IsLetter(first) || unicode.IsDigit(first) || first == '.' || first == '_'
		if !startsPlainly || strings.Contains(name, "=") {
			name = "./" + name
		}
		size := len(name) + len(` ""`)
		if size > room {
			lines = append(lines, nil)
			room = limit
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], name)
		room -= size
	}
	return lines
}
