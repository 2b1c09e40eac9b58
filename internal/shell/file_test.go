package shell

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pirules/internal/project"
	"pirules/internal/tree"
)

// The commands in these tests are only read, except where a test says that it runs find or printf.

// onDiskSetting returns a repository that holds a few files. A name that ends in a slash is a folder.
func onDiskSetting(t *testing.T) (Setting, string) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	for _, name := range []string{
		".git/HEAD", ".env", "a.js", "b.log", "empty/", "src/a.js", "src/B.JS", "src/.hidden", "src/lib/c.js",
		"dist/a.js", "dist/old.js", "dist/lib/c.js", "dist/lib/gone.js", "node_modules/m/i.js", "app/[id]/page.tsx",
	} {
		folder, file := filepath.Split(name)
		os.MkdirAll(filepath.Join(dir, folder), 0o755)
		if file != "" {
			os.WriteFile(filepath.Join(dir, name), []byte("text"), 0o644)
		}
	}
	os.Symlink("src", filepath.Join(dir, "link"))
	env := map[string]string{"OUT": dir + "/dist/", "NAME": "src", "TOKEN": "hunter2"}
	lookUp := func(name string) (string, bool) {
		value, ok := env[name]
		return value, ok
	}
	return Setting{Project: &project.Project{Dir: dir, Home: "/home/u", Env: lookUp}}, dir
}

// showFiles writes each file as use:path, with "+" after a use that is recursive.
func showFiles(files []File, dir string) string {
	uses := []string{"", "read", "copy", "write", "append", "edit", "move", "alter", "remove"}
	var shown []string
	for _, file := range files {
		use := uses[file.Use]
		if file.Recursive {
			use += "+"
		}
		shown = append(shown, use+":"+strings.TrimPrefix(file.Path.String(), dir+"/"))
	}
	return strings.Join(shown, " ")
}

