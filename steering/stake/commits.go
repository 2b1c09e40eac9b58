package stake

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/shell"
)

// doomedTip is a stash that the call drops, or a branch that it deletes or moves.
type doomedTip struct {
	act
	git.Tip        // withCommits fills in a branch's Commit
	movesTo string // the commit that a branch is moved to, or ""
}

// everyBranch stands for the branches that an unknown list could name.
const everyBranch = "*"

func (s *survey) dropStash(run gitRun) error {
	pushed, shifted := s.stashCommandsBefore(run.command)
	if pushed {
		// `git stash && git stash drop` is one more way to throw away the changes in the working tree.
		if err := s.dropNewStash(run); err != nil {
			return err
		}
	}
	if run.Operand(0).Is("drop") && !pushed && !shifted {
		return s.loseStashes(run, run.Operand(1))
	}
	return s.loseStashes(run, shell.Unknown())
}

// loseStashes notes the stash that an operand names or, if that is not known, all of them.
func (s *survey) loseStashes(run gitRun, operand shell.Word) error {
	position, known := stashPosition(operand)
	stashes, err := s.Git.Stashes(run.root)
	for i, stash := range stashes {
		if !known || i == position {
			s.tips = append(s.tips, doomedTip{act: run.act, Tip: stash})
		}
	}
	return err
}

// stashPosition reads "stash@{2}" or "2". With no operand, git means the newest.
func stashPosition(operand shell.Word) (int, bool) {
	text, known := operand.Literal()
	if text == "" {
		return 0, known
	}
	text = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(text, "refs/"), "stash@{"), "}")
	position, err := strconv.Atoi(text)
	return position, err == nil
}

// stashCommandsBefore reports whether the call has made a stash that it has not applied again, and whether it has
// changed the stashes' positions at all.
func (s *survey) stashCommandsBefore(command *shell.Command) (pushed, shifted bool) {
	for _, step := range s.call.Script.Commands[:command.Step] {
		g := step.Git()
		if g == nil || g.Name != "stash" {
			continue
		}
		_, isPush := isStashPush(g)
		stillHeld := pushed && !g.Operand(0).Is("pop", "apply")
		pushed = isPush || stillHeld
		shifted = shifted || isPush || g.Operand(0).Is("pop", "drop")
	}
	return pushed, shifted
}

// dropNewStash puts at stake what the call's own stash holds, which for now is still in the working tree.
func (s *survey) dropNewStash(run gitRun) error {
	changes, err := s.Git.Status(run.root, nil, git.StatusOptions{Untracked: true})
	for _, step := range s.call.Script.Commands[:run.command.Step] {
		if step.Git() == nil {
			continue
		}
		push := gitStep{Git: step.Git(), dir: run.dir, root: run.root}
		pathspecs, _ := isStashPush(push.Git)
		picked := run.selection(pathspecs)
		for _, change := range changes {
			path := change.StagedFile(run.root).Abs()
			if !push.stashes(path, change) {
				continue
			}
			if err := s.loseFile(picked.actOn(path), path); err != nil {
				return err
			}
		}
	}
	return err
}

func (s *survey) branch(run gitRun) error {
	operands := run.Operands
	switch {
	case run.Has("r", "remotes") || len(operands) == 0:
		return nil
	case run.Has("D", "delete"):
		for _, name := range operands {
			s.deleteBranch(run, name)
		}
		return nil
	case run.Has("M", "C", "m", "c", "move", "copy"):
		// The last operand is replaced, by the first or by the current branch.
		source := "HEAD"
		if len(operands) > 1 {
			source = revision(operands[0])
		}
		return s.loseBranch(run, operands[len(operands)-1].String(), source)
	}
	start := "HEAD"
	if len(operands) > 1 {
		start = revision(operands[1])
	}
	return s.loseBranch(run, operands[0].String(), start)
}

func (s *survey) deleteBranch(run gitRun, word shell.Word) {
	doomed := doomedTip{act: run.act, Tip: git.Tip{Root: run.root}}
	name, known := word.Literal()
	switch {
	case !known:
		doomed.act = run.reaching(Unknown)
		doomed.Branch = everyBranch
	case name == "-" || strings.HasPrefix(name, "@{"):
		// If git cannot say which branch this is, the command fails too.
		doomed.Branch, _ = s.Git.Line(run.dir, "rev-parse", "--abbrev-ref", revision(word))
	default:
		doomed.Branch = name
	}
	if doomed.Branch != "" {
		s.doomBranch(run, doomed)
	}
}

// doomBranch notes a branch, and any that the call has first given its name, as in `git branch -m a b`.
func (s *survey) doomBranch(run gitRun, doomed doomedTip) {
	s.tips = append(s.tips, doomed)
	for _, step := range slices.Backward(s.possibleStepsBefore(run.command, run.root)) {
		renames := step.Name == "branch" && step.Has("m", "M", "move") && len(step.Operands) > 0
		if !renames || !step.Operands[len(step.Operands)-1].Is(doomed.Branch) {
			continue
		}
		doomed.Branch = step.Operand(0).String()
		if len(step.Operands) == 1 {
			doomed.Branch = s.branchAt(step)
		}
		if doomed.Branch != "" {
			s.tips = append(s.tips, doomed)
		}
	}
}

