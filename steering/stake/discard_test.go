package stake

import (
	"fmt"
	"testing"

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
		{"git rm -rf libs", "stop libs/changed/lib.js"},
		{"git reset --hard", ""},
		{"git reset --hard --recurse-submodules", "stop libs/changed/lib.js"},
		{"git -C libs/changed checkout .", "stop libs/changed/lib.js"},
		{"git submodule foreach --recursive git reset --hard", "stop libs/changed/lib.js"},
		{"git submodule foreach 'git clean -fdx'", ""},
		{"git submodule update --init --recursive", ""},
		{"git submodule update --init --recursive --force", "stop libs/changed/lib.js"},
		{"git submodule update -f --depth 1", "stop libs/changed/lib.js"},
		{"git submodule update -f clean", ""},
		{"git submodule deinit -f clean; git submodule deinit libs/changed", ""},
		{"git submodule deinit -f libs", "stop libs/changed/lib.js"},
		{"git submodule deinit --force --all", "stop libs/changed/lib.js"},
		{`for d in libs/*; do git -C "$d" restore .; done`, "stop libs/changed/lib.js"},
		{`for w in ../tree-cl*; do git worktree remove -f "$w"; done`, ""},
		{`for w in ../tree-c*; do git worktree remove -f "$w"; done`, "stop ../tree-changed/a.txt"},
		{"git rm -f clean && rm -rf .git/modules/clean", ""},
		{"rm -rf .git/modules", "stop .git"},
		{"rm -rf uploads", "stop uploads/ahead/.git"},
		{"rm -rf ../tree-changed", "stop ../tree-changed/a.txt"},
		{"git worktree remove ../tree-changed", ""},
		{"git worktree remove --force tree-changed", "stop ../tree-changed/a.txt"},
		{"git worktree remove ../tree-clean", ""},
		{"git worktree remove ../tree-secret", "stop ../tree-secret/.env"},
	})

	gittest.Repo{T: t, Dir: s.Path("libs/changed")}.Commit("not pushed")
	s.Git("rm", "clean")
	s.expect([][2]string{{"rm -rf .git/modules/clean", ""}, {"rm -rf .git/modules/libs/changed", "stop .git"}})
}

func TestARepositoryInATrackedFolder(t *testing.T) {
	s := newScene(t, "pkg/a/index.js", "pkg/b/index.js")
	gittest.Init(t, s.Path("pkg/a")).Commit("first")
	s.expect([][2]string{{"rm -rf pkg", "stop pkg/a/.git"}, {"rm -rf pkg/b", ""}})
	s.Git("update-index", "--index-version=4") // a form that only git reads
	s.expect([][2]string{{"rm -rf pkg", "stop pkg/a/.git"}})
}

func TestADetachedWorktree(t *testing.T) {
	s := newScene(t)
	s.Git("worktree", "add", "--detach", "../tree")
	s.expect([][2]string{{"git worktree remove ../tree", ""}})
	gittest.Repo{T: t, Dir: s.Path("../tree")}.Commit("only here")
	name := "detached-" + s.Git("-C", "../tree", "rev-parse", "HEAD")[:8]
	s.expect([][2]string{
		{"git worktree remove ../tree", "keep the branch " + name},
		{"git -C ../tree reset --hard HEAD~", "keep the branch " + name},
	})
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
	const tracked = "stop added.js, both.js, src/cart.js, staged.js, the staged version of both.js"
	s.expect([][2]string{
		{"git checkout main", ""},
		{"git checkout docs", ""},
		{`git checkout "$(cat branch)"`, ""},
		{"git checkout -b x src", ""},
		{"git checkout src/tax.js staged.js", ""},
		{"git checkout -- docs", "keep docs/guide.md"},
		{"git checkout src/cart.js both.js", "keep both.js, src/cart.js"},
		{"git checkout HEAD staged.js added.js", "keep staged.js"},
		{"git checkout HEAD -- both.js", "keep both.js, the staged version of both.js"},
		{"git checkout docs -- old.txt", "keep old.txt"},
		{"git checkout src", "stop src/cart.js"},
		{"git checkout -- '*.js'", "stop both.js, src/cart.js"},
		{"git checkout $(git diff --name-only)", "stop both.js, src/cart.js"},
		{"git -C src restore .", "stop src/cart.js"},
		{"cd docs && git restore :/", "stop both.js, src/cart.js"},
		{"git restore --staged .", ""},
		{"git restore -p .", ""},
		{"git restore -s HEAD both.js", "keep both.js"},
		{"git restore -SW .", tracked},
		{"git reset --hard", tracked},
		{"git reset --hard --soft", ""},
		{"git reset --keep", ""},
		{"git reset --merge", "keep added.js, both.js, staged.js"},
		{"git checkout -f", tracked},
		{"git read-tree -u --reset HEAD", tracked},
		{"git read-tree HEAD; git checkout-index -a; git checkout-index -af --prefix=/tmp/x/", ""},
		{"git checkout-index -f src/cart.js", "keep src/cart.js"},
		{"git filter-repo --force --invert-paths --path docs", "stop .git"},
		{"git filter-repo --analyze --force; git filter-repo --path docs", ""},
		{"git switch -f main", tracked},
		{"git switch main", ""},
		{"git rm -r src", ""},
		{"git rm -f src/cart.js", "keep src/cart.js"},

		{"git stash && git reset --hard", ""},
		{"git commit -am x && git reset --hard", ""},
		{"git stash && git switch -f docs", "stop old.txt"},
		{"git stash -- docs src && git checkout .", "stop both.js"},
		{"git stash && git add src && git reset --hard", "stop src/new.js"},
		{"git stash push src/cart.js && git stash drop", "keep src/cart.js"},

		{"git clean -f", "stop old.txt, src/new.js"},
		{"git clean -fd -e '*.js' -e old.txt", "stop dir/é\"q.txt"},
		{"git clean -fdX", "stop .env"},
		{"git clean -f old.txt", "keep old.txt"},
		{"git clean -fdx dist", ""},
		{"git stash -u && git clean -fd", ""},
	})
}