func TestFiles(t *testing.T) {
	setting, dir := onDiskSetting(t)
	for _, c := range [][2]string{
		{`python3 -c "open('a', 'w').write(open('b').read()); open('c', 'a').write('x')"`, "write:a append:c"},
		{"cd src; python - <<'E'\np = Path('a')\np.write_text('x')\np = f()\np.write_text('x')\nE", "write:src/a"},
		{`node -e "fs.writeFileSync('a', 1); fs.rmSync('b', {recursive: true})"`, "write:a remove+:b"},
		{`python -c "shutil.rmtree('a'); os.remove(os.path.join('b', 'c')); os.remove('d' + x)"`, "remove+:a"},
		{`python -c "os.chdir('b'); os.remove('a')"; echo "os.remove('a')" | python tool.py`, ""},
		{"cat a <b; head -n 3 c; tail -5 d", "read:b read:a read:c read:d"},
		{"grep -A 2 x a; grep -re x b; rg -g '*.c' x c", "read:a read+:b read+:c"},
		{"sed -n 1p a; sed -i.bak -e x b; sed -i '' x c; perl -pi -e x d", "read:a write:b write:c write:d"},
		{"x >a 2>>b &>c 2>&1 >/dev/null | tee -a d | tee e", "write:a append:b write:c append:d write:e"},
		{"echo a; ls b; git log c; awk '{print}' d", "read:d"},
		{"(cd src && cat b); cat c; ssh host cat d", "read:src/b read:c"},
		{"find .e* src -exec cat {} +", "read:.e* read:.e*/… read:src/…"},
		{"ed -s a <<< w; ex -s -c %d -c x b", "write:a write:b"},
		{"touch a; truncate -s 0 b; dd if=c of=~/d; chmod -R 644 e", "append:a write:b read:c write:/home/u/d alter+:644 alter+:e"},
		{"cat app/[id]/page.tsx; : > /dev/sda", "read:app/[id]/page.tsx write:/dev/sda"},

		{"cp a b; cp -t e f; cp a src; cp -T a src", "write:b copy:a write:e/f copy:f write:src/a copy:a write:src copy:a"},
		{"cp -n a b; ln -s a c; ln -sf a d; mv -n a e", "append:b copy:a append:c copy:a write:d copy:a append+:e move+:a"},
		{"mkdir a; cp b a; git mv c d; git grep x e; rtk read f", "write:a/b copy:b write+:d move+:c read:e read:f"},
		{"rsync -a src out; rsync -a src/ out; rsync -an --delete src/ out", "write+:out/src copy+:src write+:out copy+:src"},
		{"tar czf out.tgz -C src a; zip -r z.zip b; tar tf c", "write:out.tgz copy+:src/a copy+:b"},
		{"tar xf a; tar -xzf a -C b; unzip a -d c; unzip -l a; tar -xOf a", "edit:… edit:b/… edit:c/…"},
		{"curl -d @a -F f=@b -d me@c -T d -o e host", "read:d write:e copy:a copy:b"},

		{"rm a; rm -rf b; shred -n 3 c; trash d; npx rimraf e", "remove:a remove+:b remove:c move+:d remove+:e"},
		{"git rm -r a; git rm --cached b; git rm '*.c'; rm --help d", "remove+:a remove:….c"},
		{`rm -rf "$NOWHERE" link/ link`, "remove+:src remove+:link"},
		{"rm $(cat list); x | xargs rm; rm /tmp/a-$$", "read:list remove:… remove:… remove:/tmp/a-…"},
		{"rm $(grep -rl x src/ dist) $(git ls-files -o app)", "read+:src read+:dist remove:src/… remove:dist/… remove:app/…"},
		{"rm $(grep -l x a.js)", "read:a.js remove:…"},
		{`npx rimraf "**/{dist,out}" "a/*"`, "remove+:…dist remove+:…out remove+:a/…"},

		{"cd src; git show HEAD:a.js HEAD:./b :2:c; git blame -L 1,2 d", "read:a.js read:src/b read:c read:src/d"},
		{"git diff main -- a ':!b'; git log -p a.js; git diff main HEAD~1", "read:a read:a.js"},
		{"git merge x; git stash pop; git stash; git -C src pull", "edit:… edit:… edit:src/…"},
		{"git apply p; git apply --check p; patch a p; patch --dry-run a p", "edit:… edit:a"},
		{"npx prettier --write --config c a; prettier --check b; gofmt -l c; gofmt -w d", "edit+:a edit+:d"},
		{"ruff format a; ruff check b; ruff check --fix c; black --check d; eslint e", "edit+:a edit+:c"},
		{"terraform fmt -check; biome format a; cargo run; cargo clippy --fix -p b; dart format -l 80 c", "edit+:… edit+:c"},
		{"cargo fmt; cargo fmt -- --check; go fmt ./...; prettier -w 'src/**/*.ts'", "edit+:… edit+:… edit+:src/….ts"},
		{"pnpm -C src biome check --write a; yarn rimraf b; npm run format", "edit+:src/a remove+:b"},
	} {
		script, err := Read(c[0], setting)
		if got := showFiles(script.Files, dir); got != c[1] || err != nil {
			t.Errorf("%s\n got: %s (%v)\nwant: %s", c[0], got, err, c[1])
		}
	}
}

func TestRemoteFilesAreKeptApart(t *testing.T) {
	for _, c := range [][3]string{
		{`ssh host 'cat /srv/.env > b' > c`, "write:c", "write:…/b read:/srv/.env"},
		{"docker exec -w /app box rm -r a", "", "remove+:/app/a"},
		{"kubectl exec pod -- cat .env", "", "read:…/.env"},
		{"scp host:/srv/a b; scp c host:", "write:b copy:c", "copy:/srv/a write:…/."},
		{"rsync -a --delete a/ me@host:/srv/", "copy+:a", "write+:/srv remove+:/srv/…"},
	} {
		script, _ := Read(c[0], testSetting())
		local, remote := showFiles(script.Files, "/repo"), showFiles(script.RemoteFiles, "/repo")
		if local != c[1] || remote != c[2] {
			t.Errorf("%s\n got: %q and %q\nwant: %q and %q", c[0], local, remote, c[1], c[2])
		}
	}
}

