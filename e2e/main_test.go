package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"pirules/cmd"
	"pirules/hook"
	"pirules/state"
)

var update = flag.Bool("update", false, "rewrite expected output, and the JSON Schemas")

// TestMain puts the real command on PATH as "pirules".
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"pirules": cmd.Execute}) }

// TestScripts runs testdata/script. $WORK/repo is a git repository, $WORK/home the home, and scripts start in the former.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("SESSION", "s1")
			env.Cd = filepath.Join(env.WorkDir, "repo")
			gitDir := filepath.Join(env.Cd, ".git")
			return cmp.Or(os.MkdirAll(gitDir, 0o755), os.WriteFile(filepath.Join(gitDir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o644))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// hook <event> [<fields as JSON>] sends $SESSION too.
			"hook": func(ts *testscript.TestScript, neg bool, args []string) {
				scriptHook(ts, neg, args[0], obj{}, args[1:])
			},
			// run <command> [<fields>] is a bash tool_call. Nothing is run.
			"run": func(ts *testscript.TestScript, neg bool, args []string) {
				scriptHook(ts, neg, "tool_call", obj{"toolName": "bash", "input": obj{"command": args[0]}}, args[1:])
			},
			// call <tool> <path> [<fields>] is a file tool's tool_call.
			"call": func(ts *testscript.TestScript, neg bool, args []string) {
				scriptHook(ts, neg, "tool_call", obj{"toolName": args[0], "input": obj{"path": args[1]}}, args[2:])
			},
			// ran <command> <output> [failed] is the turn_end after one bash call.
			"ran": func(ts *testscript.TestScript, neg bool, args []string) {
				call := obj{"toolName": "bash", "input": obj{"command": args[0]}, "output": args[1], "isError": len(args) > 2}
				scriptHook(ts, neg, "turn_end", obj{"calls": []obj{call}, "usage": obj{"input": 100, "output": 10}}, nil)
			},
			// goal <text> [<fields>] is /goal.
			"goal": func(ts *testscript.TestScript, neg bool, args []string) {
				scriptHook(ts, neg, "command", obj{"name": "goal", "args": args[0]}, args[1:])
			},
			// status <code> <program> [<args>...] checks an exact exit status.
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				code := 0
				if err := ts.Exec(args[1], args[2:]...); err != nil {
					fmt.Sscanf(err.Error(), "exit status %d", &code)
				}
				if fmt.Sprint(code) != args[0] {
					ts.Fatalf("exit status %d, want %s", code, args[0])
				}
			},
		},
	})
}

type obj = map[string]any

func scriptHook(ts *testscript.TestScript, neg bool, event string, payload obj, fields []string) {
	payload["sessionId"] = ts.Getenv("SESSION")
	for _, more := range fields {
		ts.Check(json.Unmarshal([]byte(more), &payload))
	}
	text, err := json.Marshal(payload)
	ts.Check(err)
	if err := ts.Exec("sh", "-c", `printf %s "$1" | pirules hook "$0"`, event, string(text)); (err != nil) != neg {
		ts.Fatalf("pirules hook %s: %v", event, err)
	}
}

// sandbox is a scratch home and repository, for tests that drive the binary from Go.
type sandbox struct {
	*testing.T
	home, repo string
	env        []string
}

func newSandbox(t *testing.T, files map[string]string) *sandbox {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	s := &sandbox{T: t, home: filepath.Join(dir, "home"), repo: filepath.Join(dir, "repo")}
	s.env = []string{"HOME=" + s.home, "PATH=" + os.Getenv("PATH")}
	s.write(".git/HEAD", "ref: refs/heads/main\n")
	for name, text := range files {
		s.write(name, text)
	}
	return s
}

func (s *sandbox) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// path resolves a name in the repository or, after "~/", in the home, and makes its folder.
func (s *sandbox) path(name string) string {
	path := filepath.Join(s.repo, name)
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		path = filepath.Join(s.home, rest)
	}
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	return path
}

func (s *sandbox) write(name, text string) { s.must(os.WriteFile(s.path(name), []byte(text), 0o644)) }

func (s *sandbox) command(stdin []byte, args ...string) *exec.Cmd {
	cmd := exec.Command("pirules", args...)
	cmd.Dir, cmd.Env, cmd.Stdin = s.repo, s.env, bytes.NewReader(stdin)
	return cmd
}

// killWithin starts a command, kills it at a random moment of its lifetime, and reports whether it still ran.
func (s *sandbox) killWithin(victim *exec.Cmd, lifetime time.Duration, random *rand.Rand) bool {
	s.Helper()
	s.must(victim.Start())
	time.Sleep(time.Duration(random.Float64() * float64(lifetime)))
	victim.Process.Kill()
	return victim.Wait() != nil
}

// hook sends a payload, with the session "s1" unless it names another.
func (s *sandbox) hook(event string, payload obj) (verdict hook.Verdict) {
	s.Helper()
	if _, named := payload["sessionId"]; !named {
		payload["sessionId"] = "s1"
	}
	text, _ := json.Marshal(payload)
	var stderr bytes.Buffer
	cmd := s.command(text, "hook", event)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err = cmp.Or(err, json.Unmarshal(out, &verdict)); err != nil || stderr.Len() > 0 {
		s.Errorf("pirules hook %s: %v\n%.500s", event, err, &stderr)
	}
	return verdict
}

func bashCall(command string) obj { return obj{"toolName": "bash", "input": obj{"command": command}} }

func fileCall(tool, path string) obj { return obj{"toolName": tool, "input": obj{"path": path}} }

func content(v hook.Verdict) string {
	if v.Message == nil {
		return ""
	}
	return v.Message.Content
}

func scoped(glob, body string) string { return fmt.Sprintf("---\npaths: %q\n---\n%s\n", glob, body) }

func goalCommand(text string) obj { return obj{"name": "goal", "args": text} }

func (s *sandbox) store() state.Store { return state.Store{Dir: s.path("~/.pi/agent/pirules")} }

func (s *sandbox) stateFile(session string) string {
	path := s.store().Path(state.Key{Session: session, Project: s.repo})
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	return path
}

// expect checks a verdict's decision, and that its JSON holds each of the parts.
func (s *sandbox) expect(v hook.Verdict, decision hook.Decision, parts ...string) {
	s.Helper()
	text, _ := json.Marshal(v)
	for _, part := range append(parts, `"decision":"`+string(decision)+`"`) {
		if !strings.Contains(string(text), part) {
			s.Errorf("%s is missing from %.1500s", part, text)
		}
	}
}
