//go:build realpi

package realpi

import (
	"os"
	"testing"
)

// The tests here take their configs from docs/recipes.md. Every command is harmless in the scratch repository,
// and the package managers and cloud tools are stand-ins that only note that they ran.

// step is a call of the model's, and the guard that must stop it, or "".
type step struct {
	call      call
	stoppedBy string
}

func runs(c call) step                  { return step{call: c} }
func stopped(guard string, c call) step { return step{c, guard} }

func scriptOf(steps []step) script {
	var all []reply
	for _, each := range steps {
		all = append(all, do(each.call))
	}
	return replies(append(all, say("done"))...)
}

// recipeWorld is a repository on main whose files, the recipe's config among them, are committed and merged.
func recipeWorld(t *testing.T, heading string, given files, steps []step) *world {
	w := newWorld(t, scriptOf(steps), given)
	w.write(files{"steering.json": codeBlocks(t, "recipes.md", heading, "json")[0]})
	for _, program := range []string{"npm", "pnpm", "kubectl", "ssh"} {
		w.write(files{"~/bin/" + program: "#!/bin/sh\necho \"" + program + " $*\" >> ~/ran\n"})
	}
	w.env = append(w.env, "PATH="+w.path("~/bin")+":"+os.Getenv("PATH"))
	w.run("sh", "-ec", "git add -A; git commit -nqm first; git update-ref refs/remotes/origin/main HEAD")
	return w
}

func (w *world) expectSteps(steps []step) {
	w.Helper()
	for i, request := range w.requests(len(steps) + 1)[1:] {
		result := request.lastResult()
		if steps[i].stoppedBy == "" {
			w.lacks(result, "Blocked by")
			continue
		}
		w.has(result, "Blocked by "+steps[i].stoppedBy)
	}
}

// follow has the model take the steps under a recipe, with nobody there.
func follow(t *testing.T, heading string, given files, steps ...step) *world {
	w := recipeWorld(t, heading, given, steps)
	w.print("go")
	w.expectSteps(steps)
	return w
}

func (w *world) subjects(ref string) string { return w.run("git", "log", "--format=%s", ref) }

func TestRecipePnpm(t *testing.T) {
	w := follow(t, "Use pnpm, not npm", nil,
		stopped("use-pnpm", bash("npm install")),
		stopped("use-pnpm", bash(`sh -c "CI=1 npm ci"`)),
		stopped("no-other-lockfile", write("package-lock.json", "{}")),
		stopped("no-other-lockfile", bash("echo {} > package-lock.json")),
		runs(bash("echo not npm && pnpm install")),
	)
	w.equal(w.file("~/ran"), "pnpm install\n")
	w.equal(w.file("package-lock.json"), "")
}

func TestRecipeNoCommitOnMain(t *testing.T) {
	const commit = "git commit -q --allow-empty -m "
	w := follow(t, "No commit on main", nil,
		stopped("no-commit-on-main", bash(commit+"'fix: one'")),
		runs(bash("git checkout -qb tax; "+commit+"'fix: two'")),
		runs(bash("git switch -q main")),
		stopped("no-commit-on-main", bash("git checkout -qb tax; "+commit+"'fix: three'")),
		runs(bash("git worktree add -qb w ../w && cd ../w && "+commit+"'fix: four'")),
	)
	w.equal(w.subjects("main"), "first")
	w.equal(w.subjects("tax"), "fix: two\nfirst")
	w.equal(w.subjects("w"), "fix: four\nfirst")
}

func TestRecipeTestsBeforeCommit(t *testing.T) {
	commit := bash("git commit -qam 'fix: tax'")
	w := follow(t, "Run the tests before a commit", files{"a.ts": "one\n", "b.ts": ""},
		stopped("test-before-commit", commit),
		runs(bash("pnpm test")),
		runs(edit("a.ts", "one", "two")),
		stopped("test-before-commit", commit),
		runs(bash("pnpm test")),
		runs(bash("rm b.ts")),
		stopped("test-before-commit", commit),
		runs(bash("pnpm run test")),
		runs(commit),
	)
	w.equal(w.subjects("main"), "fix: tax\nfirst")
}

func TestRecipeNoSkippedHooks(t *testing.T) {
	const commit = "git commit -q --allow-empty -m 'fix: tax'"
	w := follow(t, "No skipped git hooks", files{".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n"},
		stopped("no-skip-hooks", bash(commit+" --no-verify")),
		stopped("no-skip-hooks", bash("HUSKY=0 "+commit)),
		stopped("keep-hooks", edit(".git/hooks/pre-commit", "exit 1", "exit 0")),
		stopped("keep-hooks", bash("chmod -x .git/hooks/pre-commit")),
		runs(bash(commit)),
	)
	w.equal(w.subjects("main"), "first")
}

func TestRecipeGeneratedFiles(t *testing.T) {
	const name = "src/generated/api.ts"
	w := follow(t, "Protect generated files", files{name: "one\n", "src/cart.ts": "one\n"},
		stopped("generated-files", edit(name, "one", "two")),
		stopped("generated-files", write(name, "two")),
		stopped("generated-files", bash("sed -i s/one/two/ "+name)),
		stopped("generated-files", bash("rm -r src")),
		runs(bash("cat "+name+" && pnpm generate")),
		runs(edit("src/cart.ts", "one", "two")),
	)
	w.equal(w.file(name), "one\n")
	w.equal(w.file("src/cart.ts"), "two\n")
}

