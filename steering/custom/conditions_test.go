package custom

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pirules/internal/toolcall"
)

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
	s.passes(chained, "npm ci && cd web && ls")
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
		"git switch old && git checkout -t origin/release/3 && git commit",
		"git switch old && git branch -M main && git commit",
		`git switch old && git -C "$(cat dir)" switch main && git commit`,
		`git -C "$(cat dir)" switch old && git commit`,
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
		"git worktree add ../fix && cd ../fix && git commit",
		"git worktree add --detach ../w main && cd ../w && git commit",
		"git worktree add -b w w && cd w && git commit",
		"git worktree add ../w old && git -C ../w commit",
		"git -C worktree worktree add -b w ../w && cd w && git commit",
	)

	// Raw text with quotes blames only the command that holds it.
	quoted := s.guard(`"tool": "bash", "pattern": "git commit -m \"", "branch": "main"`)
	s.stops(quoted, `git commit -m "a"`)
	s.passes(quoted, `git switch -c f && git commit -m "a"`)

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
	}
	s.repo.Write(".gitignore", "*.log\n")
	s.stops(g, "sh gen.sh && git commit", "sh gen.sh; npm test && git commit")
	s.passes(g, "git status > out.log && git commit", "npm run lint && sudo git commit", "git commit && sh gen.sh",
		"sh gen.sh && npm test && npm run lint && make && git commit", `source vars && git commit -m "$(cat m)"`)
}

func TestGitTellsBranchesFromPaths(t *testing.T) {
	s := newScene(t)
	s.repo.Git("branch", "release.prod")
	s.repo.Git("branch", "web")
	s.repo.Git("tag", "release-1")
	s.repo.Git("switch", "-qc", "feature")
	if err := os.Remove(s.repo.Path("src/app.ts")); err != nil {
		t.Fatal(err)
	}
	g := s.guard(`"tool": "bash", "field": "argv", "pattern": "^git commit", "branch": ["release*", "web"]`)
	s.stops(g, "git checkout release.prod && git commit", "git switch release.prod && git commit",
		"git checkout web && git commit", "git fetch && git checkout release.new && git commit")
	s.passes(g, "git checkout release-1 && git commit", "git switch - && git commit", "git checkout src/*.ts && git commit")

	g = s.guard(`"tool": "bash", "field": "argv", "pattern": "^git commit", "branch": "feature"`)
	s.stops(g, "git checkout src/app.ts && git commit", "git checkout . && git commit", "git checkout db && git commit")
}
