package builtin

import (
	"os"
	"path/filepath"
	"testing"

	"pirules/internal/git/gittest"
)

func TestAPushGoesByTheBranchAndTheRemote(t *testing.T) {
	p := projectWith(t, map[string]string{"main.go": ""})
	repo := gittest.Init(t, p.Root)
	repo.Commit("feat: start")
	repo.Git("branch", "develop")
	repo.Git("checkout", "-qb", "work")
	repo.Git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/develop")
	expectVerdicts(t, p, "no-unasked-publishing", verdicts{
		Stops: []string{"git push origin develop", "git checkout develop && git merge work && git push", "git push fork main"},
		Passes: []string{
			"git push", "git push origin main", "git checkout main.go && git push", "git push . work:develop",
			"git push origin :develop",
		},
	})
}

func TestTheDefaultBranchUnderReftable(t *testing.T) {
	// The git that is installed may be too old for reftable, so one that only knows the remote's HEAD stands in.
	bin := t.TempDir()
	os.WriteFile(filepath.Join(bin, "git"), []byte("#!/bin/sh\necho refs/remotes/origin/develop\n"), 0o755)
	t.Setenv("PATH", bin)
	p := projectWith(t, map[string]string{".git/HEAD": "ref: refs/heads/.invalid\n", ".git/reftable/tables.list": ""})
	expectVerdicts(t, p, "protect-infrastructure", verdicts{
		Stops:  []string{"git push origin --delete develop"},
		Passes: []string{"git push origin --delete main"},
	})
}
