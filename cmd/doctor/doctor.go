// Package doctor checks that pirules is set up to work, and says how to fix what is not.
package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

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

// Run looks at every part of the set-up. It changes nothing.
func Run(p *project.Project) []Result {
	extensions := listExtensions(p)
	installs := findInstalls(p, extensions)
	return slices.Concat(
		[]Result{checkPi()},
		checkInstalls(p, installs),
		checkConfig(p),
		checkChecks(p),
		[]Result{checkState(p)},
		checkOriginals(extensions),
		checkSubagents(p, extensions, installs),
		checkProjectOnly(p, installs),
	)
}

func checkState(p *project.Project) Result {
	dir := p.StateDir()
	err := state.Store{Dir: dir}.Writable()
	if err == nil {
		return Result{Name: "state", Status: OK, Text: p.Display(dir) + " is writable"}
	}
	result := Result{Name: "state", Status: Fault, Text: fmt.Sprintf("state cannot be written: %v", err)}
	switch {
	case dir == "":
		result.Fix = "export PI_CODING_AGENT_DIR=<a folder>"
	case paths.Exists(dir) && !paths.IsDir(dir):
		result.Fix = fmt.Sprintf("mv %s %s", quote(dir), quote(dir+".old"))
	case errors.Is(err, fs.ErrPermission):
		result.Fix = "chmod -R u+rwX " + quote(dir)
	default:
		result.Fix = "make room on the disk that holds " + p.Display(dir)
	}
	return result
}

// quote makes text one word of a command that the user may paste.
func quote(text string) string {
	if strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789/.:@_-") == "" {
		return text
	}
	return shell.Quote(text)
}
