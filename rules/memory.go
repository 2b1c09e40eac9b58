package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pirules/internal/diag"
)

// maxSends is how often a rule is sent without arriving before it goes into a block reason instead.
const maxSends = 2

// Memory is what the rules engine keeps for one session. It is part of the state file's format.
//
// A rule or skill has a key, such as "rule:.pi/rules/api.md". Its id is that key, "@", and a digest of its text.
type Memory struct {
	// Loaded holds the ids that are in the model's context.
	Loaded []string `json:"loaded,omitempty"`
	// Dated holds the ids that were loaded before the last compaction or restore.
	// They count as loaded only while their text is unchanged.
	Dated []string `json:"dated,omitempty"`
	// Pending holds the touches whose rules are due at the end of the turn.
	Pending []Touch `json:"pending,omitempty"`
	// Sent counts, by key, the sends that have not been seen to arrive.
	Sent map[string]int `json:"sent,omitempty"`
	// Unused counts, by key, the sends for a paused call since such a call last ran. When a rule overflows
	// the context, compaction removes it before the retry, which would then pause for it again without end.
	Unused map[string]int `json:"unused,omitempty"`
	Nudge  NudgeState     `json:"nudge,omitempty"`
	// Delivered says that all rules which were due have been sent, and that none has left the context since.
	Delivered bool `json:"delivered,omitempty"`
}

func keyOf(id string) string { return id[:max(strings.LastIndexByte(id, '@'), 0)] }

// See replaces the list of what is loaded with what the model can really see.
func (m *Memory) See(loaded []string) {
	m.Delivered = m.Delivered && slices.Equal(m.Loaded, loaded)
	m.Loaded = loaded
	for _, id := range loaded {
		if m.Sent[keyOf(id)] <= maxSends {
			delete(m.Sent, keyOf(id))
		}
	}
}

// OwesNothing reports that no rule can be due, unless the rules themselves have changed.
func (m *Memory) OwesNothing() bool { return m.Delivered && len(m.Pending)+len(m.Sent) == 0 }

// Renew begins a new stretch of context, after compaction. Rules that were edited since they loaded are due again.
func (m *Memory) Renew(loaded []string) {
	m.Loaded, m.Dated, m.Sent, m.Delivered = loaded, loaded, nil, false
}

// Restart forgets all but what is loaded, when a session is restored or moves to another branch.
func (m *Memory) Restart() {
	*m = Memory{Loaded: m.Loaded, Dated: m.Loaded}
}

// Await makes the matched rules that the model has not seen pending. When the call changes a file, or runs a
// command, that one of them governs, it returns why the call must be retried. Otherwise it returns "".
func (c *Catalog) Await(m *Memory, matches []Match) string {
	isGivenUp := func(it *item) bool { return m.Sent[it.key] > maxSends }
	due := slices.DeleteFunc(c.due(m, matches), isGivenUp)
	c.makePending(m, due)

	var awaited, undelivered []*item
	for _, it := range due {
		switch {
		case !it.match.acts() || it.leftOut:
		case m.Sent[it.key] < maxSends:
			awaited = append(awaited, it)
		default:
			m.Sent[it.key]++
			undelivered = append(undelivered, it)
			c.report(notArriving(it))
		}
	}
	if awaited != nil || undelivered != nil {
		return c.whyPaused(awaited, undelivered)
	}
	if slices.ContainsFunc(matches, Match.acts) {
		m.noteUse()
	}
	return ""
}

// makePending adds the touches that bring the items in. A message names the first few files that have matched a rule.
// After those, a pending rule changes nothing, so that a burst of calls does not rewrite the state file for each.
func (c *Catalog) makePending(m *Memory, due []*item) {
	const named = 3
	if len(due) == 0 {
		return
	}
	pending := map[*Rule]Match{}
	for _, match := range c.Matching(m.Pending) {
		pending[match.Rule] = match
	}
	for _, it := range due {
		earlier := pending[it.match.Rule]
		isFirstToWait := it.match.acts() && !earlier.acts()
		if len(earlier.Touches) >= named && !isFirstToWait {
			continue
		}
		for _, touch := range it.match.listed() {
			if !slices.Contains(m.Pending, touch) {
				m.Pending = append(m.Pending, touch)
			}
		}
	}
}

// listed returns the few touches that are kept of a match. Those that a call waits on come first.
func (m Match) listed() []Touch {
	touches := m.Touches[max(slices.IndexFunc(m.Touches, Touch.acts), 0):]
	return touches[:min(len(touches), maxListed)]
}

// noteUse records that a governed call has run with the loaded rules in context.
func (m *Memory) noteUse() {
	maps.DeleteFunc(m.Unused, func(key string, _ int) bool {
		return slices.ContainsFunc(m.Loaded, func(id string) bool { return keyOf(id) == key && !isLeftOut(id) })
	})
}

func (c *Catalog) whyPaused(awaited, undelivered []*item) string {
	first := slices.Concat(awaited, undelivered)[0].match.listed()[0]
	reason := fmt.Sprintf(
		"Paused, and nothing was run or changed: rules that you have not seen yet govern %s.", c.describe(first))
	if awaited != nil {
		reason += fmt.Sprintf(" They arrive in the next message (%s). "+
			"Read them, then retry this call in your next response, changed if they require it.", labels(awaited))
	}
	if undelivered != nil {
		reason += " Read these, then retry this call, changed if they require it.\n\n" + compose(undelivered).Content
	}
	return reason
}

// Deliver returns the rules that load always or are pending, and that the model has not seen, as one message or nil.
// It is for the start of a run and for after a compaction, where a message is sure to arrive.
func (c *Catalog) Deliver(m *Memory) *Message {
	return m.load(c.takePending(m))
}

// DeliverAtTurnEnd is Deliver for a message that another extension can drop. It gives up on a rule that never arrives.
func (c *Catalog) DeliverAtTurnEnd(m *Memory) *Message {
	var sent []*item
	for _, it := range c.takePending(m) {
		switch sends := m.Sent[it.key]; {
		case sends < maxSends:
			m.countSend(it)
			sent = append(sent, it)
		case sends == maxSends:
			c.report(notArriving(it))
		}
	}
	return m.load(sent)
}

// Immediate returns the matching rules that the model has not seen, for a caller that keeps no state.
func (c *Catalog) Immediate(m *Memory, matches []Match) *Message {
	return compose(c.due(m, matches))
}

func (c *Catalog) takePending(m *Memory) []*item {
	due := c.due(m, append(c.Always(), c.Matching(m.Pending)...))
	m.Pending, m.Delivered = nil, true
	return due
}

func (m *Memory) countSend(it *item) {
	isRepeat := m.Sent[it.key] > 0 // of a send that did not arrive, and so overflowed nothing
	if it.match.acts() && !it.leftOut && !isRepeat {
		m.Unused = incremented(m.Unused, it.key)
	}
	m.Sent = incremented(m.Sent, it.key)
}

func incremented(counts map[string]int, key string) map[string]int {
	if counts == nil {
		counts = map[string]int{}
	}
	counts[key]++
	return counts
}

// load composes a message, and takes it as loaded until the host says otherwise.
func (m *Memory) load(items []*item) *Message {
	message := compose(items)
	if message != nil {
		m.Loaded = slices.Concat(m.Loaded, message.IDs)
	}
	return message
}

func notArriving(it *item) *diag.Diagnostic {
	return diag.Position{File: it.path}.
		Errorf("undelivered", "this was sent to the model twice and is still not in its context, "+
			"so a call that needs it gets it once in a block reason, and then no longer waits").
		Fixf("look for an extension that drops other extensions' messages")
}
