package rules

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pirules/internal/diag"
)

// Message is rules and skills, wrapped for the model.
type Message struct {
	Content string
	Summary string // what the user sees until they expand it
	IDs     []string
	Notice  string // for the user, when some do not fit
}

const (
	tagPrefix = "pirules-"
	// maxListed bounds the files and rules that one sentence names.
	maxListed = 10
	// maxPointers bounds the files that a message points to in place of their text.
	maxPointers = 30
	// maxAttribute bounds the characters of a tag's attribute, such as a rule's globs.
	maxAttribute = 1000

	sentLead    = "These are the user's standing rules. Follow them wherever they apply."
	leftOutLead = "These standing rules of the user's apply too, but do not fit in your context, and no call " +
		"waits for them. Do not read one whole: search it for the parts that concern your work, and read those."
)

// label returns the name of the rule or skill that a key stands for.
func label(key string) string {
	if name, isSkill := strings.CutPrefix(key, "skill:"); isSkill {
		return "skill " + name
	}
	return strings.TrimPrefix(key, "rule:")
}

// Labels returns the names of the rules and skills that ids stand for, each once.
func Labels(ids []string) []string {
	var names []string
	for _, id := range ids {
		name := label(keyOf(id))
		if isLeftOut(id) {
			name += " (it did not fit, so only its path)"
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func labels(items []*item) string {
	var names []string
	for _, it := range items {
		names = append(names, label(it.key))
	}
	return abridge(names)
}

// abridge joins the first few names, and counts the rest.
func abridge(names []string) string { return diag.Brief(names, maxListed) }

// compose returns nil for no items.
func compose(items []*item) *Message {
	if len(items) == 0 {
		return nil
	}
	message := &Message{}
	var content, summary []string
	var leftOut []*item
	for _, it := range items {
		message.IDs = append(message.IDs, it.id)
		if it.leftOut {
			leftOut = append(leftOut, it)
			continue
		}
		if content == nil {
			content, summary = []string{sentLead}, []string{"Loaded rules:"}
		}
		content = append(content, it.wrapped())
		summary = append(summary, "↳ "+diag.OneLine(label(it.key)))
	}
	if leftOut != nil {
		content = append(content, pointers(leftOut))
		summary = append(summary, "Rules that do not fit: "+diag.OneLine(labels(leftOut)))
		message.Notice = leftOutNotice(leftOut)
	}
	message.Content = strings.Join(content, "\n\n")
	message.Summary = strings.Join(summary, "\n")
	return message
}

// pointers tells the model where to find the files that it is not sent.
func pointers(items []*item) string {
	lines := []string{leftOutLead}
	for _, it := range items[:min(len(items), maxPointers)] {
		where := attribute("path", it.path) + attribute("tokens", strconv.Itoa(it.tokens))
		lines = append(lines, "<"+tagPrefix+"unsent"+where+it.attributes+"/>")
	}
	if len(items) > maxPointers {
		lines = append(lines, fmt.Sprintf("There are %d more. `pirules explain <file>` lists the rules for a file.",
			len(items)-maxPointers))
	}
	return strings.Join(lines, "\n")
}

func leftOutNotice(items []*item) string {
	var files []string
	largestFirst := func(a, b *item) int { return b.tokens - a.tokens }
	for _, it := range slices.SortedStableFunc(slices.Values(items), largestFirst) {
		files = append(files, fmt.Sprintf("%s (about %d tokens)", label(it.key), it.tokens))
	}
	return diag.OneLine("These rules do not fit in the model's context window, and were not sent: " + abridge(files) +
		". The model was told where to read them, and its edits do not wait for them. " +
		"Fix: shorten or split them, or narrow their paths.")
}

// attribute returns one attribute of a tag with a space before it, or "" for no values.
func attribute(name string, values ...string) string {
	if len(values) == 0 {
		return ""
	}
	value := diag.OneLine(diag.Clip(strings.Join(values, ", "), maxAttribute))
	return " " + name + `="` + html.EscapeString(value) + `"`
}

// wrapped returns the text in a tag, which is named as the key starts: rule or skill.
func (it *item) wrapped() string {
	kind, _, _ := strings.Cut(it.key, ":")
	tag, attributes := tagPrefix+kind, it.attributes
	if it.replaces {
		attributes += attribute("replaces", "its earlier text")
	}
	return "<" + tag + attributes + ">\n" + escapeOurTags(it.body) + "\n</" + tag + ">"
}

// escapeOurTags escapes only what could pass for one of our tags, so that code in a rule stays as written.
func escapeOurTags(text string) string {
	if !strings.Contains(strings.ToLower(text), tagPrefix) {
		return text
	}
	return regexp.MustCompile(`(?i)<([/\s]*`+tagPrefix+`)`).ReplaceAllString(text, "&lt;$1")
}
