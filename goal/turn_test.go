package goal

import (
	"strings"
	"testing"
	"time"
)

func TestTheEndOfATurn(t *testing.T) {
	work := Turn{Usage: Usage{Tokens: 100}, Calls: []Call{{Tool: "read"}}, Continues: true}
	talk := Turn{Usage: Usage{Tokens: 100}, Text: "words"}
	chat := work
	chat.Prompted = true
	for name, c := range map[string]struct {
		goal   string
		turns  []Turn
		status Status
		tokens float64
	}{
		"work goes on":                     {"x", []Turn{work, talk}, Active, 200},
		"no tool calls pauses":             {"x", []Turn{talk}, Paused, 100},
		"chat after a limit is not billed": {"--turns 1 x", []Turn{talk, chat, work, talk}, BudgetLimited, 100},
		"the wrap-up is billed":            {"--turns 1 x", []Turn{work, chat, talk}, BudgetLimited, 300},
	} {
		m := &Machine{}
		m.Command(c.goal, situation(epoch))
		for _, turn := range c.turns {
			m.TurnEnd(turn, noTasks, epoch)
		}
		m.BeforeSettle("completed", false, noTasks, epoch)
		if m.Goal.Status != c.status || m.Goal.TokensUsed != c.tokens {
			t.Errorf("%s: got %+v", name, m.Goal)
		}
	}
}

func TestAGoalReplacedDuringItsChecksIsNotCompleted(t *testing.T) {
	m := &Machine{}
	m.Command("first", situation(epoch))
	checked := *m.Goal
	later := situation(epoch.Add(time.Second))
	later.Answer = new(true)
	m.Command("second", later)
	result, _ := m.Finish(&checked, nil, nil, later.Now)
	if !strings.Contains(result.Text, "goal_replaced") || m.Goal.Status != Active {
		t.Errorf("got %+v", result)
	}
}
