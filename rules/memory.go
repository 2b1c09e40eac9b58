package rules

import (
	"fmt"
	"slices"
	"strings"

	"pirules/internal/diag"
)

// maxSends is how often a rule is sent without arriving before it goes into a block reason instead.
const maxSends = 2

// Memory is what the rules engine keeps for one session.
type Memory struct {
	// Loaded holds the ids of the rules and skills in the model's context. An id is a key, "@", and a digest of the text.
	Loaded []string `json:"loaded,omitempty"`
	// Dated holds the ids that were loaded before the last compaction or restore. They count only while their text is unchanged.
	Dated []string `json:"dated,omitempty"`
	// Pending holds the touches whose rules are due at the end of the turn.
	Pending []Touch `json:"pending,omitempty"`
	// Sent counts, by key, the sends that have not been seen to arrive.
	Sent map[string]int `json:"sent,omitempty"`
	// Waits counts paused calls. Each is thus a change, and no call waits unless that could be saved.
	Waits int        `json:"waits,omitempty"`
	Nudge NudgeState `json:"nudge,omitempty"`
}

func keyOf(id string) string { return id[:max(strings.LastIndexByte(id, '@'), 0)] }

// See replaces the list of what is loaded with what the model can really see.
func (m *Memory) See(loaded []string) {
	m.Loaded = loaded
	for _, id := range loaded {
		if m.Sent[keyOf(id)] <= maxSends {
			delete(m.Sent, keyOf(id))
		}
	}
}

// Renew begins a new stretch of context, after compaction or a restore. Rules edited since they loaded are due again.
func (m *Memory) Renew() {
	m.Dated, m.Sent = m.Loaded, nil
}

// Wait is why a call that changes files must be retried.
type Wait struct {
	Reason string
	Notice string // for the person, when rules are not arriving
}

// Await makes the matched rules that the model has not seen pending. It returns a Wait
// when the call changes a file that one of them governs.
func (c *Catalog) Await(m *Memory, matches []Match) *Wait {
	var awaited, undelivered []item
	var governed string
	for _, it := range c.missing(m, matches) {
		if m.Sent[it.key] > maxSends {
			continue
		}
		touches := it.match.Touches
		for _, touch := range touches[:min(len(touches), maxListed)] {
			if !slices.Contains(m.Pending, touch) {
				m.Pending = append(m.Pending, touch)
			}
		}
		change := slices.IndexFunc(touches, func(t Touch) bool { return t.Tool != "read" })
		if change < 0 {
			continue
		}
		if governed = c.project.Display(touches[change].Path); m.Sent[it.key] < maxSends {
			awaited = append(awaited, it)
			continue
		}
		m.Sent[it.key]++
		undelivered = append(undelivered, it)
	}
	if governed == "" {
		return nil
	}
	m.Waits++
	wait := &Wait{Reason: fmt.Sprintf("Paused, and nothing was run or changed: rules that you have not seen yet govern %s.", governed)}
	if awaited != nil {
		wait.Reason += fmt.Sprintf(" They arrive in the next message (%s). Read them, then retry this call in your next response, changed if they require it.", labels(awaited))
	}
	if undelivered != nil {
		wait.Reason += " Read these, then retry this call, changed if they require it.\n\n" + compose(undelivered).Content
		wait.Notice = notArriving(undelivered) + ". The text went into the block reason instead, and edits no longer wait for it."
	}
	return wait
}

// Deliver returns the unconditional and pending rules that the model has not seen, as one message, or nil.
// A message at the end of a turn can be dropped by another extension, so those sends are counted.
func (c *Catalog) Deliver(m *Memory, counted bool) *Message {
	due := c.missing(m, append(c.Always(), c.Matching(m.Pending)...))
	m.Pending = nil
	if counted {
		due = c.countSends(m, due)
	}
	message := compose(due)
	if message != nil {
		m.Loaded = slices.Concat(m.Loaded, message.IDs)
	}
	return message
}

// countSends counts one more send of each item, and leaves out those that have had all theirs.
func (c *Catalog) countSends(m *Memory, due []item) (sent []item) {
	if m.Sent == nil {
		m.Sent = map[string]int{}
	}
	for _, it := range due {
		switch sends := m.Sent[it.key]; {
		case sends < maxSends:
			m.Sent[it.key]++
			sent = append(sent, it)
		case sends == maxSends:
			c.report(diag.Position{File: it.path}.Warnf("undelivered", "%s", notArriving([]item{it})).
				Fixf("look for an extension that drops other extensions' messages"))
		}
	}
	return sent
}

// Immediate returns the matching rules that the model has not seen, for a caller that keeps no state.
func (c *Catalog) Immediate(m *Memory, matches []Match) *Message {
	return compose(c.missing(m, matches))
}

func notArriving(items []item) string {
	return fmt.Sprintf("%s was sent to the model twice and is still not in its context", labels(items))
}

// missing returns the matched rules, and their skills, that are not in context.
func (c *Catalog) missing(m *Memory, matches []Match) (due []item) {
	if len(matches) == 0 {
		return nil
	}
	// By key: true when loaded for good, false when only a dated version is.
	loaded, dated := map[string]bool{}, map[string]bool{}
	for _, id := range m.Dated {
		dated[id] = true
	}
	for _, id := range m.Loaded {
		loaded[keyOf(id)] = loaded[keyOf(id)] || !dated[id]
		loaded[id] = true
	}
	consider := func(match Match, key string, read func() (item, bool)) {
		settled, outdated := loaded[key]
		if loaded[key] = true; settled {
			return
		}
		if it, ok := read(); ok && !loaded[it.id] {
			it.match, it.replaces = match, outdated
			due = append(due, it)
		}
	}
	for _, match := range matches {
		consider(match, c.ruleKey(match.Rule), func() (item, bool) { return c.ruleItem(match) })
		for _, skill := range match.Skills {
			consider(match, skillKey(skill.Text), func() (item, bool) { return c.skillItem(skill) })
		}
	}
	return due
}
