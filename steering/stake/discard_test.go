package stake

import (
	"testing"
	"time"

	"pirules/internal/git/gittest"
)

// The commands in this file are data. They are only ever judged.

func TestOtherCheckouts(t *testing.T) {
	s := newScene(t, "a.txt")
	library := gittest.Init(t, s.Path("../library"))
	library.Write("lib.js", "lib")
	library.Commit("first")
	s.Git("submodule", "add", library.Dir, "libs/changed")
	s.Git("submodule", "add", library.Dir, "clean")
	s.Commit("add submodules")
	s.Git("clone", library.Dir, "clones/pushed")
	s.Git("clone", library.Dir, "uploads/ahead")
	gittest.Repo{T: t, Dir: s.Path("uploads/ahead")}.Commit("not pushed")
	for _, name := range []string{"changed", "clean", "secret"} {
		s.Git("worktree", "add", "../tree-"+name)
	}
	s.write("libs/changed/lib.js", "../tree-changed/a.txt", "../tree-secret/.env", ".env")
	s.Write("../tree-clean/.env", s.Read(".env"))
	s.expect([][2]string{
		{"rm -rf clean clones ../library ../tree-clean", ""},
		{"rm -rf libs", "stop libs/changed/lib.js"},
		{"rm libs/changed/lib.js", "keep libs/changed/lib.js"},
		{"git reset --hard", "watch"},
		{"git reset --hard --recurse-submodules", "watch"},
		{"git -C libs/changed checkout .", "stop libs/changed/lib.js"},
		{"git submodule foreach --recursive git reset --hard", ""},
		{`for d in libs/*; do git -C "$d" restore .; done`, "stop libs/changed/lib.js"},
		{`for w in ../tree-c*; do git worktree remove -f "$w"; done`, "stop ../tree-changed/a.txt"},
		{"git rm -f clean && rm -rf .git/modules/clean", ""},
		{"rm -rf .git/modules", "stop .git"},
		{"rm -rf uploads", "stop uploads/ahead/.git"},
		{"rm -rf ../tree-changed", "stop ../tree-changed/a.txt"},
		{"git worktree remove --force tree-changed", "stop ../tree-changed/a.txt"},
		{"git worktree remove ../tree-clean", ""},
		{"git worktree remove ../tree-secret", "stop ../tree-secret/.env"},
	})

	gittest.Repo{T: t, Dir: s.Path("libs/changed")}.Commit("not pushed")
	s.Git("rm", "clean")
	s.expect([][2]string{{"rm -rf .git/modules/clean", ""}, {"rm -rf .git/modules/libs/changed", "stop .git"}})
}

func TestAWorktreeInsideTheGitFolder(t *testing.T) {
	s := newScene(t, "src/a.js")
	s.Git("worktree", "add", ".git/trees/fix")
	s.write(".git/trees/fix/src/new.js")
	s.expect([][2]string{{"rm -r .git/trees/fix/src", "stop .git/trees/fix/src/new.js"}})
}

func TestARepositoryInATrackedFolder(t *testing.T) {
	s := newScene(t, "pkg/a/index.js", "pkg/b/index.js")
	gittest.Init(t, s.Path("pkg/a")).Commit("first")
	s.expect([][2]string{{"rm -rf pkg", "stop pkg/a/.git"}, {"rm -rf pkg/b", ""}})
	s.Git("update-index", "--index-version=4") // a form that only git reads
	s.expect([][2]string{{"rm -rf pkg", "stop pkg/a/.git"}})
}

