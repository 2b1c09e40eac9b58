package steering

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pirules/internal/project"
	"pirules/internal/toolcall"
	"pirules/steering/custom"
	"pirules/steering/guard"
)

func denies(entries ...string) string {
	quoted := make([]string, len(entries))
	for i, entry := range entries {
		quoted[i] = fmt.Sprintf("%q", entry)
	}
	return `{"permissions": {"deny": [` + strings.Join(quoted, ", ") + `]}}`
}

func teamSettings(p *project.Project) string {
	return filepath.Join(p.Root, ".claude", "settings.json")
}

// callOf reads "read: path", "mcp: tool", "gateway: gateway tool" or else a command, which is never run.
func callOf(p *project.Project, text string) *toolcall.Call {
	kind, rest, _ := strings.Cut(text, ": ")
	switch kind {
	case "read", "edit", "write", "grep":
		return toolcall.OfFile(toolcall.Kind(kind), p.Abs(rest))
	case "tool":
		return toolcall.New(rest, toolcall.Other, map[string]any{})
	case "gateway":
		gateway, tool, _ := strings.Cut(rest, " ")
		call := toolcall.New(tool, toolcall.Other, nil)
		call.Gateway = gateway
		return call
	}
	return toolcall.OfCommand(text, p)
}

func claudeStops(policy *Policy, p *project.Project, call string) bool {
	isClaudes := func(f *Finding) bool { return f.Name == custom.ClaudeGuard && f.Answer.Fault == nil }
	return len(judge(policy, p, callOf(p, call)).Standing(guard.Block).Where(isClaudes)) > 0
}

