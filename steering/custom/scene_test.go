package custom

import (
	"testing"

	"pirules/internal/git/gittest"
	"pirules/internal/jsonc"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

// scene is a real repository on the branch main, with one commit.
type scene struct {
	*testing.T
	repo    gittest.Repo
	project *project.Project
	env     map[string]string
	passed  []string
}

func newScene(t *testing.T) *scene {
	t.Parallel()
	s := &scene{T: t, repo: gittest.New(t), env: map[string]string{}}
	s.repo.Write("src/app.ts", "start();\nconsole.log('old');\nlogger.info('x');\n")
	s.repo.Write("src/generated/types.ts", "export {};\n")
	s.repo.Write("src/generated/README.md", "Generated.\n")
	s.repo.Write("db/migrations/001_orders.sql", "create table orders;\n")
	s.repo.Write("web/package.json", "{}\n")
	s.repo.Commit("first")
	s.repo.Git("branch", "-M", "main")

	lookUp := func(name string) (string, bool) {
		value, isSet := s.env[name]
		if isSet {
			return value, true
		}
		return gittest.Env(name)
	}
	var err error
	s.project, err = project.Open(s.repo.Path("."), lookUp)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// guard reads a guard named g from its other keys.
func (s *scene) guard(keys string) *Guard {
	s.Helper()
	source, fault := jsonc.Parse("steering.json", `{"name": "g", `+keys+`}`)
	if fault != nil {
		s.Fatal(fault.Message)
	}
	return Read(source, "", s.project.Root)
}

func (s *scene) answer(g *Guard, call *toolcall.Call) guard.Answer {
	s.Helper()
	context := guard.NewContext(call, s.project)
	context.Passed = func() []string { return s.passed }
	answer := g.Check(context, &Budget{})
	if answer == nil {
		return guard.Answer{}
	}
	if answer.Fault != nil {
		s.Fatal(answer.Fault.Message)
	}
	return *answer
}

func (s *scene) expect(g *Guard, call *toolcall.Call, fires bool) {
	s.Helper()
	answer := s.answer(g, call)
	if answer.Objects() != fires {
		s.Errorf("%s %s%s %v: fires should be %v. %s %s",
			call.Tool, call.Command, call.Path, call.Changes, fires, answer.Advice, answer.Why)
	}
}

// stops and passes judge commands, which are never run.
func (s *scene) stops(g *Guard, commands ...string) {
	s.Helper()
	for _, command := range commands {
		s.expect(g, toolcall.OfCommand(command, s.project), true)
	}
}

func (s *scene) passes(g *Guard, commands ...string) {
	s.Helper()
	for _, command := range commands {
		s.expect(g, toolcall.OfCommand(command, s.project), false)
	}
}

func (s *scene) fileCall(kind toolcall.Kind, name string) *toolcall.Call {
	return toolcall.OfFile(kind, s.project.Abs(name))
}

func (s *scene) change(kind toolcall.Kind, name, oldText, newText string) *toolcall.Call {
	call := s.fileCall(kind, name)
	call.Changes = []toolcall.Change{{Path: call.Path, Old: oldText, New: newText}}
	return call
}

func (s *scene) patch(name string, patched shell.PatchedFile) *toolcall.Call {
	call := toolcall.New("apply_patch", toolcall.Edit, nil)
	call.Patches(s.project.Abs("README.md"), shell.PatchedFile{Use: shell.Edits, Added: "x\n"})
	call.Patches(s.project.Abs(name), patched)
	return call
}