// destroyed lists what a line overwrites or removes, with "?" for a file that cannot be expanded.
func destroyed(t *testing.T, line string, setting Setting) string {
	t.Helper()
	script, fault := Read(line, setting)
	if fault != nil {
		t.Errorf("%s: %v", line, fault)
	}
	var all []string
	for _, file := range script.Files {
		if file.Use != Overwrites && file.Use != Removes {
			continue
		}
		paths, err := file.Expand()
		if errors.Is(err, ErrUnknown) == file.Known() {
			t.Errorf("%s: Known is %v, but Expand says %v", line, file.Known(), err)
		}
		if err != nil {
			all = append(all, "?")
		}
		for _, path := range paths {
			if !file.MayCover(path) {
				t.Errorf("%s: MayCover denies %s", line, path)
			}
			all = append(all, strings.TrimPrefix(strings.TrimPrefix(path, setting.Project.Dir+"/"), setting.Project.Dir))
		}
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), " ")
}

func TestWhatIsDestroyed(t *testing.T) {
	setting, _ := onDiskSetting(t)
	for _, c := range [][2]string{
		// Wildcards.
		{"rm src/*", "src/B.JS src/a.js src/lib"},
		{"rm '*' *.none", "*"},
		{"rm -r .[!.]*", ".env .git"},
		{"shopt -s dotglob; rm src/*en", "src/.hidden"},
		{"rm [ab].* app/[id]/page.tsx", "a.js app/[id]/page.tsx b.log"},
		{`for d in ./*; do (cd "$d" && rm -r lib); done`, "dist/lib link/lib src/lib"},
		{`for f in *.js; do rm "${f%.js}.log"; done`, "b.log"},
		{"rm {1..9999} a.js{,.map}", "a.js a.js.map"},

		// Lists.
		{"find src -name '*.js' -delete", "src/a.js src/lib/c.js"},
		{"find . -name lib -exec rm -r {} +", "dist/lib src/lib"},
		{"find src -name '*.js' | xargs rm", "src/a.js src/lib/c.js"},
		{"find src -name '*.js' -print0 | xargs -0 -I{} sh -c 'rm \"$1\"' _ {}", "src/a.js src/lib/c.js"},
		{"rm $(find src dist -name a.js)", "dist/a.js src/a.js"},
		{`find src -name a.js | while read -r f; do rm "$f"; done`, "src/a.js"},
		{`while IFS= read -r -d '' f; do rm "$f"; done < <(find src -name a.js -print0)`, "src/a.js"},
		{`for f in $(find src -name a.js); do cd /; rm "$f"; done`, "src/a.js"},
		{"find src -name '*.js' | grep -v x | sort | xargs rm", "src/a.js src/lib/c.js"},
		{"find src -type f -size +1k -name 'a*' -delete", "src/a.js"},
		{"find dist -type f ! -mtime +7 -name 'o*' -delete", "dist/old.js"},
		{"find src -name '[[:upper:]]*' -delete", "src/B.JS"},
		{"find . -name '*.log' -print -o -name '.env' -delete", ".env"},
		{"ls *.log | xargs rm; ls -t dist/*.js | tail -n +3 | xargs rm", "b.log dist/a.js dist/old.js"},
		{"printf 'a b\\nc\\n' | xargs -d '\\n' rm", "a b c"},
		{`printf 'a\nb c\n' | while read -r f; do rm "$f"; done`, "?"},
		{"git ls-files | xargs rm", "?"},
		{"find src | sed s/a/b/ | xargs rm", "?"},
		{`find "$(x)" -delete`, "?"},

		// Copies.
		{"cp -r src/. dist", "dist/a.js dist/lib/c.js"},
		{"cp src/*.js dist", "dist/a.js"},
		{"cp -r src new", "new"},
		{"rsync -a --delete src/ dist", "dist/a.js dist/lib/c.js dist/lib/gone.js dist/old.js"},
		{"rsync -a --delete --ignore-existing --exclude lib src/ dist/", "dist/old.js"},

		// Paths that programs print.
		{`cd src; rm -r "$(git rev-parse --show-toplevel)/dist" "$(pwd)/a"`, "dist src/a"},
		{`rm -r "$(go env GOCACHE)"`, ""},
		{`rm "$(dirname src/lib/c.js)"`, "?"},
		{`d=$(mktemp -d); echo > "$d/a"; cd "$d"; rm -rf ./* "$d"`, ""},
		{`rm -r "$(mktemp -d)/.."`, "?"},

		// Variables.
		{`rm -r "$OUT"/lib "$OUT/../a.js" "${OUT%/}.bak" $NAME`, "a.js dist.bak dist/lib src"},
		{`rm -r dist/$NOWHERE "${NOWHERE:?}"/*`, "dist"},
		{`HOME=$(mktemp -d) npm test; rm -rf "$HOME"`, "/home/u"},

		// A cd that fails.
		{"cd missing; rm a", "a"},
		{"cd missing\nrm a", "a"},
		{"cd missing && x; rm a", "a"},
		{"cd src && cd missing; rm a", "src/a"},
		{"cd missing || true; rm a", "a"},
		{"(cd missing; rm a) && x; { cd gone; } && rm b", "a gone/b"},
		{"f() { cd missing; }; f; rm a", "a"},
		{`cd "$NOWHERE" && rm a; cd "$NOWHERE/no-such-folder"; rm b`, "a b"},
		{"rm -r src; cd src; rm a", "a src"},
		{"cd missing && rm a", "missing/a"},
		{"cd missing && { x; rm a; }", "missing/a"},
		{"cd missing || exit; rm a", "missing/a"},
		{"set -e; cd missing; rm a", "missing/a"},
		{"if cd missing; then x; rm a; fi; rm b", "b missing/a"},
		{"mkdir -p new/x/y; cd new/x; rm a", "new/x/a"},
		{"git clone https://host.invalid/new.git; cd new/x; rm a", "new/x/a"},
		{"tar xf a.tgz; cd new; rm a", "new/a"},
	} {
		if got := destroyed(t, c[0], setting); got != c[1] {
			t.Errorf("%s\n got: %s\nwant: %s", c[0], got, c[1])
		}
	}
}

