package stake

import (
	"slices"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/shell"
)

// This file holds git's low-level commands, to which an agent turns when the usual ones fail or are blocked.

func rareDiscarderOf(g *shell.Git) discarder {
	writesElsewhere := g.Has("prefix", "temp")
	switch {
	case g.Name == "read-tree" && g.Has("reset") && g.Has("u"):
		return (*survey).readTree
	case g.Name == "checkout-index" && g.Has("force") && !writesElsewhere:
		return (*survey).checkoutIndex
	case g.Name == "update-ref" && strings.HasPrefix(g.Operand(0).KnownPrefix(), "refs/heads/"):
		return (*survey).updateBranch
	case g.Name == "reflog" && expiresStashes(g):
		return (*survey).dropStash
	case g.Name == "filter-repo" && g.Has("f", "force") && !g.Has("analyze", "h", "help"):
		return (*survey).filterRepo // without force, it refuses all but a fresh clone
	}
	return nil
}

// expiresStashes reports "git reflog expire --expire=now --all". The list of stashes is a reflog too.
func expiresStashes(g *shell.Git) bool {
	isStash := func(ref shell.Word) bool { return ref.Is("stash", "refs/stash") }
	reachesStash := g.Has("all") || slices.ContainsFunc(g.Operands, isStash)
	return g.Operand(0).Is("expire") && g.Has("expire", "expire-unreachable") && reachesStash
}

func (s *survey) readTree(run gitRun) error {
	return s.rollBack(run, rollback{source: run.target()})
}

func (s *survey) checkoutIndex(run gitRun) error {
	files := run.Operands
	switch {
	case run.Has("all"):
		files = []shell.Word{shell.Text(".")}
	case run.Has("stdin"):
		files = []shell.Word{shell.Unknown()}
	case len(files) == 0:
		return nil
	}
	return s.rollBack(run, rollback{pathspecs: files})
}

func (s *survey) updateBranch(run gitRun) error {
	_, name, _ := run.Operand(0).Cut("refs/heads/")
	if run.Has("d") {
		s.deleteBranch(run, name)
		return nil
	}
	return s.loseBranch(run, name.String(), revision(run.Operand(1)))
}

// filterRepo counts the whole repository as lost: the command rewrites every ref, prunes the old commits, and ends
// with a hard reset.
func (s *survey) filterRepo(run gitRun) error {
	if s.places.isScratch(run.root) {
		return nil
	}
	history := target{act: run.reaching(Broad), path: paths.Real(git.CommonDir(run.root))}
	if err := s.delete([]target{history}); err != nil {
		return err
	}
	return s.rollBack(run, rollback{source: "HEAD"})
}
