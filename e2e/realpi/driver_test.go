//go:build realpi

// These tests run real Pi, offline and with a scratch home. Only the model is scripted.
// A broken guard lets its command run, so every command here is harmless in a scratch folder.
package realpi

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const patience = 60 * time.Second

var piBin, binary, repoRoot string

func TestMain(m *testing.M) {
	dir, _ := os.MkdirTemp("", "pirules-test")
	repoRoot, _ = filepath.Abs("../..")
	piBin, _ = filepath.Abs(cmp.Or(os.Getenv("PI_BIN"), "../../node_modules/.bin/pi"))
	binary = filepath.Join(dir, "pirules")
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, repoRoot)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	for _, step := range []*exec.Cmd{build, exec.Command(piBin, "--version")} {
		if out, err := step.CombinedOutput(); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n%s\nRun `make test`, which sets up Node and Pi.\n", step, err, out)
			os.Exit(1)
		}
	}
	code := m.Run()
	os.RemoveAll(dir)
	os.Exit(code)
}

type files = map[string]string

// world is a scratch home, a git repository and a scripted model.
type world struct {
	testing.TB
	*model
	home, repo string
	cwd        string
	env        []string
	settings   obj
	modelEntry obj
}

// newWorld writes the files ("~/" is the home) and runs "pirules install".
func newWorld(t *testing.T, s script, given files) *world {
	t.Parallel()
	w := bareWorld(t, s, given)
	w.run(binary, "install")
	return w
}

func bareWorld(t testing.TB, s script, given files) *world {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	w := &world{TB: t, model: newModel(t, s), home: filepath.Join(dir, "home"), repo: filepath.Join(dir, "repo")}
	w.cwd = w.repo
	w.settings = obj{"cacheWarming": "off", "retry": obj{"baseDelayMs": 10}}
	w.modelEntry = obj{"id": "model", "contextWindow": 128000}
	w.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + w.home, "PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1", "PI_TELEMETRY=0"}
	w.write(files{"~/.gitconfig": "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n", "README": "x\n"})
	w.write(given)
	w.run("git", "init", "-q")
	return w
}

func (w *world) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(w.home, rest)
	}
	return filepath.Join(w.repo, name)
}

func (w *world) logOnFailure(format string, args ...any) {
	w.Cleanup(func() {
		if w.Failed() {
			w.Logf(format, args...)
		}
	})
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) write(given files) {
	for name, text := range given {
		w.must(os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
		w.must(os.WriteFile(w.path(name), []byte(text), 0o755))
	}
}

// file returns a file's text, or "" when there is none.
func (w *world) file(name string) string {
	text, _ := os.ReadFile(w.path(name))
	return string(text)
}

// extension installs one of testdata's extensions for the user.
func (w *world) extension(name string) {
	source, err := os.ReadFile(filepath.Join("testdata", name+".ts"))
	w.must(err)
	w.write(files{"~/.pi/agent/extensions/" + name + ".ts": string(source)})
}

func (w *world) command(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 15*patience)
	w.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = w.cwd, w.env, time.Second
	return cmd
}

