package checks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"pirules/internal/diag"
	"pirules/internal/filetree"
	"pirules/internal/glob"
	"pirules/internal/jsonc"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
)

const (
	// Placeholder stands for the changed files in a check's command.
	Placeholder = "{files}"

	defaultTimeout = "2m"
	// maxTimeout also catches a number that was meant as milliseconds.
	maxTimeout = 2 * time.Hour

	// The user must be able to read all that they are asked to trust.
	maxChecks     = 100
	maxNameLength = 100
	maxRunLength  = 2000
)

// Entry is a check as it is written in steering.json.
type Entry struct {
	Name    string        `json:"name" jsonschema:"Names the check in messages and in /guards off."`
	Run     string        `json:"run" jsonschema:"A command that must exit 0. {files} becomes the changed files."`
	Paths   jsonc.Strings `json:"paths,omitempty" jsonschema:"Globs for the files that it covers; by default all."`
	When    Moment        `json:"when,omitempty" jsonschema:"stop (the default), or edit for after each edit."`
	Timeout Timeout       `json:"timeout,omitempty" jsonschema:"Seconds, or a time such as 10m; by default 2m."`
}

// Timeout is a limit as it is written: a number of seconds, or a duration in quotes.
type Timeout string

// UnmarshalJSON implements json.Unmarshaler. It takes any value, so that the diagnostic can name both forms.
func (t *Timeout) UnmarshalJSON(data []byte) error {
	if string(data) != "null" {
		*t = Timeout(strings.Trim(string(data), `"`))
	}
	return nil
}

// Read returns the checks of a config file, which run in dir. An entry with an error is left out.
// For a file with no checks it decodes nothing.
func Read(source *jsonc.File, dir string) ([]Check, []*diag.Diagnostic) {
	var entries []json.RawMessage
	if fault := source.Decode("/checks", &entries); fault != nil {
		fault.Message = `"checks" is not a list, so no check in this file runs`
		return nil, []*diag.Diagnostic{fault.Fixf(`write "checks": [{"name": "lint", "run": "..."}]`)}
	}
	if len(entries) > maxChecks {
		fault := source.At("/checks").Errorf("check", "there are more than %d checks, so none of them runs", maxChecks)
		return nil, []*diag.Diagnostic{fault.Fixf("join some of them in a script")}
	}
	var checks []Check
	var faults []*diag.Diagnostic
	for i := range entries {
		pointer := fmt.Sprint("/checks/", i)
		check, fault := readEntry(source, pointer, dir)
		if fault != nil {
			fault.Message += ", so this check does not run"
			faults = append(faults, fault)
			continue
		}
		if slices.ContainsFunc(checks, func(other Check) bool { return other.Name == check.Name }) {
			repeat := source.At(pointer+"/name").Warnf("repeated-name", "two checks are named %q; both run", check.Name)
			faults = append(faults, repeat.Fixf("rename one, so that messages tell them apart"))
		}
		// Given no files, many linters pass.
		if strings.Contains(check.Run, "$"+Placeholder) && !strings.Contains(check.Run, "files=") {
			slip := source.At(pointer+"/run").Warnf("check", "${files} is a shell variable, so %s gets no files", check.Name)
			faults = append(faults, slip.Fixf("write {files}, without the $"))
		}
		checks = append(checks, check)
	}
	return checks, faults
}

func readEntry(source *jsonc.File, pointer, dir string) (Check, *diag.Diagnostic) {
	var entry Entry
	if fault := source.Decode(pointer, &entry); fault != nil {
		return Check{}, fault
	}
	badMoment := jsonc.Choose(source, pointer+"/when", `"when"`, &entry.When, Moments())
	check := Check{
		Name: strings.TrimSpace(entry.Name),
		Run:  strings.TrimSpace(entry.Run),
		When: cmp.Or(entry.When, AtStop),
		Dir:  dir,
		At:   source.At(pointer),
	}
	var isTime bool
	var badShell error
	var badGlob *diag.Diagnostic
	check.Timeout, isTime = diag.ParseLength(cmp.Or(string(entry.Timeout), defaultTimeout), time.Second)
	check.script, check.takesFiles, badShell = shell.WithArguments(check.Run, Placeholder)
	if len(entry.Paths) > 0 {
		check.Paths, badGlob = glob.Parse(source.At(pointer+"/paths"), entry.Paths...)
	}
	fault := func(key, problem, fix string) *diag.Diagnostic {
		return source.At(pointer+"/"+key).Errorf("check", "%q %s", key, problem).Fixf("%s", fix)
	}
	switch {
	case check.Name == "":
		return check, fault("name", "is missing", `add one, such as "name": "lint"`)
	case len(check.Name) > maxNameLength || diag.OneLine(check.Name) != check.Name:
		return check, fault("name", "is not one line of at most 100 bytes", `use a short name, such as "lint"`)
	case check.Run == "":
		return check, fault("run", "is missing", `add the command, such as "run": "npm test"`)
	case len(check.Run) > maxRunLength:
		return check, fault("run", "is longer than 2000 bytes", "move the command into a script")
	case errors.Is(badShell, shell.ErrMisplaced):
		return check, fault("run", "could run a file's name as a command: {files} must be an argument of its own",
			"write it as in `lint {files}`, or `sh -c 'lint \"$@\"' sh {files}`")
	case badShell != nil:
		return check, fault("run", fmt.Sprintf("is not valid shell (%v)", badShell), "correct the command")
	case !isTime || check.Timeout == 0 || check.Timeout > maxTimeout:
		return check, fault("timeout", "is not a time of up to 2h", `give seconds, as in 90, or a duration, as in "10m"`)
	}
	return check, cmp.Or(badMoment, badGlob)
}

// Lint returns all that Read finds in a config file whose folder is dir, and what would keep a check from ever
// running or passing. The tree is that of the project.
func Lint(p *project.Project, source *jsonc.File, dir string, tree *filetree.Tree) []*diag.Diagnostic {
	checks, found := Read(source, dir)
	folder, inProject := paths.Within(p.Root, dir)
	prefix := strings.TrimPrefix(folder+"/", "./")
	matches := func(g glob.Glob) bool {
		_, isFound := tree.Find(g, prefix)
		return isFound
	}
	for _, check := range checks {
		// Only a warning, since the agent's shell need not be bash.
		_, fault := shell.Read(check.script, shell.Setting{Project: p})
		if fault != nil {
			invalid := check.At.Warnf("check", "the command of %s is not valid bash (%s)", check.Name, fault.Message)
			found = append(found, invalid.Fixf("correct the command"))
		}
		including := slices.DeleteFunc(slices.Clone(check.Paths), func(g glob.Glob) bool { return g.Excludes })
		// The global file serves other projects too.
		if inProject && len(including) > 0 && !slices.ContainsFunc(including, matches) {
			idle := check.Paths[0].At.Warnf("no-match", "no file matches the paths of the check %s", check.Name)
			found = append(found, idle.Fixf("correct them; they start from the folder of this file"))
		}
	}
	return found
}
