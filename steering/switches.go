package steering

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pirules/internal/diag"
)

// This file switches guards off and on. Only the user can ask for it, so it may lift a noOverride guard too.

// maxTimeOff keeps "until 14:05" unambiguous.
const maxTimeOff = 24 * time.Hour

// Switch is a guard or a check that has been switched, or that could not be.
type Switch struct {
	Name   string // "" when nothing has changed
	On     bool
	Cause  string // for the audit log
	Notice string
	Level  diag.Level
}

func notSwitched(level diag.Level, format string, args ...any) Switch {
	return Switch{Notice: fmt.Sprintf(format, args...), Level: level}
}

// IsOff reports whether the user has switched a guard or a check off.
func (m *Memory) IsOff(name string, now time.Time) bool {
	until, isListed := m.Off[name]
	return isListed && (until.IsZero() || now.Before(until))
}

// SwitchOff answers "/guards off <args>". The list holds the names that can be switched.
func (m *Memory) SwitchOff(args string, known []string, now time.Time) Switch {
	name, length := splitName(args, known)
	if !slices.Contains(known, name) {
		return unknownGuard(name, known)
	}
	var until time.Time
	cause := "for this session"
	if length != "" {
		duration, ok := diag.ParseLength(length, time.Minute)
		if !ok || duration == 0 || duration > maxTimeOff {
			return notSwitched(diag.Error, "%q is not a time of up to %s, so %s stays as it is. "+
				"Write one such as 30m or 2h, or none for this session.", length, diag.Duration(maxTimeOff), name)
		}
		until = now.Add(duration)
		cause = "for " + diag.Duration(duration)
	}
	if m.Off == nil {
		m.Off = map[string]time.Time{}
	}
	m.Off[name] = until
	notice := fmt.Sprintf("%s is off %s. /guards on %s ends that.", name, howLong(until), name)
	return Switch{Name: name, Cause: cause, Notice: notice, Level: diag.Info}
}

// splitName takes the longest known name, which may hold spaces, off the start of the arguments.
// If there is none, the first word stands for the name.
func splitName(args string, known []string) (name, rest string) {
	name, _, _ = strings.Cut(args, " ")
	for _, candidate := range known {
		if len(candidate) > len(name) && strings.HasPrefix(args+" ", candidate+" ") {
			name = candidate
		}
	}
	return name, strings.TrimSpace(args[len(name):])
}

// SwitchOn answers "/guards on <name>". It also takes back a "Yes, for this session".
func (m *Memory) SwitchOn(name string, known []string) Switch {
	isApproval := func(approved string) bool { return strings.HasPrefix(approved+"\n", name+"\n") }
	_, wasOff := m.Off[name]
	switch {
	case wasOff || slices.ContainsFunc(m.Approved, isApproval):
		delete(m.Off, name)
		m.Approved = slices.DeleteFunc(m.Approved, isApproval)
		return Switch{Name: name, On: true, Notice: name + " is on again.", Level: diag.Info}
	case slices.Contains(known, name):
		return notSwitched(diag.Info, "%s is already on.", name)
	}
	return unknownGuard(name, known)
}

func unknownGuard(name string, known []string) Switch {
	name = diag.Clip(name, 100)
	next := fmt.Sprintf("/guards lists those that are, and only %s can add one.", ConfigName)
	nearest := diag.Nearest(name, known)
	if nearest != "" {
		next = fmt.Sprintf("Did you mean %s?", nearest)
	}
	return notSwitched(diag.Error, "No guard named %q is in force. %s", name, next)
}

// Overdue lists the guards that are still noted as off, though their time has run out.
func (m *Memory) Overdue(now time.Time) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.Off)), func(name string) bool { return m.IsOff(name, now) })
}

// EndOverdue switches those on again.
func (m *Memory) EndOverdue(now time.Time) []Switch {
	ended := m.Overdue(now)
	for _, name := range ended {
		delete(m.Off, name)
	}
	return onAgain(ended, "its time has run out")
}

func onAgain(names []string, cause string) []Switch {
	var switches []Switch
	for _, name := range names {
		notice := fmt.Sprintf("%s is on again: %s.", name, cause)
		switches = append(switches, Switch{Name: name, On: true, Cause: cause, Notice: notice, Level: diag.Info})
	}
	return switches
}

// Footer says what is switched off, or is "".
func (m *Memory) Footer() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(m.Off)) {
		until := m.Off[name]
		if !until.IsZero() {
			name += " " + howLong(until)
		}
		parts = append(parts, name)
	}
	if len(parts) == 0 {
		return ""
	}
	return "guards off: " + diag.Brief(parts, namesInNotice)
}

func howLong(until time.Time) string {
	if until.IsZero() {
		return "for this session"
	}
	return "until " + until.Local().Format("15:04")
}