func TestFilesThatGitIsToldNotToWatch(t *testing.T) {
	s := newScene(t, "assumed", "skipped", "same")
	s.Git("update-index", "--assume-unchanged", "assumed", "same")
	s.write("assumed")
	s.expect([][2]string{{"rm assumed same", "keep assumed"}})
	s.Git("update-index", "--skip-worktree", "skipped")
	s.write("skipped")
	s.expect([][2]string{
		{"git stash && rm -f *", "stop assumed, skipped"},
		{"git reset --hard", "stop assumed"},
		{"echo x > skipped", "keep skipped"},
	})
}

func TestBranchWithNoCommitsYet(t *testing.T) {
	s := scene{Repo: gittest.New(t)}
	s.write("a.txt")
	s.Git("add", ".")
	s.expect([][2]string{
		{"git reset --hard", "stop a.txt"},
		{"git rm -f a.txt", "keep a.txt"},
		{"git stash clear; git branch -D main", ""},
	})
}

func TestStashesAndBranches(t *testing.T) {
	s := newScene(t, "a.txt")
	s.Git("branch", "merged")
	s.Git("switch", "--create", "idea")
	s.Commit("idea")
	s.Git("switch", "--create", "pair", "main")
	s.Commit("pair")
	s.Git("branch", "twin")
	s.Git("switch", "main")
	s.Commit("second")
	for _, name := range []string{"one", "two"} {
		s.write("a.txt")
		s.Git("stash", "--message", name)
	}
	const one, two = `the stash "On main: one"`, `the stash "On main: two"`
	s.expect([][2]string{
		{"git stash drop", "keep " + two},
		{"git stash drop stash@{1}", "keep " + one},
		{"git stash drop 7", ""},
		{"git stash pop && git stash drop", "keep " + one + ", " + two},
		{"git stash clear", "keep " + one + ", " + two},
		{"git branch -D merged missing twin", ""},
		{"git reflog expire --expire=now --all", "keep " + one + ", " + two},
		{"git reflog expire --all; git reflog expire --expire=now HEAD; git reflog", ""},
		{"git update-ref -d refs/heads/idea", "keep the branch idea"},
		{"git update-ref refs/heads/idea main", "keep the branch idea"},
		{"git update-ref refs/heads/merged main", ""},
		{"git branch -d idea", ""},
		{"git branch -df idea", "keep the branch idea"},
		{"git branch -D pair; git branch -D twin", "keep the branch pair, the branch twin"},
		{"git branch -f idea main", "keep the branch idea"},
		{"git branch -M merged idea", "keep the branch idea"},
		{"git branch -M trunk", ""},
		{"git branch -m idea old && git branch -D old", "keep the branch idea"},
		{"git branch -m idea a; git branch --move a b; git branch -f b main", "keep the branch idea"},
		{"git branch -m old && git switch merged && git branch -D old", "keep the branch main"},
		{"git branch -m merged old && git branch -D old", ""},
		{"git branch -c idea old && git branch -D old", ""},
		{"git checkout -B idea", "keep the branch idea"},
		{"git switch -C merged idea", ""},
		{"git reset --hard HEAD~", "keep the branch main"},
		{"git reset --hard main", ""},
		{"git reset --keep HEAD~", "keep the branch main"},
		{"git reset --merge HEAD~", "keep the branch main"},
		{"git checkout idea && git reset --hard HEAD~", "keep the branch idea"},
		{"git switch -c new && git reset --hard HEAD~", ""},
		{"git branch | xargs git branch -D", "stop the branch idea, the branch pair, the branch twin"},
	})

	s.Git("update-ref", "refs/remotes/origin/idea", "idea")
	s.expect([][2]string{
		{"git branch -D idea; git push origin idea:idea; git push fork --delete idea", ""},
		{"git push origin --delete idea && git branch -D idea", "keep the branch idea"},
		{"git branch -D idea; git push origin :idea", "keep the branch idea"},
		{"git branch -D idea; git push origin +:heads/idea", "keep the branch idea"},
	})
}

