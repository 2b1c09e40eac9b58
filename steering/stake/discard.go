package stake

import (
	"cmp"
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

// gitRun is a git command, and the checkout that it runs in.
type gitRun struct {
	*shell.Git
	act
	dir, root string
}

// discarder finds what one kind of git command would lose.
type discarder func(*survey, gitRun) error

// discarderOf returns nil for a command that, by its words alone, loses nothing.
func discarderOf(command *shell.Command) discarder {
	g := command.Git()
	if g == nil || command.Remote || g.Has("dry-run", "patch", "interactive") {
		return nil
	}
	forced := g.Has("f", "force")
	switch {
	case g.Name == "checkout":
		return (*survey).checkout
	case g.Name == "switch" && g.Has("discard-changes", "force-create"):
		return (*survey).switchBranch
	case g.Name == "restore" && (g.Has("worktree") || !g.Has("staged")):
		return (*survey).restore
	case g.Name == "reset" && resetMode(g) == "hard":
		return (*survey).resetHard
	case g.Name == "clean":
		return (*survey).clean
	case g.Name == "rm" && forced && !g.Has("cached"): // without force, git itself refuses to lose a change
		return (*survey).remove
	case g.Name == "stash" && g.Operand(0).Is("drop", "clear"):
		return (*survey).dropStash
	case g.Name == "branch" && (forced || g.Has("D", "M", "C")):
		return (*survey).branch
	case g.Name == "worktree" && g.Operand(0).Is("remove"):
		return (*survey).removeWorktree
	}
	return nil
}

// resetMode returns the last of the modes that a reset is given, which is the one that counts.
func resetMode(g *shell.Git) string {
	mode := ""
	for _, flag := range g.Flags {
		if slices.Contains([]string{"hard", "soft", "mixed", "merge", "keep"}, flag.Name) && !flag.Off {
			mode = flag.Name
		}
	}
	return mode
}

func (s *survey) gitCommands() error {
	for _, command := range s.call.Script.Commands {
		look := discarderOf(command)
		if look == nil || command.Git().Dir.IsFresh() {
			continue
		}
		run := gitRun{Git: command.Git(), act: act{command: command, way: Discards}}
		dir, known := run.Dir.Reveal().Literal()
		if !known {
			dir = s.Project.RealDir // it could be anywhere, and here is the likeliest place
		}
		run.dir = paths.Real(filepath.FromSlash(dir))
		run.root = repositoryRoot(run.dir)
		if run.root == "" || !paths.IsDir(run.dir) {
			continue
		}
		s.current = run.act
		if err := look(s, run); err != nil {
			return err
		}
	}
	return nil
}

// rollback is a git command that puts tracked files back to an earlier version.
type rollback struct {
	pathspecs  []shell.Word // none means the whole checkout
	source     string       // the commit that the files come from, or "" for the index
	keepsNew   bool         // it leaves alone a staged file that the source lacks
	keepsIndex bool         // it changes only the working tree
}

func (s *survey) checkout(run gitRun) error {
	if err := s.resetBranch(run, run.Values("B")); err != nil {
		return err
	}
	before, after, dashes := run.Dashes()
	makesBranch := run.Has("b", "B", "orphan", "detach")
	if !dashes && len(before) > 0 && !makesBranch {
		isPath, err := s.startsWithPath(run)
		if err != nil {
			return err
		}
		before, after = run.Operands[:1], run.Operands[1:]
		if isPath {
			before, after = nil, run.Operands
		}
	}
	source := ""
	if len(before) > 0 {
		source = revision(before[0])
	}
	switch {
	case run.Has("pathspec-from-file"):
		return s.rollBack(run, rollback{pathspecs: []shell.Word{shell.Unknown()}, source: source})
	case len(after) > 0:
		return s.rollBack(run, rollback{pathspecs: after, source: source, keepsNew: true})
	case run.Has("force"):
		return s.rollBack(run, rollback{source: cmp.Or(source, "HEAD")})
	}
	return nil // git itself refuses a switch that would lose a change
}

// startsWithPath reports whether the first operand of a checkout with no "--" is a path, and not a branch.
func (s *survey) startsWithPath(run gitRun) (bool, error) {
	first := run.Operands[0]
	text, known := first.Literal()
	if _, isGlob := first.Glob(); isGlob || run.Has("ours", "theirs") {
		return true, nil
	}
	if !known {
		// Most often it is a branch. But `git checkout $(git diff --name-only)` is a habit too.
		return s.listsFiles(), nil
	}
	if isPattern(text) {
		return true, nil
	}
	path := paths.Absolute(run.dir, filepath.FromSlash(text))
	if !paths.Exists(path) {
		return false, nil
	}
	if strings.HasPrefix(text, ".") || !isFolder(path) && filepath.Ext(text) != "" {
		return true, nil // no branch is named like this, and saying so spares a git process
	}
	commit, err := s.resolve(run, text)
	return commit == "", err
}

// listsFiles reports whether the call has a command that prints the names of changed files.
func (s *survey) listsFiles() bool {
	return slices.ContainsFunc(s.call.Script.Commands, func(command *shell.Command) bool {
		g := command.Git()
		return g != nil && (g.Name == "ls-files" || g.Has("name-only", "porcelain")) || command.Name() == "find"
	})
}

// isPattern reports a pathspec that git itself expands.
func isPattern(pathspec string) bool {
	return strings.HasPrefix(pathspec, ":") || strings.ContainsAny(pathspec, "*?[")
}

// revision returns a word as a revision for git. One that is not known names no commit, and so is never HEAD.
func revision(word shell.Word) string {
	if word.Is("-") {
		return "@{-1}"
	}
	return word.String()
}

// resolve returns the commit that a revision names, or "".
func (s *survey) resolve(run gitRun, revision string) (string, error) {
	commit, err := s.Git.Line(run.dir, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if git.ExitCode(err) > 0 {
		return "", nil
	}
	return commit, err
}

// target returns the revision that a command's first operand names, or HEAD.
func (run gitRun) target() string {
	return cmp.Or(revision(run.Operand(0)), "HEAD")
}

func (s *survey) switchBranch(run gitRun) error {
	if err := s.resetBranch(run, run.Values("force-create")); err != nil || !run.Has("discard-changes") {
		return err
	}
	return s.rollBack(run, rollback{source: run.target()})
}

func (s *survey) restore(run gitRun) error {
	back := rollback{pathspecs: run.Operands, keepsIndex: !run.Has("staged")}
	if run.Has("staged") {
		back.source = "HEAD"
	}
	for _, source := range run.Values("source") {
		back.source = revision(source)
	}
	if run.Has("pathspec-from-file") {
		back.pathspecs = []shell.Word{shell.Unknown()}
	}
	if len(back.pathspecs) == 0 {
		return nil
	}
	return s.rollBack(run, back)
}

func (s *survey) resetHard(run gitRun) error {
	if err := s.rollBack(run, rollback{source: run.target()}); err != nil || run.target() == "HEAD" {
		return err
	}
	branch, _ := git.Branch(run.root)
	if branch == "" {
		return nil
	}
	return s.loseBranch(run, branch, run.target())
}

func (s *survey) remove(run gitRun) error {
	if len(run.Operands) == 0 {
		return nil
	}
	if err := s.rollBack(run, rollback{pathspecs: run.Operands, source: "HEAD"}); err != nil {
		return err
	}
	// With force, a submodule goes with whatever is in it.
	for path := range run.selection(run.Operands).named {
		if path != run.root && isRepository(path) {
			if err := s.deleteCheckout(target{act: run.reaching(Broad), path: path}); err != nil {
				return err
			}
		}
	}
	return nil
}

// selection is the files that a git command's pathspecs pick.
type selection struct {
	act
	pathspecs []string        // for git; none means the whole checkout
	named     map[string]bool // the pathspecs that are plain paths, made absolute
	isEmpty   bool            // nothing on disk can match
}

func (run gitRun) selection(words []shell.Word) selection {
	picked := selection{act: run.reaching(Broad), named: map[string]bool{}, isEmpty: len(words) > 0}
	for _, word := range words {
		text, isLiteral := word.Literal()
		glob, isGlob := word.Glob()
		if !isLiteral && !isGlob {
			return selection{act: run.reaching(Unknown), named: picked.named}
		}
		path := paths.Absolute(run.dir, filepath.FromSlash(text))
		exists := isLiteral && text != "" && paths.Exists(path)
		if exists {
			picked.named[path] = true
		}
		if exists || isGlob || isPattern(text) {
			picked.isEmpty = false
			picked.pathspecs = append(picked.pathspecs, cmp.Or(text, glob))
		}
	}
	return picked
}

// actOn returns how the selection reaches one file.
func (picked selection) actOn(path string) act {
	reaching := picked.act
	if picked.named[path] && !isFolder(path) {
		reaching.reach = Named
	}
	return reaching
}

func (s *survey) rollBack(run gitRun, back rollback) error {
	picked := run.selection(back.pathspecs)
	if picked.isEmpty {
		return nil
	}
	// What an earlier `git add` stages is untracked now, and a reset deletes it all the same.
	adds := slices.ContainsFunc(s.gitStepsBefore(run.command, run.root), func(g gitStep) bool { return g.Name == "add" })
	changes, err := s.Git.Status(run.dir, picked.pathspecs, git.StatusOptions{Untracked: adds})
	if err != nil {
		return err
	}
	for _, onDisk := range changes {
		change, unsaved := s.afterEarlierCommands(run.command, run.root, onDisk)
		isNew := onDisk.Staged == 'A' || onDisk.Tracking == git.Untracked
		staysAsItIs := back.keepsNew && isNew && back.source == "HEAD" || back.source == "" && change.Unstaged == '.'
		if !unsaved || change.Submodule || change.Tracking == git.Untracked || staysAsItIs {
			continue
		}
		path := filepath.Join(run.root, filepath.FromSlash(change.Path))
		if err := s.loseFile(picked.actOn(path), path); err != nil {
			return err
		}
		onlyInIndex := onDisk.HasStagedContent() && change.Unstaged != '.'
		if onlyInIndex && back.source != "" && !back.keepsIndex {
			if err := s.loseStaged(picked.actOn(path), onDisk.StagedFile(run.root)); err != nil {
				return err
			}
		}
	}
	if err := s.overwriteUntracked(run, picked, back.source); err != nil {
		return err
	}
	return s.rollBackSubmodules(run, back)
}

// overwriteUntracked finds the untracked and ignored files that have the name of a file in another commit.
func (s *survey) overwriteUntracked(run gitRun, picked selection, source string) error {
	if source == "" || source == "HEAD" {
		return nil
	}
	args := []string{"diff-index", "--cached", "--diff-filter=D", "--name-only", "-z", "--end-of-options", source, "--"}
	output, err := s.Git.Output(run.dir, append(args, picked.pathspecs...)...)
	if git.ExitCode(err) > 0 {
		return nil // there is no such commit yet
	}
	for _, name := range git.SplitNUL(string(output)) {
		path := filepath.Join(run.root, filepath.FromSlash(name))
		_, unsaved := s.afterEarlierCommands(run.command, run.root, git.Change{Path: name, Tracking: git.Untracked})
		if !unsaved {
			continue
		}
		if err := s.walk(target{act: picked.actOn(path), path: path}, untracked); err != nil {
			return err
		}
	}
	return err
}

func (s *survey) rollBackSubmodules(run gitRun, back rollback) error {
	if !run.Has("recurse-submodules") || len(back.pathspecs) > 0 {
		return nil
	}
	submodules, err := s.checkoutsBelow(run.root, nil)
	for _, submodule := range submodules {
		run.dir, run.root = submodule, submodule
		if err := s.rollBack(run, rollback{source: "HEAD"}); err != nil {
			return err
		}
	}
	return err
}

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
		targets = append(targets, target{act: picked.actOn(path), path: path})
	}
	return s.delete(targets)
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

// removeWorktree looks at a worktree's files. Without force git refuses one that has changes, but it still deletes
// the ignored files in it.
func (s *survey) removeWorktree(run gitRun) error {
	name, known := run.Operand(1).Literal()
	reach := Broad
	if !known {
		reach = Unknown
	}
	for _, root := range worktreesOf(run.root) {
		isMeant := root == paths.Real(paths.Absolute(run.dir, name)) || strings.HasSuffix(filepath.ToSlash(root), "/"+name)
		if known && !isMeant || !isRepository(root) {
			continue
		}
		if !run.Has("f", "force") {
			changes, err := s.Git.Status(root, nil, git.StatusOptions{Untracked: true})
			if err != nil {
				return err
			}
			if len(changes) > 0 {
				continue
			}
		}
		if err := s.deleteCheckout(target{act: run.reaching(reach), path: root}); err != nil {
			return err
		}
	}
	return nil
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
