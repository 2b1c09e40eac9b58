package rules

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pirules/internal/project"
)

type files = map[string]string

// newProject writes files into a repository or, after "~/", into a separate home.
func newProject(t *testing.T, given files) *project.Project {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	env := func(name string) (string, bool) {
		if name == "HOME" || name == "USERPROFILE" {
			return filepath.Join(dir, "home"), true
		}
		return "", false
	}
	os.MkdirAll(filepath.Join(dir, "repo", ".git"), 0o755)
	p, err := project.Open(filepath.Join(dir, "repo"), env)
	if err != nil {
		t.Fatal(err)
	}
	write(p, given)
	return p
}

func write(p *project.Project, given files) {
	for name, text := range given {
		os.MkdirAll(filepath.Dir(p.Abs(name)), 0o755)
		os.WriteFile(p.Abs(name), []byte(text), 0o644)
	}
}

// session plays the host: it calls the engine as the hook does, and keeps what the model can see.
type session struct {
	project *project.Project
	memory  Memory
	context []string
	window  Window
}

// step does one thing, and describes the result.
func (s *session) step(action string) string {
	c := Open(s.project, Host{Window: s.window})
	s.memory.See(s.context)
	switch action {
	case "read", "edit":
		wait := c.Await(&s.memory, c.Matching([]Touch{{Tool: action, Path: s.project.Abs("src/a.ts")}}))
		switch {
		case wait == "":
			return "runs"
		case strings.Contains(wait, "<pirules-rule"):
			return "told"
		}
		return "waits"
	case "end", "drop": // the end of a turn, whose message another extension may drop
		message := c.DeliverAtTurnEnd(&s.memory)
		if message == nil {
			return "nothing"
		}
		if action == "end" {
			s.context = append(s.context, message.IDs...)
		}
		if message.Notice != "" {
			return "pointed"
		}
		if strings.Contains(message.Content, "replaces=") {
			return "replaced"
		}
		return "sent"
	case "compact":
		s.context = nil
		s.memory.Renew(nil)
	case "reload":
		s.memory.Restart()
	case "grow":
		write(s.project, files{".pi/rules/api.md": "---\npaths: src\n---\n" + strings.Repeat("word", 30_000)})
	case "fill":
		s.window = Window{Size: 128_000, Used: 120_000}
	case "clear":
		s.window = Window{Size: 128_000}
	case "revise":
		write(s.project, files{".pi/rules/api.md": "---\npaths: src\n---\nRevised."})
	}
	return ""
}

func TestLifeOfARule(t *testing.T) {
	for name, steps := range map[string]string{
		"a read runs, and loads it once": "read:runs end:sent read:runs edit:runs end:nothing",
		"an untouched rule stays out":    "end:nothing",
		"edits wait until it is in":      "edit:waits edit:waits end:sent edit:runs",
		"an edit beside a read waits":    "read:runs edit:waits end:sent edit:runs",
		"dropped once, it is sent again": "edit:waits drop:sent edit:waits end:sent edit:runs",
		"dropped twice, edits stop waiting": "edit:waits drop:sent edit:waits drop:sent edit:told drop:nothing " +
			"edit:runs drop:nothing edit:runs",
		"dropped reads stop too": "read:runs drop:sent read:runs drop:sent read:runs drop:nothing",
		"compaction gives it a new chance": "edit:waits drop:sent edit:waits drop:sent edit:told edit:runs " +
			"compact edit:waits end:sent",
		"it returns at its next match":       "read:runs end:sent compact end:nothing edit:waits end:sent edit:runs",
		"a short rule enters a full context": "fill edit:waits end:sent edit:runs",
		"a long one is pointed to":           "grow fill edit:runs end:pointed edit:runs end:nothing",
		"and only once":                      "grow fill edit:runs end:pointed reload edit:runs end:nothing",
		"until there is room":                "grow fill edit:runs end:pointed compact clear edit:waits end:sent edit:runs",
		"one that overflows twice is pointed to": "edit:waits end:sent compact edit:waits end:sent compact " +
			"edit:runs end:pointed edit:runs compact edit:runs",
		"one that was used is not":          strings.Repeat("edit:waits end:sent edit:runs compact ", 4),
		"an unchanged rule is not repeated": "read:runs end:sent reload edit:runs end:nothing",
		"a revision waits for a reload":     "read:runs end:sent revise edit:runs reload edit:waits end:replaced edit:runs",
	} {
		t.Run(name, func(t *testing.T) {
			s := &session{project: newProject(t, files{".pi/rules/api.md": "---\npaths: src\n---\nText."})}
			for i, step := range strings.Fields(steps) {
				action, want, _ := strings.Cut(step, ":")
				got := s.step(action)
				if got != want {
					t.Fatalf("step %d, %s: got %q", i+1, step, got)
				}
			}
		})
	}
}

// A memory that has not changed is not written.
func TestPendingRuleChangesNothing(t *testing.T) {
	p := newProject(t, files{".pi/rules/api.md": "---\npaths: src\n---\nText."})
	var memory Memory
	for i, step := range []struct {
		tool, file string
		pending    int
	}{
		{"read", "src/a", 1},
		{"read", "src/a", 1},
		{"read", "src/b", 2},
		{"read", "src/c", 3},
		{"read", "src/d", 3},
		{"edit", "src/a", 4},
		{"edit", "src/a", 4},
		{"write", "src/e", 4},
	} {
		c := Open(p, Host{})
		c.Await(&memory, c.Matching([]Touch{{Tool: step.tool, Path: p.Abs(step.file)}}))
		if len(memory.Pending) != step.pending || memory.Sent != nil || memory.Unused != nil {
			t.Fatalf("after step %d: %+v", i+1, memory)
		}
	}
}
