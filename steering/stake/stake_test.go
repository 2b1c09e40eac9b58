package stake

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pirules/internal/git"
	"pirules/internal/git/gittest"
	"pirules/internal/project"
	"pirules/internal/toolcall"
	"pirules/internal/unsaved"
)

// The commands in this file are data. They are only ever judged.

const ignoreRules = "dist/\nnode_modules\n.env\nuploads/\n*.log\n/out/*\n/tool\n*.local\n"

// scene is a project with a home folder beside it, both in a temp folder.
type scene struct {
	gittest.Repo
	promptedAt time.Time
}

// newScene commits some files. All that is written is older than the user's last message, unless own wrote it.
func newScene(t *testing.T, committed ...string) scene {
	s := scene{Repo: gittest.New(t), promptedAt: time.Now().Add(time.Hour)}
	s.Write(".gitignore", ignoreRules)
	s.write(committed...)
	s.Commit("first")
	return s
}

func (s scene) write(names ...string) {
	for _, name := range names {
		s.Write(name, fmt.Sprintln(name, time.Now()))
	}
}

func (s scene) own(names ...string) {
	s.write(names...)
	for _, name := range names {
		os.Chtimes(s.Path(name), time.Time{}, s.promptedAt.Add(time.Second))
	}
}

func (s scene) project() *project.Project {
	p, _ := project.Open(s.Dir, func(name string) (string, bool) {
		if name == "HOME" {
			return s.Path("../home"), true
		}
		return gittest.Env(name)
	})
	return p
}

func (s scene) stake(command string) *Stake {
	p := s.project()
	situation := Situation{
		Project:    p,
		Git:        git.NewClient(p.Env, time.Minute),
		PromptedAt: func() time.Time { return s.promptedAt },
	}
	return Of(toolcall.OfCommand(command, p), situation)
}

// outcome words a stake: "" for none, "keep" and the work, "stop" and the older work, or "stop .git".
func (s scene) outcome(command string) string {
	lost := s.stake(command)
	display := func(path string) string {
		rel, _ := filepath.Rel(s.Dir, path)
		return rel
	}
	list := func(work unsaved.Work) string {
		return strings.Join(slices.Sorted(slices.Values(work.Names(display))), ", ")
	}
	switch {
	case lost == nil:
		return ""
	case lost.Err != nil:
		return "error " + lost.Err.Error()
	case lost.Sweep == nil:
		return "keep " + list(lost.Work)
	case lost.Sweep.Repository != "":
		return "stop " + display(lost.Sweep.Repository)
	}
	return "stop " + list(lost.Sweep.Older)
}