// TestSelectionsAgreeWithFind runs find itself, which only prints.
func TestSelectionsAgreeWithFind(t *testing.T) {
	setting, dir := onDiskSetting(t)
	everything := printedPaths(t, dir, "find .")
	for _, arguments := range []string{
		".", ". -name '*.js'", ". -iname '*.js' -type f", "src dist -maxdepth 1", ". -mindepth 2 -type d", ". -type l",
		". -not -path './node_modules/*' -name '*.js'", "src ! -name 'a*' -a -type f", ". -empty", ". -name '.*'",
		`. \( -name '*.log' -o -name '[a-c].js' \) -print`, ". -name node_modules -prune -o -name '*.js' -print",
		". -path ./src -prune", `. -name '\[id\]'`, ". -name '[[:upper:]]*'", ". -name '[!a-z]*' -type f",
		"src/ -path 'src/l*'", "./*s* -path './src/*'", ". -name '*.log' -o -type d -name '*[-_]*'",
		`. -type d \( -name src -o -name dist \) -prune -o ! \( -type d -o -name 'a*' \) -print`, ". -depth -name src -prune",
	} {
		want := printedPaths(t, dir, "find "+arguments)
		script, _ := Read("find "+arguments+" | xargs cat", setting)
		var got []string
		for _, file := range script.Files {
			paths, _ := file.Expand()
			got = append(got, paths...)
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("find %s\n got: %v\nwant: %v", arguments, got, want)
		}
		for _, path := range everything {
			covered := slices.ContainsFunc(script.Files, func(file File) bool { return file.MayCover(path) })
			if covered != slices.Contains(want, path) {
				t.Errorf("find %s: MayCover(%s) is %v", arguments, path, covered)
			}
		}
	}
}

// TestWildcardsAgreeWithBash has bash itself expand wildcards. It runs only printf.
func TestWildcardsAgreeWithBash(t *testing.T) {
	setting, dir := onDiskSetting(t)
	for _, glob := range []string{
		"*", "*/*", "*/lib", ".[!.]*", ".??*", "?.js", "[a-b].*", "[^a].*", "src/*.[jJ][sS]", `app/'[id]'/*`, "**/*.js",
		`"src"/.h*`, `app/\[*`, "[]a].js", "[a-].js", "src/[[:upper:]]*", "link/*",
	} {
		want := printedPaths(t, dir, `printf '%s\n' `+glob)
		script, _ := Read("cat "+glob, setting)
		got, err := script.Files[0].Path.Expand()
		slices.Sort(got)
		if !slices.Equal(got, want) || err != nil {
			t.Errorf("%s\n got: %v (%v)\nbash: %v", glob, got, err, want)
		}
	}
}

