package builtin

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pirules/internal/project"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

// exampleProject is the project in which the guards' examples are judged.
func exampleProject(t *testing.T) *project.Project {
	p := projectWith(t, map[string]string{
		"steering.json":                   "{}",
		".env":                            "A=1",
		"venv/.env/bin/activate":          "",
		"package.json":                    `{"scripts": {"db:reset": "", "db:reset:test": "", "db:push": ""}}`,
		"~/.claude/.credentials.json":     "{}",
		"~/.codex/auth.json":              "{}",
		"notes/plan.md":                   "a plan",
		"~/.pi/agent/pirules/audit.jsonl": "",
	})
	os.Symlink(".env", filepath.Join(p.Root, "settings"))
	os.Symlink("steering.json", filepath.Join(p.Root, "alias"))
	return p
}

// projectWith returns a project that holds the files. Those whose names start with "~/" are in a separate home.
func projectWith(t *testing.T, files map[string]string) *project.Project {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	root := filepath.Join(dir, "repo")
	home := filepath.Join(dir, "home")
	os.MkdirAll(root, 0o755)
	for name, text := range files {
		path := filepath.Join(root, name)
		if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
			path = filepath.Join(home, rest)
		}
		os.MkdirAll(filepath.Dir(path), 0o755)
		os.WriteFile(path, []byte(text), 0o644)
	}
	env := map[string]string{
		"HOME": home, "PATH": os.Getenv("PATH"), "SET": "/srv/out", "EMPTY": "", "ANTHROPIC_API_KEY": "sk-test",
	}
	p, err := project.Open(root, func(name string) (string, bool) {
		value, isSet := env[name]
		return value, isSet
	})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// expectVerdicts checks that the named guard objects to each of the stops, and to none of the passes.
// The commands are data: they are only ever judged.
func expectVerdicts(t *testing.T, p *project.Project, name string, want verdicts) {
	t.Helper()
	for _, command := range want.Stops {
		if got := objectors(p, toolcall.OfCommand(command, p)); !slices.Contains(got, name) {
			t.Errorf("%s lets through: %s", name, command)
		}
	}
	for _, command := range want.Passes {
		if got := objectors(p, toolcall.OfCommand(command, p)); slices.Contains(got, name) {
			t.Errorf("%s stops: %s", name, command)
		}
	}
}

// objectors returns the guards that object to a call, with all of them switched on.
func objectors(p *project.Project, call *toolcall.Call) []string {
	c := guard.NewContext(call, p)
	c.ConfigFiles = []string{filepath.Join(p.Root, guard.ConfigName)}
	var names []string
	for _, g := range All() {
		if answer := g.Check(c); answer != nil && answer.Objects() {
			names = append(names, g.Name)
		}
	}
	// Removing the home folder also removes the state folder.
	if slices.Contains(names, "no-rm-rf-slash") {
		names = slices.DeleteFunc(names, func(name string) bool { return name == ProtectSteering })
	}
	// Most of what another guard stops from being deleted is work too.
	if len(names) > 1 {
		names = slices.DeleteFunc(names, func(name string) bool { return name == "no-discard-work" })
	}
	return names
}

// The commands are data: they are only ever judged.
func TestExamples(t *testing.T) {
	p := exampleProject(t)
	for _, g := range All() {
		own := examples[g.Name]
		judgesCommands := g.Name != "no-unguarded-subagent"
		if g.Summary == "" || judgesCommands && (len(own.Stops) == 0 || len(own.Passes) == 0) {
			t.Errorf("%s needs a summary, and examples of both kinds", g.Name)
		}
		for _, command := range own.Stops {
			if got := objectors(p, toolcall.OfCommand(command, p)); !slices.Equal(got, []string{g.Name}) {
				t.Errorf("%s: stopped by %v, want %s", command, got, g.Name)
			}
		}
		for _, command := range own.Passes {
			if got := objectors(p, toolcall.OfCommand(command, p)); got != nil {
				t.Errorf("%s: stopped by %v", command, got)
			}
		}
	}
}

func TestOtherGuardsSeeWhatCanBeMadeOutOfAnUnparsedCommand(t *testing.T) {
	p := exampleProject(t)
	got := objectors(p, toolcall.OfCommand("if true; then git push -f", p))
	if !slices.Equal(got, []string{UnparsedCommand, "no-force-push"}) {
		t.Errorf("stopped by %v", got)
	}
}

func TestAShortTimeoutLetsAServerRun(t *testing.T) {
	p := exampleProject(t)
	for timeout, want := range map[time.Duration]int{0: 1, time.Minute: 0, 61 * time.Second: 1} {
		call := toolcall.OfCommand("npm start", p)
		call.Timeout = timeout
		if got := objectors(p, call); len(got) != want {
			t.Errorf("with a time-out of %v: stopped by %v", timeout, got)
		}
	}
}
