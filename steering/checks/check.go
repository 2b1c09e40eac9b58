package checks

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"pirules/internal/diag"
	"pirules/internal/glob"
	"pirules/internal/paths"
)

// Moment is a point in a run at which checks are run.
type Moment string

// The moments. A config file may name the first two.
const (
	AtStop    Moment = "stop"    // the agent is about to stop
	AfterEdit Moment = "edit"    // a turn has ended, and another follows
	AtStart   Moment = "start"   // a goal has just been set
	OnDemand  Moment = "request" // a goal's completion or `pirules check` needs an answer now
)

// Moments lists the values of "when".
func Moments() []string { return []string{string(AtStop), string(AfterEdit)} }

// Check is a command that must pass on the files that it covers.
type Check struct {
	Name    string        `json:"name"`
	Run     string        `json:"run"` // as the user wrote it
	Paths   glob.List     `json:"-"`
	When    Moment        `json:"when"`
	Timeout time.Duration `json:"-"`
	// Dir is the folder in which the command runs, and from which Paths start.
	Dir string        `json:"folder"`
	At  diag.Position `json:"defined"`
	// Skipped completes "the check is ..." for one that does not run, and is else "".
	Skipped string `json:"skipped,omitempty"`

	script     string // Run, with "$@" for the files
	takesFiles bool
}

// OfGoal returns the check for a goal's --check, which covers every file.
func OfGoal(command, dir string, limit time.Duration) Check {
	return Check{Run: command, When: AtStop, Timeout: limit, Dir: dir, script: command}
}

// isOfGoal reports a goal's --check. Every other check has a name.
func (c Check) isOfGoal() bool { return c.Name == "" }

// ID is a digest of all that decides what the check runs, where and when. Two checks may share a name, but not this.
func (c Check) ID() string {
	return digest(c.Name, c.Run, c.Paths.Texts(), c.When, c.Timeout, []byte(c.Dir))
}

// Covers reports whether a change to a file, given by its absolute path, makes the check due.
func (c Check) Covers(path string) bool {
	rel, below := paths.Within(c.Dir, path)
	return below && c.Paths.Match(rel)
}

func digest(values ...any) string {
	text, _ := json.Marshal(values) // plain data cannot fail
	return fmt.Sprintf("%x", sha256.Sum256(text))
}
