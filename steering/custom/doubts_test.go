package custom

import (
	"strings"
	"testing"

	"pirules/internal/toolcall"
)

func TestNearMissSaysWhy(t *testing.T) {
	s := newScene(t)
	for keys, want := range map[string]string{
		`"requires": "prod"`:               `"requires" (prod) does not match`,
		`"unless": "--dry"`:                `"unless" (--dry) matches`,
		`"branch": "release/*"`:            `"branch" does not cover main`,
		`"cwd": "web"`:                     `"cwd" does not cover the folder .`,
		`"env": {"STAGE": "prod"}`:         `STAGE does not match /prod/`,
		`"paths": "*.sql"`:                 `"paths" does not cover the file`,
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
		`"tool": "write", "paths": "src"`:                              "lets the edit tool",
		`"tool": "edit", "paths": ""`:                                  "holds no glob",
		`"tool": "edit", "pattern": "src/**/*.ts"`:                     `put it under "paths"`,

		`"tool": ["bash", "edit", "write"], "field": "content", "pattern": "x"`: "",
		`"tool": "edit", "pattern": "/generated/"`:                              "",
		`"tool": "bash", "pattern": "x", "unless": "^(?!.*prod)"`:               "",
		`"tool": "bash", "pattern": "C:\\\\Apps"`:                               "",
	} {
		g := s.guard(keys)
		got := ""
		for _, d := range append(g.Diagnostics(&Budget{}), g.Lint(s.project)...) {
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
		for _, d := range append(right.Diagnostics(&Budget{}), right.Lint(s.project)...) {
			t.Errorf("%s: %s", c.keys, d.Message)
		}
		wrong := s.guard(c.keys + `, "examples": {"block": [` + c.allow + `], "allow": [` + c.block + `]}`)
		failures := len(wrong.Lint(s.project))
		if failures != 2 {
			t.Errorf("%s: %d of the swapped examples fail", c.keys, failures)
		}
	}
}
