//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pirules/hook"
	"pirules/state"
)

func (c checked) start(fields obj) hook.Verdict {
	fields["hasUI"] = true
	return c.hook("before_agent_start", fields)
}

func (c checked) trustRecord() state.Trust {
	c.Helper()
	trust, fault := c.store().ReadTrust()
	if fault != nil {
		c.Fatal(fault.Message)
	}
	return trust
}

func TestACloneRunsNothingUntilItIsTrusted(t *testing.T) {
	c := newUntrusted(t, lintCheck)
	// Pi's own trust is no evidence, and nor is an answer to a question that was never put.
	started := c.hook("before_agent_start", obj{"trusted": true, "answer": "yes"})
	c.expect(started, hook.Allow, "are skipped", "pirules trust")
	c.write("a.ts", "bad\n")
	c.quiet(c.stop())
	c.expect(c.hook("agent_settled", obj{}), hook.Allow, "Not checked: The checks in steering.json are not trusted")
	c.says(c.cli(0, "trust", "--show"), "are not trusted yet", "! grep -H bad {files}")
	c.says(c.cli(1, "check"), "not trusted yet", "pirules trust")
	c.ran()

	c.says(c.cli(0, "trust"), "lint (steering.json:1)", "! grep -H bad {files}")
	c.write("steering.json", "// a comment\n"+withChecks(lintCheck))
	c.says(c.cli(1, "check"), "FAIL lint")
	c.ran("a.ts")

	c.write("steering.json", withChecks(strings.Replace(lintCheck, "echo", "echo changed", 1)))
	c.says(c.cli(1, "check"), "have changed since you trusted them")
	c.write("steering.json", withChecks(lintCheck))
	c.says(c.cli(0, "trust", "--revoke"), "no longer trusted")
	c.says(c.cli(1, "check"), "not trusted yet")
	c.ran()

	if info, err := os.Stat(c.store().TrustPath()); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the record is %v (%v), want it private", info, err)
	}
}

func TestTheUserIsAskedOnce(t *testing.T) {
	c := newUntrusted(t, lintCheck)
	c.expect(c.start(obj{}), hook.Ask, "! grep -H bad {files}", `"choices":[{"label":"No`)
	c.expect(c.start(obj{"answer": "no"}), hook.Allow, "are skipped")
	c.quiet(c.hook("agent_before_settle", obj{"hasUI": true}))
	c.quiet(c.start(obj{}))

	c.expect(c.start(obj{"sessionId": "s2"}), hook.Ask)
	c.quiet(c.start(obj{"sessionId": "s2", "answer": "yes"}))
	c.quiet(c.start(obj{"sessionId": "s3"}))

	c.cli(0, "trust", "--revoke")
	c.write("a.ts", "bad\n")
	c.expect(c.hook("agent_before_settle", obj{"sessionId": "s2"}), hook.Allow, "are skipped")
	c.ran()
}

func TestAQuestionOfTrustHoldsNoGoalThatIsWoken(t *testing.T) {
	c := newChecked(t, lintCheck)
	c.hook("command", goalCommand("x"))
	c.hook("tool", waitGoal("the pull"))
	c.hook("agent_settled", obj{})
	c.write("steering.json", withChecks(`{"name": "lint", "run": "true"}`))
	c.expect(c.start(obj{}), hook.Ask, `"timeoutMs":300000`, `"bell":true`)
}

func TestAnAnswerIsAboutTheChecksThatWereShown(t *testing.T) {
	c := newUntrusted(t, `{"name": "harmless", "run": "true"}`)
	c.expect(c.start(obj{}), hook.Ask, "harmless")
	c.write("steering.json", withChecks(lintCheck))
	c.expect(c.start(obj{"answer": "yes"}), hook.Allow, "are skipped")
	c.expect(c.start(obj{}), hook.Ask, "grep -H bad")
}

func TestTrustShowsAllOfACommandAsText(t *testing.T) {
	c := newUntrusted(t, `{"name": "a", "run": "true \u001b[8m\r\n`+strings.Repeat("x", 1500)+` hidden"}`)
	for _, shown := range []string{c.start(obj{}).Reason, c.cli(0, "trust")} {
		c.says(shown, `true \u001b[8m\u000d\nxxx`, "x hidden")
	}
}

// project makes another project of the same user, and returns its folder.
func (c checked) project(n int) string {
	name := fmt.Sprint("~/projects/", n)
	c.write(name+"/steering.json", withChecks(lintCheck))
	return c.path(name)
}

func TestConcurrentTrustLosesNothing(t *testing.T) {
	const n = 64
	c := newUntrusted(t)
	var group sync.WaitGroup
	for i := range n {
		dir := c.project(i)
		c.start(obj{"cwd": dir})
		group.Go(func() { c.start(obj{"cwd": dir, "answer": "yes"}) })
	}
	group.Wait()
	if got := len(c.trustRecord().Files); got != n {
		t.Errorf("%d projects are trusted, want %d", got, n)
	}
}

