package goal

import (
	"encoding/json"
	"os"
	"slices"
	"testing"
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
	if got.Goal.TokensUsed != 1234 || got.Goal.TurnBudget != 200 || !slices.Equal(got.Goal.Checks, []string{"make test"}) {
		t.Errorf("got %+v", got.Goal)
	}
	if step := got.BeforeSettle(Stop{}, worldAt(epoch, "")); !step.Continue {
		t.Errorf("the goal does not go on: %+v", step)
	}
}