func TestWhatTheCallFirstStagesOrUnstages(t *testing.T) {
	s := newScene(t, "staged.js", "both.js", "docs/guide.md")
	s.write("staged.js", "both.js", "added.js")
	s.Git("add", ".")
	s.write("both.js", "docs/new.md")
	s.expect([][2]string{
		{"git reset && git checkout staged.js added.js", "keep staged.js"},
		{"git reset HEAD staged.js; git restore staged.js", "keep staged.js"},
		{"git reset added.js && git restore staged.js", ""},
		{"git reset --soft && git restore staged.js", ""},
		{"git restore --staged . && git restore both.js", "keep both.js, the staged version of both.js"},
		{"git reset -- '*.js' && git commit -m x && rm staged.js", "keep staged.js"},
		{"git reset && git add -u && git checkout .", ""},
		{"git stash && git stash pop && git checkout staged.js", "keep staged.js"},
		{"git restore --staged added.js && git clean -f added.js", "keep added.js"},
		{"git reset\ngit clean -fd", "stop added.js, docs/new.md"},
		{"git reset && cd docs && git clean -f", "stop docs/new.md"},
		{"git rm --cached staged.js && git clean -f '*.js'", "stop staged.js"},
		{"git rm --cached staged.js && git checkout HEAD staged.js", "keep staged.js"},
		{"git add . && git clean -fd", ""},
		{"git add .; git clean -fd", "stop docs/new.md"},
		{"git add docs; git restore -SW docs", "stop docs/new.md"},
		{"git restore :/both.js", "keep both.js"},

		{"git add docs/*.md && git commit -m x && rm -r docs", ""},
		{"git add '*.md' && git commit -m x && rm -r docs", ""},
		{"git add -A -- ':!*.log' && git commit -m x && rm -r docs", ""},
		{"git add -A -- . ':!docs' && git commit -m x && rm -r docs", "stop docs/new.md"},
		{"git stash push -u -- . ':(exclude)*.md' && rm -r docs", "stop docs/new.md"},
	})

	gittest.Init(t, s.Path("inner")).Commit("first")
	s.expect([][2]string{{"git add -A && git commit -m x && rm -rf inner", "stop inner/.git"}})
}

func TestWhatTheCallFirstTurnsIntoChanges(t *testing.T) {
	s := newScene(t, "a.txt")
	s.Commit("second")
	s.write("a.txt")
	s.Git("stash", "--message", "one")
	s.expect([][2]string{
		{"git stash pop && git checkout .", `keep the stash "On main: one"`},
		{"git stash apply && git checkout .", ""},
		{"git stash && git stash pop && git checkout .", ""},
		{"git reset HEAD~ && git clean -fd && git checkout .", "keep the branch main"},
		{"git reset --soft HEAD~; git restore -SW .", "keep the branch main"},
		{"git reset HEAD~ -- a.txt && git checkout .", ""},
		{"git reset deleted.txt && git checkout .", ""},
	})
}

func TestConflicts(t *testing.T) {
	for _, operation := range []string{"merge", "rebase", "cherry-pick"} {
		s := newScene(t, "fresh.js", "src/edited.js")
		s.Git("switch", "--create", "other")
		s.write("fresh.js", "src/edited.js")
		s.Commit("theirs")
		s.Git("switch", "main")
		s.write("fresh.js", "src/edited.js")
		s.Commit("ours")
		s.Try(operation, "other")
		s.expect([][2]string{{"git checkout --theirs .", ""}, {"rm -r src", ""}, {"git reset --merge", ""}})
		s.Write("src/edited.js", s.Read("src/edited.js")+"half resolved\n")
		s.expect([][2]string{
			{"git checkout --theirs .", "stop src/edited.js"},
			{"rm fresh.js src/edited.js", "keep src/edited.js"},
			{"git reset --merge", "keep src/edited.js"},
		})
	}
}