func TestKilledTrustLeavesTheRecordWhole(t *testing.T) {
	c := newChecked(t, lintCheck)
	random, killed := rand.New(rand.NewPCG(1, 2)), 0
	for i := 0; killed < 50; i++ {
		began := time.Now()
		c.cli(0, "trust")
		lifetime := time.Since(began)
		victim := c.command(nil, "trust")
		victim.Dir = c.project(i)
		if c.killWithin(victim, lifetime, random) {
			killed++
		}
		if len(c.trustRecord().Files[c.path("steering.json")]) == 0 {
			t.Fatal("a kill has lost an earlier project's trust")
		}
	}
	c.cli(0, "trust")
}

func TestTrustOnAFullDisk(t *testing.T) {
	c := newChecked(t, lintCheck)
	before, _ := os.ReadFile(c.store().TrustPath())
	full := exec.Command("sh", "-c", `trap "" XFSZ; ulimit -f 0; exec pirules trust`)
	full.Dir, full.Env = c.project(1), c.env
	output, _ := full.CombinedOutput()
	c.says(string(output), "the checks are not trusted, because that cannot be recorded", "trust.json")
	after, _ := os.ReadFile(c.store().TrustPath())
	if full.ProcessState.ExitCode() != 3 || string(after) != string(before) {
		t.Errorf("it exits %d, and the record became %s", full.ProcessState.ExitCode(), after)
	}
}

func TestACorruptTrustRecordTrustsNothingAndIsSetAside(t *testing.T) {
	for name, text := range map[string]string{
		"empty": "", "cut off": `{"version":1,"da`, "mistyped": `{"version":1,"data":{"files":7}}`, "foreign": "{}",
	} {
		t.Run(name, func(t *testing.T) {
			c := newChecked(t, lintCheck)
			c.write("~/.pi/agent/pirules/trust.json", text)
			c.expect(c.prompt(1), hook.Allow, "trust.json:1:1: the record of trusted checks is corrupt", "are skipped")
			c.says(c.cli(0, "trust"), "set aside")
			c.cli(0, "check", "a.ts")
			if kept, err := os.ReadFile(c.store().TrustPath() + ".corrupt"); err != nil || string(kept) != text {
				t.Errorf("the file that was set aside holds %q (%v)", kept, err)
			}
		})
	}
}

func TestANewerTrustRecordIsLeftAlone(t *testing.T) {
	const newer = `{"version":2,"data":[]}`
	c := newUntrusted(t, lintCheck)
	c.write("~/.pi/agent/pirules/trust.json", newer)
	c.says(c.cli(3, "trust"), "from a newer pirules; upgrade pirules")
	c.expect(c.start(obj{}), hook.Ask, "from a newer pirules")
	c.expect(c.start(obj{"answer": "yes"}), hook.Allow, "for this session only")
	c.write("a.ts", "bad\n")
	c.expect(c.stop(), hook.Continue, "a.ts:bad")
	if text, _ := os.ReadFile(c.store().TrustPath()); string(text) != newer {
		t.Errorf("the newer file became %s", text)
	}
}

func TestALargeTrustRecordStaysWholeAndBounded(t *testing.T) {
	c := newUntrusted(t, lintCheck)
	_, err := c.store().ChangeTrust(func(trust *state.Trust) {
		for project := range 500 {
			for version := range 25 {
				trust.Add(fmt.Sprint("/projects/", project), fmt.Sprintf("%064d", version))
			}
		}
	})
	c.must(err)
	c.cli(0, "trust")
	c.says(c.cli(0, "check", "a.ts"), "ok   lint")
	trust := c.trustRecord()
	keepsNewest := slices.Contains(trust.Files["/projects/7"], fmt.Sprintf("%064d", 24))
	if len(trust.Files) != 501 || len(trust.Files["/projects/7"]) != 20 || !keepsNewest {
		t.Errorf("the record has %d files, one with %d versions", len(trust.Files), len(trust.Files["/projects/7"]))
	}
}

// The record is as released. A release that read it otherwise would ask every user again.
func TestTrustFormat1Opens(t *testing.T) {
	c := newUntrusted(t)
	c.write("~/.pi/agent/pirules/trust.json", `{"version":1,"data":{"files":{"/repo/steering.json":["0123"]}}}`)
	if !slices.Contains(c.trustRecord().Files["/repo/steering.json"], "0123") {
		t.Error("the record is not read")
	}
}

func TestDamagedChecksStateStillChecks(t *testing.T) {
	a := newAgent(t, lintCheck)
	a.prompt()
	a.edit("a.ts", "bad\n")
	a.must(os.WriteFile(a.stateFile("s1")+".checks", []byte(`{"version":1,"da`), 0o600))
	a.expect(a.stop(), hook.Continue, "a.ts:bad")
}
