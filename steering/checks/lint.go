package checks

import (
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/filetree"
	"pirules/internal/glob"
	"pirules/internal/jsonc"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
)

// Lint returns all that Read finds in a config file whose folder is dir, and what would keep a check from ever
// running or passing. The tree is that of the project.
func Lint(p *project.Project, source *jsonc.File, dir string, tree *filetree.Tree) []*diag.Diagnostic {
	checks, found := Read(source, dir)
	folder, inProject := paths.Within(p.Root, dir)
	prefix := strings.TrimPrefix(folder+"/", "./")
	for _, check := range checks {
		// Only a warning, since the agent's shell need not be bash.
		_, fault := shell.Read(check.script, shell.Setting{Project: p})
		if fault != nil {
			invalid := check.At.Warnf("check", "the command of %s is not valid bash (%s)", check.Name, fault.Message)
			found = append(found, invalid.Fixf("correct the command"))
		}
		// The global file serves other projects too.
		if inProject && check.coversNothing(tree, prefix) {
			idle := check.Paths[0].At.Warnf("no-match", "no file matches the paths of the check %s", check.Name)
			found = append(found, idle.Fixf("correct them; they start from the folder of this file"))
		}
	}
	return found
}

func (c Check) coversNothing(tree *filetree.Tree, prefix string) bool {
	including := slices.DeleteFunc(slices.Clone(c.Paths), func(g glob.Glob) bool { return g.Excludes })
	matches := func(g glob.Glob) bool {
		_, found := tree.Find(g, prefix)
		return found
	}
	return len(including) > 0 && !slices.ContainsFunc(including, matches)
}
