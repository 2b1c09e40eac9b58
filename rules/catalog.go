package rules

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/git"
	"pirules/internal/glob"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/rules/header"
)

// Catalog is a project's rules. It reads a folder's rules when they are first needed.
type Catalog struct {
	ConfigFile string // the rules.json in force, or ""
	// Diagnostics grows as folders are read.
	Diagnostics []*diag.Diagnostic
	// Skills maps the name of each of Pi's skills to its file. When nil, the usual folders are searched.
	Skills map[string]string

	project *project.Project
	config  Config
	broken  bool
	folders map[string][]*Rule // by the folder that the rules govern
	fenced  map[string]bool    // whether a folder starts another project's code
	files   int
}

// Rule is one rule file.
type Rule struct {
	header.Header
	Path string
	Base string // the folder that it governs, and that its globs start from
	// Skipped says why the file can never load. It is nil for a rule that can.
	Skipped *diag.Diagnostic
	// ShadowedBy is the earlier rule of the same name, which loads in its place.
	ShadowedBy *Rule

	name   string
	dir    string // the rules folder
	target string // the file itself, when Path goes through links
	optIn  bool
	doubts []*diag.Diagnostic
	loose  *diag.Diagnostic
}

// Open reads the config: the repository's file, else the user's, then the patches in order.
func Open(p *project.Project, patches []json.RawMessage) *Catalog {
	c := newCatalog(p, RepoConfig(p), UserConfig(p))
	for _, patch := range patches {
		c.patch(patch)
	}
	return c
}

func newCatalog(p *project.Project, configs ...string) *Catalog {
	c := &Catalog{project: p, config: Config{Sources: defaultSources()}, folders: map[string][]*Rule{}, fenced: map[string]bool{}}
	c.readConfig(configs...)
	return c
}

// Enabled reports whether any rule or nudge may be sent.
func (c *Catalog) Enabled() bool {
	return !c.broken && (c.config.Enabled == nil || *c.config.Enabled)
}

func (c *Catalog) report(d *diag.Diagnostic) {
	if d != nil {
		c.Diagnostics = append(c.Diagnostics, d)
	}
}

// Dirs returns the rules folders that govern the whole repository, in order of precedence.
func (c *Catalog) Dirs() (dirs []string) {
	for _, source := range c.sources(c.project.Root) {
		dirs = append(dirs, source.dir)
	}
	return dirs
}

// governing returns the rules of the repository, then those of each folder on the way down to dir.
func (c *Catalog) governing(dir string) []*Rule {
	base := c.project.Root
	all := slices.Clip(c.rulesOf(base))
	rel, ok := paths.Within(base, dir)
	if !ok || rel == "." || !c.Enabled() {
		return all
	}
	for name := range strings.SplitSeq(rel, "/") {
		if base = filepath.Join(base, name); c.isFenced(base) {
			break
		}
		all = append(all, c.rulesOf(base)...)
	}
	return all
}

// isFenced reports a folder at which the search for rules stops: a missing one, somebody else's code,
// or a link, whose rules are found under the file's real name.
func (c *Catalog) isFenced(dir string) bool {
	fenced, known := c.fenced[dir]
	if !known {
		info, err := os.Lstat(dir)
		fenced = err != nil || !info.IsDir() || info.Name() == "node_modules" || git.IsCheckout(dir)
		c.fenced[dir] = fenced
	}
	return fenced
}

func (c *Catalog) rulesOf(base string) []*Rule {
	rules, known := c.folders[base]
	if !known && c.Enabled() {
		rules = c.discover(base)
		c.folders[base] = rules
	}
	return rules
}

// stands reports a file that is neither skipped nor shadowed.
func (r *Rule) stands() bool { return r.Skipped == nil && r.ShadowedBy == nil }

func (r *Rule) usable() bool { return r.stands() && r.Loading != header.OnRequest }

// unconditional reports a rule that waits for no particular file.
func (r *Rule) unconditional() bool { return r.Globs == nil && r.Tools == nil }

// Touch is a tool's use of a file.
type Touch struct {
	Tool string `json:"tool"` // read, edit or write
	Path string `json:"path"` // absolute
}

// Match is a rule that applies, and the touches that bring it in: none for a rule that loads always.
type Match struct {
	*Rule
	Touches []Touch
}

// Always returns the rules that load at the start.
func (c *Catalog) Always() (matches []Match) {
	for _, rule := range c.governing(c.project.RealDir) {
		if rule.usable() && rule.unconditional() {
			matches = append(matches, Match{Rule: rule})
		}
	}
	return matches
}

// Matching returns the rules that touching these files brings in, beyond those of Always.
func (c *Catalog) Matching(touches []Touch) (matches []Match) {
	index := map[*Rule]int{}
	for _, touch := range touches {
		names := c.project.Spellings(touch.Path)
		for _, rule := range c.candidates(names) {
			if !rule.usable() || c.loadsAlways(rule) || !rule.listensTo(touch.Tool) {
				continue
			}
			if _, covered := rule.covers(names); !covered {
				continue
			}
			if _, seen := index[rule]; !seen {
				index[rule] = len(matches)
				matches = append(matches, Match{Rule: rule})
			}
			matches[index[rule]].Touches = append(matches[index[rule]].Touches, touch)
		}
	}
	return matches
}

// candidates returns the rules of the folders above a file, under any of its names. A file outside the repository has none.
func (c *Catalog) candidates(names []string) (rules []*Rule) {
	for _, name := range names {
		if !paths.Contains(c.project.Root, name) {
			continue
		}
		above := c.governing(filepath.Dir(name))
		if rules == nil {
			rules = above
			continue
		}
		for _, rule := range above[len(c.rulesOf(c.project.Root)):] {
			if !slices.Contains(rules, rule) {
				rules = append(rules, rule)
			}
		}
	}
	return rules
}

func (c *Catalog) loadsAlways(r *Rule) bool {
	return r.unconditional() && paths.Contains(r.Base, c.project.RealDir)
}

func (r *Rule) listensTo(tool string) bool { return r.Tools == nil || slices.Contains(r.Tools, tool) }

// covers reports whether the rule's scope takes in a file, and the glob that decided so, if one did.
func (r *Rule) covers(names []string) (decided *glob.Glob, covered bool) {
	for _, name := range names {
		rel, ok := paths.Within(r.Base, name)
		if !ok {
			continue
		}
		glob, covered := r.Globs.Decide(rel)
		if covered {
			return glob, true
		}
		if glob != nil {
			decided = glob
		}
	}
	return decided, false
}

// Tools lists the tools whose calls can load a rule.
func Tools() []string { return header.Tools() }

func (r *Rule) readHeader() {
	dialect := header.Rule
	if r.optIn {
		dialect = header.OptInRule
	}
	var found []*diag.Diagnostic
	r.Header, found = header.Read(r.Path, dialect)
	r.Skipped, r.doubts = nil, nil
	for _, d := range found {
		switch {
		case r.Loading == header.Broken:
			d.Message = "rule skipped: " + d.Message
			r.Skipped = d
		case d.Check == header.StrictYAML:
			r.loose = d
		default:
			r.doubts = append(r.doubts, d)
		}
	}
}
