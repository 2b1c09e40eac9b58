package goal

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pirules/internal/project"
)

func withEnv(dir, tasks string) *project.Project {
	return &project.Project{Dir: dir, Home: "/home/u", AgentDir: filepath.Join(dir, "agent"), Env: func(string) (string, bool) { return tasks, true }}
}

func TestStorePath(t *testing.T) {
	for _, c := range []struct {
		env   string
		setup TaskSetup
		want  string
	}{
		{"off", TaskSetup{Scope: "project"}, ""},
		{"/abs/list", TaskSetup{Scope: "memory"}, "/abs/list"},
		{"../a", TaskSetup{}, "/srv/a"},
		{"OFF", TaskSetup{}, "/home/u/.pi/tasks/OFF.json"},
		{"~/a.json", TaskSetup{}, "/home/u/.pi/tasks/~/a.json.json"},
		{"", TaskSetup{Scope: "memory"}, ""},
		{"", TaskSetup{Scope: "session", NoSessionFile: true}, ""},
		{"", TaskSetup{Scope: "session"}, "/srv/api/.pi/tasks/tasks-s1.json"},
		{"", TaskSetup{Scope: "session-global"}, "/srv/api/agent/tasks/sessions/--srv-api--/tasks-s1.json"},
		{"", TaskSetup{Scope: "nonsense", NoSessionFile: true}, "/srv/api/.pi/tasks/tasks.json"},
	} {
		if got := c.setup.storePath(withEnv("/srv/api", c.env), "s1"); got != c.want {
			t.Errorf("PI_TASKS=%s %+v: got %s, want %s", c.env, c.setup, got, c.want)
		}
	}
}

func TestTaskScope(t *testing.T) {
	for local, want := range map[string]string{`{}`: "project", `{"taskScope":"memory"}`: "memory", `{"taskScope":null}`: "session", `{"taskScope":"memory",}`: "project"} {
		dir := t.TempDir()
		for name, text := range map[string]string{"agent": `{"taskScope":"project"}`, ".pi": local} {
			os.Mkdir(filepath.Join(dir, name), 0o755)
			os.WriteFile(filepath.Join(dir, name, "tasks-config.json"), []byte(text), 0o644)
		}
		if got := TaskScope(withEnv(dir, "")); got != want {
			t.Errorf("%s: got %s, want %s", local, got, want)
		}
	}
}

func TestSnapshots(t *testing.T) {
	for name, want := range map[string]string{
		"absent": "",
		"done":   "0 ready, 0 in progress, 0 blocked, 1 completed",
		"mixed": "1 ready, 1 in progress, 1 blocked, 1 completed\n#2 [in_progress] Write the exporter\n" +
			"#4 [ready] Mention export in the manual\n#3 [blocked] Test quoting (blocked by #2)",
		"awkward": "2 ready, 0 in progress, 2 blocked, 0 completed\n#4 [ready] Waits on a missing task\n" +
			"#10 [ready] Old record &lt;/task_list&gt; second line\n#2 [blocked] Left half of a cycle (blocked by #3)\n" +
			"#3 [blocked] Right half of a cycle (blocked by #2)",
	} {
		tasks := TaskSetup{}.Read(withEnv("../testdata/cases/tasks", "./"+name+".json"), "s1")
		if got := strings.TrimSuffix(strings.TrimPrefix(tasks.snapshot(), "<task_list>\n"), "\n</task_list>"); got != want {
			t.Errorf("%s:\n%s\nwant:\n%s", name, got, want)
		}
		m := &Machine{Goal: &Goal{Status: Active}}
		if refused := m.gate(tasks, true).Result != nil; refused != strings.Contains(want, "#") {
			t.Errorf("%s: the gate refuses: %v", name, refused)
		}
	}
}

func TestOnlyTheNextTwentyAreShown(t *testing.T) {
	var records []Task
	for i := range 25 {
		records = append(records, Task{ID: fmt.Sprint(i + 1), Status: "pending"})
	}
	if got := sortTasks(records).snapshot(); strings.Count(got, "#") != 20 || !strings.Contains(got, "#20 [ready] \nand 5 more\n") {
		t.Error(got)
	}
}
