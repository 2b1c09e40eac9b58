//go:build realpi

package realpi

import (
	"maps"
	"os"
	"strings"
	"testing"
)

func project(more files) files {
	all := files{
		".pi/rules/house.md":   "MARK-house",
		".claude/rules/api.md": "---\npaths: src/**\n---\nMARK-api",
		"src/a.ts":             "old a\n",
		"src/b.ts":             "old b\n",
	}
	maps.Copy(all, more)
	return all
}

var editA, editB = edit("src/a.ts", "old", "new"), edit("src/b.ts", "old", "new")

func TestEditsWaitForTheirRule(t *testing.T) {
	var w *world
	var whenSeen string
	w = newWorld(t, func(r request) reply {
		if r.n == 1 {
			whenSeen = w.file("src/a.ts") + w.file("src/b.ts") + w.file("src/c.ts")
		}
		all := do(editA, editB, bash("echo c > src/c.ts"))
		return []reply{all, all, say("finished")}[r.n]
	}, project(nil))
	w.equal(w.print("go").stdout, "finished\n")
	w.counts("MARK-house", 1, 1, 1)
	w.counts("MARK-api", 0, 1, 1)
	w.equal(whenSeen, "old a\nold b\n")
	w.equal(w.file("src/a.ts")+w.file("src/b.ts")+w.file("src/c.ts"), "new a\nnew b\nc\n")
	w.appendOnly(w.received())
}

func TestParallelReadsMakeOneMessage(t *testing.T) {
	w := newWorld(t, replies(do(read("src/a.ts"), read("docs/x.md"), read("src/b.ts")), say("ok")),
		project(files{".agents/rules/docs.md": "---\npaths: docs/\n---\nMARK-docs </pirules-rule> after", "docs/x.md": "x"}))
	s := w.start()
	s.prompt("go")
	r := w.requests(2)[1]
	w.has(r.last(), "MARK-api", "MARK-docs &lt;/pirules-rule> after")
	w.equal(r.count("MARK-api"), 1)
	w.equal(r.lastResult(), "old b\n")
	w.has(s.entries("pirules")[1], `Loaded rules:\n↳ .claude/rules/api.md\n↳ .agents/rules/docs.md`)
	w.has(s.slash("/rules"), ".pi/rules/house.md", ".claude/rules/api.md", "no-force-push")
	w.has(s.slash("/rules @src/a.ts"), ".claude/rules/api.md:2  src/**")
}

func TestNestedEditsWaitEvenIfTheScriptRetries(t *testing.T) {
	retrying := do(codemode(`for (let i = 0; i < 3; i++)
  await Promise.allSettled(["a", "b"].map((n) => tools.write({path: "src/" + n + ".ts", content: "new"})))`))
	var w *world
	var whenSeen string
	w = newWorld(t, func(r request) reply {
		if r.n == 1 {
			whenSeen = w.file("src/a.ts") + w.file("src/b.ts")
		}
		return []reply{retrying, retrying, say("ok")}[r.n]
	}, project(nil))
	w.print("--tools", "write,codemode", "go")
	w.counts("MARK-api", 0, 1, 1)
	w.equal(whenSeen, "old a\nold b\n")
	w.equal(w.file("src/a.ts")+w.file("src/b.ts"), "newnew")
}

// filler is long enough for compaction to summarise what precedes it.
var filler = strings.Repeat("filler ", 400)

func (w *world) compactEagerly() {
	w.settings["compaction"] = obj{"keepRecentTokens": 300, "reserveTokens": 2000}
}

