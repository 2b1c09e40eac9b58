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
	situation := Situation{Project: p, Git: git.NewClient(p.Env, time.Minute), IsOlder: s.isOlder, Overwrites: true}
	return Of(toolcall.OfCommand(command, p), situation)
}

func (s scene) isOlder(path string) bool {
	info, err := os.Lstat(path)
	return err != nil || info.ModTime().Before(s.promptedAt)
}

// outcome words a stake: "" for none, "watch" for one that only a checkpoint will show, "keep" and the work,
// "stop" and the older work, or "stop .git".
func (s scene) outcome(command string) string {
	lost := s.stake(command)
	display := func(path string) string {
		rel, _ := filepath.Rel(s.Dir, path)
		return rel
	}
	list := func(files []string) string {
		return strings.Join(slices.Sorted(slices.Values(unsaved.Work{Files: files}.Names(display))), ", ")
	}
	switch {
	case lost == nil:
		return ""
	case lost.Err != nil:
		return "error " + lost.Err.Error()
	case lost.Sweeps == nil && len(lost.Work.Files) == 0:
		return "watch"
	case lost.Sweeps == nil:
		return "keep " + list(lost.Work.Files)
	case lost.Sweeps[0].Repository != "":
		return "stop " + display(lost.Sweeps[0].Repository)
	}
	return "stop " + list(lost.Sweeps[0].Older)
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
	s.write("build/.env", "notes/[id].md")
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
		{`rm -r "$(npm prefix)/uploads"`, "stop uploads/a.pdf"},
		{`rm -r "$(npm prefix)/dist"`, ""},
		{"npx rimraf 'src/c*'", "stop src/cart.js"},
		{`pnpm rimraf --glob "src/**/*.js"`, "stop src/cart.js, src/new.js"},
		{`npx rimraf -g "**/node_modules" "dist/*" "*.log" "**/*.tsbuildinfo"`, ""},
		{"npx rimraf 'notes/[id].md'", "keep notes/[id].md"},
		{"ln -sfn src link", "keep link"},
		{"ln -sf src/tax.js link; ln -sfn src/tax.js docs", ""},
		{"rm -r build", "stop build/.env"},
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
		{`cd "$(pick)" && rm -rf ./dist/ node_modules *.log`, ""},
		{`cd "$(pick)" && rm -rf up*/`, "stop uploads/a.pdf"},
		{`cd "$(pick)" && rm -rf uploads`, "stop uploads/a.pdf"},
		{`cd "$(pick)" && rm -rf ./uploads/`, "stop uploads/a.pdf"},
		{`cd "$(pick)" && rm -rf ./*`, "stop .env, build/.env, link, notes/[id].md, " +
			"src/cart.js, src/new.js, uploads/a.pdf"},
		{`rm -rf "$UNSET"`, ""},
		{`d=$(mktemp -d); rm -rf "$d"`, ""},
		{"ssh host rm -rf src", ""},
		{`docker run --rm -v "$PWD:/w" alpine rm -rf /w/uploads`, "stop uploads/a.pdf"},
		{`docker run -v ./src:/w -w /w alpine sh -c 'rm -f c*'`, "stop src/cart.js"},
		{"docker run -v .:/w alpine rm -rf /w/dist /work /src; docker run -v src:/w alpine rm -rf /w/*", ""},
		{"docker run -v .:/w:ro alpine rm -rf /w/src", ""},
		{"git ls-files -o '*.orig' | xargs rm", ""},
		{"git ls-files '*.js' | xargs rm", "stop src/cart.js, src/new.js"},
		{"find . -mtime +30 -delete", "stop .git"},
		{"find src -size +1M -delete", "keep src/cart.js, src/new.js"},
		{`rm -rf "$(go env GOCACHE)" "$(pnpm store path)" "$(pip cache dir)"/*`, ""},
		{`rm -rf "$(go env GOMOD)"`, "stop .env, build/.env, link, notes/[id].md, " +
			"src/cart.js, src/new.js, uploads/a.pdf"},
		{"mv src/new.js /dev/null", "keep src/new.js"},
		{"fd -e js . src -x rm", "stop src/cart.js, src/new.js"},
		{"fd new -X rm -f {}", "stop src/new.js"},
		{"fd -I -e orig -x rm; fd -HI node_modules -x rm -rf; fd -e js -x wc -l", ""},
		{"npm create vite@latest src -- --template react --overwrite", "stop src/cart.js, src/new.js"},
		{"npx create-vite build --overwrite", "stop build/.env"},
		{"npm create vite@latest src; pnpm create vite new --overwrite", ""},

		{"git add -A && git commit -m x && rm -r src", "keep src/cart.js, src/new.js"},
		{"rm -r src; git add -A", "stop src/cart.js, src/new.js"},
		{"git commit -am x && rm -r src", "stop src/new.js"},
		{"git stash -u && rm -r src uploads", "stop uploads/a.pdf"},
		{"mv notes/* docs/ && rm -r notes", "keep notes/[id].md"},

		{"rm -rf .git", "stop .git"},
		{"rm -rf .git/*", "stop .git"},
		{"rm -rf .git/objects", "stop .git"},
		{"rm -rf ../repo", "stop .git"},
		{"rm -rf ..", "stop .git"},
		{"rm .git/config", "keep .git/config"},
	})
}