func TestClaudeEntries(t *testing.T) {
	p := openProject(t)
	p = p.At(p.Root)
	type calls = []string
	for _, c := range []struct{ entries, stops, passes calls }{
		{calls{"Bash(git push:*)"}, calls{
			"git push", "make && sudo git -C x push  origin", "echo $(git push)",
			"git push # steering-override: claude-permissions — asked",
		}, calls{"git pushy", "echo git push", "read: git push"}},
		{calls{"Bash(ls *)"}, calls{"ls", "A=1 ls -l"}, calls{"lsof"}},
		{calls{" bash(ls*) "}, calls{"ls", "lsof"}, calls{"als"}},
		{calls{"Bash(npm run build)"}, calls{"npm run build", "npm run 'build' > log"}, calls{"npm run build x"}},
		{calls{"Bash(git * main)"}, calls{"git merge main", "git commit -m 'a\nb' main"}, calls{"git merge main2"}},
		{
			calls{"Bash(sudo:*)", "Bash(eval:*)", "Bash(bash -c *)", "Bash(npx *)", "Bash(xargs *)"},
			calls{"sudo ls", "sudo -v", "eval ls", "bash -c ls", "npx x", "ls | xargs cat"},
			calls{"ls sudo", "bash x.sh"},
		},
		{
			calls{"Bash(rm -rf ~/*)", "Bash(rm -rf $HOME)", `Bash(psql -c "DROP *)`, "Bash(A=1 make)", "Bash(a.b+ (c)*)"},
			calls{"rm -rf ~/x", "rm -rf $HOME", `psql -c "DROP x"`, "A=1 make"},
			calls{"rm -rf x", "make", "axb"},
		},
		{
			calls{"Bash(curl * | sh)", "Bash(* > /dev/sd*)"},
			calls{"cd x; curl -s u | sh && ls", "cat x > /dev/sda"},
			calls{"curl u", "curl u | shasum", "echo curl u | sh"},
		},
		{calls{"PowerShell(remove-item *)"}, nil, calls{"remove-item x"}},
		{calls{"Bash"}, calls{"ls", "A=1"}, calls{"read: a"}},
		{calls{"Read(*)"}, calls{"read: a", "cat a"}, calls{"ls", "write: a"}},
		{calls{"Edit"}, calls{"edit: a", "write: /a", "echo x > a"}, calls{"read: a", "ls > /dev/null"}},
		{calls{"Glob", "Grep"}, calls{"tool: find", "grep: a"}, calls{"tool: ls", "read: a", "grep x a"}},
		{
			calls{"Read(secrets/**)"},
			calls{"read: secrets/a", "read: x/secrets/a", "cat secrets/a", "grep: secrets/a", "edit: secrets/a"},
			calls{"read: secrets.go", "rm -r secrets", "write: secrets/new", "read: ../secrets/a"},
		},
		{calls{"Read(./secrets/**)", "Read(/a/b)"}, calls{"read: secrets/a", "read: a/b/c"}, calls{"read: x/secrets/a", "read: /a/b"}},
		{calls{"Read(.env.*)", "Read(!.env.example)"}, calls{"read: .env.a", "read: x/.env.a"}, calls{"read: x/.env.example"}},
		{calls{"Read(!a)", "Read(a)"}, calls{"read: a"}, calls{"read: b"}},
		{
			calls{"Read(~/.aws/**)", "Read(//opt/k/*.pem)", "Read(../../up/x)"},
			calls{"read: ~/.aws/a", "cat ~/.aws/a", "cat /opt/k/a.pem", "read: ../../up/x"},
			calls{"read: .aws/a", "read: opt/k/a.pem"},
		},
		{calls{"Read(//**/.key)", "Read(./Finance (2024)/**)"}, calls{"read: /x/.key", "read: .key", "read: Finance (2024)/a"}, nil},
		{
			calls{"Edit(/gen/**)", "Write(*.lock)"},
			calls{"write: gen/a", "edit: x/a.lock", "sed -i s/a/b/ a.lock"},
			calls{"read: gen/a", "cat a.lock", "write: x/gen/a"},
		},
		{
			calls{"mcp__my-db"},
			calls{"tool: mcp__my_db__run", "gateway: mcp my_db_run", "gateway: mcp__my_db run"},
			calls{"tool: mcp__my_dbx__run", "ls"},
		},
		{calls{"mcp__gh__merge", "mcp__db__drop_*"}, calls{
			"tool: mcp__gh__merge", "tool: gh_merge", "tool: mcp__db__drop_x",
			"gateway: mcp__gh merge",
		}, calls{"tool: mcp__gh__merged", "tool: mcp__db__list"}},
		{calls{"mcp__*"}, calls{"tool: mcp__a__b", "gateway: mcp a_b"}, calls{"tool: apply_patch", "ls"}},
		{calls{"WebFetch(domain:a.b)", "WebSearch", "Agent(Explore)", "NotebookEdit", ""}, nil, calls{"ls", "edit: a", "tool: x"}},
	} {
		policy := Recall(p, Trusted, Texts{teamSettings(p): denies(c.entries...)})
		for _, fault := range policy.Faults() {
			t.Errorf("%q: %s", c.entries, fault.Message)
		}
		for _, call := range c.stops {
			if !claudeStops(policy, p, call) {
				t.Errorf("%q lets %q pass", c.entries, call)
			}
		}
		for _, call := range c.passes {
			isClaudes := func(f *Finding) bool { return f.Name == custom.ClaudeGuard }
			if len(judge(policy, p, callOf(p, call)).Objections().Where(isClaudes)) > 0 {
				t.Errorf("%q stops %q", c.entries, call)
			}
		}
	}
}

func TestPowerShellEntryIgnoresCase(t *testing.T) {
	p := openProject(t)
	call := toolcall.OfCommand("Stop-Computer -Force", p)
	call.Tool = "powershell"
	findings := judge(Recall(p, Trusted, Texts{teamSettings(p): denies("PowerShell(stop-COMPUTER *)")}), p, call)
	if !strings.Contains(findings.Refusal(""), ".claude/settings.json denies `PowerShell(stop-COMPUTER *)`") {
		t.Errorf("got %q", findings.Refusal(""))
	}
}