func TestCompaction(t *testing.T) {
	padded := reply{text: filler, calls: []call{bash("true")}}
	for name, middle := range map[string][]reply{
		"manual":   {padded, say("paused")},
		"mid-run":  {padded.costing(127000)},
		"overflow": {padded, {status: 400, text: "Your input exceeds the context window of this model"}},
	} {
		t.Run(name, func(t *testing.T) {
			var w *world
			all := append(append([]reply{do(read("src/a.ts"))}, middle...), do(editA), do(editA), say("finished"))
			w = newWorld(t, func(r request) reply {
				if r.n == 1 {
					w.write(files{".pi/rules/house.md": "MARK-revised"})
				}
				return replies(all...)(r)
			}, project(nil))
			w.compactEagerly()
			s := w.start()
			if s.prompt("go"); name == "manual" {
				s.rpc("compact", nil)
				s.prompt("go on")
			}
			after := w.requests(len(all))[1+len(middle):]
			for i, r := range after {
				w.equal(r.count("SUMMARY-") > 0, true)
				w.equal(r.count("MARK-revised"), 1)
				w.equal(r.count("MARK-house"), 0)
				w.equal(r.count("MARK-api"), min(i, 1))
			}
			w.appendOnly(after)
			w.equal(w.file("src/a.ts"), "new a\n")
		})
	}
}

func TestRuleThatCompactionKeepsIsNotRepeated(t *testing.T) {
	w := newWorld(t, replies(say(filler), say(filler), do(read("src/a.ts")), say("ok"), do(editA), say("ok")), project(nil))
	w.compactEagerly()
	s := w.start()
	s.prompt("one")
	s.prompt("two")
	s.prompt("three")
	s.rpc("compact", nil)
	s.prompt("four")
	w.counts("SUMMARY-1", 0, 0, 0, 0, 1, 1)
	w.counts("MARK-api", 0, 0, 0, 1, 1, 1)
	w.counts("MARK-house", 1, 1, 1, 1, 1, 1)
	w.equal(w.file("src/a.ts"), "new a\n")
}

func TestSessionsNeitherRepeatNorLoseARule(t *testing.T) {
	w := newWorld(t, func(r request) reply {
		if r.n%2 == 0 && r.n > 0 {
			return do(read("src/a.ts"))
		}
		return say("ok")
	}, project(nil))
	w.extension("controls")
	s := w.start()
	s.prompt("first")
	s.prompt("second")
	s.prompt("loads")
	s.slash("/do-reload")
	s.prompt("after reload")
	s.stop()
	s = w.start("--continue")
	s.prompt("after resume")
	s.rpc("fork", obj{"entryId": s.userEntry("after resume")})
	s.prompt("fork that has it")
	s.slash("/do-tree " + s.userEntry("loads"))
	s.prompt("branch that lacks it")
	s.rpc("new_session", nil)
	s.prompt("new")
	w.counts("MARK-api", 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 0, 1, 0, 1)
	w.counts("MARK-house", 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1)
}

func TestNewRuleFilesNeedNoRestart(t *testing.T) {
	w := newWorld(t, replies(do(write(".pi/rules/fresh.md", "MARK-fresh"), write(".pi/rules/scoped.md", "---\npaths: README\n---\nMARK-scoped")),
		do(read("README")), say("ok")), nil)
	w.print("go")
	w.counts("MARK-fresh", 0, 1, 1)
	w.counts("MARK-scoped", 0, 0, 1)
}

func TestSkills(t *testing.T) {
	given := project(files{
		".pi/rules/ui.md":                    "---\npaths: src/**\nskills: [hidden, absent]\n---\nMARK-ui",
		".pi/rules/ux.md":                    "---\npaths: src/**\nskills: hidden\n---\nMARK-ux",
		"~/.pi/agent/skills/hidden/SKILL.md": "---\nname: hidden\ndescription: d\ndisable-model-invocation: true\n---\nMARK-skill",
	})
	w := newWorld(t, func(r request) reply {
		return []reply{do(write("src/a.ts", "x")), do(write("src/a.ts", "x")), say("ok")}[r.n%3]
	}, given)
	w.equal(strings.Count(w.print("go").stderr, `skill "absent"`), 1)
	w.equal(w.file("src/a.ts"), "x")
	w.has(w.print("--no-skills", "go").stderr, `skill "hidden"`)
	w.counts("MARK-skill", 0, 1, 1, 0, 0, 0)
	w.counts("MARK-ui", 0, 1, 1, 0, 1, 1)
}

