package rules

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/textfile"
	"pirules/rules/header"
)

// maxRead bounds the bytes that are read for one message. It is far more than any model's context holds.
const maxRead = 32 << 20

// item is one file for the model: a rule, a file that a rule imports, or a skill.
type item struct {
	key, id    string
	tag        string
	path       string
	attributes []attribute
	body       string
	tokens     int   // an estimate
	match      Match // what brings it in
	replaces   bool  // an older text is still in context
	leftOut    bool  // it does not fit, so the model is only told where it is
}

type attribute struct{ name, value string }

// presence is how much of an item the model has.
type presence int

const (
	absent   presence = iota // or it was only told where the file is, before the last compaction or restore
	outdated                 // it has a text from before then, which may have changed
	settled                  // it needs nothing more
)

// collector gathers the items that matches bring in, and that the model does not have.
type collector struct {
	*Catalog
	presence  map[string]presence // by key
	loaded    map[string]bool     // by id
	bytesRead int
	imports   int // how many "@path" lines have been followed
	items     []item
}

func (c *Catalog) newCollector(m *Memory) *collector {
	co := &collector{Catalog: c, presence: map[string]presence{}, loaded: map[string]bool{}}
	dated := map[string]bool{}
	for _, id := range m.Dated {
		dated[id] = true
	}
	for _, id := range m.Loaded {
		has := outdated
		switch {
		case !dated[id]:
			has = settled
		case isLeftOut(id):
			has = absent
		}
		co.loaded[id] = true
		co.presence[keyOf(id)] = max(co.presence[keyOf(id)], has)
	}
	return co
}

func (c *Catalog) keyOfFile(path string) string {
	name := c.project.Display(path)
	if strings.HasPrefix(name, "~/") && paths.Contains(c.project.Root, path) {
		name = "./" + name // a repository's folder named ~ must not pass for the user's home
	}
	return "rule:" + name
}

// collect adds a match's rule, the files that it imports, and its skills.
func (co *collector) collect(match Match) {
	rule := item{key: co.keyOfFile(match.Path), tag: "rule", path: match.Path, match: match}
	if co.presence[rule.key] != settled {
		rule.attributes = co.attributesOf(match)
		co.addWithImports(rule, 0)
	}
	for _, name := range match.Skills {
		key := "skill:" + name.Text
		if co.presence[key] == settled {
			continue
		}
		path, found := co.skillToLoad(name)
		if found {
			attributes := []attribute{{"name", name.Text}, {"references-relative-to", filepath.Dir(path)}}
			co.add(item{key: key, tag: "skill", path: path, attributes: attributes, match: match})
		}
	}
}

// add reads an item, and keeps it unless the model has that very text. It returns the text in either case.
func (co *collector) add(it item) (body string) {
	has := co.presence[it.key]
	if has == settled {
		return ""
	}
	co.presence[it.key] = settled
	it.replaces = has == outdated
	if co.bytesRead > maxRead {
		co.addUnread(it)
		return ""
	}
	it.body = co.readBody(it.path)
	co.bytesRead += len(it.body)
	digest := fnv.New32a()
	digest.Write([]byte(it.body))
	it.id = fmt.Sprintf("%s@%08x", it.key, digest.Sum32())
	if it.body != "" && !co.loaded[it.id] && !co.hostHas(it.body) {
		it.tokens = tokensIn(len(it.wrapped()))
		co.items = append(co.items, it)
	}
	return it.body
}

func (co *collector) addUnread(it item) {
	info, err := os.Stat(it.path)
	if err == nil {
		it.tokens = tokensIn(int(info.Size()))
		it.leftOut = true
		co.items = append(co.items, it)
	}
}

// readBody returns a file's text without its header, or "" when there is nothing to send.
func (c *Catalog) readBody(path string) string {
	text, err := textfile.Read(path)
	if err != nil {
		c.report(textfile.Unreadable(path, err))
		return ""
	}
	c.report(textfile.Garbled(path, text))
	return header.Body(text)
}

// bodyOf is readBody for a file that is only compared with others, and whose faults are not ours to report.
func bodyOf(path string) string {
	text, _ := textfile.Read(path)
	return header.Body(text)
}

// attributesOf tells the model where a rule comes from, what it applies to, and what has brought it in.
func (c *Catalog) attributesOf(match Match) []attribute {
	attributes := []attribute{{"source", c.project.Display(match.Path)}}
	add := func(name string, values ...string) {
		if len(values) > 0 {
			attributes = append(attributes, attribute{name, strings.Join(values, ", ")})
		}
	}
	if match.Base != c.project.Root {
		add("folder", c.project.Display(match.Base))
	}
	add("applies-to", match.Globs.Texts()...)
	add("commands", texts(match.Commands)...)
	var matched []string
	for _, touch := range match.Touches[:min(len(match.Touches), maxListed)] {
		matched = append(matched, c.describe(touch))
	}
	add("matched", slices.Compact(matched)...)
	return attributes
}

// describe names the file or the command of a touch.
func (c *Catalog) describe(touch Touch) string {
	if !touch.UsesFile() {
		return "`" + touch.Command + "`"
	}
	return c.project.Display(touch.Path)
}
