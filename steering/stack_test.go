package steering

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pirules/internal/project"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

// openProject returns a project whose working folder is sub, in a new repository with a home beside it.
func openProject(t testing.TB) *project.Project {
	dir := t.TempDir()
	for _, name := range []string{"repo/.git", "repo/sub", "home"} {
		if err := os.MkdirAll(filepath.Join(dir, name), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	env := func(name string) (string, bool) { return filepath.Join(dir, "home"), name == "HOME" }
	p, err := project.Open(filepath.Join(dir, "repo", "sub"), env)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// configs holds the content of the three files that apply in that folder. One that is "" is absent.
type configs struct{ global, root, sub string }

func (c configs) policy(p *project.Project, trust Trust) *Policy {
	return Recall(p, trust, Texts{
		GlobalFiles(p)[0]:                    c.global,
		filepath.Join(p.Root, ConfigName):    c.root,
		filepath.Join(p.RealDir, ConfigName): c.sub,
	})
}

// defines returns a file's key that defines the guard x, with any more keys of that guard.
func defines(pattern, more string) string {
	return fmt.Sprintf(`"guards": [{"name": "x", "tool": "bash", "pattern": %q, %s}]`, pattern, more)
}

func file(keys ...string) string { return "{" + strings.Join(keys, ", ") + "}" }

// describe gives the guards of one name, such as "a:block b:ask!". The mark stands for noOverride.
func describe(policy *Policy, name string) string {
	var parts []string
	for _, g := range policy.Guards {
		if g.Name != name {
			continue
		}
		part := "built-in:" + string(g.Action)
		if g.custom != nil {
			part = g.custom.Pattern + ":" + string(g.Action)
		}
		if g.NoOverride {
			part += "!"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func TestConfigFilesStack(t *testing.T) {
	var (
		a        = defines("a", "")
		b        = defines("b", "")
		lockedA  = defines("a", `"noOverride": true`)
		askingA  = defines("a", `"action": "ask"`)
		disableX = `"disable": ["x"]`
		enableX  = `"enable": ["x"]`
		warnX    = `"actions": {"x": "warn"}`
		blockX   = `"actions": {"x": "block"}`
	)
	const lifted, kept, keptOff = "switches off or softens", "cannot switch off or soften", "cannot switch on"
	p := openProject(t)
	for name, c := range map[string]struct {
		configs
		// builtin is the built-in guard that x stands for, or "".
		builtin   string
		untrusted bool
		want      string
		notice    string
	}{
		"an empty file drops nothing": {configs: configs{global: file(a), root: "{}", sub: "{}"}, want: "a:block"},
		"the root holds below it":     {configs: configs{root: file(a), sub: "{}"}, want: "a:block"},
		"rules is guards":             {configs: configs{root: strings.Replace(file(a), "guards", "rules", 1)}, want: "a:block"},

		"a subfolder disables": {configs: configs{root: file(a), sub: file(disableX)}, notice: lifted},
		"a subfolder softens":  {configs: configs{root: file(a), sub: file(warnX)}, want: "a:warn", notice: lifted},
		"a subfolder replaces": {configs: configs{root: file(a), sub: file(b)}, want: "b:block", notice: "x (replaced)"},
		"a subfolder disables and replaces": {
			configs: configs{root: file(a), sub: file(disableX, b)}, want: "b:block", notice: "x (replaced)",
		},
		"a subfolder copies":     {configs: configs{root: file(a), sub: file(a)}, want: "a:block"},
		"a subfolder hardens":    {configs: configs{root: file(askingA), sub: file(blockX)}, want: "a:block"},
		"a subfolder enables":    {configs: configs{root: file(disableX, a), sub: file(enableX)}, want: "a:block"},
		"a file parks its guard": {configs: configs{root: file(disableX, a)}},

		"noOverride is not disabled": {configs: configs{root: file(lockedA), sub: file(disableX)}, want: "a:block!", notice: kept},
		"noOverride is not softened": {configs: configs{root: file(lockedA), sub: file(warnX)}, want: "a:block!", notice: kept},
		"noOverride is not replaced": {
			configs: configs{root: file(lockedA), sub: file(b)}, want: "a:block! b:block", notice: kept,
		},
		"noOverride is not copied without it": {
			configs: configs{root: file(lockedA), sub: file(a)}, want: "a:block!", notice: kept,
		},

		"global is not disabled": {configs: configs{global: file(a), root: file(disableX)}, want: "a:block", notice: kept},
		"global is not softened": {configs: configs{global: file(a), sub: file(warnX)}, want: "a:block", notice: kept},
		"global is not replaced": {configs: configs{global: file(a), root: file(b)}, want: "a:block b:block", notice: kept},
		"global is not lifted through a copy": {
			configs: configs{global: file(a), root: file(a), sub: file(disableX)}, want: "a:block", notice: kept,
		},
		"a global question does not become a block that a comment lifts": {
			configs: configs{global: file(askingA), root: file(blockX)}, want: "a:block!",
		},
		"a global disable holds":              {configs: configs{global: file(disableX), root: "{}"}, builtin: "no-force-push"},
		"a global disable holds for a custom": {configs: configs{global: file(disableX), root: file(a)}, notice: keptOff},
		"a global disable holds against enable": {
			configs: configs{global: file(disableX), root: file(enableX)}, builtin: "no-force-push", notice: keptOff,
		},
		"a global action holds": {
			configs: configs{global: file(warnX), root: "{}"}, builtin: "no-force-push", want: "built-in:warn",
		},
		"a global action holds for a custom": {configs: configs{global: file(warnX), root: file(a)}, want: "a:warn"},
		"a global enable holds": {
			configs: configs{global: file(enableX), root: file(disableX)}, builtin: "no-skip-hooks",
			want: "built-in:block", notice: kept,
		},
		"the user may disable noOverride": {configs: configs{global: file(disableX)}, builtin: "no-rm-rf-slash"},

		"a built-in is disabled": {configs: configs{root: file(disableX)}, builtin: "no-force-push", notice: lifted},
		"a built-in is added to": {configs: configs{root: file(a)}, builtin: "no-force-push", want: "built-in:block a:block"},
		"a built-in is replaced": {
			configs: configs{root: file(disableX, a)}, builtin: "no-force-push", want: "a:block", notice: lifted,
		},
		"a built-in noOverride stays": {
			configs: configs{root: file(disableX)}, builtin: "no-rm-rf-slash", want: "built-in:block!", notice: kept,
		},

		"untrusted adds": {configs: configs{root: file(a)}, untrusted: true, want: "a:block"},
		"untrusted lifts nothing": {
			configs: configs{root: file(a), sub: file(disableX)}, untrusted: true, want: "a:block", notice: "does not trust",
		},
	} {
		t.Run(name, func(t *testing.T) {
			guardName := "x"
			if c.builtin != "" {
				guardName = c.builtin
			}
			rename := strings.NewReplacer(`"x"`, `"`+guardName+`"`).Replace
			policy := configs{rename(c.global), rename(c.root), rename(c.sub)}.policy(p, Trust(!c.untrusted))
			got := describe(policy, guardName)
			notices := strings.Join(policy.Changes, "\n")
			if got != c.want || !strings.Contains(notices, c.notice) || (notices == "") != (c.notice == "") {
				t.Errorf("got %q with the notice %q", got, notices)
			}
			for _, d := range policy.Faults() {
				t.Error(d.Message)
			}
		})
	}
}

func TestWeakened(t *testing.T) {
	p := openProject(t)
	before := configs{root: file(defines("a", `"noOverride": true`))}.policy(p, Trusted)
	for after, want := range map[string]string{
		file(defines("a", `"noOverride": true, "reason": "new"`)): "",
		file(defines("a", "")):                                  "x (can be overridden)",
		file(defines("a", `"action": "ask"`)):                   "x (to ask)",
		file(defines("a", `"noOverride": true, "unless": "b"`)): "x (redefined)",
		"":                               "x (off)",
		`{"disable": ["no-force-push"]}`: "no-force-push (off), x (off)",
	} {
		got := strings.Join(configs{root: after}.policy(p, Trusted).Weakened(before), ", ")
		if got != want {
			t.Errorf("%s: got %q, want %q", after, got, want)
		}
	}
}

func judge(policy *Policy, p *project.Project, call *toolcall.Call) Findings {
	return policy.Judge(guard.NewContext(call, p), func(string) bool { return false })
}

func TestBrokenIsToldFromForeign(t *testing.T) {
	p := openProject(t)
	for text, isBroken := range map[string]bool{
		" \n":                              false,
		"// none yet":                      false,
		"null":                             false,
		`["a"]`:                            false,
		`{"rules": null}`:                  false,
		`{"rules": ["Use tabs."]}`:         false,
		`{"maxAngle": 35, "enable": true}`: false,
		`{"version": 1, "rules": {"tabs": "always"}, "actions": ["build"]}`: false,
		`{"checks": [{"name": "lint", "run": 1}], "team": "web"}`:           false,

		`{`:                              true,
		`{"rules": {}}`:                  true,
		`{"rules": [{}]}`:                true,
		`{"version": 1, "disable": "x"}`: true,
		`{"team": "web", "actions": {"x": "deny"}}`:                               true,
		`{"version": 1, "guards": {"name": "x", "tool": "bash", "pattern": "a"}}`: true,
	} {
		findings := judge(configs{root: text}.policy(p, Trusted), p, toolcall.New("mcp__db", toolcall.Other, nil))
		if (len(findings.Standing(guard.Block)) > 0) != isBroken {
			t.Errorf("%s: broken should be %v", text, isBroken)
		}
	}
}

func FuzzConfig(f *testing.F) {
	example, err := os.ReadFile("../docs/example/steering.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(example), "git switch -c f; git commit > src/generated/a # steering-override: x — y")
	f.Add(file(defines("/a/i", `"paths": "*.ts", "cwd": ["!a"], "env": {"A": "b"}, "branch": "m*", "after": ["c"]`)), "a b.ts")
	f.Add(`{"Rules": [{"tool": ["edit", ""], "field": "added", "name": "x", "paths": ["a"]}], "disable": [""]}`, "> a")
	f.Add(`{"rules": [null, 1, {"examples": {"block": [null, {}]}}], "actions": {"a/b": ""}}`, "")
	p := openProject(f)
	f.Fuzz(func(t *testing.T, text, command string) {
		policy := configs{global: file(defines("deploy", "")), root: text, sub: text}.policy(p, Trusted)
		policy.Faults()
		judge(policy, p, toolcall.OfCommand(command, p))
		judge(policy, p, toolcall.OfFile(toolcall.Edit, p.Abs(command)))

		stopped := judge(policy, p, toolcall.OfCommand("deploy", p)).Standing(guard.Block)
		if !slices.ContainsFunc(stopped, func(f Finding) bool { return f.Name == "x" }) {
			t.Error("a project's file has lifted the user's own guard")
		}
	})
}

func TestGitMayShowABrokenFileAndNoOther(t *testing.T) {
	p := openProject(t)
	if err := os.WriteFile(p.Abs(ConfigName), []byte(`{"guards": [`), 0o600); err != nil {
		t.Fatal(err)
	}
	policy := Load(p, Trusted, nil)
	for command, isStopped := range map[string]bool{
		"git diff -- steering.json":             false,
		"git show HEAD:sub/steering.json":       false,
		"git diff":                              true,
		"git diff -- steering.json && git push": true,
	} {
		objections := judge(policy, p, toolcall.OfCommand(command, p)).Objections()
		if (len(objections) > 0) != isStopped {
			t.Errorf("%s: %d guards object", command, len(objections))
		}
	}
}