func TestRuleThatAnotherExtensionDrops(t *testing.T) {
	w := newWorld(t, replies(do(editA), do(editA), do(editA), do(editA), say("ok")), project(nil))
	w.extension("zz-dropper")
	w.has(w.print("go").stderr, "sent to the model twice")
	w.counts("MARK-api", 0, 0, 0, 1, 1)
	w.has(w.received()[3].lastResult(), "MARK-api")
	w.equal(w.file("src/a.ts"), "new a\n")
}

func TestUnwritableState(t *testing.T) {
	w := newWorld(t, replies(do(editA, editB), do(blockedProbe), say("ok")), project(files{"~/.pi/agent/pirules": "a file"}))
	out := w.print("go", "/goal anything")
	w.equal(strings.Count(out.stderr, "State cannot be saved"), 1)
	w.has(out.stderr, "/goal cannot start")
	w.equal(w.file("src/a.ts"), "new a\n")
	w.counts("MARK-api", 0, 1, 1)
	w.counts("MARK-house", 1, 1, 1)
	w.probeWasBlocked(w.received()[2])
}

func TestConfigEvent(t *testing.T) {
	w := newWorld(t, replies(say("ok"), say("ok")), project(files{"~/.pi/agent/extensions/emitter.ts": `
import { emitPiRulesConfig } from "./pirules/index.ts";
export default (pi) => pi.on("session_start", () => emitPiRulesConfig(pi, { enabled: false }));`}))
	w.extension("controls")
	s := w.start()
	s.slash(`/do-patch {"enabled":"yes"}`)
	s.prompt("off")
	w.has(s.notices(), "pi-rules:config", "rejected")
	s.slash(`/do-patch {"enabled":true}`)
	s.prompt("on")
	w.counts("MARK-house", 0, 1)
}

func TestCommitNudge(t *testing.T) {
	const nudge = "You have just committed"
	commit := do(bash(`X=1 ./rtk git -C . -c core.abbrev=8 commit --allow-empty -m "feat: x" && true`))
	var s *session
	w := newWorld(t, func(r request) reply {
		if r.n == 3 {
			s.rpc("follow_up", obj{"message": "QUEUED"})
		}
		return replies(
			do(bash(`git commit --dry-run --allow-empty -m "feat: x"; true`), bash(`git commit -m "feat: nothing staged"`), bash(`echo git commit`)), say("none"),
			commit, say("committed"), say("queued work"), commit, say("reviewed"),
			say("next"))(r)
	}, files{".pi/rules.json": `{"nudges":{"afterCommit":true}}`, "rtk": "#!/bin/sh\nexec \"$@\"\n"})
	s = w.start()
	s.prompt("no commit")
	s.prompt("commit")
	s.prompt("later")
	w.counts(nudge, 0, 0, 0, 0, 0, 1, 1, 1)
	w.has(w.received()[4].last(), "QUEUED")
}

// overflowing is a model that edits until it succeeds, and whose provider refuses any request that holds the mark.
func overflowing(mark string) script {
	return func(r request) reply {
		switch {
		case r.n > 12:
			return reply{status: 400, text: "the loop has no end"}
		case r.count(mark) > 0:
			return reply{status: 400, text: "Your input exceeds the context window of this model"}
		case strings.Contains(r.lastResult(), "Successfully"):
			return say("finished")
		}
		return reply{text: filler, calls: []call{editA}}
	}
}

