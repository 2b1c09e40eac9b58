package goal

import (
	"strings"
	"testing"
	"time"
)

func TestRecordsThatDisagree(t *testing.T) {
	goalAt := func(status Status) *Goal { return &Goal{Objective: "x", Status: status, Started: epoch} }
	later := &Goal{Objective: "y", Status: Active, Started: epoch.Add(time.Hour)}
	for name, c := range map[string]struct {
		file    *Goal
		records Records
		decided Status // the goal that the event sees
		says    string
		bell    bool
		saved   *Goal // what the file holds afterwards, if that is not the goal that the event saw
	}{
		"both go on":              {goalAt(Active), Records{Session: goalAt(Active)}, Active, "", false, nil},
		"the file is lost":        {nil, Records{Session: goalAt(Active), Lost: true}, Paused, "state file was lost", false, nil},
		"a lost file of a pause":  {nil, Records{Session: goalAt(Paused), Lost: true}, Paused, "", false, nil},
		"a pause was not written": {goalAt(Active), Records{Session: goalAt(Paused)}, Paused, "", false, goalAt(Active)},
		"another Pi drives it":    {goalAt(Active), Records{Session: goalAt(Active), OtherPi: true}, Paused, "taken over", true, goalAt(Active)},
		"another Pi replaced it":  {later, Records{Session: goalAt(Active)}, Paused, "taken over", true, later},
		"another Pi paused it":    {goalAt(Paused), Records{Session: goalAt(Active), OtherPi: true}, Paused, "has opened this session", false, nil},
		"a command paused it":     {goalAt(Paused), Records{Session: goalAt(Active), Dated: true}, Paused, "", false, nil},
		"the session moved on":    {goalAt(Paused), Records{Session: goalAt(Complete)}, Complete, "", false, nil},
		"nothing can be saved":    {goalAt(Active), Records{Session: goalAt(Active), Unsaved: "the disk is full"}, Paused, "disk is full", true, nil},
		"an event was missed":     {goalAt(Active), Records{Session: goalAt(Active), Missed: true}, Paused, "failed during the run", false, nil},
	} {
		t.Run(name, func(t *testing.T) {
			m := Machine{Goal: c.file.Copy()}
			c.records.InRun = true
			step := m.Reconcile(c.records, epoch)
			stopped := step.Exit != nil
			if m.Goal.Status != c.decided || !strings.Contains(step.Notice, c.says) || step.Bell != c.bell {
				t.Errorf("the goal is %s, after %+v", m.Goal.Status, step)
			}
			if stopped != (c.says != "") || step.Stop != stopped {
				t.Errorf("stopped is %v, after %+v", stopped, step)
			}
			released := m.Release()
			if released != (c.saved != nil) || released && (!m.Goal.Is(c.saved) || m.Goal.Status != c.saved.Status) {
				t.Errorf("the file holds %+v", m.Goal)
			}
		})
	}
}

func TestAGoalThatIsResumedHereIsNotGivenBack(t *testing.T) {
	s := newScene(t, "x")
	step := s.Reconcile(Records{Session: s.Goal.Copy(), OtherPi: true}, s.now)
	s.Command("resume", Situation{World: s.world()})
	if step.Stop || s.Release() || !s.IsActive() {
		t.Errorf("after %+v: %s", step, s.Status())
	}
}