// resetBranch looks at `checkout -B` and `switch -C`, which move a branch that exists to their start point.
func (s *survey) resetBranch(run gitRun, names []shell.Word) error {
	if len(names) == 0 {
		return nil
	}
	return s.loseBranch(run, names[len(names)-1].String(), run.target())
}

// loseBranch notes a branch that is moved to a revision.
func (s *survey) loseBranch(run gitRun, name, revision string) error {
	commit, err := s.resolve(run, revision)
	s.doomBranch(run, doomedTip{act: run.act, Tip: git.Tip{Root: run.root, Branch: name}, movesTo: commit})
	return err
}

// loseDetachedHead notes the commits of a checkout that is on no branch, when it is moved to a commit or, with "",
// removed. They come back under a branch's name.
func (s *survey) loseDetachedHead(run gitRun, worktree, movesTo string) error {
	branch, err := s.Git.CurrentBranch(worktree)
	if branch != "" || err != nil {
		return err
	}
	commit, err := s.resolve(gitRun{dir: worktree}, "HEAD")
	if commit != "" {
		tip := git.Tip{Root: run.root, Branch: "detached-" + commit[:8], Commit: commit}
		if tip.Root == worktree && run.Name == "worktree" {
			tip.Root = filepath.Dir(paths.Real(git.CommonDir(worktree)))
		}
		s.tips = append(s.tips, doomedTip{act: run.act, Tip: tip, movesTo: movesTo})
	}
	return err
}

// lostCommits looks at all the doomed tips together, since two branches that go cannot vouch for each other.
func (s *survey) lostCommits() error {
	byRoot := map[string][]doomedTip{}
	for _, tip := range s.tips {
		byRoot[tip.Root] = append(byRoot[tip.Root], tip)
	}
	for _, root := range slices.Sorted(maps.Keys(byRoot)) {
		if err := s.lostCommitsIn(root, byRoot[root]); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) lostCommitsIn(root string, doomed []doomedTip) error {
	s.current = doomed[0].act
	refs, err := s.Git.Refs(root)
	if err != nil {
		return err
	}
	doomed = withCommits(doomed, refs)
	for _, ref := range s.deletedOnRemotes(root) {
		delete(refs, ref)
	}
	var safe []string
	for _, tip := range doomed {
		delete(refs, "refs/heads/"+tip.Branch)
		if tip.movesTo != "" {
			safe = append(safe, tip.movesTo)
		}
	}
	safe = slices.AppendSeq(safe, maps.Values(refs))

	for _, tip := range doomed {
		tip.Safe = safe
		holdsCommits := tip.Branch == ""
		if !holdsCommits {
			holdsCommits, err = s.Git.HoldsCommits(tip.Tip)
		}
		if err != nil {
			return err
		}
		if holdsCommits {
			s.loseTip(tip)
		}
	}
	return nil
}

// deletedOnRemotes returns the refs of the remote branches that the call deletes with `git push`, at any point.
func (s *survey) deletedOnRemotes(root string) []string {
	var refs []string
	for _, step := range s.gitStepsIn(root) {
		remote, branches := step.Deletes()
		for _, branch := range branches {
			refs = append(refs, "refs/remotes/"+remote+"/"+branch)
		}
	}
	return refs
}

// withCommits fills in each branch's commit. It leaves out the branches that do not exist, and any repeats.
func withCommits(doomed []doomedTip, refs map[string]string) []doomedTip {
	var found []doomedTip
	seen := map[string]bool{}
	add := func(tip doomedTip) {
		if tip.Commit == "" {
			tip.Commit = refs["refs/heads/"+tip.Branch]
		}
		if tip.Commit != "" && !seen[tip.Commit+tip.Branch] {
			seen[tip.Commit+tip.Branch] = true
			found = append(found, tip)
		}
	}
	for _, tip := range doomed {
		if tip.Branch != everyBranch {
			add(tip)
			continue
		}
		current, _ := git.Branch(tip.Root) // git refuses to delete this one
		for _, ref := range slices.Sorted(maps.Keys(refs)) {
			name, isBranch := strings.CutPrefix(ref, "refs/heads/")
			if isBranch && name != current {
				tip.Branch = name
				add(tip)
			}
		}
	}
	return found
}

func (s *survey) loseTip(tip doomedTip) {
	s.blame(tip.act)
	s.stake.Work.Tips = append(s.stake.Work.Tips, tip.Tip)
	if tip.reach != Named {
		older := &s.sweepBy(tip.act).Older
		older.Tips = append(older.Tips, tip.Tip)
	}
}
