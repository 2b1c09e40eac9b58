package steering

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pirules/internal/project"
)

// The commands are data: they are only ever judged.
func TestBuiltins(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	for name, text := range map[string]string{
		"repo/steering.json": `{"enable":["no-discard-work","protect-secrets"]}`, "repo/.env": "", "repo/venv/.env/bin/activate": "",
		"home/.pi/agent/pirules/audit.jsonl": "",
	} {
		os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755)
		os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)
	}
	os.Symlink(".env", filepath.Join(dir, "repo/settings"))
	os.Symlink("steering.json", filepath.Join(dir, "repo/alias"))
	env := map[string]string{"HOME": filepath.Join(dir, "home"), "SET": "/", "EMPTY": ""}
	p, _ := project.Open(filepath.Join(dir, "repo"), func(name string) (string, bool) { value, ok := env[name]; return value, ok })
	policy := Load(p, true)

	for want, commands := range map[string][]string{
		"no-rm-rf-slash": {
			`rm -rf "$DIR"/*`, `rm -rf "$EMPTY/"`, `rm -rf ~/$SUB`, `cd / && rm -rf ./*`, `rm --rec //`, `rm -rf ~/..`, `rm -rf /tmp/../*`,
			`cd $DIR && rm -rf *`, `[ -d "$D" ] || mkdir "$D"; rm -rf "$D"/*`, `D=build; sh -c 'rm -rf "$D"/*'`, `echo / | xargs rm -rf`, `for d in /*; do rm -rf "$d"; done`,
		},
		"no-force-push":        {"git push --mirr", "git push --no-force -f", "git -c remote.origin.push=+HEAD push", "git -c alias.p='push -f' p", `git push origin "+$B"`},
		"no-hard-reset":        {"git reset --har", "git reset --soft --hard"},
		"conventional-commits": {`git commit -m "Release $V"`, `echo wip | git commit -F -`, `echo wip > m; git commit --file=m`, `git commit -m "fix(): x"`, `git commit -m "fix: "`},
		"no-discard-work": {
			"git clean -xdf", "git checkout -- .", "git checkout HEAD ./", "git restore .", "git restore -SW :/", "git stash drop", "git stash clear",
			"git branch -D x", "git branch --delete --force x",
		},
		"protect-secrets": {
			"cat .env", "grep KEY .env.local", "source .env", "cp .env /tmp/x", "echo x >> prod.env", "cat settings", "cat .env*", "base64 < ~/.ssh/id_ed25519",
			"cat ~/.aws/credentials", "cat tls/server.key", "cat privkey.pem", "cat ~/.npmrc", `find . -name .env -exec cat {} +`, "openssl rsa -in a.example.com.key",
		},
		"protect-steering": {
			"echo {} > steering.json", "sed -i s/a/b/ sub/steering.json", "rm steering.*", "mv steering.json old", "git rm steering.json", "echo x > alias",
			"cp /tmp/steering.json .", "rm -r ~/.pi", "rm ~/.pi/agent/pirules/*", "tee ~/.pi/agent/extensions/pirules/index.ts", "chmod 0 ~/.pi/agent/pirules",
			"pirules uninstall", "find . -name steering.json -delete", "patch steering.json a.diff", "echo {} | ~/bin/pirules hook command",
		},
		"no-long-running-commands": {
			"make -j 4 build serve", "turbo run build dev", "nx run-many -t serve", "npm run tauri dev", "npx @angular/cli serve", "tsx --watch a.ts",
			"iex -S mix phx.server", "aws --region x logs tail y --follow", "npm start & wait",
		},
		"unparsed-command no-force-push": {"if true; then git push -f"},
		"unparsed-command":               {"if true; then", `bash -c 'echo "'`},
		"": {
			`rm -rf "$SET"/*`, `rm -rf "${DIR:?}"/*`, `rm -rf "$DIR"`, `set -u; rm -rf "$DIR"/*`, `rm -rf "$(mktemp -d)"/*`, `rm -rf "/*"`, `rm -f ~/*`, `rm -rf /tmp/*.log`,
			"git push -f --no-force", "git push -o -f", "git push --forc", "git push -f --help", "git push $FLAGS", "git reset --hard --soft", "git reset -- --hard",
			`git commit -m "fix($S): x"`, `git commit -m "$T: x"`, `git commit --dry-run -m wip`, `git commit --squash HEAD -m wip`,
			"./gradlew test -Ptarget=prod", "pytest -rf", "tsc -showConfig", "node a.js --watch", "jest --watchAll false", "make stop-watch", "make -n dev", "make server", "nx build dev",
			`cd "$DIR" && rm -rf ./*`, `jq --arg k v .data.key a.json`,
			"git clean -nf", "git checkout -- a.go", "git checkout -b x", "git restore --staged .", "git stash pop", "git branch -d x",
			"cat .env.example", "ls .env", "echo .env >> .gitignore", "cat ~/.ssh/id_rsa.pub", "cat cert.pem", "cat src/env.ts", "cat *", "source venv/.env/bin/activate",
			"cat steering.json", "cp steering.json /tmp/copy.json", "rm *.log", "rm -r .pi", "pirules lint", "pirules hook --help", "echo pirules uninstall",
		},
	} {
		for _, command := range commands {
			var got []string
			for _, finding := range policy.Judge(NewCall(p, "bash", map[string]any{"command": command})) {
				// Removing the home folder also removes the state folder.
				if want != "no-rm-rf-slash" || finding.Name != protectSteering {
					got = append(got, finding.Name)
				}
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%s: got %v, want %q", command, got, want)
			}
		}
	}

	for timeout, want := range map[float64]int{0: 1, 60: 0, 61: 1} {
		if got := policy.Judge(NewCall(p, "bash", map[string]any{"command": "npm start", "timeout": timeout})); len(got) != want {
			t.Errorf("with a time-out of %v: got %v", timeout, got)
		}
	}
}

// The expected results are those of Node's RegExp.
func TestPatternsAreJavaScript(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{`a$`, "a\n", false},
		{`^b`, "a\nb", false},
		{`a.b`, "a\nb", false},
		{`a[^]b`, "a\nb", true},
		{`\d`, "٣", false},
		{`\w`, "é", false},
		{`(?<!no-)verify`, "--no-verify", false},
		{`(?<q>['"]).*\k<q>`, `'a'`, true},
		{`\bgit\b(?!hub)`, "git push", true},
		{`\/\-`, "/-", true},
	} {
		rule := &custom{Rule: Rule{Pattern: c.pattern}}
		if fault := rule.compile(); fault != nil || (&matcher{custom: rule, clock: &patternClock{}}).fires([]string{c.text}) != c.want {
			t.Errorf("/%s/ on %q: want %v", c.pattern, c.text, c.want)
		}
	}
}