func TestDiscarding(t *testing.T) {
	s := newScene(t, "src/cart.js", "src/tax.js", "staged.js", "both.js", "docs/guide.md", "old.txt")
	s.Git("branch", "docs")
	s.Git("rm", "old.txt")
	s.Commit("second")
	s.write("staged.js", "both.js", "added.js")
	s.Git("add", ".")
	s.write("src/cart.js", "both.js", "old.txt", "src/new.js", "dir/é\"q.txt", ".env", "dist/app.js")
	s.own("docs/guide.md")
	const tracked = "stop added.js, both.js, src/cart.js, staged.js"
	s.expect([][2]string{
		{"git checkout main", ""},
		{"git checkout docs", ""},
		{`git checkout "$(cat branch)"`, ""},
		{"git checkout -b x src", ""},
		{"git checkout src/tax.js staged.js", ""},
		{"git checkout -- docs", "keep docs/guide.md"},
		{"git checkout src/cart.js both.js", "keep both.js, src/cart.js"},
		{"git checkout HEAD -- both.js", "keep both.js"},
		{"git checkout docs -- old.txt", "keep old.txt"},
		{"git checkout src/*.js", "stop src/cart.js"},
		{`git checkout -- $(cat list)`, "stop both.js, src/cart.js"},
		{"git checkout src", "stop src/cart.js"},
		{"git checkout -- '*.js'", "stop both.js, src/cart.js"},
		{"git -C src restore .", "stop src/cart.js"},
		{"cd docs && git restore :/", "stop both.js, src/cart.js"},
		{"git restore --staged .", ""},
		{"git restore -p .", ""},
		{"git restore -s HEAD both.js", "keep both.js"},
		{"git restore -SW .", tracked},
		{"git reset --hard", tracked},
		{"git reset --hard --soft", ""},
		{"git checkout -f", tracked},
		{"git filter-repo --force --invert-paths --path docs", "stop .git"},
		{"git filter-repo --analyze --force; git filter-repo --path docs", ""},
		{"git switch -f main", tracked},
		{"git switch main", ""},
		{"git rm -r src", ""},
		{"git rm -f src/cart.js", "keep src/cart.js"},

		{"git stash && git reset --hard", "keep added.js, both.js, docs/guide.md, src/cart.js, staged.js"},

		{"git clean -f", "stop old.txt, src/new.js"},
		{"git clean -fd -e '*.js' -e old.txt", "stop dir/é\"q.txt"},
		{"git clean -fdX", "stop .env"},
		{"git clean -f old.txt", "keep old.txt"},
		{"git clean -fdx dist", ""},
		{"git stash && git clean -f", "stop old.txt, src/new.js"},
		{"git stash -u && git clean -fdX", "stop .env"},
		{"git stash -u && git clean -fd", "keep dir/é\"q.txt, old.txt, src/new.js"},
	})
}

func TestBranchWithNoCommitsYet(t *testing.T) {
	s := scene{Repo: gittest.New(t), promptedAt: time.Now().Add(time.Hour)}
	s.write("a.txt")
	s.Git("add", ".")
	s.expect([][2]string{
		{"git reset --hard", "stop a.txt"},
		{"git rm -f a.txt", "keep a.txt"},
		{"git stash clear; git branch -D main", "watch"},
	})
}

func TestTakingOneSideOfEachConflictIsNoSweep(t *testing.T) {
	s := newScene(t, "a.js")
	s.Git("switch", "--create", "other")
	s.write("a.js")
	s.Commit("theirs")
	s.Git("switch", "main")
	s.write("a.js")
	s.Commit("ours")
	s.Try("merge", "other")
	s.expect([][2]string{{"git checkout --theirs .", "keep a.js"}})
}

func TestCommitsThatACheckpointCannotKeep(t *testing.T) {
	s := newScene(t, "a.js")
	s.expect([][2]string{
		{"git stash drop; git branch -D idea; git reflog expire --expire=now --all", "watch"},
		{"git gc --prune=now", "watch"},
		{"git gc --aggressive; git reflog; git branch -d idea", ""},
		{"git reflog expire --expire=now --all && git gc --prune=now --aggressive", "stop .git"},
		{"git stash clear; git prune", "stop .git"},
		{"git branch -D idea && git gc", "watch"},
	})
}

func TestAConflictWithUncommittedWork(t *testing.T) {
	s := newScene(t, "a.js")
	s.Git("branch", "other")
	s.write("a.js")
	s.Commit("second")
	s.write("a.js")
	s.Git("checkout", "--merge", "other")
	s.expect([][2]string{{"git checkout --ours a.js", "keep a.js"}})
}
