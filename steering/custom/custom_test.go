package custom

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pirules/internal/git/gittest"
	"pirules/internal/jsonc"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

// scene is a real repository on the branch main, with one commit.
type scene struct {
	*testing.T
	repo    gittest.Repo
	project *project.Project
	env     map[string]string
	passed  []string
}

func newScene(t *testing.T) *scene {
	t.Parallel()
	s := &scene{T: t, repo: gittest.New(t), env: map[string]string{}}
	s.repo.Write("src/app.ts", "start();\nconsole.log('old');\nlogger.info('x');\n")
	s.repo.Write("src/generated/types.ts", "export {};\n")
	s.repo.Write("src/generated/README.md", "Generated.\n")
	s.repo.Write("db/migrations/001_orders.sql", "create table orders;\n")
	s.repo.Write("web/package.json", "{}\n")
	s.repo.Commit("first")
	s.repo.Git("branch", "-M", "main")

	lookUp := func(name string) (string, bool) {
		value, isSet := s.env[name]
		if isSet {
			return value, true
		}
		return gittest.Env(name)
	}
	var err error
	s.project, err = project.Open(s.repo.Path("."), lookUp)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// guard reads a guard named g from its other keys.
func (s *scene) guard(keys string) *Guard {
	s.Helper()
	source, fault := jsonc.Parse("steering.json", `{"name": "g", `+keys+`}`)
	if fault != nil {
		s.Fatal(fault.Message)
	}
	return Read(source, "", s.project.Root)
}

func (s *scene) answer(g *Guard, call *toolcall.Call) guard.Answer {
	s.Helper()
	context := guard.NewContext(call, s.project)
	context.Passed = func() []string { return s.passed }
	answer := g.Check(context, &Budget{})
	if answer == nil {
		return guard.Answer{}
	}
	if answer.Fault != nil {
		s.Fatal(answer.Fault.Message)
	}
	return *answer
}

func (s *scene) expect(g *Guard, call *toolcall.Call, fires bool) {
	s.Helper()
	answer := s.answer(g, call)
	if answer.Objects() != fires {
		s.Errorf("%s %s%s %v: fires should be %v. %s %s",
			call.Tool, call.Command, call.Path, call.Changes, fires, answer.Advice, answer.Why)
	}
}

// stops and passes judge commands, which are never run.
func (s *scene) stops(g *Guard, commands ...string) {
	s.Helper()
	for _, command := range commands {
		s.expect(g, toolcall.OfCommand(command, s.project), true)
	}
}

func (s *scene) passes(g *Guard, commands ...string) {
	s.Helper()
	for _, command := range commands {
		s.expect(g, toolcall.OfCommand(command, s.project), false)
	}
}

func (s *scene) fileCall(kind toolcall.Kind, name string) *toolcall.Call {
	return toolcall.OfFile(kind, s.project.Abs(name))
}

func (s *scene) change(kind toolcall.Kind, name, oldText, newText string) *toolcall.Call {
	call := s.fileCall(kind, name)
	call.Changes = []toolcall.Change{{Path: call.Path, Old: oldText, New: newText}}
	return call
}

func (s *scene) patch(name string, patched shell.PatchedFile) *toolcall.Call {
	call := toolcall.New("apply_patch", toolcall.Edit, nil)
	call.Patches(s.project.Abs("README.md"), shell.PatchedFile{Use: shell.Edits, Added: "x\n"})
	call.Patches(s.project.Abs(name), patched)
	return call
}

func TestPathGuardHoldsForTheShell(t *testing.T) {
	s := newScene(t)
	s.env["SRC"] = s.repo.Path("src")
	s.repo.Write("fresh/generated/types.ts", "")
	s.repo.Write("node_modules/a/src/generated/x.ts", "")
	if err := os.Symlink("src/generated", s.repo.Path("alias")); err != nil {
		t.Fatal(err)
	}
	for _, files := range []string{
		`"paths": ["src/generated/**", "!*.md"]`,
		`"pattern": "^src/generated/", "unless": "\\.md$"`,
	} {
		g := s.guard(`"tool": ["edit", "write"], ` + files)
		s.stops(g,
			"sed -i s/a/b/ src/generated/types.ts",
			"perl -pi -e s/a/b/ src/*/*.ts",
			"cd src/generated && echo x >> new.ts",
			"echo x | tee alias/types.ts",
			"> src/generated/types.ts",
			"cp /tmp/a.ts src/generated/",
			"cp -r fresh/. src",
			"mv src/generated/types.ts /tmp",
			"mv src old",
			"rm -rf src/generated",
			"rm -rf src",
			"rm -rf ./*",
			"git rm -r src",
			"echo x > $SRC/generated/new.ts",
			`rm "$SRC/generated/$(date).ts"`,
			"tar xf a.tar -C src/generated",
			`rm "src/generated/$(date).ts"`,
			"find . -name 'types.*' -not -path './fresh/*' -delete",
			"find src -name '*.ts' | xargs sed -i s/a/b/",
			"npx prettier --write src/generated/types.ts",
			"grep -rl export src | xargs sed -i s/export/x/",
			"sed -i s/export/x/ $(rg -li EXPORT)",
			"grep -rlZ --include='*.ts' -e 'exp[o]rt' . | xargs -0 perl -pi -e s/export/x/",
			"grep -l export src/*/* | xargs rm",
		)
		s.passes(g,
			"cat src/generated/types.ts",
			"cp src/generated/types.ts /tmp/a.ts",
			"sed -i s/a/b/ src/app.ts",
			"echo x >> src/generated/README.md",
			"echo 'rm -rf src'",
			"rm -rf web node_modules",
			"rm src/*.ts",
			"find src -name '*.orig' -delete",
			"cp web/package.json src",
			`rm -rf "$(mktemp -d)"`,
			"npx prettier --write .",
			"grep -rl logger src | xargs sed -i s/logger/x/",
			"grep -rl export src --exclude-dir=generated | xargs sed -i s/export/x/",
			"grep -rl export src | grep -v generated | xargs sed -i s/export/x/",
			"grep -rl export src --include='*.js' | xargs sed -i s/export/x/",
			"grep -rl export src | xargs wc -l",
			"npm run format",
			"git pull",
			"git checkout .",
			"git stash -u",
			"git add src/generated/types.ts",
		)
	}
}

func TestFilesThatCannotBeCheckedInTimeAreRefused(t *testing.T) {
	s := newScene(t)
	context := guard.NewContext(toolcall.OfCommand("rm -r web", s.project), s.project)
	spent := &Budget{filesDueBy: time.Now().Add(-time.Second)}
	answer := s.guard(`"tool": "edit", "paths": "*.sql"`).Check(context, spent)
	if answer == nil || answer.Fault == nil || answer.Fault.Check != "limit" {
		t.Errorf("got %+v", answer)
	}
}

func TestReadGuardHoldsForTheShellAndForGrep(t *testing.T) {
	s := newScene(t)
	g := s.guard(`"tool": "read", "paths": "db/"`)
	s.stops(g, "cat db/migrations/001_orders.sql", "grep -r x db", "head db/*/*", "cp db/migrations/* /tmp", "wc < db/a")
	s.passes(g, "ls db", "grep -r x .", "echo x > db/new", "cat src/app.ts")
	s.expect(g, s.fileCall(toolcall.Search, "db"), true)
	s.expect(g, s.fileCall(toolcall.Write, "db/a"), false)
}

func TestGuardCoversEveryToolOfItsKind(t *testing.T) {
	s := newScene(t)
	onBash := s.guard(`"tool": "bash", "field": "argv", "pattern": "^npm"`)
	for _, tool := range []string{"Bash", "exec_command", "mcp__box__run"} {
		call := toolcall.New(tool, toolcall.Shell, map[string]any{"cmd": "npm ci"})
		call.Runs("npm ci", shell.Setting{Project: s.project})
		s.expect(onBash, call, true)
		s.expect(s.guard(`"tool": "BASH", "pattern": "npm"`), call, true)
		s.expect(s.guard(`"tool": "mcp__box__run", "field": "cmd", "pattern": "npm"`), call, tool == "mcp__box__run")
	}

	onWrite := s.guard(`"tool": "write", "paths": "src/generated"`)
	s.expect(onWrite, s.patch("src/generated/types.ts", shell.PatchedFile{Use: shell.Removes}), true)
	s.expect(onWrite, s.patch("src/app.ts", shell.PatchedFile{Use: shell.Edits}), false)
	s.expect(onWrite, s.fileCall(toolcall.Edit, "src/generated/types.ts"), false)

	query := toolcall.New("mcp__my_db__run_sql", toolcall.Other, map[string]any{"sql": "DROP TABLE t"})
	s.expect(s.guard(`"tool": "mcp__my-db__run-sql", "field": "sql", "pattern": "/drop table/i"`), query, true)
}

func TestPathsLimitACommand(t *testing.T) {
	s := newScene(t)
	g := s.guard(`"tool": "bash", "field": "argv", "pattern": "^git add", "paths": "*.sql"`)
	s.stops(g, "git add db/migrations/001_orders.sql", "cd db && git add migrations/*")
	s.passes(g, "git add src/app.ts", "git add src; cat db/a.sql")

	// Beside a file tool, bash does not widen the guard to every mention.
	g = s.guard(`"tool": ["bash", "edit"], "paths": "*.sql"`)
	s.stops(g, "echo x > a.sql")
	s.passes(g, "cat a.sql", "git add a.sql")
}

func TestExistsOn(t *testing.T) {
	s := newScene(t)
	s.repo.Git("switch", "-qc", "feature")
	s.repo.Write("db/migrations/002_mine.sql", "")
	s.repo.Commit("second")

	g := s.guard(`"tool": ["edit", "write"], "paths": "db/migrations", "existsOn": "main"`)
	s.expect(g, s.fileCall(toolcall.Edit, "db/migrations/001_orders.sql"), true)
	s.expect(g, s.fileCall(toolcall.Edit, "db/migrations/002_mine.sql"), false)
	s.expect(g, s.fileCall(toolcall.Write, "db/migrations/003_new.sql"), false)
	s.stops(g, "sed -i s/a/b/ db/migrations/*.sql", "rm -r db", "git mv db/migrations/001_orders.sql x",
		`rm "db/migrations/$(cat name)"`)
	s.passes(g, "rm db/migrations/002*", "cp a.sql db/migrations/", "mkdir -p db/migrations",
		"echo x > db/migrations/$(date +%s)_new.sql", "echo x > src/app.ts")

	g = s.guard(`"tool": "write", "paths": "db/migrations", "existsOn": "origin/main"`)
	advice := s.answer(g, s.fileCall(toolcall.Write, "db/migrations/003_new.sql")).Advice
	if !strings.Contains(advice, "has no ref origin/main") {
		t.Errorf("a guard that cannot tell must apply, and say why: %q", advice)
	}
}

func TestAdded(t *testing.T) {
	s := newScene(t)
	g := s.guard(`"tool": ["edit", "write"], "paths": "src", "field": "added", "pattern": "console\\.log\\(",
		"unless": "// keep"`)
	for _, c := range []struct {
		kind             toolcall.Kind
		name             string
		oldText, newText string
		fires            bool
	}{
		{toolcall.Edit, "src/app.ts", "start();", "start();\nconsole.log(1);", true},
		{toolcall.Edit, "src/app.ts", "logger.info", "console.log", true},
		{toolcall.Edit, "src/app.ts", "start();", "console.log('old');", true},
		{toolcall.Edit, "src/app.ts", "start();", "console.log(1); // keep\nconsole.log(2);", true},
		{toolcall.Edit, "src/app.ts", "start();", "console.log(1); // keep", false},
		{toolcall.Edit, "src/app.ts", "start();\nconsole.log('old');", "go(() => {\n  console.log('old');\n});", false},
		{toolcall.Edit, "src/app.ts", "console.log('old');", "", false},
		{toolcall.Write, "src/app.ts", "", "console.log('old');\r\nstop();\r\n", false},
		{toolcall.Write, "src/new.ts", "", "console.log('old');\n", true},
		{toolcall.Write, "web/a.ts", "", "console.log(1);\n", false},
	} {
		s.expect(g, s.change(c.kind, c.name, c.oldText, c.newText), c.fires)
	}
	s.expect(g, s.patch("src/app.ts", shell.PatchedFile{Use: shell.Edits, Added: "console.log(1)\n"}), true)
	s.stops(g,
		"echo 'console.log(1)' >> src/app.ts",
		"cat > src/b.ts <<'END'\nconsole.log(1)\nEND",
		"cat <<END | tee -a src/app.ts\nconsole.log($(date))\nEND",
		`printf 'a\nconsole.log(1)\n' > src/app.ts`,
		"sed -i 's/start()/console.log(1)/' src/*.ts",
		`sed -i "s/start();/console.log('old');/" src/app.ts`,
		"sed -i '1a console.log(1)' src/app.ts",
		"find . -name app.ts -exec sed -i 's/start()/console.log(1)/' {} +",
	)
	s.passes(g,
		"cat > src/app.ts <<'END'\nconsole.log('old');\nEND",
		"echo 'console.log(1)' > web/a.ts",
		"sed -i '/console.log(/d' src/app.ts",
		"grep 'console.log(' src/app.ts > src/hits",
		"node -e 'console.log(1)'",
	)
}

func TestEnv(t *testing.T) {
	s := newScene(t)
	g := s.guard(`"tool": "bash", "field": "argv", "pattern": "^migrate", "env": {"STAGE": "^prod"}`)
	s.env["LIVE"] = "production"
	s.stops(g, "STAGE=prod migrate", "export STAGE=prod; migrate", "env STAGE=prod sh -c migrate",
		`STAGE="$LIVE" migrate`, `STAGE=$(cat stage) migrate`, "source .env && migrate",
		"dotenv -e .env.prod -- migrate")
	s.passes(g, "migrate", "STAGE=dev migrate", "STAGE=prod true; migrate", "(export STAGE=prod); migrate",
		"STAGE=prod ls", "source .env && STAGE=dev migrate", "source .venv/bin/activate && migrate")

	s.env["STAGE"] = "prod-hunter2"
	s.stops(g, "migrate", "STAGE=dev true; migrate")
	s.passes(g, "STAGE=dev migrate", "unset STAGE; migrate", "env -u STAGE migrate")
	answer := s.answer(g, toolcall.OfCommand("migrate", s.project))
	if strings.Contains(answer.Advice+answer.Why, "hunter2") {
		t.Errorf("the value is shown: %+v", answer)
	}

	unset := s.guard(`"tool": "bash", "pattern": "aws", "env": {"AWS_PROFILE": "^$"}`)
	s.stops(unset, "aws s3 ls")
	s.passes(unset, "AWS_PROFILE=dev aws s3 ls")
}

func TestCwd(t *testing.T) {
	s := newScene(t)
	g := s.guard(`"tool": "bash", "field": "argv", "pattern": "^(npm|git gc)", "cwd": "web"`)
	s.stops(g, "cd web && npm ci", "cd web/src && npm ci", "git -C web gc", `cd "$(cat dir)" && npm ci`)
	s.passes(g, "npm ci", "(cd web; ls); npm ci", "cd /tmp/web && npm ci", "cd web && ls")

	atRoot := s.guard(`"tool": "bash", "field": "argv", "pattern": "^npm", "cwd": "!web"`)
	s.stops(atRoot, "npm ci")
	s.passes(atRoot, "cd web && npm ci")

	// The raw text matches as a whole, and no single command does.
	chained := s.guard(`"tool": "bash", "pattern": "npm ci && ", "cwd": "web"`)
	s.stops(chained, "cd web && npm ci && ls", "cd web && npm ci && cd .. && ls")
}

func TestBranch(t *testing.T) {
	s := newScene(t)
	s.repo.Git("branch", "old")
	g := s.guard(`"tool": "bash", "field": "argv", "pattern": "^git commit", "branch": ["main", "release/*"]`)
	s.stops(g,
		"git commit",
		"git checkout -b old; git commit",
		"git checkout missing; git commit",
		"if test -f x; then git checkout -b f; fi; git commit",
		"make && git switch -c f; git commit",
		"git switch old && git checkout @{-1} && git commit",
		"git worktree add -b w w && git commit",
		"git worktree add -b release/2 ../w && cd ../w && git commit",
		"git checkout -- src && git commit",
	)
	s.passes(g,
		"git checkout -b f; git commit",
		"cd src && git switch -c f\ngit commit",
		"git checkout old; git commit",
		"git checkout -B old; git commit",
		"git switch f || git switch -c f; git commit",
		"git switch -c fix/$(date +%s) && git commit",
		"git switch --detach && git commit",
		`cd "$(mktemp -d)" && git init && git commit`,
		"git branch -m trunk && git commit",
		"git worktree add -b w w && cd w && git commit",
		"git worktree add ../w old && git -C ../w commit",
	)

	s.repo.Git("switch", "-q", "old")
	s.stops(g,
		`git checkout "$(cat branch)" && git commit`,
		"git checkout @{-1} && git commit",
		"git checkout @{-2} && git commit",
		"if test -f x; then git checkout main; fi; git commit",
		"git checkout main; git commit",
		`cd "$(cat dir)" && git commit`,
		strings.Repeat("git switch old && ", maxSwitches+5)+"git commit",
	)
	s.passes(g, "git commit", "git switch main && git pull && git switch - && git commit", "git commit && git switch main",
		`cd "$(git rev-parse --show-toplevel)" && git commit`)
}

func TestUnreadableBranchExcusesNothing(t *testing.T) {
	s := newScene(t)
	s.repo.Git("switch", "-qc", "feature")
	if err := os.Remove(s.repo.Path(filepath.Join(".git", "HEAD"))); err != nil {
		t.Fatal(err)
	}
	s.stops(s.guard(`"tool": "bash", "pattern": "deploy", "branch": "main"`), "deploy")
	s.expect(s.guard(`"tool": "write", "pattern": ".", "branch": "main"`), s.fileCall(toolcall.Write, "a"), true)
}

func TestAfter(t *testing.T) {
	s := newScene(t)
	g := s.guard(`"tool": "bash", "field": "argv", "pattern": "^git commit", "after": ["^npm test", "^npm run lint"]`)
	s.stops(g, "git commit", "npm test && git commit", "npm test; npm run lint && git commit")
	s.passes(g, "npm test && npm run lint && git commit")

	s.env["SRC"] = s.repo.Path("src")
	s.passed = []string{"^npm test", "^npm run lint"}
	s.passes(g, "git add -A && git commit", "git switch -c f && git commit", "echo x > /tmp/m && git commit -F /tmp/m")
	for _, edit := range []string{
		"rm src/app.ts", "git mv src lib", "git merge x", "git stash pop", "git pull", "npx prettier --write .",
		"gofmt -w src", "npm run format", "git checkout -- src", "echo x > $SRC/a.ts", "rm $SRC/*.ts",
	} {
		s.stops(g, edit+" && git commit")
		if !Edits(toolcall.OfCommand(edit, s.project), s.project) {
			t.Errorf("%s is not taken for an edit", edit)
		}
	}
}

func TestNearMissSaysWhy(t *testing.T) {
	s := newScene(t)
	for keys, want := range map[string]string{
		`"requires": "prod"`:               `"requires" (prod) does not match`,
		`"unless": "--dry"`:                `"unless" (--dry) matches`,
		`"branch": "release/*"`:            `"branch" does not cover main`,
		`"cwd": "web"`:                     `"cwd" does not cover the folder .`,
		`"env": {"STAGE": "prod"}`:         `STAGE does not match /prod/`,
		`"paths": "*.sql"`:                 `the command names no file that "paths" covers`,
		`"paths": "*", "existsOn": "main"`: `main does not hold the file`,
	} {
		g := s.guard(`"tool": "bash", "pattern": "deploy", ` + keys)
		answer := s.answer(g, toolcall.OfCommand("deploy --dry site", s.project))
		if answer.Objects() || answer.Why != want {
			t.Errorf("%s: got %+v", keys, answer)
		}
	}
}

func TestGuardThatCannotFireNeverLintsClean(t *testing.T) {
	s := newScene(t)
	for keys, want := range map[string]string{
		`"tool": ["bash", "edit"], "field": "command", "pattern": "x"`: "never fires on edit",
		`"tool": ["read", "write"], "field": "added", "pattern": "x"`:  "never fires on read",
		`"tool": ["bash", "mcp__db__query"], "pattern": "x"`:           "never fires on mcp__db__query",
		`"tool": "terminal", "field": "command", "pattern": "x"`:       `no tool "terminal"`,
		`"tool": "bash", "pattern": "/drop table/"`:                    "a slash at each end",
		`"tool": "bash", "pattern": "rm[[:space:]]"`:                   "POSIX class",
		`"tool": "bash", "pattern": "\\Arm"`:                           "plain letters",
		`"tool": "bash", "pattern": "x", "unless": "a|"`:               `"unless" matches all`,
		`"tool": "bash", "field": "argv", "pattern": "^HUSKY=0"`:       "leaves out leading assignments",
		`"tool": "edit", "field": "added", "pattern": "a\\nb"`:         "a line at a time",
		`"tool": "bash", "pattern": "x", "branch": "origin/main"`:      "never checked out",
		`"tool": "bash", "pattern": "x", "branch": "^(main|dev)$"`:     "not a usable glob",
		`"tool": "bash", "pattern": "x", "env": {"$STAGE": "a"}`:       "not a variable's name",
		`"tool": "bash", "pattern": "x", "existsOn": "main"`:           "needs a file",
		`"tool": "edit", "paths": "x", "existsOn": "--all"`:            "not a git ref",
		`"tool": "edit", "paths": "x", "existsOn": "mian"`:             "has no ref mian",
		`"tool": "edit", "paths": "^src/"`:                             "regular expression",
		`"tool": "edit", "paths": ""`:                                  "holds no glob",
		`"tool": "edit", "pattern": "src/**/*.ts"`:                     `put it under "paths"`,

		`"tool": ["bash", "edit", "write"], "field": "content", "pattern": "x"`: "",
		`"tool": "edit", "pattern": "/generated/"`:                              "",
		`"tool": "bash", "pattern": "x", "unless": "^(?!.*prod)"`:               "",
		`"tool": "bash", "pattern": "C:\\\\Apps"`:                               "",
	} {
		g := s.guard(keys)
		got := ""
		for _, d := range append(g.Diagnostics(), g.Lint(s.project)...) {
			got += d.Message + ". " + d.Fix
		}
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", keys, got, want)
		}
	}
}

