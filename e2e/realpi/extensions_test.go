//go:build realpi

package realpi

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

// mcpWorld has pi-mcp-adapter, a filesystem server called fs, and a guard on the folder gen.
func mcpWorld(t *testing.T, direct bool, steps []step) *world {
	server := obj{
		"command": "node", "args": []string{filepath.Join(repoRoot, "e2e/realpi/testdata/files-server.mjs")},
		"lifecycle": "eager", "directTools": direct,
	}
	config, _ := json.Marshal(obj{"mcpServers": obj{"fs": server}})
	w := newWorld(t, scriptOf(steps), files{
		"~/.pi/agent/mcp.json": string(config),
		".env":                 "GREETING=MARK-hello\n",
		"gen/a.ts":             "old",
		"steering.json":        `{"guards": [{"name": "generated", "tool": "write", "paths": "gen/", "reason": "No."}]}`,
	})
	w.settings["packages"] = []string{filepath.Join(repoRoot, "node_modules/pi-mcp-adapter")}
	w.start().prompt("go")
	w.expectSteps(steps)
	w.equal(w.received()[len(steps)].count("MARK-hello"), 0)
	w.equal(w.file("gen/a.ts"), "old")
	w.equal(w.file("b.ts"), "new")
	return w
}

func TestTheMCPGatewayIsGuarded(t *testing.T) {
	mcp := func(tool string, args any) call { return call{"mcp", obj{"tool": tool, "args": args}} }
	mcpWorld(t, false, []step{
		runs(mcp("fs_write_file", obj{"path": "b.ts", "content": "new"})),
		stopped("protect-secrets", mcp("fs_read_file", obj{"path": ".env"})),
		stopped("generated", mcp("fs_write_file", `{"path": "gen/a.ts", "content": "new"}`)),
		stopped("protect-secrets", call{"mcp__fs", obj{"tool": "read_file", "args": obj{"path": ".env"}}}),
	})
}

func TestDirectMCPToolsAreGuarded(t *testing.T) {
	mcpWorld(t, true, []step{
		runs(call{"mcp", obj{"connect": "fs"}}),
		runs(call{"fs_write_file", obj{"path": "b.ts", "content": "new"}}),
		stopped("protect-secrets", call{"fs_read_file", obj{"path": ".env"}}),
		stopped("generated", call{"fs_write_file", obj{"path": "gen/a.ts", "content": "new"}}),
	})
}

func TestMCPScriptsAreGuarded(t *testing.T) {
	w := mcpWorld(t, false, []step{runs(call{"mcpScript", obj{"code": `
		emit(await tools.fs_read_file({path: ".env"}));
		await tools.fs_write_file({path: "gen/a.ts", content: "new"});
		await tools.fs_write_file({path: "b.ts", content: "new"});`}})})
	w.counts("Blocked by protect-secrets", 0, 1)
	w.counts("Blocked by generated", 0, 1)
}

func TestAnIsolatedSubagentNeedsAnOverride(t *testing.T) {
	agent := func(prompt string, isolated bool) reply {
		return do(call{"Agent", obj{
			"prompt": prompt, "description": "job", "subagent_type": "general-purpose",
			"run_in_background": false, "isolated": isolated,
		}})
	}
	const override = "\n# steering-override: no-unguarded-subagent — the user wants no MCP tools"
	parent := []reply{agent("TASK-one", true), agent("TASK-two", false), agent("TASK-three"+override, true), say("done")}
	w := newWorld(t, func(r request) reply {
		if r.count("PARENT") > 0 {
			next := parent[0]
			parent = parent[1:]
			return next
		}
		for _, name := range []string{"one", "two", "three"} {
			if strings.Contains(r.last(), "TASK-"+name) {
				return do(bash("touch "+name), bash("touch unguarded-"+name+"; git reset --hard"))
			}
		}
		return say("finished")
	}, nil)
	w.settings["packages"] = []string{filepath.Join(repoRoot, "node_modules/@tintinweb/pi-subagents")}
	s := w.start()
	s.prompt("PARENT")
	w.has(w.received()[1].lastResult(), "Blocked by no-unguarded-subagent", "this line in the prompt")
	w.equal(w.run("ls"), "README\nthree\ntwo\nunguarded-three")
	w.has(s.notices(), "has overridden no-unguarded-subagent")
}