func TestAnAbortKeepsWhatWasResolvedByHand(t *testing.T) {
	for _, operation := range []string{"merge", "rebase", "cherry-pick"} {
		abort := "git " + operation + " --abort"
		s := newScene(t, "a.js", "b.js", "apart.js")
		s.Git("switch", "-c", "other")
		s.write("a.js", "b.js", "theirs.js")
		s.Commit("theirs")
		s.Git("switch", "main")
		s.write("a.js", "b.js", "ours.js")
		s.Commit("ours")
		s.write("apart.js")
		s.expect([][2]string{{abort, ""}})

		s.Git("restore", "apart.js")
		s.Try(operation, "other")
		s.expect([][2]string{{abort, ""}})

		s.Write("a.js", "resolved\n")
		s.Git("add", "a.js")
		s.Write("b.js", s.Read("b.js")+"half resolved\n")
		s.write("apart.js")
		want := "keep a.js, b.js"
		if operation == "rebase" {
			want = "keep a.js, apart.js, b.js"
		}
		s.expect([][2]string{{abort, want}, {"git " + operation + " --continue", ""}})
	}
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

func TestWhatTheCallFirstMovesIntoADiscardsWay(t *testing.T) {
	s := newScene(t, "src/cart.js", "src/tax.js", "lib/a.js", "b.js")
	s.write("src/cart.js", ".env", "../home/draft.js", "../outside/a")
	s.expect([][2]string{
		{"git mv src/cart.js cart.js && git checkout cart.js", "keep src/cart.js"},
		{"git mv src/cart.js cart.js; git restore -- cart.js", "keep src/cart.js"},
		{"git mv src/tax.js tax.js && git checkout tax.js", ""},
		{"git mv src app && git checkout app", "keep src/cart.js"},
		{"git mv src app && git checkout app/cart.js", "keep src/cart.js"},
		{"git mv src app && git checkout app/*.js", "keep src/cart.js"},
		{"git mv src app && git checkout app/tax.js b.js", ""},
		{"git mv src/*.js lib && git checkout lib", "keep src/cart.js"},
		{"git mv src app && git commit -am x && git checkout app", ""},
		{"git mv src app && git clean -fd", ""},
		{"git checkout b.js && git mv -f src/cart.js b.js", ""},
		{"mv ~/draft.js lib/a.js && git checkout lib", "keep ../home/draft.js"},
		{"mv .env b.js && git checkout b.js", "keep .env"},
		{"mv .env env.bak && git checkout b.js", ""},
		{"mv .env env.bak && git clean -f", "keep .env"},
		{"mv src app && git clean -fd", "keep src/cart.js"},
		{"mv .env env.bak && git clean -f lib", ""},
		{"mv .env ../outside && git clean -fd", ""},
		{"cp .env env.bak && git clean -f", ""},
	})
}

func TestTheLastOfManyMovedFilesIsFollowedToo(t *testing.T) {
	names := []string{"lib/keep", "z.js"}
	for i := range 2 * maxChain {
		names = append(names, fmt.Sprint(i, ".js"))
	}
	s := newScene(t, names...)
	s.write("z.js")
	s.expect([][2]string{{"mv *.js lib && git clean -f lib", "keep z.js"}})
}

func TestASubmoduleInsideASubmodule(t *testing.T) {
	s := newScene(t)
	inner, outer := gittest.Init(t, s.Path("../inner")), gittest.Init(t, s.Path("../outer"))
	inner.Write("a.js", "a")
	inner.Commit("first")
	outer.Git("submodule", "add", inner.Dir, "inner")
	outer.Commit("first")
	s.Git("submodule", "add", outer.Dir, "outer")
	s.Git("submodule", "update", "--init", "--recursive")
	s.Commit("add submodules")
	s.write("outer/inner/a.js")
	s.expect([][2]string{
		{"git submodule update -f", ""},
		{"git submodule update -f --recursive", "stop outer/inner/a.js"},
		{"git submodule foreach git reset --hard", ""},
		{"git submodule foreach --recursive git reset --hard", "stop outer/inner/a.js"},
	})
}
