package checks

import (
	"fmt"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"

	"pirules/internal/paths"
	"pirules/internal/proc"
)

// The bytes of file names that one command line takes. Systems allow more, but npx joins its arguments into a single
// one, of which Linux allows 128 KB. On Windows they pass through cmd.exe, which takes 8,191 characters.
const (
	maxArguments        = 32 << 10
	maxArgumentsWindows = 6000
)

// execute runs a check's command on files, in as many parts as they need, up to the first part that fails.
func (r Runner) execute(check Check, files []string) proc.Result {
	parts := [][]string{nil}
	if check.takesFiles {
		parts = split(check.arguments(files), argumentLimit())
	}
	var result proc.Result
	for i, args := range parts {
		text := "Checking: " + check.Name
		if check.isOfGoal() {
			text = "Checking the goal: " + check.Run
		}
		if len(parts) > 1 {
			text += fmt.Sprintf(" (part %d of %d)", i+1, len(parts))
		}
		result = r.Execute(text, proc.Job{Dir: check.Dir, Command: check.script, Args: args, Timeout: check.Timeout})
		if !result.Passed() {
			break
		}
	}
	return result
}

// arguments names files from the check's own folder, in such a way that no program takes one for anything else.
func (c Check) arguments(files []string) []string {
	var args []string
	for _, file := range files {
		name, _ := paths.Within(c.Dir, file)
		first, _ := utf8.DecodeRuneInString(name)
		// Programs read -x and +x as options, @x as a file of options, !x as an exclusion and x=y as a setting.
		startsPlainly := unicode.IsLetter(first) || unicode.IsDigit(first) || first == '.' || first == '_'
		if !startsPlainly || strings.Contains(name, "=") {
			name = "./" + name
		}
		args = append(args, name)
	}
	return args
}

func argumentLimit() int {
	if runtime.GOOS == "windows" {
		return maxArgumentsWindows
	}
	return maxArguments
}

// split divides arguments into command lines of at most limit bytes.
func split(args []string, limit int) [][]string {
	const overhead = len(` ""`)
	var parts [][]string
	start, size := 0, 0
	for i, arg := range args {
		if i > start && size+len(arg)+overhead > limit {
			parts = append(parts, args[start:i])
			start, size = i, 0
		}
		size += len(arg) + overhead
	}
	return append(parts, args[start:])
}
