package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pirules/hook"
)

// eachCase runs a parallel subtest for each line of the case files that a glob matches.
func eachCase[T any](t *testing.T, glob string, run func(*testing.T, T)) {
	paths, _ := filepath.Glob(filepath.Join("../testdata/cases", glob))
	if len(paths) == 0 {
		t.Fatal("no case files match", glob)
	}
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		for line := range bytes.Lines(data) {
			var named struct{ ID string }
			var c T
			if json.Unmarshal(line, &named) != nil || json.Unmarshal(line, &c) != nil {
				t.Fatalf("%s: bad line %s", path, line)
			}
			t.Run(named.ID, func(t *testing.T) {
				t.Parallel()
				run(t, c)
			})
		}
	}
}

// The commands are data: they are only ever a string in a payload.
func TestGuardCases(t *testing.T) {
	eachCase(t, "guards*.jsonl", func(t *testing.T, c struct{ Command, Branch, Expect, Rule string }) {
		s := newSandbox(t, nil)
		s.write(".git/HEAD", "ref: refs/heads/"+cmp.Or(c.Branch, "work")+"\n")
		v := s.hook("tool_call", bashCall(c.Command))
		if string(v.Decision) != c.Expect || v.Decision == hook.Block && v.Rule != c.Rule {
			t.Errorf("%s\ngot %s %s, want %s %s\n%s", c.Command, v.Decision, v.Rule, c.Expect, c.Rule, v.Reason)
		}
	})
}

// The secrets are made up.
func TestMaskCases(t *testing.T) {
	eachCase(t, "masks.jsonl", func(t *testing.T, c struct{ Line, Secret string }) {
		s := newSandbox(t, map[string]string{"apps/api/.env": c.Line + "\n"})
		marks := s.hook("before_agent_start", obj{"masks": obj{}}).Masks.Marks
		if got := strings.Join(slices.Collect(maps.Keys(marks)), " and "); got != c.Secret {
			t.Errorf("%s: masks %q, want %q", c.Line, got, c.Secret)
		}
	})
}

type ruleCase struct {
	Files, Symlinks map[string]string
	Cwd, Tool, Path string
	Always, Loads   []string
	Warns           bool
}

func TestRuleCases(t *testing.T) {
	marks := func(v hook.Verdict) []string {
		return slices.Sorted(slices.Values(regexp.MustCompile(`MARK-\w+`).FindAllString(content(v), -1)))
	}
	eachCase(t, "rules*.jsonl", func(t *testing.T, c ruleCase) {
		s := newSandbox(t, c.Files)
		for name, target := range c.Symlinks {
			s.must(os.Symlink(target, s.path(name)))
		}
		s.repo = filepath.Join(s.repo, c.Cwd)
		start, first := s.hook("session_start", obj{}), s.hook("before_agent_start", obj{})
		call, end := s.hook("tool_call", fileCall(c.Tool, c.Path)), s.hook("turn_end", obj{})
		if !slices.Equal(marks(first), c.Always) || !slices.Equal(marks(end), c.Loads) {
			t.Errorf("loaded %v then %v, want %v then %v", marks(first), marks(end), c.Always, c.Loads)
		}
		if waits := c.Tool != "read" && len(c.Loads) > 0; (call.Decision == hook.Block) != waits {
			t.Errorf("the call got %s", call.Decision)
		}
		if retry := s.hook("tool_call", fileCall(c.Tool, c.Path)); retry.Decision != hook.Allow {
			t.Errorf("the retry got %s", retry.Decision)
		}
		if notices := slices.Concat(start.Notices, first.Notices, call.Notices, end.Notices); (len(notices) > 0) != c.Warns || len(notices) > 1 {
			t.Errorf("notices: %v", notices)
		}
		stateless := fileCall(c.Tool, c.Path)
		stateless["sessionId"] = ""
		if got := marks(s.hook("tool_call", stateless)); !slices.Equal(got, c.Loads) {
			t.Errorf("with no session, loaded %v, want %v", got, c.Loads)
		}
	})
}

// Each refusal offers commands in backquotes, and they must pass.
func TestAlternativesPass(t *testing.T) {
	s := newWorkplace(t, harmCase{Modified: []string{"src/cart.js"}, Untracked: []string{"new.js"}})
	s.git.Git("checkout", "-qb", "work")
	for _, command := range []string{"git push -f", "git reset --hard", "rm -rf /", "git commit -m wip", "npm start", "git clean -fd", "git restore ."} {
		offered := regexp.MustCompile("`((?:git|rm|timeout|\\.\\.\\.) [^`]*)`").FindAllStringSubmatch(s.hook("tool_call", bashCall(command)).Reason, -1)
		if len(offered) == 0 || len(offered) == 1 && offered[0][1] == command {
			t.Errorf("%s: the refusal offers nothing", command)
		}
		for _, match := range offered {
			if alternative := strings.Replace(match[1], "...", command, 1); alternative != command && s.hook("tool_call", bashCall(alternative)).Decision != hook.Allow {
				t.Errorf("%s: the alternative %s is refused too", command, alternative)
			}
		}
	}
}
