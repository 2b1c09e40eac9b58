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
	"pirules/state"
)

// Status is how a check came out.
type Status string

// The statuses. Only Fault makes doctor fail.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Fault   Status = "fault"
)

// Check is one answer of doctor's.
type Check struct {
	Name   string   `json:"name"`
	Status Status   `json:"status"`
	Text   string   `json:"text"`
	More   []string `json:"details,omitempty"`
	Fix    string   `json:"fix,omitempty"`
}

// Run makes every check. It changes nothing.
func Run(p *project.Project) []Check {
	extensions := listExtensions(p)
	installs := findInstalls(p, extensions)
	return slices.Concat(
		[]Check{checkPi()},
		checkInstalls(p, installs),
		checkConfig(p),
		checkChecks(p),
		[]Check{checkState(p)},
		checkOriginals(extensions),
		checkSubagents(p, extensions, installs),
		checkPrintMode(p, installs),
	)
}

func checkState(p *project.Project) Check {
	dir := p.StateDir()
	err := state.Store{Dir: dir}.Writable()
	if err == nil {
		return Check{Name: "state", Status: OK, Text: p.Display(dir) + " is writable"}
	}
	check := Check{Name: "state", Status: Fault, Text: fmt.Sprintf("state cannot be written: %v", err)}
	switch {
	case dir == "":
		check.Fix = "export PI_CODING_AGENT_DIR=<a folder>"
	case paths.Exists(dir) && !paths.IsDir(dir):
		check.Fix = fmt.Sprintf("mv %s %s", quote(dir), quote(dir+".old"))
	case errors.Is(err, fs.ErrPermission):
		check.Fix = "chmod -R u+rwX " + quote(dir)
	default:
		check.Fix = "make room on the disk that holds " + p.Display(dir)
	}
	return check
}

// quote makes text one word of a command that the user may paste.
func quote(text string) string {
	if strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789/.:@_-") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
