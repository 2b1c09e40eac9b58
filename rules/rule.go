package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"pirules/internal/diag"
	"pirules/internal/glob"
	"pirules/internal/paths"
	"pirules/rules/header"
)

// Rule is one rule file.
type Rule struct {
	header.Header
	Path string
	Base string // the folder that it governs, and that its globs start from
	// Skipped says why the file can never load. It is nil for a rule that can.
	Skipped *diag.Diagnostic
	// ShadowedBy is the rule of the same name in an earlier source, which loads in its place.
	ShadowedBy *Rule

	name     string
	folder   *folder
	checkout string
	target   string // the file itself, when Path goes through links
	original *Rule  // see Catalog.originalOf

	isContext   bool // it is a file such as AGENTS.md
	startsAtTop bool // it is a subfolder's, and its globs may start from the top of the checkout too
}

// Tools lists the tools whose calls on a file can load a rule.
func Tools() []string { return header.Tools() }

func (r *Rule) readHeader() {
	dialect := header.Rule
	if r.folder.optIn {
		dialect = header.OptInRule
	} else if r.isCursors() {
		dialect = header.BorrowedRule
	}
	r.Header, r.Skipped = header.Read(r.Path, dialect)
	if r.Skipped != nil {
		r.Skipped.Message = "rule skipped: " + r.Skipped.Message
	}
	r.startsAtTop = r.Base != r.checkout && slices.ContainsFunc(r.Globs, r.namesOwnFolder)
}

// namesOwnFolder reports a glob such as plugin/src/** in a rule of plugin/, unless there is a plugin/plugin/src.
func (r *Rule) namesOwnFolder(g glob.Glob) bool {
	rel, _ := paths.Within(r.checkout, r.Base)
	top, _, _ := strings.Cut(glob.Normalize(rel), "/")
	return slices.ContainsFunc(g.Patterns(), func(pattern string) bool {
		literal, _ := doublestar.SplitPattern(pattern + "/*")
		return strings.HasPrefix(literal+"/", top+"/") && !paths.Exists(filepath.Join(r.Base, literal))
	})
}

// isCursors reports a file that is written for Cursor, wherever it is kept.
func (r *Rule) isCursors() bool {
	return r.folder.kind == cursorKind || strings.HasSuffix(strings.ToLower(r.Path), cursorSuffix)
}

// stands reports a file that is neither skipped nor shadowed.
func (r *Rule) stands() bool { return r.Skipped == nil && r.ShadowedBy == nil }

// loadsByItself reports a rule that loads always, or when a call matches it.
func (r *Rule) loadsByItself() bool { return r.stands() && r.Loading != header.OnRequest }

// watchesFiles is false for a rule that only commands load.
func (r *Rule) watchesFiles() bool { return r.Commands == nil || r.Globs != nil || r.Tools != nil }

func (r *Rule) listensTo(tool string) bool { return r.Tools == nil || slices.Contains(r.Tools, tool) }
