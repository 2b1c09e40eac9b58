package goal

import (
	"strings"
	"testing"
)

func (s *scene) report() *Report {
	report := &Report{Place: Place{Driver: Driver{Pid: 1}}}
	report.Update(s.snapshot())
	return report
}

func TestAGoalsState(t *testing.T) {
	for name, c := range map[string]struct {
		play       func(*scene)
		want, gone string
	}{
		"at work":     {func(*scene) {}, "running", "left behind by a Pi that has died"},
		"a question":  {func(s *scene) { s.wait(0) }, "waiting for you: the build", "while waiting: the build"},
		"a timed one": {func(s *scene) { s.wait(60) }, "waiting until " + clock(epoch.Add(seconds(60))) + ": the build", "left behind"},
		"paused":      {func(s *scene) { s.command("pause") }, "paused: you asked for it", "paused"},
		"at a limit":  {func(s *scene) { s.command("turns 1"); s.do(s.look()) }, "paused: it reached its limit of 1 turns", "paused"},
		"complete":    {func(s *scene) { s.update("") }, "ended, complete", "ended, complete"},
	} {
		s := newScene(t, "x")
		c.play(s)
		report := s.report()
		got := report.State()
		report.FindDriver("that of a later process")
		if got != c.want || !strings.Contains(report.State(), c.gone) {
			t.Errorf("%s: %q, and with no Pi %q", name, got, report.State())
		}
	}
}

func TestTheReportHasTheLastWordsOnce(t *testing.T) {
	s := newScene(t, "x")
	s.turn(Turn{Text: strings.Repeat("é", 9000) + "\nNow DB_PASS=hunter2 works.", Calls: []Call{s.look()}})
	s.do(s.look())
	if text := s.report().Text(Brief, true); !strings.HasSuffix(text, "é Now DB_PASS=[redacted] works.”") || len(text) > 1000 {
		t.Errorf("the report is %s", text)
	}
	times(3, func() { s.say("Which port?") })
	if report := s.report(); strings.Count(report.Headline()+report.Text(Brief, true), "Which port?") != 1 {
		t.Errorf("the report is %s\n%s", report.Headline(), report.Text(Brief, true))
	}
}
