package steering

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pirules/internal/diag"
	"pirules/internal/project"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

var noon = time.Date(2027, 1, 4, 12, 0, 0, 0, time.Local)

func TestSwitchOff(t *testing.T) {
	known := []string{"use-pnpm", "unit", "unit tests"}
	for _, c := range []struct{ args, name, cause, footer, notice string }{
		{"use-pnpm", "use-pnpm", "for this session", "guards off: use-pnpm", "is off for this session"},
		{"use-pnpm for 2 hours", "use-pnpm", "for 2h", "guards off: use-pnpm until 14:00", "is off until 14:00"},
		{"unit tests 30min", "unit tests", "for 30m", "guards off: unit tests until 12:30", "/guards on unit tests"},
		{"unit 1d", "unit", "for 24h", "guards off: unit until 12:00", "is off until"},
		{"unit 25h", "", "", "", "not a time of up to 24h"},
		{"unit 0s", "", "", "", "not a time"},
		{"unit 90", "unit", "for 1h30m", "guards off: unit until 13:30", "is off until 13:30"},
		{"unit soon", "", "", "", "not a time"},
		{"use-pnmp", "", "", "", "Did you mean use-pnpm?"},
	} {
		var memory Memory
		got := memory.SwitchOff(c.args, known, noon)
		isRefused := got.Level == diag.Error
		if got.Name != c.name || got.Cause != c.cause || isRefused != (c.name == "") ||
			memory.Footer() != c.footer || !strings.Contains(got.Notice, c.notice) {
			t.Errorf("%s: got %+v, and the footer %q", c.args, got, memory.Footer())
		}
	}
}

func TestWhatEndsASwitch(t *testing.T) {
	known := []string{"a", "b"}
	policy := configs{}.policy(openProject(t), Trusted)
	for name, c := range map[string]struct {
		act       func(*Memory) []Switch
		on, stays string
	}{
		"too early": {func(m *Memory) []Switch { return m.EndOverdue(noon.Add(time.Hour - 1)) }, "", "ab"},
		"its time":  {func(m *Memory) []Switch { return m.EndOverdue(noon.Add(time.Hour)) }, "a", "b"},
		"a restart": {func(m *Memory) []Switch { return m.Restart(policy) }, "ab", ""},
		"the user":  {func(m *Memory) []Switch { return []Switch{m.SwitchOn("b", known)} }, "b", "a"},
		"a slip":    {func(m *Memory) []Switch { return []Switch{m.SwitchOn("c", known)} }, "", "ab"},
	} {
		var memory Memory
		memory.SwitchOff("a 1h", known, noon)
		memory.SwitchOff("b", known, noon)
		var on, stays string
		for _, each := range c.act(&memory) {
			if each.On {
				on += each.Name
			}
		}
		for _, each := range known {
			if memory.IsOff(each, noon) {
				stays += each
			}
		}
		if on != c.on || stays != c.stays {
			t.Errorf("%s: %q came on, and %q stays off", name, on, stays)
		}
	}
}

// judgeCommand puts a command to a policy. It is never run.
func judgeCommand(policy *Policy, p *project.Project, command string) Findings {
	return judge(policy, p, toolcall.OfCommand(command, p))
}

func TestApprovalLastsUntilItIsTakenBack(t *testing.T) {
	p := openProject(t)
	findings := judgeCommand(configs{root: file(defines("ship", `"action": "ask"`))}.policy(p, Trusted), p, "ship")
	var memory Memory
	memory.Approve(&findings[0].Guard)
	if len(memory.Questions(findings)) != 0 {
		t.Error("the user is asked again")
	}
	if !memory.SwitchOn("x", nil).On || len(memory.Questions(findings)) != 1 {
		t.Error("the approval is not taken back")
	}
}

func TestChangeIsAnnouncedOnce(t *testing.T) {
	p := openProject(t)
	for after, want := range map[string]string{
		file(defines("a", `"reason": "new"`)):  "",
		file(defines("a", `"action": "warn"`)): "A change to steering.json switches off or softens these guards: x (to warn).",
	} {
		var memory Memory
		memory.Restart(configs{root: file(defines("a", ""))}.policy(p, Trusted))
		policy := configs{root: after}.policy(p, Trusted)
		if memory.HasSeen(policy) {
			t.Errorf("%s: the change is missed", after)
		}
		if got := memory.See(policy); got != want || !memory.HasSeen(policy) {
			t.Errorf("%s: got %q", after, got)
		}
	}
}

func TestQuestionHoldsNoAdviceForTheModel(t *testing.T) {
	p := openProject(t)
	keys := []string{
		`"actions": {"no-force-push": " ASK "}`,
		defines("ship", `"action": "Ask", "reason": "It ships. For good.", "env": {"STAGE": "prod"}`),
	}
	policy := configs{root: file(keys...)}.policy(p, Trusted)
	for command, want := range map[string]string{
		"git push -f origin x": "Guard no-force-push: `git push -f origin x`: a forced push overwrites history on the remote.",
		"source vars && ship":  "Guard x: `ship`: It ships. For good.",
	} {
		asks := judgeCommand(policy, p, command).Standing(guard.Ask)
		if got := asks.Question(); got != want+"\nAllow this call?" {
			t.Errorf("%s: got %q", command, got)
		}
		if got := asks.Refusal(Declined); len(got) < len(want)+len(Declined)+40 {
			t.Errorf("%s: the model gets no advice: %q", command, got)
		}
	}
}

func TestFileThatDoesNotParseIsOursOnlyByItsKeys(t *testing.T) {
	for text, isOurs := range map[string]bool{
		`{"runs": [{"loss": NaN}]}`:              false,
		"{\"note\": \"our rules\"}\n{\"n\": 2}":  false,
		`{"guards": [{"name": NaN}]}`:            true,
		`{guards: []}`:                           true,
		`{“Disable”: []}`:                        true,
		`{"checks" []}`:                          true,
		"<<<<<<< HEAD\n{\"rules\": []}\n=======": true,
	} {
		got, doubts := parseFile(filepath.Join("repo", ConfigName), text, "repo", false)
		isBroken := got != nil && got.fault != nil
		if isBroken != isOurs || (len(doubts) == 1) == isOurs {
			t.Errorf("%s: got %+v and %v", text, got, doubts)
		}
	}
}
