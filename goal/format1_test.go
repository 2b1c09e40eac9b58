package goal

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"testing"
	"time"
)

func TestReleasedStateOpensWhole(t *testing.T) {
	var file struct {
		Data struct{ Goal json.RawMessage }
	}
	text, _ := os.ReadFile("../testdata/state/v1/session.json")
	json.Unmarshal(text, &file)
	got, err := FromFormat1(file.Data.Goal)
	if err != nil {
		t.Fatal(err)
	}
	run := Run{Phase: Working, Involved: true, Stretch: Stretch{Cause: byContinuation, Turns: 1, Actions: 1}}
	watch := Watch{Stall: Stall{Recent: []string{"abc"}, Stale: 1, Waited: 30 * time.Second}, Failure: "def", Failures: 1, Unpriced: true}
	if got.Goal.TokensUsed != 1234 || got.LastWords != "working" || !reflect.DeepEqual(got.Run, run) || !reflect.DeepEqual(got.Watch, watch) {
		t.Errorf("got %+v", got)
	}
}

func TestFlagsOfFormat1BecomeAPhase(t *testing.T) {
	for _, c := range []struct {
		status    Status
		run       string
		phase     Phase
		turnsLeft int
	}{
		{Active, `{"driven":true}`, Working, 0},
		{Active, `{"briefDue":true}`, Briefing, 0},
		{Paused, `{"involved":true}`, Idle, 0},
		{Paused, `{"grace":1,"midTurn":true}`, Stopping, 1},
		{Complete, `{"grace":9}`, WindingDown, 9},
		{BudgetLimited, `{"grace":2,"wrapUpDue":true}`, WrapUpDue, 2},
		{BudgetLimited, `{"grace":2,"wrapUpDue":true,"chat":true}`, Chatting, 2},
	} {
		got, err := FromFormat1(fmt.Appendf(nil, `{"goal":{"objective":"x","status":%q},"run":%s}`, c.status, c.run))
		if err != nil || got.Run.Phase != c.phase || got.Run.TurnsLeft != c.turnsLeft {
			t.Errorf("%s %s: got %+v (%v)", c.status, c.run, got.Run, err)
		}
	}
}
