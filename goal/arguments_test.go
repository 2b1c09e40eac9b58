package goal

import (
	"fmt"
	"strings"
	"testing"

	"pirules/internal/diag"
)

func TestRequests(t *testing.T) {
	const defaults = " Limits: 500 turns. []"
	for text, want := range map[string]string{
		"  ":                          "status ",
		"PAUSE":                       "pause ",
		"Stop":                        "stop ",
		"task 3":                      "task 3" + defaults,
		"add 2FA":                     "add 2FA" + defaults,
		"log hours":                   "log hours" + defaults,
		"log":                         "log ",
		"edit ship  v2":               "edit ship  v2",
		"--turns 500 edit the README": "edit the README" + defaults,
		`check add go test "a b"`:     `check add go test "a b"`,
		`Check Add "make test"`:       "check add make test",
		`check add "./my test" -v`:    `check add "./my test" -v`,
		"check the links":             "check the links" + defaults,
		"stop the memory leak":        "stop the memory leak" + defaults,
		"list all endpoints":          "list all endpoints" + defaults,
		"tests":                       "tests" + defaults,
		"refactor":                    "refactor" + defaults,
		"add --verbose":               "add --verbose" + defaults,
		"show the cart's total":       "show the cart's total" + defaults,
		"set up CI":                   "set up CI" + defaults,
		"log 5xx errors":              "log 5xx errors" + defaults,
		"修复测试":                        "修复测试" + defaults,
		"-- done":                     "done" + defaults,
		"run pytest --timeout 30 --maxfail 1 --max-warnings 0": "run pytest --timeout 30 --maxfail 1 --max-warnings 0" + defaults,
		"Tokens 50k":                  "tokens 50k",
		"pause the cron job":          "pause the cron job" + defaults,
		"time the slow tests":         "time the slow tests" + defaults,
		"-- pause":                    "pause" + defaults,
		"-- add a --tokens flag":      "add a --tokens flag" + defaults,
		"add a --verbose flag":        "add a --verbose flag" + defaults,
		"- one\n- two":                "- one\n- two" + defaults,
		"Tasks then rest":             tasksObjective + " then rest" + defaults,
		"--tokens 50,000 tasks":       tasksObjective + " Limits: 500 turns, 50k tokens. []",
		"--tokens=1.5M --turns off x": "x Limits: 1.5M tokens. []",
		"--cost $2.50 --time=90m x":   "x Limits: 500 turns, $2.50, 1h30m. []",
		"--time 90 x":                 "x Limits: 500 turns, 1h30m. []",
		"--time 2 hours x":            "x Limits: 500 turns, 2h. []",
		"--time 1d second try":        "second try Limits: 500 turns, 24h. []",
		"--command-time 2 h x":        "x Limits: 500 turns, 2h for each command. []",
		"time 2 hours":                "time 2 hours",
		"--review src/a.go":           "src/a.go" + defaults,
		"—turns 3 x":                  "x Limits: 3 turns. []",

		`--check "go test ./..." --check='a "b"' --check “c d” --check "e \"f\"" x`: `x Limits: 500 turns. ["go test ./..." "a \"b\"" "c d" "e \"f\""]`,
	} {
		name, argument := cutSubcommand(strings.TrimSpace(text), true)
		got := name + " " + argument
		if g, err := parseGoal(argument); name == "" && err == nil {
			got = fmt.Sprintf("%s %s %q", g.Objective, g.limits(), g.Checks)
		}
		if got != want {
			t.Errorf("%q\n got: %s\nwant: %s", text, got, want)
		}
	}
}

func TestSubcommands(t *testing.T) {
	for text, want := range map[string]string{
		"Stop": "Goal cleared.", "cancel": "Goal cleared.", "off": "Goal cleared.", "continue": "Goal resumed.",
		"edit -- add --turns": "Objective: add --turns\n", "time 2  hours": "Limits: 500 turns, 2h.",
		"check add make": "Check: make", "check": "no checks",
	} {
		s := newScene(t, "x")
		s.command("pause")
		if s.command(text); !strings.Contains(s.last.Notice, want) {
			t.Errorf("%q: got %q, want %q", text, s.last.Notice, want)
		}
	}
}