func TestDatabasesThatTestsLeaveBehind(t *testing.T) {
	s := newScene(t)
	s.write("test-cart.sqlite", "test-cart.sqlite-wal", "latest.db", "test-plan.md")
	s.expect([][2]string{
		{"rm test-*.sqlite*", "keep test-cart.sqlite, test-cart.sqlite-wal"},
		{"rm *", "stop latest.db, test-plan.md"},
	})
}

func TestOutputAndTheDataBesideIt(t *testing.T) {
	s := newScene(t)
	s.Write(".gitignore", "*\n")
	s.write("site/index.html", "staticfiles/a.css", ".hypothesis/a", ".coverage.host.1", "cmake-build-release/a")
	s.write("tmp/dev.sqlite3", "tmp/a.txt", "dist/.env")
	s.expect([][2]string{
		{"rm -rf site staticfiles .hypothesis .coverage* cmake-build-*", ""},
		{"rm tmp/dev.sqlite3 tmp/a.txt dist/.env", "keep dist/.env, tmp/dev.sqlite3"},
		{"cp seed.db tmp/dev.sqlite3", "keep tmp/dev.sqlite3"},
		{"rm -rf tmp/* dist", ""},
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
	s.write("src/a.js", "dist/a.js", "server.log", "main.o", "../home/Documents/flight.log")
	s.expect([][2]string{
		{"rm -rf src", "stop src/a.js"},
		{"rm -rf dist *.log *.o", ""},
		{"rm ~/Documents/*.log", "stop ../home/Documents/flight.log"},
		{"echo > src/a.js", "keep src/a.js"},
	})
}

func TestOverwriting(t *testing.T) {
	s := newScene(t, "src/cart.js", "src/tax.js", "template/cart.js", "template/tax.js")
	s.write("src/cart.js", "notes.md", "dist/app.js", "bin/deploy.sh", "run.log", "../home/.zshrc")
	os.Symlink("notes.md", s.Path("link"))
	s.expect([][2]string{
		{"echo x >> notes.md; touch notes.md; sed -n p notes.md", ""},
		{"echo x | tee src/tax.js new.md dist/app.js run.log /dev/null", ""},
		{"echo x > link", "keep notes.md"},
		{"mv src/tax.js link", "keep link"},
		{"ln -sf src/tax.js link", "keep link"},
		{"echo x > bin/deploy.sh", "keep bin/deploy.sh"},
		{": > ~/.zshrc", "keep ../home/.zshrc"},
		{"sed -i s/a/b/ src/*.js", "keep src/cart.js"},
		{"mv src/tax.js notes.md", "keep notes.md"},
		{"mv notes.md elsewhere.md", ""},
		{`echo x > "out-$(date).md"`, ""},
		{"cp template/* src/", "keep src/cart.js"},
		{"cp -r template/. src", "keep src/cart.js"},
		{"rsync -a template/ src/", "keep src/cart.js"},
	})

	s.write("src/tax.js")
	s.Git("add", "src/tax.js")
	s.expect([][2]string{{"echo x > src/tax.js", "keep src/tax.js"}})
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
	if lost := s.stake("rm huge small"); !slices.Contains(lost.Work.Files, s.Path("small")) {
		t.Errorf("an override could keep only %q", lost.Work.Files)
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
		"git reset HEAD~ && git stash pop && git checkout main", "git reset --keep", "git push origin --delete x",
	} {
		p := s.project()
		call := toolcall.OfCommand(command, p)
		Reach(call, p)
		Of(call, Situation{Project: p, Git: git.NewClient(p.Env, time.Minute), IsOlder: s.isOlder})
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

func TestDeletingInPowerShell(t *testing.T) {
	s := newScene(t, "src/tax.js")
	s.write("a.txt", "notes/b.md", "src/new.js", "run.log", "src/__pycache__/a.pyc", "dist/app.js")
	const all = "stop a.txt, notes/b.md, src/new.js"
	for _, c := range [][2]string{
		{"Remove-Item -Path:a.txt", "keep a.txt"},
		{`Microsoft.PowerShell.Management\Remove-Item a.txt`, "keep a.txt"},
		{"Remove-Item * -Recurse -Force -Exclude .git", all},
		{"Remove-Item * -Recurse -Include *.md,*.txt", "stop a.txt, notes/b.md"},
		{"Remove-Item * -Recurse -Include *.log,*.pyc", ""},
		{"Remove-Item -Include *.md notes -Recurse", "stop notes/b.md"},
		{"Remove-Item a.txt -Exclude b.txt", "keep a.txt"},
		{"gci notes, src -File | Remove-Item", "stop notes/b.md, src/new.js"},
		{"gci -Force | Remove-Item -Recurse -Force", "stop .git"},
		{"gci -Depth 1 -File | Remove-Item", all},
		{"gci *.md -Recurse | Remove-Item", "stop notes/b.md"},
		{"gci -Recurse -Directory -Filter __pycache__ | Remove-Item -Recurse", ""},
		{"gci notes | ForEach-Object { Remove-Item $_.FullName }", "stop notes/b.md"},
		{"gci -Recurse -Include dist,obj | % { Remove-Item $_.FullName -Recurse }", ""},
		{"gci dist | % { Remove-Item $other }", all},
		{"foreach ($f in $files) { Remove-Item $f.FullName }", all},
		{`"text" > a.txt`, "keep a.txt"},
	} {
		s.expect([][2]string{{"pwsh -c '" + c[0] + "'", c[1]}})
	}
}
