package custom

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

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
			"grep -rl export . --exclude-dir=node_modules | xargs sed -i s/export/x/",
			"rg -l export -t ts -g '!web' | xargs sed -i s/export/x/",
			"git grep -l export -- '*.ts' | xargs sed -i s/export/x/",
			"git -C grep grep -l export ../src | xargs sed -i s/export/x/",
			`python3 -c "open('src/generated/types.ts', 'w').write('x')"`,
			"cd src && python - <<'END'\np = Path('generated/types.ts')\np.write_text(p.read_text() + 'x')\nEND",
			"python3 <<END\nf='src/generated/types.ts'\nwith open(f, 'a') as out:\n  out.write('x')\nEND",
			`node -e "const f = 'src/generated/types.ts'; require('fs').writeFileSync(f, 'x')"`,
			"git ls-files -z | xargs -0 sed -i s/export/x/",
			"sed -i s/export/x/ $(git ls-files '*.ts')",
			`for f in $(grep -rl export src); do sed -i s/export/x/ "$f"; done`,
			`grep -rl export src | while read -r f; do sed -i s/export/x/ "$f"; done`,
			`files=$(rg -l export); sed -i s/export/x/ $files`,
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
			"rg -l export -g '!src/generated/**' | xargs sed -i s/export/x/",
			"rg -l export -t py | xargs sed -i s/export/x/",
			"git grep -l export -- src ':!src/generated' | xargs sed -i s/export/x/",
			`python3 -c "open('src/app.ts', 'w').write(open('src/generated/types.ts').read())"`,
			"python3 <<END\np='src/generated/types.ts'\nopen(p).read()\np = other()\nopen(p, 'w').write('x')\nEND",
			"git ls-files web | xargs sed -i s/export/x/",
			"git ls-files --others | xargs rm",
			`for f in $(grep -rl export src); do cp "$f" "/tmp/$f"; done`,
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
	spent := &Budget{dueBy: time.Now().Add(-time.Second)}
	answer := s.guard(`"tool": "edit", "paths": "*.sql"`).Check(context, spent)
	if answer == nil || answer.Fault == nil || answer.Fault.Check != "limit" {
		t.Errorf("got %+v", answer)
	}
}

func TestGuardHoldsInEveryWorktree(t *testing.T) {
	s := newScene(t)
	g := s.guard(`"tool": ["edit", "write"], "paths": "db/migrations/", "existsOn": "main"`)
	inWeb := s.guard(`"tool": "bash", "pattern": "npm", "cwd": "/web"`)
	for _, top := range []string{".worktrees/inside", filepath.ToSlash(filepath.Join(t.TempDir(), "outside"))} {
		s.repo.Git("worktree", "add", "-q", top)
		s.expect(g, s.fileCall(toolcall.Edit, top+"/db/migrations/001_orders.sql"), true)
		s.stops(g, "cd "+top+" && rm -r db", "cd "+top+" && git ls-files | xargs sed -i s/a/b/")
		s.passes(g, "echo x > "+top+"/db/migrations/002.sql", "rm -rf "+top, "git worktree remove "+top)
		s.stops(inWeb, "cd "+top+"/web && npm ci")
	}
}

func TestGuardThatWouldStallIsRefused(t *testing.T) {
	s := newScene(t)
	context := guard.NewContext(toolcall.OfCommand("ls", s.project), s.project)
	for keys, budget := range map[string]*Budget{
		`"pattern": "` + strings.Repeat("a", maxPatternLength+1) + `"`:          {},
		`"pattern": "a", "after": [` + strings.Repeat(`"a",`, 101) + `]`:        {},
		`"paths": "` + strings.Repeat(strings.Repeat("{a,b}", 8)+",", 50) + `"`: {},
		`"pattern": "a"`: {patternTime: patternBudget},
	} {
		answer := s.guard(`"tool": "bash", `+keys).Check(context, budget)
		if answer == nil || answer.Fault == nil || !strings.Contains(answer.Fault.Message, "than the limit") {
			t.Errorf("%.40s: got %+v", keys, answer)
		}
	}
}

func TestReadGuardHoldsForTheShellAndForGrep(t *testing.T) {
	s := newScene(t)
	g := s.guard(`"tool": "read", "paths": "db/"`)
	s.stops(g, "cat db/migrations/001_orders.sql", "grep -r x db", "head db/*/*", "cp db/migrations/* /tmp", "wc < db/a")
	s.passes(g, "ls db", "grep -r x .", "git ls-files | xargs grep x", "echo x > db/new", "cat src/app.ts")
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

	onEdit := s.guard(`"tool": "edit", "paths": "src/generated"`)
	s.expect(onEdit, s.fileCall(toolcall.Write, "src/generated/types.ts"), true)
	s.expect(onEdit, s.fileCall(toolcall.Write, "src/generated/new.ts"), false)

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
