package stake

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/textfile"
)

// This file holds the git commands that delete files which git does not hold.

// clean asks git what it would remove, with the command's own options.
func (s *survey) clean(run gitRun) error {
	if err := s.loseUnpacked(run); err != nil {
		return err
	}
	if err := s.loseMovedInto(run, run.Operands); err != nil {
		return err
	}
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
	doomed, err := s.mayBecomeUntracked(run, picked)
	if err != nil {
		return err
	}
	for _, name := range parseCleanOutput(string(output)) {
		doomed = append(doomed, filepath.Join(run.dir, filepath.FromSlash(name)))
	}
	var targets []target
	for _, path := range doomed {
		targets = append(targets, target{act: picked.actOn(path), path: path, sparesTracked: true})
	}
	return s.delete(targets)
}

// mayBecomeUntracked returns the staged files that a dry run leaves out, if the call first unstages something.
func (s *survey) mayBecomeUntracked(run gitRun, picked selection) ([]string, error) {
	if run.Has("X") || !slices.ContainsFunc(s.possibleStepsBefore(run.command, run.root), gitStep.unstages) {
		return nil, nil
	}
	pathspecs := picked.pathspecs
	if len(pathspecs) == 0 {
		pathspecs = []string{"."}
	}
	changes, err := s.Git.Status(run.dir, pathspecs, git.StatusOptions{})
	var files []string
	for _, change := range changes {
		if !change.Submodule {
			files = append(files, change.StagedFile(run.root).Abs())
		}
	}
	return files, err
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

// removeWorktree looks at a worktree's files, and at the commits that only its HEAD holds.
func (s *survey) removeWorktree(run gitRun) error {
	name, isLiteral := run.Operand(1).Literal()
	named, err := shell.Resolve(shell.Text(filepath.ToSlash(run.dir)), run.Operand(1)).Expand()
	known := err == nil
	reach := Broad
	if !known {
		reach = Unknown
	}
	for _, root := range worktreesOf(run.root) {
		// Git takes a worktree's path, or just the end of it.
		hasPath := slices.ContainsFunc(named, func(path string) bool { return paths.Real(path) == root })
		hasEnd := isLiteral && strings.HasSuffix(filepath.ToSlash(root), "/"+name)
		mayBeMeant := !known || hasPath || hasEnd
		if !mayBeMeant || !isRepository(root) {
			continue
		}
		goes, err := s.removeCheckout(run, reach, root)
		if goes && err == nil {
			err = s.loseDetachedHead(run, root, "")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// removeCheckout looks at a worktree or a submodule that git is told to remove, and reports whether it will.
// Without force git refuses one that has changes, but it does delete the ignored files in one that has none.
func (s *survey) removeCheckout(run gitRun, reach Breadth, root string) (goes bool, err error) {
	if !run.Has("f", "force") {
		changes, err := s.Git.Status(root, nil, git.StatusOptions{Untracked: true})
		if err != nil || len(changes) > 0 {
			return false, err
		}
	}
	return true, s.deleteCheckout(target{act: run.reaching(reach), path: root})
}

// worktreesOf returns the top folders of a repository's linked worktrees.
func worktreesOf(root string) []string {
	records := filepath.Join(git.CommonDir(root), "worktrees")
	entries, _ := os.ReadDir(records) // most repositories have no such folder
	var roots []string
	for _, entry := range entries {
		record := filepath.Join(records, entry.Name())
		gitFile, err := textfile.Read(filepath.Join(record, "gitdir"))
		if err == nil {
			roots = append(roots, paths.Real(filepath.Dir(paths.Absolute(record, strings.TrimSpace(gitFile)))))
		}
	}
	return roots
}