func (s scene) expect(cases [][2]string) {
	s.T.Helper()
	for _, c := range cases {
		if got := s.outcome(c[0]); got != c[1] {
			s.T.Errorf("%s\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestDeleting(t *testing.T) {
	s := newScene(t, "src/cart.js", "src/tax.js", "docs/guide.md", "build/make.sh")
	s.write("src/cart.js", "src/new.js", ".env", "uploads/a.pdf", "uploads/cache/t.jpg")
	s.write("build/.env", "build/notes.local", "notes/[id].md")
	s.write("dist/app.js", "node_modules/x/i.js", "src/__pycache__/a.pyc", "out/a.js", "run.log")
	s.own("repro/a.py", "repro/b.py")
	s.Write("tool", "\x7fELF")
	os.Chmod(s.Path("tool"), 0o755)
	os.Symlink("uploads", s.Path("link"))
	s.expect([][2]string{
		{"rm src/tax.js src/missing.js", ""},
		{"rm -rf docs dist node_modules out run.log tool src/__pycache__ uploads/cache", ""},
		{"rm src", ""},
		{"rm src/cart.js .env", "keep .env, src/cart.js"},
		{"rm src/{cart,new}.js", "keep src/cart.js, src/new.js"},
		{"rm uploads/a.pdf", "keep uploads/a.pdf"},
		{"rm 'notes/[id].md'", "keep notes/[id].md"},
		{"shred -u .env", "keep .env"},
		{"rm -r repro", "keep repro/a.py, repro/b.py"},
		{"rm -r src", "stop src/cart.js, src/new.js"},
		{"rm src/c*", "stop src/cart.js"},
		{"rm -r build", "stop build/.env, build/notes.local"},
		{"rm -r uploads repro", "stop uploads/a.pdf"},
		{"rm -rf link", "keep link"},
		{"rm -rf link/", "stop uploads/a.pdf"},
		{"rm link/a.pdf", "keep uploads/a.pdf"},
		{"find src -name 'n*' -exec rm {} +", "stop src/new.js"},
		{"find . -name '*.py' -delete", "keep repro/a.py, repro/b.py"},
		{"rsync -a --delete docs/ src/", "stop src/cart.js, src/new.js"},
		{"cd docs; cd missing; rm -f ../src/c*", "stop src/cart.js"},
		{"cd src && cat list | xargs rm", "stop src/cart.js, src/new.js"},
		{`rm -rf "dist/$(date +%F)"`, ""},
		{`rm -rf "$UNSET"`, ""},
		{`d=$(mktemp -d); rm -rf "$d"`, ""},
		{"ssh host rm -rf src", ""},

		{"git add -A && git commit -m x && rm -r src", ""},
		{"git add -A; git commit -m x; rm -r src", "stop src/cart.js, src/new.js"},
		{"git commit -am x && rm -r src", "stop src/new.js"},
		{"git commit -m x && rm -r src", "stop src/cart.js, src/new.js"},
		{"git add src/new.js && git commit -m x && rm -r src", "stop src/cart.js"},
		{"git stash -u && rm -r src uploads", "stop uploads/a.pdf"},
		{"git stash -u && git stash pop && rm -r src", "stop src/cart.js, src/new.js"},
		{"mv notes/* docs/ && rm -r notes", ""},
		{"mv src old && rm -r old", "stop src/cart.js, src/new.js"},

		{"rm -rf .git", "stop .git"},
		{"rm -rf .git/*", "stop .git"},
		{"rm -rf .git/objects", "stop .git"},
		{"rm -rf ../repo", "stop .git"},
		{"rm -rf ..", "stop .git"},
		{"rm .git/config", "keep .git/config"},
	})
}

func TestDeletingManyFiles(t *testing.T) {
	var committed []string
	for i := range 2 * mostPathspecs {
		committed = append(committed, fmt.Sprintf("src/%d/a.js", i))
	}
	s := newScene(t, append(committed, "src/kept.md")...)
	s.expect([][2]string{{"find . -name '*.js' -delete", ""}})
	s.write("src/1/a.js", "src/new/b.js", "src/kept.md", "uploads/c.js", "uploads/d.pdf")
	s.write("dist/e.js", "node_modules/f.js")
	s.expect([][2]string{
		{"find . -name '*.js' -delete", "stop src/1/a.js, src/new/b.js, uploads/c.js"},
		{"rm src/*/*", "stop src/1/a.js, src/new/b.js"},
		{"rm -r src/*", "stop src/1/a.js, src/kept.md, src/new/b.js"},
		{"find . -name '*.js' -exec rm -rf {} +", "stop src/1/a.js, src/new/b.js, uploads/c.js"},
		{"rm src/*", "stop src/kept.md"},
		{"find . -type f -delete", "stop .git"},
	})
}

func TestAnUnknownOverwriteOfTooMuchStillRuns(t *testing.T) {
	s := newScene(t, "a.js")
	s.write("big.bin", "small.txt")
	os.Truncate(s.Path("big.bin"), unsaved.MaxBytes+1)
	lost := s.stake("echo > small.txt; git ls-files | xargs sed -i s/a/b/")
	keepsNamed := slices.Equal(lost.Work.Files, []string{s.Path("small.txt")})
	if lost.Err != nil || lost.Sweep != nil || !keepsNamed || len(lost.Uncopied) != 1 {
		t.Errorf("got %+v", lost)
	}
}

func TestOutsideARepository(t *testing.T) {
	s := newScene(t)
	s.write("../home/Documents/thesis.md", "../home/bin/backup", "../home/.cache/x/y", "../elsewhere/a.txt")
	s.write("../home/app/package.json", "../home/app/dist/a.js", "../home/app/node_modules/x/i.js")
	s.expect([][2]string{
		{"rm -rf ~/.cache ../elsewhere ~/app/dist ~/app/node_modules", ""},
		{"rm -rf ~/app", "stop ../home/app/package.json"},
		{"rm -rf ~/bin", "stop ../home/bin/backup"},
		{"rm ~/Documents/thesis.md", "keep ../home/Documents/thesis.md"},
		{"find / -name 'thesis.*' -delete", "stop ../home/Documents/thesis.md"},
		{"find / -name '*.orig' -delete", ""},
		{"cd ~ && git reset --hard", ""},
	})

	os.RemoveAll(s.Path(".git"))
	s.write("src/a.js", "dist/a.js")
	s.expect([][2]string{{"rm -rf src", "stop src/a.js"}, {"rm -rf dist", ""}, {"echo > src/a.js", "keep src/a.js"}})
}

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
		{"rm -rf uploads", "stop uploads/ahead/.git"},
		{"rm -rf ../tree-changed", "stop ../tree-changed/a.txt"},
		{"git worktree remove ../tree-changed", ""},
		{"git worktree remove --force tree-changed", "stop ../tree-changed/a.txt"},
		{"git worktree remove ../tree-clean", ""},
		{"git worktree remove ../tree-secret", "stop ../tree-secret/.env"},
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
		{"git checkout -f", tracked},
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
		{"git branch -d idea", ""},
		{"git branch -df idea", "keep the branch idea"},
		{"git branch -D pair; git branch -D twin", "keep the branch pair, the branch twin"},
		{"git branch -f idea main", "keep the branch idea"},
		{"git branch -M merged idea", "keep the branch idea"},
		{"git branch -M trunk", ""},
		{"git checkout -B idea", "keep the branch idea"},
		{"git switch -C merged idea", ""},
		{"git reset --hard HEAD~", "keep the branch main"},
		{"git reset --hard main", ""},
		{"git checkout idea && git reset --hard HEAD~", "keep the branch idea"},
		{"git switch -c new && git reset --hard HEAD~", ""},
		{"git branch | xargs git branch -D", "stop the branch idea, the branch pair, the branch twin"},
	})
}