func printedPaths(t *testing.T, dir, line string) []string {
	bash := exec.Command("bash", "-c", line)
	bash.Dir, bash.Env = dir, []string{"LC_ALL=C", "PATH=" + os.Getenv("PATH")}
	output, err := bash.Output()
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	var paths []string
	for path := range strings.FieldsSeq(string(output)) {
		paths = append(paths, filepath.Join(dir, path))
	}
	slices.Sort(paths)
	return paths
}

func TestMayCover(t *testing.T) {
	for _, c := range []struct {
		line, path string
		want       bool
	}{
		{"rm -r src", "/repo/src/a/b", true},
		{"rm src", "/repo/src/a", false},
		{"rm -r src", "/repo/src2", false},
		{"rm -r /", "/repo", true},
		{"rm -r *", "/repo/src/.a", true},
		{"rm -r *", "/repo/.git", false},
		{"rm ./out-$(x).log", "/repo/out-1.log", true},
		{"rm ./out-$(x).log", "/repo/a.js", false},
		{"rm $(x)", "/repo/src/a", true},
		{"rm $(x)", "/other/a", false},
		{`rm -r "$NOWHERE"/*`, "/etc/passwd", true},
		{`rm -r "$(mktemp -d)"`, "/repo/a", false},
		{"find . -name lib -exec rm -r {} +", "/repo/lib/a", true},
		{"find . -name lib -delete", "/repo/lib/a", false},
	} {
		script, _ := Read(c.line, testSetting())
		if got := script.Files[0].MayCover(c.path); got != c.want {
			t.Errorf("%s: MayCover(%s) is %v", c.line, c.path, got)
		}
	}
}

