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
	"pirules/internal/tree"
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
	// ContextFiles are the files, such as AGENTS.md, that Pi has loaded itself. When it is nil, they are looked for.
	ContextFiles []string
}

// Catalog is a project's rules. It reads a folder's rules when they are first needed.
type Catalog struct {
	ConfigFile string // the rules.json in force, or ""
	// Diagnostics grows as folders and files are read.
	Diagnostics []*diag.Diagnostic

	project *project.Project
	host    Host
	// config is the repository's rules.json if there is one, and else the user's. users is the user's in either case.
	config, users configFile
	sources       []Source

	places    map[string]*place // nil for a folder that ends the search for rules
	matched   map[Touch][]*Rule
	skills    map[string]string // the host's, or nil until the usual places are searched
	hostTexts map[string]bool   // nil until the host's context files are read
	// headerTime is how long the headers have taken so far.
	headerTime time.Duration
}

// Open reads a project's config.
func Open(p *project.Project, host Host) *Catalog { return open(p, host, UserConfig(p)) }

// open is Open with the path of the user's rules.json, or "" to do without it.
func open(p *project.Project, host Host, usersConfig string) *Catalog {
	c := &Catalog{project: p, host: host, skills: host.Skills, places: map[string]*place{}, matched: map[Touch][]*Rule{}}
	c.configure(usersConfig)
	return c
}

// report records diagnostics, and passes over nil.
func (c *Catalog) report(diagnostics ...*diag.Diagnostic) {
	for _, d := range diagnostics {
		if d != nil {
			c.Diagnostics = append(c.Diagnostics, d)
		}
	}
}

// place is a folder that may have rules.
type place struct {
	dir      string
	checkout string  // the repository's root, or the top of the worktree that holds dir
	rules    []*Rule // those of the checkout, then those of each folder on the way down to dir
}

func (p *place) isTop() bool { return p.dir == p.checkout }

// Rules returns the rules that govern the working folder.
func (c *Catalog) Rules() []*Rule { return c.governing(c.project.RealDir) }

// governing goes from the root down, so that it stops at the first folder that is missing, however long the path.
func (c *Catalog) governing(dir string) []*Rule {
	at := c.enter(nil, c.project.Root)
	rel, inside := paths.Within(c.project.Root, dir)
	if !inside {
		return at.rules
	}
	for name := range strings.SplitSeq(rel, "/") {
		next := c.enter(at, filepath.Join(at.dir, name))
		if next == nil {
			break
		}
		at = next
	}
	return at.rules
}

// enter goes one folder down, or to the root from nil. It returns nil where the search for rules ends.
func (c *Catalog) enter(above *place, dir string) *place {
	at, known := c.places[dir]
	if known {
		return at
	}
	switch {
	case above == nil:
		at = &place{dir: dir, checkout: dir}
	case !mayHoldRules(dir):
	case !git.IsCheckout(dir):
		at = &place{dir: dir, checkout: above.checkout, rules: above.rules}
	case c.project.IsOtherCheckout(dir):
		// A worktree has its own copy of all the rules above it. Any other checkout is somebody else's code.
		at = &place{dir: dir, checkout: dir}
	}
	if at != nil {
		at.rules = slices.Clip(append(at.rules, c.discover(at)...))
	}
	c.places[dir] = at
	return at
}

// mayHoldRules is false for a missing folder, for installed packages, and for a link, whose rules are found under
// the file's real name.
func mayHoldRules(dir string) bool {
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() {
		return false
	}
	// A shop has a vendor folder of its own. Those of Go and Composer hold one of these files.
	isVendored := info.Name() == "vendor" && firstFile(dir, "modules.txt", "autoload.php") != ""
	return !isVendored && info.Name() != "site-packages" && !tree.IsToolName(info.Name())
}

// belongsToRepo reports a path that whoever wrote the repository controls.
// When Pi runs in the home folder, everything there is still the user's.
func (c *Catalog) belongsToRepo(file string) bool {
	p := c.project
	isInside := paths.Contains(p.Root, file) || paths.Contains(p.Dir, file)
	return isInside && !paths.Contains(p.Root, p.Home) && !paths.Contains(p.AgentDir, file)
}