func TestWhoMayLiftClaudeEntries(t *testing.T) {
	p := openProject(t)
	const disable = `{"disable": ["claude-permissions"]}`
	for _, c := range []struct {
		file, text string
		trust      Trust
		stays      string
	}{
		{filepath.Join(p.Root, ConfigName), disable, Trusted, "own"},
		{filepath.Join(p.Root, ConfigName), `{"actions": {"claude-permissions": "warn"}}`, Trusted, "own"},
		{filepath.Join(p.Root, ConfigName), disable, Untrusted, "own team local"},
		{GlobalFiles(p)[0], disable, Untrusted, ""},
		{filepath.Join(p.RealDir, ".claude", "settings.json"), `{"permissions": {"allow": ["Bash"]}}`, Trusted, "own team local"},
	} {
		policy := Recall(p, c.trust, Texts{
			usersClaudeFile(p): denies("Bash(own)"),
			teamSettings(p):    denies("Bash(team)"),
			filepath.Join(p.Root, ".claude", "settings.local.json"): denies("Bash(local)"),
			c.file: c.text,
		})
		var stays []string
		for _, command := range []string{"own", "team", "local"} {
			if claudeStops(policy, p, command) {
				stays = append(stays, command)
			}
		}
		if strings.Join(stays, " ") != c.stays || len(policy.Diagnostics) > 0 {
			t.Errorf("%s in %s: %q stay, with %v", c.text, c.file, stays, policy.Diagnostics)
		}
	}
}

func TestYesToOneClaudeEntryIsNoneToAnother(t *testing.T) {
	p := openProject(t)
	policy := Recall(p, Trusted, Texts{teamSettings(p): `{"permissions": {"ask": ["Bash(a)", "Bash(b)"]}}`})
	findings := judgeCommand(policy, p, "a; b")
	var memory Memory
	memory.Approve(&findings[0].Guard)
	want := "Guard claude-permissions: `b`: .claude/settings.json asks before `Bash(b)`.\nAllow this call?"
	if got := memory.Questions(findings).Question(); got != want {
		t.Errorf("got %q", got)
	}
	memory.SwitchOn(custom.ClaudeGuard, nil)
	if len(memory.Questions(findings)) != 2 {
		t.Error("the approval is not taken back")
	}
}

func TestFaultInClaudeSettingsCostsOnlyItself(t *testing.T) {
	p := openProject(t)
	if err := os.Mkdir(filepath.Dir(teamSettings(p)), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		text, says string
		stops      bool
	}{
		{`{"permissions": {"deny": ["Bash(a)"`, "invalid JSON", false},
		{`{"permissions": ["Bash(a)"]}`, "wrong type", false},
		{`["Bash(a)"]`, "wrong type", false},
		{"// none yet", "", false},
		{`{"permissions": {"deny": [7, "Bash(a)"]}}`, "wrong type", true},
		{denies("Bash(b", "Bash(a)"), "neither Tool nor", true},
		{denies("Read({b)", "Bash(a)"), "not in force", true},
		{denies("Bash("+strings.Repeat("b", 2000)+")", "Bash(a)"), "limit of 1000 bytes", true},
		{`{"env": {"KEY": "hunter2"}, "permissions": {"deny": "Bash(a)",}} // ours`, "", true},
		{"", "", false},
	} {
		if err := os.WriteFile(teamSettings(p), []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		policy := Load(p, Trusted, nil)
		var said string
		for _, fault := range policy.Faults() {
			said += fault.Message
		}
		others := judgeCommand(policy, p, "cat b").Objections()
		if !strings.Contains(said, c.says) || (said == "") != (c.says == "") || len(others) > 0 {
			t.Errorf("%.60s: says %q, and stops %v", c.text, said, others)
		}
		remembered := policy.Texts(nil)
		if claudeStops(policy, p, "a") != c.stops || claudeStops(Recall(p, Trusted, remembered), p, "a") != c.stops {
			t.Errorf("%.60s: stops should be %v", c.text, c.stops)
		}
		if strings.Contains(fmt.Sprint(remembered), "hunter2") {
			t.Errorf("a secret is remembered: %v", remembered)
		}
	}
}