func TestFolder(t *testing.T) {
	for line, want := range map[string]string{
		"rm a/b": "/repo/a", "rm a/*/b": "/repo/a", "rm $(x)": "/repo", "rm /tmp/a-$$": "/tmp", "find a -delete": "/repo/a",
		"cd $(x); rm a": "", "cd /tmp/$(x) && rm a": "/tmp", "rm $(mktemp)": "",
	} {
		script, _ := Read(line, testSetting())
		if got, known := script.Files[0].Folder(); got != want || known != (want != "") {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestSelectionOfAll(t *testing.T) {
	for line, want := range map[string]bool{
		"find / -delete": true, "find / -mindepth 1 -type f -delete": true, "find / -print0 | xargs -0 rm": true,
		"rsync -a --delete a/ /": false, "find / -name a -delete": false, "find / -size 0 -delete": false, "find / | head | xargs rm": false,
	} {
		script, _ := Read(line, testSetting())
		if got := script.Files[len(script.Files)-1].Selection.All(); got != want {
			t.Errorf("%s: All is %v", line, got)
		}
	}
}

func TestSelectionIsExactOnlyWithKnownTests(t *testing.T) {
	for line, want := range map[string]bool{
		"find . -delete": true, "find . -maxdepth 1 -name a -o -empty -delete": true, "rsync -a --delete a/ b": true,
		"rsync -a --delete host:a/ b": false, "find . -size +1M -delete": false, "find . ! -mtime -7 | xargs rm": false, `find . -name "$(x)" -delete`: false,
	} {
		script, _ := Read(line, testSetting())
		if got := script.Files[len(script.Files)-1].Selection.Exact(); got != want {
			t.Errorf("%s: Exact is %v", line, got)
		}
	}
}

func TestExpandingIsBounded(t *testing.T) {
	_, dir := onDiskSetting(t)
	everything := Word{dir + "/" + wild + "*"}
	if _, err := everything.expand(&tree.Walker{Limit: 2}); !errors.Is(err, ErrTooMany) {
		t.Errorf("got %v", err)
	}
}

func TestWrittenText(t *testing.T) {
	for _, c := range [][2]string{
		{"echo a > f", "a\n"},
		{"printf '%s;' a $(x) >> f", "a;…;"},
		{"cat > f <<E\na $NOWHERE\nE", "a …\n"},
		{"cat <<'E' | sudo tee -a f\n$a\nE", "$a\n"},
		{"{ echo a; echo b; } > f", "a\nb\n"},
		{": > f", ""},
		{"x > f", "…"},
		{"echo a 2> f", "…"},
		{"echo a > g; cp g f", "a\n"},
		{`sed -i 's/a\/b/c\/d/g; /x/d' f`, "c/d"},
		{`sed -i -e '1,$s|a|(&)|' -e '2a more' f`, "(…)\nmore"},
		{`sed -i 's/a/\1\t\&\\n/' f`, "…\t&\\n"},
		{"sed -i y/a/b/ f", "…"},
		{"perl -pi -e 's/a/b/' f", "b"},
		{"git apply <<E\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\nE", "b\n"},
		{"cat > p <<E\n--- x/f\n+++ y/f\n@@\n+b\nE\npatch -p1 < p", "b\n"},
		{"apply_patch '*** Begin Patch\n*** Add File: f\n+a\n*** End Patch'", "a\n"},
	} {
		script, _ := Read(c[0], testSetting())
		i := slices.IndexFunc(script.Files, func(file File) bool { return file.Path.Is("/repo/f") })
		if i < 0 || script.Files[i].Text.String() != c[1] {
			t.Errorf("%s: got %+v, want %q", c[0], script.Files, c[1])
		}
	}
}

func TestFilesKnowTheirCommands(t *testing.T) {
	for line, want := range map[string]string{
		"> f; ls": "", "a; sudo b $(c) > f": "b", "a | b | tee f": "tee", "{ a; b; } > f": "a", "git rm f": "git",
		"find . -delete": "find", "a < f": "a",
	} {
		script, _ := Read(line, testSetting())
		if got := nameOf(script.Files[0].Command); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestEnvironmentIsKnownInPathsButNeverShown(t *testing.T) {
	setting, dir := onDiskSetting(t)
	script, _ := Read(`t $TOKEN ${TOKEN%2} $(basename $TOKEN); sh -c "cat $TOKEN/a"; cd $TOKEN && $TOKEN > b`, setting)
	var shown []string
	for _, command := range script.Commands {
		shown = append(shown, command.Name(), command.Source, command.Dir.String())
		shown = append(shown, slices.Concat(command.Spellings()...)...)
	}
	if text := strings.Join(shown, " ") + showFiles(script.Files, dir); strings.Contains(text, "hunter") {
		t.Errorf("the value is shown: %s", text)
	}
	arg := script.Commands[1].Args[1]
	if _, known := arg.Literal(); known || !arg.Reveal().Is("hunter2") {
		t.Errorf("an argument must be known only once it is revealed")
	}
	if path := script.Files[0].Path; !path.Is(dir+"/hunter2/a") || path.String() != "…/a" {
		t.Errorf("the path is %s", path)
	}
}

// TestRandomSearchesAgreeWithFind runs find itself, which only prints. An exact search selects just what find
// prints, and any other selects at least that.
func TestRandomSearchesAgreeWithFind(t *testing.T) {
	setting, dir := onDiskSetting(t)
	terms := rapid.SampledFrom([]string{
		"-name '*.js'", "-name lib", "-iname 'b*'", "-path './src*'", "-type f", "-type d", "-empty", "-prune", "-print",
		"-size -2", "-links 1",
	})
	var expression func(t *rapid.T, depth int) string
	expression = func(t *rapid.T, depth int) string {
		form := rapid.SampledFrom([]string{"X", "A B", "A -a B", "A -o B", `\( A -o B \)`, `! \( A B \)`}).Draw(t, "form")
		if form == "X" || depth == 0 {
			return terms.Draw(t, "term")
		}
		return strings.NewReplacer("A", expression(t, depth-1), "B", expression(t, depth-1)).Replace(form)
	}
	rapid.Check(t, func(r *rapid.T) {
		options := rapid.SampledFrom([]string{"", "-maxdepth 2 ", "-mindepth 2 ", "-depth "}).Draw(r, "options")
		line := "find . " + options + expression(r, 3)
		want := slices.Compact(printedPaths(t, dir, line))
		script, _ := Read(line+" | xargs cat", setting)
		var got []string
		exact := true
		for _, file := range script.Files {
			paths, _ := file.Expand()
			got, exact = append(got, paths...), exact && file.Selection.Exact()
		}
		slices.Sort(got)
		isMissed := func(path string) bool { return !slices.Contains(got, path) }
		if slices.ContainsFunc(want, isMissed) || exact && !slices.Equal(slices.Compact(got), want) {
			r.Fatalf("%s\n got: %v\nwant: %v", line, got, want)
		}
	})
}
