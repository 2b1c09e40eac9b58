package pi

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
)

// describe puts on one line what the engines would see of a call.
func describe(call *toolcall.Call, p *project.Project) string {
	parts := []string{string(call.Kind)}
	if call.Background {
		parts = append(parts, "background")
	}
	if call.Guessed {
		parts = append(parts, "guessed")
	}
	for _, command := range call.Script.Commands {
		parts = append(parts, "$"+strings.Join(shell.Strings(command.Args), ","))
	}
	verbs := map[shell.Use]string{shell.Reads: "reads", shell.Edits: "edits", shell.Overwrites: "overwrites", shell.Removes: "removes", shell.Moves: "moves"}
	for _, file := range call.Files {
		parts = append(parts, verbs[file.Use]+":"+p.Display(file.Path.String()))
	}
	for _, change := range call.Changes {
		parts = append(parts, fmt.Sprintf("%s+%q", p.Display(change.Path), change.New))
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

// The commands are data: they are only ever read.
func TestEveryShapeOfTool(t *testing.T) {
	p, _ := project.Open(t.TempDir(), func(string) (string, bool) { return "", false })
	p.Dir = p.RealDir
	const patch = `"*** Begin Patch\n*** Update File: a\n@@\n-x\n+y\n*** Delete File: b\n*** End Patch"`
	for _, c := range []struct{ tool, input, want string }{
		{"bash", `{"command":"cat $OUT","cwd":"ignored"}`, "bash $cat,out reads:out"},
		{"Bash", `{"command":"ls"}`, "bash $ls"},
		{"powershell", `{"command":"git status"}`, "bash $git,status"},
		{"process", `{"action":"start","command":"cat a","cwd":"web"}`, "bash background $cat,a reads:web/a"},
		{"process", `{"action":"write","input":"ls\n"}`, "bash background guessed $ls"},
		{"process", `{"action":"list"}`, "bash background guessed"},
		{"exec_command", `{"cmd":"cat a","workdir":"web"}`, "bash background $cat,a reads:web/a"},
		{"write_stdin", `{"chars":"ls\n"}`, "bash background guessed $ls"},
		{"run_it", `{"cmd":"ls"}`, "bash guessed $ls"},
		{"shell", `{"command":["sh","-c","echo 'a b'"]}`, "bash guessed $sh,-c $echo,a b"},
		{"mcp__box__bash", `{"command":"ls"}`, "bash guessed $ls"},
		{"mcp__db__query", `{"sql":"select 1","command":7}`, ""},

		{"read", `{"path":"a"}`, "read reads:a"},
		{"mcp__files__read_text_file", `{"path":"a"}`, "read reads:a"},
		{"mcp__wiki__read", `{"path":"a"}`, ""},
		{"write", `{"path":"a","content":"x"}`, `write overwrites:a a+"x"`},
		{"mcp__files__write_file", `{"path":"a","content":"x"}`, `write overwrites:a a+"x"`},
		{"editor", `{"command":"create","path":"a","file_text":"x"}`, `write overwrites:a a+"x"`},
		{"fs_write_file", `{"path":"a","content":"x"}`, `write overwrites:a a+"x"`},
		{"mcp", `{"tool":"fs_write_file","args":{"path":"a","content":"x"}}`, `write overwrites:a a+"x"`},
		{"mcp", `{"tool":"my-fs_read-file","path":"b","args":"{\"path\":\"a\"}"}`, "read reads:a"},
		{"mcp", `{"tool":"fs_read_file","args":"null"}`, "read"},
		{"mcp", `{"search":"read_file"}`, ""},
		{"mcp__fs", `{"tool":"read_multiple_files","args":{"paths":["a","b"]}}`, "read reads:a reads:b"},
		{"mcp__ci__run", `{"tool":"read_file","args":{"path":"a"}}`, ""},
		{"mcp", `{"tool":"box_run","args":{"command":"ls"}}`, "bash guessed $ls"},
		{"fs_move_file", `{"source":"a","destination":"b"}`, "edit moves:a overwrites:b"},
		{"proofread_file", `{"path":"a"}`, ""},
		{"upload", `{"path":"a","content":"x"}`, ""},

		{"edit", `{"path":"a","edits":[{"oldText":"x","newText":"y"}]}`, `edit edits:a a+"y"`},
		{"edit", `{"path":"a","edits":[{"op":"replace","pos":"1#a","lines":["y","z"]}]}`, `edit edits:a a+"y\nz"`},
		{"edit", `{"multi":[{"path":"a","newText":"y"},{"path":"b","newText":"z"}]}`, `edit edits:a edits:b a+"y" b+"z"`},
		{"editor", `{"command":"str_replace","file_path":"a","new_str":"y"}`, `edit edits:a a+"y"`},
		{"apply_patch", `{"input":` + patch + `}`, `edit edits:a removes:b a+"y\n"`},
		{"patcher", `{"patchText":` + patch + `}`, `edit edits:a removes:b a+"y\n"`},
	} {
		request := Request{ToolName: c.tool}
		if err := json.Unmarshal([]byte(c.input), &request.Input); err != nil {
			t.Fatal(err)
		}
		call := callReader{project: p, prefix: "export OUT=out"}.read(request)
		if got := describe(call, p); got != c.want {
			t.Errorf("%s %s:\n got %s\nwant %s", c.tool, c.input, got, c.want)
		}
	}
}