func (w *world) run(name string, args ...string) string {
	w.Helper()
	out, err := w.command(name, args...).CombinedOutput()
	if err != nil {
		w.Fatalf("%s %v: %v\n%s", name, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (w *world) piCommand(args ...string) *exec.Cmd {
	settings := obj{}
	_ = json.Unmarshal([]byte(w.file("~/.pi/agent/settings.json")), &settings) // keep what "pi install" has recorded
	maps.Copy(settings, w.settings)
	provider := obj{"baseUrl": w.URL + "/v1", "api": "openai-completions", "apiKey": "unused", "models": []obj{w.modelEntry}}
	for name, value := range map[string]obj{"settings": settings, "models": {"providers": obj{"scripted": provider}}} {
		text, _ := json.Marshal(value)
		w.write(files{"~/.pi/agent/" + name + ".json": string(text)})
	}
	return w.command(piBin, append([]string{"--model", "scripted/model"}, args...)...)
}

type printed struct {
	stdout, stderr string
	code           int
}

// print runs "pi -p".
func (w *world) print(args ...string) printed {
	var stdout, stderr bytes.Buffer
	cmd := w.piCommand(append([]string{"--print"}, args...)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	_ = cmd.Run()
	w.logOnFailure("pi -p: status %d\nstdout: %s\nstderr: %s", cmd.ProcessState.ExitCode(), &stdout, &stderr)
	return printed{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// requests checks how many requests the model has received, and returns them.
func (w *world) requests(want int) []request {
	w.Helper()
	got := w.received()
	if len(got) != want {
		for _, r := range got[max(0, len(got)-12):] {
			w.Logf("request %d ends with %.300q", r.n, r.last())
		}
		w.Fatalf("the model received %d requests, want %d", len(got), want)
	}
	return got
}

// counts checks how often a mark appears in each request.
func (w *world) counts(mark string, want ...int) {
	w.Helper()
	var got []int
	for _, r := range w.requests(len(want)) {
		got = append(got, r.count(mark))
	}
	if !slices.Equal(got, want) {
		w.Errorf("%s appears %v times in the requests, want %v", mark, got, want)
	}
}

// appendOnly checks that each request extends the one before, as a provider's prompt cache needs.
func (w *world) appendOnly(requests []request) {
	w.Helper()
	for i := 1; i < len(requests); i++ {
		before, after := requests[i-1], requests[i]
		same := func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }
		if before.tools != after.tools || len(after.raw) < len(before.raw) || !slices.EqualFunc(before.raw, after.raw[:len(before.raw)], same) {
			w.Errorf("request %d does not extend request %d", after.n, before.n)
		}
	}
}

func (w *world) has(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func (w *world) lacks(text, part string) {
	w.Helper()
	if strings.Contains(text, part) {
		w.Errorf("%q should not be in:\n%s", part, text)
	}
}

func (w *world) equal(got, want any) {
	w.Helper()
	if got != want {
		w.Errorf("got %#v, want %#v", got, want)
	}
}

func (w *world) waitFor(what string, done func() bool) {
	w.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatalf("timed out waiting for %s", what)
		}
	}
}

func (w *world) waitForRequests(n int) {
	w.Helper()
	w.waitFor(fmt.Sprint(n, " requests"), func() bool { return len(w.received()) >= n })
}

// session is Pi in RPC mode, which counts as having a UI.
type session struct {
	*world
	process *exec.Cmd
	stdin   io.WriteCloser
	stop    func()

	lock    sync.Mutex
	events  []obj
	answers []any // for the coming dialogs: true or false, or the label of a choice
	nextID  int
}

func (w *world) start(args ...string) *session {
	s := &session{world: w, process: w.piCommand(append([]string{"--mode", "rpc"}, args...)...)}
	var stderr bytes.Buffer
	s.process.Stderr = &stderr
	s.stdin, _ = s.process.StdinPipe()
	stdout, _ := s.process.StdoutPipe()
	w.must(s.process.Start())
	go s.listen(stdout)
	s.stop = sync.OnceFunc(func() {
		s.stdin.Close()
		timer := time.AfterFunc(5*time.Second, func() { _ = s.process.Process.Signal(syscall.SIGKILL) })
		_ = s.process.Wait()
		timer.Stop()
	})
	w.Cleanup(func() {
		s.stop()
		if errors := s.all("extension_error"); len(errors) > 0 {
			w.Errorf("extension errors: %v", errors)
		}
		w.logOnFailure("notices:\n%s\nstderr: %s", s.notices(), &stderr)
	})
	s.rpc("get_state", nil)
	return s
}

func (s *session) listen(stdout io.Reader) {
	lines := bufio.NewScanner(stdout)
	for lines.Buffer(nil, 1<<28); lines.Scan(); {
		var event obj
		if json.Unmarshal(lines.Bytes(), &event) != nil {
			continue
		}
		s.lock.Lock()
		s.events = append(s.events, event)
		field := map[any]string{"confirm": "confirmed", "select": "value"}[event["method"]]
		if field != "" && len(s.answers) > 0 {
			_ = json.NewEncoder(s.stdin).Encode(obj{"type": "extension_ui_response", "id": event["id"], field: s.answers[0]})
			s.answers = s.answers[1:]
		}
		s.lock.Unlock()
	}
}

func (s *session) answer(answers ...any) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.answers = answers
}

// all returns the events of a type, or the UI requests of a method.
func (s *session) all(kind string) (found []obj) {
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, event := range s.events {
		if event["type"] == kind || event["method"] == kind {
			found = append(found, event)
		}
	}
	return found
}

func (s *session) notices() string {
	var text strings.Builder
	for _, event := range s.all("notify") {
		fmt.Fprintln(&text, event["message"])
	}
	return text.String()
}

// footer returns the part of the footer that was last set, apart from the passing word of slow work.
func (s *session) footer() (text string) {
	for _, event := range s.all("setStatus") {
		if event["statusKey"] != "pirules-progress" {
			text, _ = event["statusText"].(string)
		}
	}
	return text
}

func (s *session) rpc(kind string, fields obj) (data obj) {
	s.Helper()
	s.lock.Lock()
	s.nextID++
	command := obj{"id": fmt.Sprint(s.nextID), "type": kind}
	maps.Copy(command, fields)
	err := json.NewEncoder(s.stdin).Encode(command)
	s.lock.Unlock()
	s.must(err)
	s.waitFor("the response to "+kind, func() bool {
		return slices.ContainsFunc(s.all("response"), func(response obj) bool {
			if response["id"] == command["id"] && response["success"] != true {
				s.Fatalf("%s: %v", kind, response["error"])
			}
			data, _ = response["data"].(obj)
			return response["id"] == command["id"]
		})
	})
	return data
}

// send does not wait for the run that it may start.
func (s *session) send(message string) { s.rpc("prompt", obj{"message": message}) }

func (s *session) settle(times int) {
	s.Helper()
	s.waitFor("agent_settled", func() bool { return len(s.all("agent_settled")) >= times })
}

// prompt sends a message or a command that starts a run, and waits for the run to end.
func (s *session) prompt(message string) {
	s.Helper()
	before := len(s.all("agent_settled"))
	s.send(message)
	s.settle(before + 1)
}

// slash runs a command that starts no run, and returns what it shows.
func (s *session) slash(command string) string {
	s.Helper()
	before := len(s.notices())
	s.send(command)
	return s.notices()[before:]
}

// escape does what Esc does in the terminal.
func (s *session) escape() {
	s.rpc("clear_queue", nil)
	s.rpc("abort", nil)
}

// entries returns the data of the session's custom entries of a type, each as JSON.
func (s *session) entries(customType string) (found []string) {
	for _, entry := range s.rpc("get_entries", nil)["entries"].([]any) {
		if entry := entry.(obj); entry["customType"] == customType {
			text, _ := json.Marshal(entry)
			found = append(found, string(text))
		}
	}
	return found
}

// userEntry returns the id of the user's message with this text.
func (s *session) userEntry(text string) string {
	for _, message := range s.rpc("get_fork_messages", nil)["messages"].([]any) {
		if message := message.(obj); message["text"] == text {
			return message["entryId"].(string)
		}
	}
	s.Fatalf("no user message %q", text)
	return ""
}
