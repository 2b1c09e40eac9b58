// Package rules finds Markdown rules, and decides when each goes into the model's context.
//
// A Catalog holds a project's rules, and tells which of them a call matches. A Memory holds what one session's model
// has seen. Await makes the matches that it has not seen pending, and Deliver sends them.
package rules

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pirules/internal/diag"
	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
)

// Host is what the agent tells the engine. The zero value suits a caller outside any session.
type Host struct {
	// Patches are other extensions' changes to rules.json, in order.
	Patches []json.RawMessage
	// Skills maps the name of each of Pi's skills to its file. When it is nil, the usual places are searched.
	Skills map[string]string
	// Untrusted says that Pi does not trust the project, which then has no say over the user's own rules.
	Untrusted bool
	Window    Window
}

// Catalog is a project's rules. It reads a folder's rules when they are first needed.
type Catalog struct {
	ConfigFile string // the rules.json in force, or ""
	// Diagnostics grows as folders and files are read.
	Diagnostics []*diag.Diagnostic

	project *project.Project
	host    Host
	settings
	rules   map[string][]*Rule // by the folder that they govern
	kinds   map[string]folderKind
	matched map[Touch][]*Rule
	skills  map[string]skill // nil until the usual places are searched
	// headerTime is how long the headers have taken so far.
	headerTime time.Duration
}

// Open reads a project's config.
func Open(p *project.Project, host Host) *Catalog {
	c := newCatalog(p, host)
	c.configure(RepoConfig(p), UserConfig(p))
	return c
}

func newCatalog(p *project.Project, host Host) *Catalog {
	return &Catalog{
		project: p,
		host:    host,
		rules:   map[string][]*Rule{},
		kinds:   map[string]folderKind{},
		matched: map[Touch][]*Rule{},
	}
}

// report records diagnostics, and passes over nil.
func (c *Catalog) report(diagnostics ...*diag.Diagnostic) {
	for _, d := range diagnostics {
		if d != nil {
			c.Diagnostics = append(c.Diagnostics, d)
		}
	}
}

// governing returns the rules of the repository, then those of each folder on the way down to dir.
// A worktree on the way has its own copy of all those, and so starts the list afresh.
func (c *Catalog) governing(dir string) []*Rule {
	root := c.project.Root
	at := place{dir: root, checkout: root}
	all := slices.Clip(c.rulesOf(at))
	rel, inside := paths.Within(root, dir)
	if !inside || rel == "." {
		return all
	}
	for name := range strings.SplitSeq(rel, "/") {
		at.dir = filepath.Join(at.dir, name)
		switch c.kindOf(at.dir) {
		case outOfBounds:
			return all
		case worktree:
			at.checkout = at.dir
			all = slices.Clip(c.rulesOf(at))
		case subfolder:
			all = append(all, c.rulesOf(at)...)
		}
	}
	return all
}

// place is a folder that may have rules.
type place struct {
	dir      string
	checkout string // the repository's root, or the top of the worktree that holds dir
}

func (p place) isTop() bool { return p.dir == p.checkout }

func (c *Catalog) rulesOf(at place) []*Rule {
	rules, known := c.rules[at.dir]
	if !known {
		rules = c.discover(at)
		c.rules[at.dir] = rules
	}
	return rules
}

// folderKind is what a folder below the root means to the search for rules.
type folderKind int

const (
	subfolder folderKind = iota
	worktree             // another checkout of this same repository
	// outOfBounds ends the search: a missing folder, somebody else's code, or a link,
	// whose rules are found under the file's real name.
	outOfBounds
)

func (c *Catalog) kindOf(dir string) folderKind {
	kind, known := c.kinds[dir]
	if !known {
		kind = c.classify(dir)
		c.kinds[dir] = kind
	}
	return kind
}

func (c *Catalog) classify(dir string) folderKind {
	info, err := os.Lstat(dir)
	switch {
	case err != nil || !info.IsDir() || info.Name() == "node_modules":
		return outOfBounds
	case !git.IsCheckout(dir):
		return subfolder
	case paths.Real(git.CommonDir(dir)) == paths.Real(git.CommonDir(c.project.Root)):
		return worktree
	}
	return outOfBounds
}

// escapes returns a warning when a repository's path leads, through links, out of the repository.
func (c *Catalog) escapes(path string) *diag.Diagnostic {
	if paths.Contains(c.project.Root, paths.Real(path)) {
		return nil
	}
	return diag.Position{File: path}.Warnf("link", "ignored, because it leads outside the repository").
		Fixf("copy what it links to into the repository, or keep it in one of your own folders, such as ~/.pi/agent")
}

// belongsToRepo reports a path that whoever wrote the repository controls.
// When Pi runs in the home folder, everything there is still the user's.
func (c *Catalog) belongsToRepo(path string) bool {
	p := c.project
	isInside := paths.Contains(p.Root, path) || paths.Contains(p.Dir, path)
	return isInside && !paths.Contains(p.Root, p.Home) && !paths.Contains(p.AgentDir, path)
}
