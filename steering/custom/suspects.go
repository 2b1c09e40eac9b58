package custom

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/shell"
	"pirules/internal/toolcall"
)

// suspects returns the parts of the call that the guard's patterns and paths pick.
func (t *trial) suspects() []suspect {
	call := t.context.Call
	field := t.fieldFor(call.Kind)
	files := t.toolFiles()
	switch {
	case t.Pattern == "" && len(t.Paths) == 0:
		return []suspect{{}} // an entry of Claude Code's that names only a tool
	case call.Kind == toolcall.Shell:
		return append(t.inCommands(field), t.inShellFiles()...)
	case field == fieldPath:
		return t.reached(t.isGuardedPath, files...)
	case t.testsText() && lacksText(call):
		return t.reached(t.isInPaths, files...)
	case t.testsText() && len(call.Changes) > 0:
		return t.inChanges()
	case !t.firesOnInput(field):
		return nil
	case len(files) == 0 && t.coversAnyFile():
		return []suspect{{}}
	}
	return t.inPaths(files...)
}

// toolFiles returns the files of a call. A tool that we do not know may still have a path.
func (t *trial) toolFiles() []shell.File {
	call := t.context.Call
	written, hasPath := call.Input[fieldPath].(string)
	if len(call.Files) > 0 || !hasPath {
		return call.Files
	}
	path := filepath.ToSlash(t.context.Project.Abs(written))
	return []shell.File{{Path: shell.Text(path), Use: shell.Reads}}
}

// firesOnInput tests one of a tool's inputs, as JSON if it is not a string.
func (t *trial) firesOnInput(field string) bool {
	value, isGiven := t.context.Call.Input[field]
	if text, isText := value.(string); isText {
		return t.fires(text)
	}
	encoded, _ := json.Marshal(value) // it was decoded from JSON
	return isGiven && t.fires(string(encoded))
}

// inPaths keeps the files that "paths" covers, once the patterns have matched something else than their names.
func (t *trial) inPaths(files ...shell.File) []suspect {
	found := t.reached(t.isInPaths, files...)
	if len(found) == 0 && t.Pattern != "" {
		t.excuse = outsidePaths
	}
	return found
}

// inShellFiles judges a shell call by what it does to files, as a guard on read, edit or write does.
func (t *trial) inShellFiles() []suspect {
	var found []suspect
	for _, file := range t.context.Call.Files {
		switch {
		case !t.coversUse(file):
		case t.testsText():
			found = append(found, t.inShellText(file)...)
		default:
			found = append(found, t.reached(t.isGuardedPath, file)...)
		}
	}
	return found
}

// inCommands judges a shell call by its text, as a guard on bash does.
func (t *trial) inCommands(field string) []suspect {
	call := t.context.Call
	// In {"tool": ["bash", "edit"], "paths": ...}, bash stands for the shell's edits and not for every mention.
	isAboutFileTools := t.Pattern == "" && (t.guardsWriting() || t.names("read"))
	if !t.covers(call) || isAboutFileTools || t.testsText() {
		return nil
	}
	var commands []*shell.Command
	switch {
	case field == fieldArgv:
		commands = t.commandsWhere(t.fires)
	case field == fieldCommand && t.fires(call.Command), field != fieldCommand && t.firesOnInput(field):
		if len(call.Script.Commands) == 0 && len(t.Paths) == 0 {
			return []suspect{{}}
		}
		commands = t.blamed()
	}
	var found []suspect
	for _, command := range commands {
		if len(t.Paths) == 0 {
			found = append(found, suspect{command: command})
		} else if t.hasTime() {
			found = append(found, t.inPaths(filesNamedBy(command, call)...)...)
		}
	}
	return found
}

func (t *trial) commandsWhere(test func(spellings ...string) bool) []*shell.Command {
	return slices.DeleteFunc(slices.Clone(t.context.Call.Script.Commands), func(command *shell.Command) bool {
		spellings := lines(command.Spellings())
		// A pattern for raw text, or an entry of Claude Code's, may hold quotes, variables or a ~.
		if t.Field != fieldArgv || t.Entry != "" {
			spellings = append(spellings, command.Source)
		}
		return !test(spellings...)
	})
}

// blamed returns the commands that are meant when the call's raw text has matched.
// They decide the folder, the branch and the order, and are quoted in the refusal.
func (t *trial) blamed() []*shell.Command {
	call := t.context.Call
	found := t.commandsWhere(func(spellings ...string) bool { return t.matches(t.Pattern, spellings...) })
	if len(found) > 0 {
		return found
	}
	// The pattern spans several commands. It means those whose programs the matched text names, or else the last.
	var words []string
	compiled, _ := t.regexp(t.Pattern) // it has just matched, and its time limit is still set
	if match, _ := compiled.FindStringMatch(call.Command); match != nil {
		words = strings.Fields(match.String())
	}
	for step, command := range call.Script.Commands {
		isLast := step == len(call.Script.Commands)-1
		if slices.Contains(words, command.Name()) || isLast && len(found) == 0 {
			whole := *command
			whole.Source = call.Command
			found = append(found, &whole)
		}
	}
	return found
}

// filesNamedBy also takes each operand for a file, since the shell reader does not know every program.
func filesNamedBy(command *shell.Command, call *toolcall.Call) []shell.File {
	var files []shell.File
	for _, file := range call.Files {
		if file.Command != nil && file.Command.Step == command.Step {
			files = append(files, file)
		}
	}
	for _, arg := range command.Args[1:] {
		if text := arg.String(); text != "" && !strings.HasPrefix(text, "-") {
			files = append(files, shell.File{Path: shell.Resolve(command.Dir, arg), Use: shell.Reads, Command: command})
		}
	}
	return files
}

// lines puts each spelling of a command on one line, unquoted.
func lines(spellings [][]string) []string {
	joined := make([]string, len(spellings))
	for i, args := range spellings {
		joined[i] = strings.Join(args, " ")
	}
	return slices.Compact(joined)
}
