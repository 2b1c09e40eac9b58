package goal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/textfile"
)

const (
	shownTasks   = 20
	maxStoreSize = 16 << 20
)

// TaskSetup is what is known of pi-tasks in a session that has it.
type TaskSetup struct {
	// Scope is taskScope as pi-tasks read it, at the start of the session.
	Scope string `json:"scope"`
	// NoSessionFile says that Pi runs with --no-session.
	NoSessionFile bool `json:"noSessionFile,omitempty"`
}

var taskTools = []string{"TaskList", "TaskCreate", "TaskUpdate"}

// HasTasks reports whether pi-tasks' tools are among those registered.
func HasTasks(tools []string) bool {
	return slices.ContainsFunc(tools, func(tool string) bool { return slices.Contains(taskTools, tool) })
}

// TaskScope reads taskScope as pi-tasks does: strict JSON, the project's key over the global one.
func TaskScope(p *project.Project) string {
	config := map[string]any{}
	for _, dir := range []string{p.AgentDir, filepath.Join(p.Dir, ".pi")} {
		var keys map[string]any
		data, err := textfile.ReadBytes(paths.Join(dir, "tasks-config.json"), textfile.MaxSize)
		if err == nil && json.Unmarshal(data, &keys) == nil {
			maps.Copy(config, keys)
		}
	}
	if config["taskScope"] == nil {
		return "session"
	}
	return fmt.Sprint(config["taskScope"])
}

// storePath returns the file in which pi-tasks keeps the list, or "" when it keeps it in memory.
func (s TaskSetup) storePath(p *project.Project, session string) string {
	named := p.Env.Get("PI_TASKS")
	switch {
	case named == "off":
		return ""
	case filepath.IsAbs(named):
		return named
	case strings.HasPrefix(named, "."):
		return filepath.Join(p.Dir, named)
	case named != "":
		return p.InHome(".pi", "tasks", named+".json")
	case s.Scope == "memory":
		return ""
	case s.Scope != "session" && s.Scope != "session-global":
		return filepath.Join(p.Dir, ".pi", "tasks", "tasks.json")
	case s.NoSessionFile:
		return ""
	}
	name := "tasks-" + session + ".json"
	local := filepath.Join(p.Dir, ".pi", "tasks", name)
	if s.Scope == "session" || paths.Exists(local) {
		return local
	}
	key := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimPrefix(filepath.ToSlash(p.Dir), "/"))
	return paths.Join(p.AgentDir, "tasks", "sessions", "--"+key+"--", name)
}

// Tasks is a pi-tasks list. A nil *Tasks means that pi-tasks is not loaded.
type Tasks struct {
	Open      []Task // in progress, then ready, then blocked
	Completed int
	InMemory  bool  // the list cannot be seen
	Fault     error // the list cannot be read
}

// Task is an open task.
type Task struct {
	ID        string   `json:"id"`
	Subject   string   `json:"subject"`
	Status    string   `json:"status"`              // in_progress, ready or blocked
	BlockedBy []string `json:"blockedBy,omitempty"` // only blockers that exist and are unfinished
}

// Read reads the list afresh. It never writes, and takes no lock: pi-tasks replaces the file whole.
func (s TaskSetup) Read(p *project.Project, session string) *Tasks {
	path := s.storePath(p, session)
	// A change of scope reaches pi-tasks only when it next reads its config, which cannot be seen from here.
	if !paths.Exists(path) {
		changed := TaskSetup{Scope: TaskScope(p), NoSessionFile: s.NoSessionFile}
		path = changed.storePath(p, session)
	}
	if path == "" {
		return &Tasks{InMemory: true}
	}
	data, err := textfile.ReadBytes(path, maxStoreSize)
	if errors.Is(err, fs.ErrNotExist) {
		return &Tasks{}
	}
	var store struct{ Tasks []Task }
	_ = json.Unmarshal(data, &store) // a field of another type is left out, and the rest is read
	if store.Tasks == nil {
		return &Tasks{Fault: fmt.Errorf("%s: %w", p.Display(path), cmp.Or(err, errors.New("not a pi-tasks list")))}
	}
	return sortTasks(store.Tasks)
}

func sortTasks(records []Task) *Tasks {
	tasks := &Tasks{}
	open := map[string]Task{}
	for _, task := range records {
		switch {
		case task.ID == "":
		case task.Status == "completed":
			tasks.Completed++
		default:
			open[task.ID] = task
		}
	}
	for _, task := range open {
		task.Subject = diag.Clip(strings.Join(strings.Fields(task.Subject), " "), 200)
		task.BlockedBy = slices.DeleteFunc(task.BlockedBy, func(id string) bool { return open[id].ID == "" })
		switch {
		case task.Status == "in_progress":
		case len(task.BlockedBy) > 0:
			task.Status = "blocked"
		default:
			task.Status = "ready"
		}
		tasks.Open = append(tasks.Open, task)
	}
	rank := func(t Task) int { return slices.Index([]string{"in_progress", "ready", "blocked"}, t.Status) }
	slices.SortFunc(tasks.Open, func(a, b Task) int {
		return cmp.Or(rank(a)-rank(b), len(a.ID)-len(b.ID), cmp.Compare(a.ID, b.ID))
	})
	return tasks
}

// snapshot returns the <task_list> for a prompt, or "" when there is nothing to show.
func (t *Tasks) snapshot() string {
	switch {
	case t != nil && t.Fault != nil:
		return diag.Quoted("task_list", fmt.Sprintf("The list cannot be read: %v", t.Fault))
	case t == nil || len(t.Open)+t.Completed == 0:
		return ""
	}
	counts := map[string]int{}
	var lines []string
	for _, task := range t.Open {
		counts[task.Status]++
		line := fmt.Sprintf("#%s [%s] %s", task.ID, task.Status, task.Subject)
		if len(task.BlockedBy) > 0 {
			line += " (blocked by #" + strings.Join(task.BlockedBy, ", #") + ")"
		}
		lines = append(lines, diag.Clip(line, 400))
	}
	summary := fmt.Sprintf("%d ready, %d in progress, %d blocked, %d completed",
		counts["ready"], counts["in_progress"], counts["blocked"], t.Completed)
	return diag.Quoted("task_list", strings.Join(append([]string{summary}, diag.BriefLines(lines, shownTasks)...), "\n"))
}

// blindSpot tells the user why the task gate cannot do its work, or returns "".
func (t *Tasks) blindSpot(wanted bool) string {
	switch {
	case t == nil && wanted:
		return "pi-tasks is not loaded, so there is no task list to show or to hold up completion."
	case t == nil:
		return ""
	case t.InMemory:
		return "pi-tasks keeps its list in memory, where the task gate cannot see it: " +
			"open tasks will not hold up completion."
	case t.Fault != nil:
		return fmt.Sprintf("The task list cannot be read (%v). "+
			"The goal cannot complete until it is fixed, or you run /goal allow-open-tasks on.", t.Fault)
	}
	return ""
}
