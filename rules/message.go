package rules

import (
	"fmt"
	"hash/fnv"
	"html"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/textfile"
	"pirules/rules/header"
)

// Message is rules and skills, wrapped for the model.
type Message struct {
	Content string
	Summary string // what the person sees until they expand it
	IDs     []string
}

// item is a rule or a skill, read in full.
type item struct {
	key, id    string
	tag        string
	label      string
	path       string
	attributes [][2]string
	body       string
	match      Match // what brings it in
	replaces   bool  // an older text is still in context
}

const (
	tagPrefix = "pirules-"
	// maxListed bounds the files and rules that one sentence names.
	maxListed = 10
)

func (c *Catalog) ruleKey(r *Rule) string { return "rule:" + c.project.Display(r.Path) }

func skillKey(name string) string { return "skill:" + name }

// label returns the name of the rule or skill that an id stands for.
func label(id string) string {
	if name, isRule := strings.CutPrefix(keyOf(id), "rule:"); isRule {
		return name
	}
	return strings.Replace(keyOf(id), ":", " ", 1)
}

// Labels returns the names of the rules and skills that ids stand for, each once.
func Labels(ids []string) (names []string) {
	for _, id := range ids {
		names = append(names, label(id))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// read fills in the item's text and id. It reports false when there is nothing to send.
func (c *Catalog) read(it item) (item, bool) {
	text, err := textfile.Read(it.path)
	if err != nil {
		c.report(textfile.Unreadable(it.path, err))
		return it, false
	}
	c.report(textfile.Garbled(it.path, text))
	it.body = strings.TrimLeft(strings.TrimRight(header.Body(text), textfile.Blanks), "\n")
	digest := fnv.New32a()
	digest.Write([]byte(it.body))
	it.id = fmt.Sprintf("%s@%08x", it.key, digest.Sum32())
	it.label = label(it.id)
	return it, strings.TrimSpace(it.body) != ""
}

func (c *Catalog) ruleItem(match Match) (item, bool) {
	it := item{key: c.ruleKey(match.Rule), tag: "rule", path: match.Path}
	add := func(name string, values ...string) {
		if len(values) > 0 {
			it.attributes = append(it.attributes, [2]string{name, strings.Join(values, ", ")})
		}
	}
	add("source", c.project.Display(match.Path))
	if match.Base != c.project.Root {
		add("folder", c.project.Display(match.Base))
	}
	var globs, files []string
	for _, glob := range match.Globs {
		globs = append(globs, glob.Text)
	}
	for _, touch := range match.Touches[:min(len(match.Touches), maxListed)] {
		files = append(files, c.project.Display(touch.Path))
	}
	add("applies-to", globs...)
	add("matched", slices.Compact(files)...)
	return c.read(it)
}

func (c *Catalog) skillItem(skill header.Word) (item, bool) {
	path, ok := c.skillFile(skill.Text)
	if !ok {
		c.report(skill.At.Warnf("skill", "the skill %q is not found, so the rule loads without it", skill.Text).
			Fixf("correct the name, or install the skill"))
		return item{}, false
	}
	return c.read(item{key: skillKey(skill.Text), tag: "skill", path: path, attributes: [][2]string{
		{"name", skill.Text}, {"references-relative-to", filepath.Dir(path)},
	}})
}

func (it item) wrapped() string {
	var out strings.Builder
	out.WriteString("<" + tagPrefix + it.tag)
	if it.replaces {
		it.attributes = append(it.attributes, [2]string{"replaces", "its earlier text"})
	}
	for _, attribute := range it.attributes {
		fmt.Fprintf(&out, ` %s="%s"`, attribute[0], html.EscapeString(diag.OneLine(attribute[1])))
	}
	out.WriteString(">\n")
	// Only what could pass for one of our tags is escaped, so that code in a rule stays as written.
	for i, piece := range strings.Split(it.body, "<") {
		if rest := strings.TrimLeft(piece, "/ \t\n"); i > 0 && strings.EqualFold(rest[:min(len(rest), len(tagPrefix))], tagPrefix) {
			out.WriteString("&lt;")
		} else if i > 0 {
			out.WriteString("<")
		}
		out.WriteString(piece)
	}
	out.WriteString("\n</" + tagPrefix + it.tag + ">")
	return out.String()
}

func compose(items []item) *Message {
	if len(items) == 0 {
		return nil
	}
	message := &Message{}
	content, summary := []string{"These are the user's standing rules. Follow them wherever they apply."}, []string{"Loaded rules:"}
	for _, it := range items {
		content, summary = append(content, it.wrapped()), append(summary, "↳ "+diag.OneLine(it.label))
		message.IDs = append(message.IDs, it.id)
	}
	message.Content, message.Summary = strings.Join(content, "\n\n"), strings.Join(summary, "\n")
	return message
}

func labels(items []item) string {
	var names []string
	for _, it := range items[:min(len(items), maxListed)] {
		names = append(names, it.label)
	}
	if len(items) > len(names) {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}
