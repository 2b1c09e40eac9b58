package builtin

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pirules/internal/project"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

// exampleProject is the project in which the guards' examples are judged.
func exampleProject(t *testing.T) *project.Project {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	for name, text := range map[string]string{
		"repo/steering.json": `{"enable":["no-discard-work","protect-secrets"]}`, "repo/.env": "", "repo/venv/.env/bin/activate": "",
		"home/.pi/agent/pirules/audit.jsonl": "", "repo/notes/plan.md": "a plan",
	} {
		os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755)
		os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)
	}
	os.Symlink(".env", filepath.Join(dir, "repo/settings"))
	os.Symlink("steering.json", filepath.Join(dir, "repo/alias"))
	env := map[string]string{"HOME": filepath.Join(dir, "home"), "SET": "/srv/out", "EMPTY": ""}
	p, _ := project.Open(filepath.Join(dir, "repo"), func(name string) (string, bool) { value, ok := env[name]; return value, ok })
	return p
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
		if g.Summary == "" || len(g.Examples.Stops) == 0 || len(g.Examples.Passes) == 0 {
			t.Errorf("%s needs a summary, and examples of both kinds", g.Name)
		}
		for _, command := range g.Examples.Stops {
			if got := objectors(p, toolcall.OfCommand(command, p)); !slices.Equal(got, []string{g.Name}) {
				t.Errorf("%s: stopped by %v, want %s", command, got, g.Name)
			}
		}
		for _, command := range g.Examples.Passes {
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