// Each example is tried in both lists, so that it must pass in its own and fail in the other.
func TestExamplesTestEveryCondition(t *testing.T) {
	s := newScene(t)
	s.env["STAGE"] = "prod" // lint must not depend on it
	const onCommand = `"tool": "bash", "pattern": "deploy", `
	for _, c := range []struct{ keys, block, allow string }{
		{onCommand + `"branch": "main"`, `{"command": "deploy", "branch": "main"}`, `{"value": "deploy", "branch": "f"}`},
		{onCommand + `"branch": "release"`, `"deploy"`, `{"command": "git switch -c f && deploy", "branch": "release"}`},
		{onCommand + `"env": {"STAGE": "prod"}`, `{"command": "deploy", "env": {"STAGE": "prod"}}`, `"deploy"`},
		{onCommand + `"cwd": "web"`, `{"command": "deploy", "cwd": "web"}`, `"deploy"`},
		{onCommand + `"after": "test"`, `{"value": "deploy", "ran": ["test", "rm a"]}`, `{"value": "deploy", "ran": "test"}`},
		{`"tool": "edit", "paths": "db"`, `{"command": "rm db/a"}`, `"src/a"`},
		{`"tool": "edit", "paths": "db", "existsOn": "main"`, `"db/migrations/001_orders.sql"`, `"db/new.sql"`},
		{
			`"tool": "edit", "paths": "db", "existsOn": "main"`, `{"path": "db/a", "exists": true}`,
			`{"path": "db/migrations/001_orders.sql", "exists": false}`,
		},
		{`"tool": "write", "paths": "src", "field": "added", "pattern": "log"`, `"log"`, `{"content": "log", "old": "log"}`},
		{`"tool": "bash", "paths": "src", "field": "added", "pattern": "log"`, `"log"`, `{"content": "log", "path": "a"}`},
		{`"tool": "mcp__db", "field": "sql", "pattern": "DROP"`, `"DROP t"`, `"SELECT 1"`},
	} {
		right := s.guard(c.keys + `, "examples": {"block": [` + c.block + `], "allow": [` + c.allow + `]}`)
		for _, d := range append(right.Diagnostics(), right.Lint(s.project)...) {
			t.Errorf("%s: %s", c.keys, d.Message)
		}
		wrong := s.guard(c.keys + `, "examples": {"block": [` + c.allow + `], "allow": [` + c.block + `]}`)
		failures := len(wrong.Lint(s.project))
		if failures != 2 {
			t.Errorf("%s: %d of the swapped examples fail", c.keys, failures)
		}
	}
}
