// Package doctor checks that pirules is set up to work, and says how to fix what is not.
package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"pirules/hook"
	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/state"
)

// Status is how one part of the set-up came out.
type Status string

// The statuses. Only Fault makes doctor fail.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Fault   Status = "fault"
)

// Result is one answer of doctor's.
type Result struct {
	Name   string   `json:"name"`
	Status Status   `json:"status"`
	Text   string   `json:"text"`
	More   []string `json:"details,omitempty"`
	Fix    string   `json:"fix,omitempty"`
}

func ok(name, text string, more ...string) []Result {
	return []Result{{Name: name, Status: OK, Text: text, More: more}}
}

func problem(status Status, name, text, fix string) []Result {
	return []Result{{Name: name, Status: status, Text: text, Fix: fix}}
}

// Run looks at every part of the set-up. It changes nothing.
func Run(p *project.Project) []Result {
	s := readSetup(p)
	return slices.Concat(
		checkPi(),
		s.checkInstalls(),
		checkConfig(p),
		checkChecks(p),
		checkState(p),
		s.checkOriginals(),
		s.checkSubagents(),
		s.checkProjectOnly(),
	)
}

func checkConfig(p *project.Project) []Result {
	config := hook.Inspect(p).Explainer()
	catalog, policy := config.Rules(), config.Policy
	catalog.Survey()
	var sources []string
	for _, dir := range catalog.Dirs() {
		line := p.Display(dir)
		if !paths.Exists(dir) {
			line += " (absent)"
		}
		sources = append(sources, line)
	}
	rules := diag.Count(len(catalog.Explain("", nil)), "rule file") + configuredBy(p, catalog.ConfigFile)
	guards := diag.Count(len(policy.Guards), "guard") + configuredBy(p, policy.Paths()...)
	return slices.Concat(
		ok("rules", rules, append(sources, config.RuleNotes()...)...),
		ok("guards", guards, slices.Concat(policy.Describe(config.Memory, config.Now), policy.Changes, policy.UnrunHooks)...),
		describeFaults(p, diag.Sort(slices.Concat(catalog.Diagnostics, policy.Faults()))),
	)
}

func describeFaults(p *project.Project, faults []*diag.Diagnostic) []Result {
	if len(faults) == 0 {
		return nil
	}
	text := diag.Count(len(faults), "problem") + " in those files"
	result := Result{Name: "config", Status: Warning, Text: text, Fix: "pirules lint --user"}
	for _, fault := range faults {
		result.More = append(result.More, fault.Sentence(p.Display))
		if fault.Severity == diag.Error {
			result.Status = Fault
		}
	}
	return []Result{result}
}

func configuredBy(p *project.Project, files ...string) string {
	var names []string
	for _, file := range files {
		if file != "" {
			names = append(names, p.Display(file))
		}
	}
	return ", configured by " + cmp.Or(strings.Join(names, " and "), "the defaults")
}

func checkState(p *project.Project) []Result {
	dir := p.StateDir()
	fix := "make room on the disk that holds " + p.Display(dir)
	err := state.Store{Dir: dir}.Writable()
	switch {
	case err == nil:
		return ok("state", p.Display(dir)+" is writable")
	case dir == "":
		fix = "export PI_CODING_AGENT_DIR=<a folder>"
	case paths.Exists(dir) && !paths.IsDir(dir):
		fix = fmt.Sprintf("mv %s %s", quote(dir), quote(dir+".old"))
	case errors.Is(err, fs.ErrPermission):
		fix = "chmod -R u+rwX " + quote(dir)
	}
	return problem(Fault, "state", fmt.Sprintf("state cannot be written: %v", err), fix)
}

// quote makes text one word of a command that the user may paste.
func quote(text string) string {
	if strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789/.:@_-") == "" {
		return text
	}
	return shell.Quote(text)
}