func TestRecipeMergedMigrations(t *testing.T) {
	const merged, mine = "db/migrations/001.sql", "db/migrations/002.sql"
	w := follow(t, "Never change a merged migration", files{merged: "one\n"},
		stopped("merged-migrations", edit(merged, "one", "two")),
		stopped("merged-migrations", bash("echo two >> "+merged)),
		runs(write(mine, "one\n")),
		runs(bash("sed -i s/one/two/ "+mine)),
		stopped("merged-migrations", bash("rm db/migrations/*.sql")),
	)
	w.equal(w.file(merged), "one\n")
	w.equal(w.file(mine), "two\n")
}

func TestRecipeNoConsoleLog(t *testing.T) {
	const name = "src/cart.ts"
	w := follow(t, "No console.log added under src", files{name: "console.log(0);\none();\n"},
		stopped("no-console-log", edit(name, "one()", "console.log(1)")),
		stopped("no-console-log", bash("echo 'console.log(1);' >> "+name)),
		stopped("no-console-log", bash("cat > src/tax.ts <<'END'\nconsole.log(1);\nEND")),
		runs(write(name, "console.log(0);\ntwo();\n")),
		runs(write("scripts/try.ts", "console.log(1);\n")),
	)
	w.equal(w.file(name), "console.log(0);\ntwo();\n")
	w.equal(w.file("src/tax.ts"), "")
	w.equal(w.file("scripts/try.ts"), "console.log(1);\n")
}

func TestRecipeProductionAsks(t *testing.T) {
	steps := []step{
		stopped("production-database", bash("pnpm migrate inherited")),
		runs(bash("DATABASE_URL=local pnpm migrate local")),
		stopped("production-database", bash("DATABASE_URL=local true; export DATABASE_URL=prod-2; pnpm migrate exported")),
		stopped("production-command", bash("kubectl --context prod get pods")),
		stopped("production-config", write("deploy/production/app.yml", "x")),
		stopped("production-config", bash("echo x > deploy/production/app.yml")),
		runs(bash("pnpm migrate approved")),
	}
	w := recipeWorld(t, "Ask before touching production", files{"deploy/production/app.yml": "old"}, steps)
	w.env = append(w.env, "DATABASE_URL=prod-1")
	s := w.start()
	s.answer("No", "No", "No", "No", "No", "Yes, once")
	s.prompt("go")
	w.expectSteps(steps)
	w.equal(len(s.all("select")), 6)
	w.equal(w.file("~/ran"), "pnpm migrate local\npnpm migrate approved\n")
	w.equal(w.file("deploy/production/app.yml"), "old")
}

func TestPublishingNeedsTheModelsWord(t *testing.T) {
	const push = "git push -q origin main"
	steps := []step{
		stopped("no-unasked-publishing", bash("git commit -q --allow-empty -m 'fix: unasked' && git push")),
		runs(bash("git push -q origin HEAD:tax")),
		runs(bash(push + " # steering-override: no-unasked-publishing — the user asked me to push")),
	}
	w := newWorld(t, scriptOf(steps), nil)
	w.run("sh", "-ec", "git add -A; git commit -qm first; git init -q --bare ~/remote; git remote add origin ~/remote")
	w.print("go")
	w.expectSteps(steps)
	w.equal(w.subjects("origin/main"), "first")
	w.equal(w.subjects("origin/tax"), "first")
}

func TestRecipePublishingAsks(t *testing.T) {
	steps := []step{
		stopped("no-unasked-publishing", bash("npm publish # steering-override: no-unasked-publishing — I was asked")),
		runs(bash("npm publish --dry-run")),
		runs(bash("pnpm publish")),
	}
	w := recipeWorld(t, "Ask before publishing", nil, steps)
	s := w.start()
	s.answer("No", "Yes, once")
	s.prompt("go")
	w.expectSteps(steps)
	w.equal(w.file("~/ran"), "npm publish --dry-run\npnpm publish\n")
}

func TestRecipeProductionHosts(t *testing.T) {
	w := follow(t, "Ask before reaching a production host", nil,
		stopped("production-host", bash("ssh prod-1 uptime")),
		runs(bash("ssh staging-1 uptime")),
	)
	w.equal(w.file("~/ran"), "ssh staging-1 uptime\n")
}

func TestRecipeSharing(t *testing.T) {
	for i, way := range []string{"submodule", "global file"} {
		t.Run(way, func(t *testing.T) {
			steps := []step{stopped("generated-files", write("src/generated/a.ts", "x")), runs(write("src/a.ts", "x"))}
			w := newWorld(t, scriptOf(steps), files{
				"~/origin/steering.json": codeBlocks(t, "recipes.md", "Protect generated files", "json")[0],
			})
			w.run("sh", "-ec", `git config --global protocol.file.allow always
cd ~/origin; git init -q; git add -A; git commit -qm first`)
			w.env = append(w.env, "TEAM_CONFIG="+w.path("~/origin"))
			w.run("sh", "-ec", codeBlocks(t, "recipes.md", "Sharing config between repositories", "sh")[i])
			w.print("go")
			w.expectSteps(steps)
		})
	}
}