func TestBadRequests(t *testing.T) {
	for text, want := range map[string]string{
		"--tokens 0 x": "not a usable", "--tokens -5 x": "not a usable", "--tokens 1e6 x": "not a usable", "--tokens 50kb x": "not a usable",
		"--tokens 1,5M x": "not a usable", "--tokens 50.000 x": "not a usable", "--time soon x": "not a usable", "--cost NaN x": "not a usable",
		"--token 5 x": `did you mean "tokens"`, "ship --tokens 5k": "inside the objective", "tasks --turns=3": "inside the objective",
		"--tokens 5k": "objective is missing", "--tokens --turns 3 x": "needs a value", "--turns 1 --turns 2 x": "twice",
		`--check "open x`: "must end with its quote", "--tokens 9k resume": "takes no flags",
		"puase": "did you mean /goal pause", "resum": "did you mean /goal resume", "Status?": "did you mean /goal status",
		"edti": "did you mean /goal edit", "--time 0 hours x": "not a usable",
		"task": "did you mean /goal tasks", "token 50k": "did you mean /goal tokens", "stop the goal now": "did you mean /goal stop",
		"list": "did you mean /goal log", "Done.": "did you mean /goal clear", "/pause": "did you mean /goal pause",
		"?": "did you mean /goal help", "...": "did you mean /goal help", "the goal": "did you mean /goal help",
		"log --full": "did you mean /goal log", "pause 10m": "did you mean /goal pause", "clear --force": "did you mean /goal clear",
		"show status": "did you mean /goal status", "set tokens 100k": "did you mean /goal tokens",
		"checks add make test": "did you mean /goal check add", "ship (--max-iterations 3)": "would limit nothing",
		"ship --max-iterations 3": "would limit nothing", "ship --maxTurns=3": "would limit nothing",
		"ship --token-budget 5k": "would limit nothing", "ship —budget 5": "would limit nothing",
		"edit y --max-budget-usd 5": "would limit nothing", "--max-iterations 3 x": "unknown flag",
		"--command-time off x": "from 1s to 24h", "--command-time 25h x": "from 1s to 24h", "--review=gpt x": "names no model",
		"edit": "objective is missing", "edit --turns 3 x": "takes no flags", "check add": "command is missing",
		strings.Repeat("é", MaxObjective+1): "the limit is 4,000",
	} {
		s := newScene(t, "x")
		if s.command(text); s.last.Level != diag.Error || !strings.Contains(s.last.Notice, want) {
			t.Errorf("%.40q: got %s, want %s", text, s.last.Notice, want)
		}
	}
	if _, err := parseGoal(strings.Repeat("é", MaxObjective)); err != nil {
		t.Error(err)
	}
}

func FuzzCommand(f *testing.F) {
	for _, seed := range []string{`--tokens=1.5k --check "a \" b" -- x`, "cost $1,000.50", "—time 1h tasks now", "edit -- y", "check add 'a'", "puase it"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m := &Machine{}
		in := Situation{World: worldAt(epoch, "")}
		m.Command("first", in)
		before := asJSON(m)
		in.Answer = new(true)
		if step := m.Command(text, in); step.Level == diag.Error && asJSON(m) != before {
			t.Fatalf("the error %q changed the goal", step.Notice)
		}
	})
}

func TestEditIsAnObjectiveWithNoGoalToEdit(t *testing.T) {
	s := newScene(t, "edit the README")
	s.update("")
	s.command("edit the manual")
	if s.Goal.Objective != "edit the manual" || s.Goal.Status != Active {
		t.Errorf("got %+v", s.Goal)
	}
}

func TestTheReviewersModel(t *testing.T) {
	for text, want := range map[string]string{"x": "", "--review a/b x": SessionModel, "--review=a/b/c --turns 3 x": "a/b/c"} {
		g, err := parseGoal(text)
		if err != nil || g.Review != want {
			t.Errorf("%q gives %+v (%v)", text, g, err)
		}
	}
}