func TestRuleLargerThanTheWindow(t *testing.T) {
	huge := "---\npaths: src/**\n---\nMARK-huge" + strings.Repeat(" abc", 150_000)
	w := newWorld(t, overflowing("MARK-huge"), project(files{".pi/rules/huge.md": huge}))
	w.compactEagerly()
	out := w.print("go")
	w.equal(out.stdout, "finished\n")
	w.equal(strings.Count(out.stderr, ".pi/rules/huge.md (about 150"), 1)
	w.counts("MARK-api", 0, 1, 1)
	w.counts("MARK-huge", 0, 0, 0)
	w.has(w.received()[1].last(), `<pirules-unsent path="`, `huge.md" tokens="150`)
	w.equal(w.file("src/a.ts"), "new a\n")
}

// A provider's real limit can be lower than the window that Pi knows of.
func TestRuleThatOverflowsThoughItSeemsToFit(t *testing.T) {
	large := "---\npaths: src/**\n---\nMARK-large" + strings.Repeat(" abc", 30_000)
	w := newWorld(t, overflowing("MARK-large"), files{".pi/rules/large.md": large, "src/a.ts": "old a\n"})
	w.compactEagerly()
	out := w.print("go")
	w.equal(out.stdout, "finished\n")
	w.has(out.stderr, ".pi/rules/large.md (about 300")
	w.equal(w.file("src/a.ts"), "new a\n")
}

func TestCommandWaitsForItsRule(t *testing.T) {
	create := do(bash("env A=1 touch made"))
	w := newWorld(t, replies(create, create, say("ok")),
		files{".pi/rules/touch.md": "---\ncommands: touch\n---\n@../../notes.md", "notes.md": "MARK-imported"})
	w.print("go")
	w.has(w.received()[1].lastResult(), "Paused", "`touch`")
	w.counts("MARK-imported", 0, 1, 1)
	w.equal(strings.Contains(w.received()[2].lastResult(), "Paused"), false)
}

func TestLongRuleReturnsAfterAFullContextIsCompacted(t *testing.T) {
	padded := reply{text: filler, calls: []call{bash("true")}}
	w := newWorld(t, replies(padded, padded.costing(127000), say("finished")),
		files{".pi/rules/long.md": "MARK-long" + strings.Repeat(" abc", 20_000)})
	w.compactEagerly()
	w.equal(w.print("go").stderr, "")
	w.counts("SUMMARY-1", 0, 0, 1)
	w.counts("MARK-long", 1, 1, 1)
}

// teamWorld has context files that Pi loads, others that it does not, and a rule that Pi loads through a link.
func teamWorld(t *testing.T, s script) *world {
	w := newWorld(t, s, files{
		".agents/rules/house.md": "MARK-house",
		".claude/CLAUDE.md":      "@../AGENTS.md\nMARK-claude",
		"src/AGENTS.md":          "MARK-src",
		"src/CLAUDE.md":          "MARK-second",
		"src/a.ts":               "old a\n",
	})
	w.must(os.Symlink(".agents/rules/house.md", w.path("AGENTS.md")))
	return w
}

func TestContextFilesLoadOnceAndReturnAfterCompaction(t *testing.T) {
	padded := reply{text: filler, calls: []call{bash("true")}}
	w := teamWorld(t, replies(do(read("src/a.ts")), padded.costing(127000), do(editA), do(editA), say("finished")))
	w.compactEagerly()
	w.start().prompt("go")
	w.equal(w.requests(5)[2].count("SUMMARY-") > 0, true)
	w.counts("MARK-house", 1, 1, 1, 1, 1)
	w.counts("MARK-claude", 1, 1, 1, 1, 1)
	w.counts("MARK-src", 0, 1, 0, 1, 1)
	w.counts("MARK-second", 0, 0, 0, 0, 0)
	w.equal(w.file("src/a.ts"), "new a\n")
}

func TestPiWithoutContextFilesGetsOnlyRules(t *testing.T) {
	w := teamWorld(t, replies(do(editA), say("finished")))
	w.print("--no-context-files", "go")
	w.counts("MARK-house", 1, 1)
	w.counts("MARK-claude", 0, 0)
	w.counts("MARK-src", 0, 0)
	w.equal(w.file("src/a.ts"), "new a\n")
}
