package rules

import (
	"cmp"
	"path/filepath"
	"slices"

	"pirules/internal/paths"
	"pirules/internal/project"
)

// Source is a place for rules.
type Source struct {
	Scope Scope `json:"scope"`
	Kind  Kind  `json:"kind"`
}

type (
	// Scope says whose rules a source holds.
	Scope string
	// Kind names the tool whose folder a source is.
	Kind string
)

const (
	repoScope Scope = "repo"
	userScope Scope = "user"

	piKind     Kind = "pi"
	claudeKind Kind = "claude"
	cursorKind Kind = "cursor"

	// cursorSuffix marks a rule in any source.
	cursorSuffix = ".mdc"
)

// Scopes lists the values of Scope.
func Scopes() []string { return []string{string(repoScope), string(userScope)} }

// Kinds lists the values of Kind.
func Kinds() []string {
	names := make([]string, len(layouts))
	for i, layout := range layouts {
		names[i] = string(layout.kind)
	}
	return names
}

// layout is how one tool keeps its rules.
type layout struct {
	kind   Kind
	dir    string // below a repository or the home folder
	suffix string
	// contextFile is the file, if any, that the tool loads always from a repository.
	contextFile string
	// optIn marks a tool that is not read by default, and whose files without a scope wait to be asked for.
	optIn bool
}

var layouts = []layout{
	{kind: piKind, dir: ".pi/rules", suffix: ".md"},
	{kind: "agents", dir: ".agents/rules", suffix: ".md"},
	{kind: claudeKind, dir: ".claude/rules", suffix: ".md", contextFile: ".claude/CLAUDE.md"},
	{kind: cursorKind, dir: ".cursor/rules", suffix: cursorSuffix, optIn: true},
	{
		kind: "copilot", dir: ".github/instructions", suffix: ".instructions.md", optIn: true,
		contextFile: ".github/copilot-instructions.md",
	},
}

func (s Source) layout() layout {
	return layouts[slices.IndexFunc(layouts, func(l layout) bool { return l.kind == s.Kind })]
}

func defaultSources() []Source {
	var sources []Source
	for _, scope := range []Scope{repoScope, userScope} {
		for _, layout := range layouts {
			if !layout.optIn {
				sources = append(sources, Source{scope, layout.kind})
			}
		}
	}
	return sources
}

func inScope(sources []Source, scope Scope) []Source {
	return slices.DeleteFunc(slices.Clone(sources), func(s Source) bool { return s.Scope != scope })
}

// agentDir is Pi's agent folder as pi-rules finds it, which also honours PI_CONFIG_DIR.
func agentDir(p *project.Project) string {
	return cmp.Or(p.EnvDir("PI_CODING_AGENT_DIR"), paths.Join(p.EnvDir("PI_CONFIG_DIR"), "agent"), p.AgentDir)
}

// userDir returns the user's own folder of a kind, or "" when there is no home.
func userDir(p *project.Project, layout layout) string {
	switch layout.kind {
	case piKind:
		return paths.Join(agentDir(p), "rules")
	case claudeKind:
		return cmp.Or(paths.Join(p.EnvDir("CLAUDE_CONFIG_DIR"), "rules"), p.InHome(layout.dir))
	}
	return p.InHome(layout.dir)
}

// folder is the rules folder that a source has at one place.
type folder struct {
	layout
	path    string
	isUsers bool // else it is the repository's, and must not lead outside it
}

// foldersOf returns the rules folders that govern a place, in order of precedence. The user's govern a checkout's top.
func (c *Catalog) foldersOf(at *place) []*folder {
	var folders []*folder
	for _, source := range c.sources {
		if source.Scope == userScope && !at.isTop() {
			continue
		}
		f := &folder{layout: source.layout()}
		users := userDir(c.project, f.layout)
		f.path = users
		if source.Scope == repoScope {
			f.path = filepath.Join(at.dir, f.dir)
		}
		// A worktree lacks a folder that is not committed, and takes the main checkout's.
		if at.checkout != c.project.Root && !paths.Exists(f.path) {
			f.path = c.inMainCheckout(at.checkout, f.path)
		}
		// When Pi runs in the home folder, its rules are still the user's.
		f.isUsers = f.path == users
		isListed := slices.ContainsFunc(folders, func(other *folder) bool { return other.path == f.path })
		if f.path != "" && !isListed {
			folders = append(folders, f)
		}
	}
	return folders
}

// Dirs returns the rules folders that govern the whole repository, in order of precedence.
func (c *Catalog) Dirs() []string { return c.dirsAt(c.project.Root) }

func (c *Catalog) dirsAt(dir string) []string {
	var dirs []string
	for _, f := range c.foldersOf(&place{dir: dir, checkout: c.project.Root}) {
		dirs = append(dirs, f.path)
	}
	return dirs
}
