package steering

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pirules/internal/diag"
	"pirules/steering/guard"
)

// Memory is what a session remembers about guards.
type Memory struct {
	// Off gives the guards and checks that the user has switched off, each with the time at which it is on again.
	// The zero time stands for the rest of the session.
	Off map[string]time.Time `json:"off,omitempty"`
	// Approved lists the guards whose questions the user has answered with yes for the whole session.
	Approved []string `json:"approved,omitempty"`
	// Files holds the last content of each config file that was not broken.
	Files Texts `json:"files,omitempty"`
}

// Restart begins afresh from the files in force. A session can be resumed weeks later,
// so what the user has allowed for it ends here too.
func (m *Memory) Restart(policy *Policy) []Switch {
	wereOff := slices.Sorted(maps.Keys(m.Off))
	*m = Memory{Files: policy.Texts(nil)}
	return onAgain(wereOff, "the session was started again")
}

// HasSeen reports whether the config files are as they were last remembered.
func (m *Memory) HasSeen(policy *Policy) bool { return maps.Equal(m.Files, policy.Texts(m.Files)) }

// See remembers the config files' new content. It returns a notice if that weakens any guard, and else "".
func (m *Memory) See(policy *Policy) string {
	p := policy.project
	before, after := m.Files, policy.Texts(m.Files)
	m.Files = after
	weakened := Recall(p, policy.Trust, after).Weakened(Recall(p, policy.Trust, before))
	if len(weakened) == 0 {
		return ""
	}
	var changed []string
	for _, path := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		if before[path] != after[path] {
			changed = append(changed, p.Display(path))
		}
	}
	slices.Sort(changed)
	return fmt.Sprintf("A change to %s switches off or softens these guards: %s.",
		strings.Join(slices.Compact(changed), " and "), diag.Brief(weakened, namesInNotice))
}

// HasApproved reports whether the user has answered a guard's question with yes for the whole session.
func (m *Memory) HasApproved(g *Guard) bool { return slices.Contains(m.Approved, g.approval()) }

// Approve remembers a "Yes, for this session".
func (m *Memory) Approve(g *Guard) { m.Approved = append(m.Approved, g.approval()) }

// approval is what such a yes is for. Claude Code's entries share a name, and a yes to one is none to the others.
func (g *Guard) approval() string { return strings.TrimSpace(g.Name + "\n" + g.Entry) }

// Questions returns the findings about which the user has yet to be asked.
func (m *Memory) Questions(findings Findings) Findings {
	return findings.Standing(guard.Ask).Where(func(finding *Finding) bool { return !m.HasApproved(&finding.Guard) })
}