func TestOverwriting(t *testing.T) {
	s := newScene(t, "src/cart.js", "src/tax.js", "template/cart.js", "template/tax.js")
	s.write("src/cart.js", "notes.md", "dist/app.js", "bin/deploy.sh", "run.log", "../home/.zshrc")
	s.Write("empty", "")
	os.Symlink("notes.md", s.Path("link"))
	s.expect([][2]string{
		{"echo x >> notes.md; touch notes.md; sed -n p notes.md", ""},
		{"echo x | tee src/tax.js new.md empty dist/app.js run.log /dev/null", ""},
		{"echo x > link", "keep notes.md"},
		{"echo x > bin/deploy.sh", "keep bin/deploy.sh"},
		{": > ~/.zshrc", "keep ../home/.zshrc"},
		{"sed -i s/a/b/ src/*.js", "keep src/cart.js"},
		{"grep -rl a src | xargs sed -i s/a/b/", "keep src/cart.js"},
		{"cd src && git ls-files | xargs sed -i s/a/b/", "keep src/cart.js"},
		{"cd /tmp && x | xargs sed -i s/a/b/", ""},
		{"mv src/tax.js notes.md", "keep notes.md"},
		{"mv notes.md elsewhere.md", ""},
		{"cp template/* src/", "keep src/cart.js"},
		{"cp -r template/. src", "keep src/cart.js"},
		{"rsync -a template/ src/", "keep src/cart.js"},
	})

	s.write("src/tax.js")
	s.Git("add", "src/tax.js")
	s.expect([][2]string{{"echo x > src/tax.js", "keep src/tax.js"}})
}

func TestWithNoRunOnRecordAllWorkIsOlder(t *testing.T) {
	s := newScene(t)
	s.own("repro/a.py")
	s.promptedAt = time.Time{}
	s.expect([][2]string{{"rm -r repro", "stop repro/a.py"}})
}

func TestLimits(t *testing.T) {
	s := newScene(t)
	s.write("small", "huge")
	os.Truncate(s.Path("huge"), unsaved.MaxBytes+1)
	for i := range unsaved.MaxFiles + 1 {
		s.own(fmt.Sprint("many/", i))
	}
	for command, want := range map[string]error{"rm huge": unsaved.ErrTooLarge, "rm -r many": unsaved.ErrTooMany} {
		if got := s.stake(command).Err; !errors.Is(got, want) {
			t.Errorf("%s: got %v", command, got)
		}
	}
	lost := s.stake("echo x | tee huge small")
	if lost.Err != nil || len(lost.Uncopied) != 1 || !slices.Equal(lost.Work.Files, []string{s.Path("small")}) {
		t.Errorf("an overwrite that is partly too large gave %+v", lost)
	}
}

// countingGit puts a git on PATH that notes each start in the returned file, and then fails.
func countingGit(t *testing.T) string {
	dir := t.TempDir()
	log := filepath.Join(dir, "log")
	script := "#!/bin/sh\necho \"$@\" >> '" + log + "'\necho broken >&2\nexit 128\n"
	os.WriteFile(filepath.Join(dir, "git"), []byte(script), 0o755)
	t.Setenv("PATH", dir)
	return log
}

func TestOnlyWhatCouldDestroyStartsGit(t *testing.T) {
	s := newScene(t, "src/cart.js", "src/tax.js")
	s.write("src/cart.js", "node_modules/x/i.js")
	log := countingGit(t)
	for _, command := range []string{
		"ls; git status; git add -A; git commit -m x; git push", "git checkout main", "git checkout -b x",
		"git reset HEAD", "git restore --staged .", "git clean -n", "git stash pop", "git branch -d x",
		"rm -rf missing /tmp/missing node_modules", "rm -f *.tmp", "git checkout -- missing", "mv src lib",
		"echo x > src/cart.js", "echo x > src/tax.js", "echo x > new.js", "git switch x", "git rm src/cart.js",
	} {
		s.stake(command)
		if started, err := os.ReadFile(log); !errors.Is(err, fs.ErrNotExist) {
			t.Fatalf("%s started git %s", command, started)
		}
	}
	s.expect([][2]string{{"rm -r src; rm src/cart.js", "error git status failed: broken"}})
	if started, _ := os.ReadFile(log); strings.Count(string(started), "\n") != 1 {
		t.Errorf("two deletes started:\n%s", started)
	}
}

func FuzzParseCleanOutput(f *testing.F) {
	f.Add("Would remove a b/\nWould skip repository c/\nWould remove \"d\\303\\251\\n\"\nWould remove \"\n")
	f.Fuzz(func(t *testing.T, output string) {
		if slices.Contains(parseCleanOutput(output), "") {
			t.Errorf("an empty name, which would stand for the whole folder, in %q", output)
		}
	})
}
