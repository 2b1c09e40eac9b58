package stake

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/shell"
)

// This file holds the git commands that delete files which git does not hold.

// clean asks git what it would remove, with the command's own options.
func (s *survey) clean(run gitRun) error {
	picked := run.selection(run.Operands)
	if picked.isEmpty {
		return nil
	}
	args := []string{"clean", "--dry-run"}
	for _, flag := range run.Flags {
		pattern, known := flag.Value.Literal()
		switch {
		case flag.Off:
		case flag.Name == "force": // given twice, it removes repositories too
			args = append(args, "--force")
		case flag.Name == "d", flag.Name == "x", flag.Name == "X":
			args = append(args, "-"+flag.Name)
		case flag.Name == "exclude" && known:
			args = append(args, "--exclude="+pattern)
		}
	}
	output, err := s.Git.Output(run.dir, slices.Concat(args, []string{"--"}, picked.pathspecs)...)
	if err != nil {
		return err
	}
	var targets []target
	for _, name := range parseCleanOutput(string(output)) {
		path := filepath.Join(run.dir, filepath.FromSlash(name))
		targets = append(targets, target{act: picked.act, path: path})
	}
	return s.take(targets)
}

// parseCleanOutput returns the paths that `git clean --dry-run` lists. Git quotes an unusual one as C does.
func parseCleanOutput(output string) []string {
	var names []string
	for line := range strings.Lines(output) {
		name, removed := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "Would remove ")
		if strings.HasPrefix(name, `"`) {
			name, _ = strconv.Unquote(name)
		}
		if removed && name != "" {
			names = append(names, name)
		}
	}
	return names
}

// removeWorktree looks at the files of a worktree. Even without force, git deletes those that it ignores.
func (s *survey) removeWorktree(run gitRun) error {
	name, isLiteral := run.Operand(1).Literal()
	named, err := shell.Resolve(shell.Text(filepath.ToSlash(run.dir)), run.Operand(1)).Expand()
	known := err == nil
	removing := act{run.command, Broad}
	if !known {
		removing.breadth = Unknown
	}
	listed, err := s.Git.Output(run.dir, "worktree", "list", "--porcelain")
	var targets []target
	for _, record := range strings.Split(string(listed), "\nworktree ")[1:] { // the first is the main one, which stays
		root, _, _ := strings.Cut(record, "\n")
		root = paths.Real(filepath.FromSlash(root))
		// Git takes a worktree's path, or just the end of it.
		hasPath := slices.ContainsFunc(named, func(path string) bool { return paths.Real(path) == root })
		hasEnd := isLiteral && strings.HasSuffix(filepath.ToSlash(root), "/"+name)
		if !known || hasPath || hasEnd {
			targets = append(targets, target{act: removing, path: root})
		}
	}
	return cmp.Or(err, s.take(targets))
}
