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
	path       string
	attributes string // of the tag, ready to be written
	body       string
	tokens     int   // an estimate
	match      Match // what brings it in
	replaces   bool  // an older text is still in context
	leftOut    bool  // it does not fit, so the model is only told where it is
}

// collector gathers the items that matches bring in, and that the model does not have.
type collector struct {
	*Catalog
	loaded    map[string]bool // the ids that the model has
	settled   map[string]bool // the keys that need nothing more
	outdated  map[string]bool // the keys with a text from before the last compaction or restore, which may have changed
	bytesRead int
	imports   int // how many "@path" lines have been followed
	items     []*item
}

func (c *Catalog) newCollector(m *Memory) *collector {
	co := &collector{Catalog: c, loaded: setOf(m.Loaded), settled: map[string]bool{}, outdated: map[string]bool{}}
	dated := setOf(m.Dated)
	for _, id := range m.Loaded {
		if !dated[id] {
			co.settled[keyOf(id)] = true
		} else if !isLeftOut(id) {
			co.outdated[keyOf(id)] = true
		}
	}
	return co
}

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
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
	if key := co.keyOfFile(match.Path); !co.settled[key] {
		co.addWithImports(item{key: key, path: match.Path, attributes: co.attributesOf(match), match: match}, 0)
	}
	for _, name := range match.Skills {
		key := "skill:" + name.Text
		if co.settled[key] {
			continue
		}
		if path := co.skillToLoad(name); path != "" {
			attributes := attribute("name", name.Text) + attribute("references-relative-to", filepath.Dir(path))
			co.add(item{key: key, path: path, attributes: attributes, match: match})
		}
	}
}

// add reads an item, and keeps it unless the model has that very text. It returns the text in either case.
func (co *collector) add(it item) (body string) {
	if co.settled[it.key] {
		return ""
	}
	co.settled[it.key] = true
	if co.bytesRead > maxRead {
		if info, err := os.Stat(it.path); err == nil {
			it.tokens, it.leftOut = tokensIn(int(info.Size())), true
			co.items = append(co.items, &it)
		}
		return ""
	}
	it.replaces = co.outdated[it.key]
	it.body = co.readBody(it.path)
	co.bytesRead += len(it.body)
	digest := fnv.New32a()
	digest.Write([]byte(it.body))
	it.id = fmt.Sprintf("%s@%08x", it.key, digest.Sum32())
	if it.body != "" && !co.loaded[it.id] && !co.hostHas(it.body) {
		it.tokens = tokensIn(len(it.wrapped()))
		co.items = append(co.items, &it)
	}
	return it.body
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
func (c *Catalog) attributesOf(match Match) string {
	attributes := attribute("source", c.project.Display(match.Path))
	if match.Base != c.project.Root {
		attributes += attribute("folder", c.project.Display(match.Base))
	}
	attributes += attribute("applies-to", match.Globs.Texts()...)
	attributes += attribute("commands", match.Commands...)
	var matched []string
	for _, touch := range match.Touches[:min(len(match.Touches), maxListed)] {
		matched = append(matched, c.describe(touch))
	}
	return attributes + attribute("matched", slices.Compact(matched)...)
}

// describe names the file or the command of a touch.
func (c *Catalog) describe(touch Touch) string {
	if !touch.UsesFile() {
		return "`" + touch.Command + "`"
	}
	return c.project.Display(touch.Path)
}
