package checkpoint

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pirules/internal/filetime"
	"pirules/internal/git/gittest"
	"pirules/internal/project"
	"pirules/internal/tree"
	"pirules/state/copies"
)

// scene is a repository with one commit, in which sessions run real scripts.
type scene struct {
	gittest.Repo
	project *project.Project
	since   time.Time
}

func newScene(t *testing.T, setUp string) *scene {
	t.Parallel()
	s := &scene{Repo: gittest.New(t)}
	home := filepath.Join(filepath.Dir(s.Dir), "home")
	s.project, _ = project.Open(s.Dir, func(name string) (string, bool) {
		if name == "HOME" {
			return home, true
		}
		return gittest.Env(name)
	})
	s.Write("a.txt", "a\n")
	s.Write("src/b.txt", "b\n")
	s.Write(".gitignore", ".env\ndata/\ndist/\n")
	s.Commit("first")
	s.sh(setUp)
	return s
}

// tick waits until files get a later time than any has now.
func tick() {
	for now := time.Now(); !filetime.Now().After(now); {
		time.Sleep(time.Millisecond)
	}
}

func (s *scene) must(err error) {
	s.T.Helper()
	if err != nil {
		s.T.Fatal(err)
	}
}

func (s *scene) sh(script string) {
	s.T.Helper()
	shell := exec.Command("sh", "-ec", script)
	shell.Dir = s.Dir
	shell.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=T", "GIT_COMMITTER_NAME=T", "EMAIL=t@example.com",
		"GIT_ALLOW_PROTOCOL=file",
	}
	if output, err := shell.CombinedOutput(); err != nil {
		s.T.Fatalf("%s: %v\n%s", script, err, output)
	}
	tick()
}

func (s *scene) session(id string) Session { return Of(s.project, id) }

func (s *scene) take(root string) Result {
	s.T.Helper()
	result, err := s.session("").Take(root, Options{Tells: true})
	s.must(err)
	s.must(result.Unkept)
	return result
}

func (s *scene) message() {
	s.T.Helper()
	s.since = time.Now()
	s.must(s.session("s").Note(s.session("s").NewRecord(copies.Message, s.since)))
	s.take(s.Dir)
	tick()
}

// begin logs a call. One that names no file can write anything.
func (s *scene) begin(session Session, names ...string) {
	s.T.Helper()
	call := session.NewRecord(copies.Call, time.Now())
	call.Blind, call.Host = len(names) == 0, os.Getpid()
	for i, name := range names {
		names[i] = s.Path(name)
	}
	w, err := session.Store().Write()
	s.must(err)
	defer w.Close()
	w.Keep(&call, copies.Find(names), tree.MaxFileSize)
	s.must(session.Append(w, &call))
}

func (s *scene) end(session Session, places ...string) {
	s.T.Helper()
	ended, err := session.EndCalls(Turn{Checkouts: session.CheckoutsAt(places)}, time.Now())
	s.must(err)
	for _, root := range ended.Checkouts {
		s.take(root)
	}
	tick()
}

func (s *scene) turn(id, script string, names ...string) {
	s.T.Helper()
	s.begin(s.session(id), names...)
	s.sh(script)
	s.end(s.session(id))
}

func (s *scene) work() tree.Work {
	s.T.Helper()
	work, err := s.session("s").Work(s.since, Options{})
	s.must(err)
	return work
}

func (s *scene) name(path string) string {
	name, _ := filepath.Rel(s.Dir, path)
	return name
}

// changes describes each change as "name: before>after", with "-" for no file and a mark for another author.
func (s *scene) changes() string {
	s.T.Helper()
	reader := s.session("s").Store().Reader(s.project.Env)
	defer reader.Close()
	text := func(change tree.Change, version tree.Version) string {
		content, err := reader.Read(change.Path, version)
		switch {
		case err != nil:
			return "?"
		case !version.Exists():
			return "-"
		}
		return strings.ReplaceAll(strings.TrimSpace(string(content)), "\n", "+")
	}
	marks := map[tree.Author]string{tree.Nobody: " (nobody)", tree.Unsure: " (unsure)", tree.Another: " (another)"}
	var lines []string
	for _, change := range s.work().Changes {
		lines = append(lines, fmt.Sprintf("%s: %s>%s%s",
			s.name(change.Path), text(change, change.Before), text(change, change.After), marks[change.Author]))
	}
	return strings.Join(lines, "; ")
}

func (s *scene) losses() string {
	s.T.Helper()
	loss, err := s.session("s").TellLosses(s.since, time.Now())
	s.must(err)
	return strings.Join(loss.Work().Names(s.name), "; ")
}

func (s *scene) expect(what string, got, want any) {
	s.T.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.T.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}
