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
	writes := call.Kind == toolcall.Edit || call.Kind == toolcall.Write
	switch {
	case t.Pattern == "" && len(t.Paths) == 0:
		return []suspect{{}} // an entry of Claude Code's that names only a tool
	case call.Kind == toolcall.Shell:
		return append(t.inCommands(field), t.inShellFiles()...)
	case field == fieldPath:
		return t.reachedByTool(t.isGuardedPath)
	case t.testsText() && writes:
		return t.inChanges()
	}
	return t.inInput(field)
}

// inCommands judges a shell call by its text, as a guard on bash does.
func (t *trial) inCommands(field string) []suspect {
	call := t.context.Call
	// In {"tool": ["bash", "edit"], "paths": ...}, bash stands for the shell's edits and not for every mention.
	isAboutFileTools := t.Pattern == "" && (t.guardsWriting() || t.namesKind(toolcall.Read))
	if !t.covers(call) || isAboutFileTools || t.testsText() {
		return nil
	}
	if field == fieldArgv {
		return t.withTheirFiles(t.commandsWhere(t.fires))
	}
	text, given := call.Command, true
	if field != fieldCommand {
		text, given = inputText(call, field)
	}
	if !given || !t.fires(text) {
		return nil
	}
	return t.withTheirFiles(t.blamed())
}

func (t *trial) commandsWhere(test func(spellings ...string) bool) []*shell.Command {
	var found []*shell.Command
	for _, command := range t.context.Call.Script.Commands {
		spellings := lines(command.Spellings())
		if t.Entry != "" {
			spellings = append(spellings, command.Source) // an entry may hold quotes, variables or a ~
		}
		if test(spellings...) {
			found = append(found, command)
		}
	}
	return found
}

// blamed returns the commands that are meant when the call's raw text has matched.
// They decide the folder, the branch and the order, and are quoted in the refusal.
func (t *trial) blamed() []*shell.Command {
	call := t.context.Call
	if t.matcher.pattern == nil {
		return call.Script.Commands
	}
	found := t.commandsWhere(func(spellings ...string) bool { return t.matches(t.matcher.pattern, spellings...) })
	if len(found) > 0 {
		return found
	}
	for _, command := range t.inMatchedText() {
		whole := *command
		whole.Source = call.Command
		found = append(found, &whole)
	}
	return found
}

// inMatchedText serves a pattern that matches the line, but no single command of it. It returns the commands
// whose programs the matched text names, or else the last.
func (t *trial) inMatchedText() []*shell.Command {
	call := t.context.Call
	commands := call.Script.Commands
	if len(commands) == 0 {
		return []*shell.Command{{Args: []shell.Word{shell.Text(call.Tool)}, Dir: shell.Text(t.context.Project.Dir)}}
	}
	words := map[string]bool{}
	match, _ := t.matcher.pattern.regexp.FindStringMatch(call.Command) // its time limit is still set
	if match != nil {
		for word := range strings.FieldsSeq(match.String()) {
			words[word] = true
		}
	}
	isUnnamed := func(command *shell.Command) bool { return !words[command.Name()] }
	named := slices.DeleteFunc(slices.Clone(commands), isUnnamed)
	if len(named) == 0 {
		return commands[len(commands)-1:]
	}
	return named
}

// withTheirFiles makes suspects of commands. With "paths", a command counts once for each covered file that it names.
func (t *trial) withTheirFiles(commands []*shell.Command) []suspect {
	var found []suspect
	if len(t.Paths) == 0 {
		for _, command := range commands {
			found = append(found, suspect{command: command})
		}
		return found
	}
	used := map[int][]shell.File{} // by the step of their command
	for _, file := range t.context.Call.Files {
		if file.Command != nil {
			used[file.Command.Step] = append(used[file.Command.Step], file)
		}
	}
	for _, command := range commands {
		for _, file := range append(used[command.Step], operandsAsFiles(command)...) {
			file.Command = command
			found = append(found, t.reached(file, t.isInPaths)...)
		}
	}
	if len(found) == 0 && len(commands) > 0 && t.Pattern != "" {
		t.excuse = `the command names no file that "paths" covers`
	}
	return found
}

// operandsAsFiles takes each argument for a file, since the shell reader does not know every program.
func operandsAsFiles(command *shell.Command) []shell.File {
	var files []shell.File
	for _, arg := range command.Args[1:] {
		text := arg.String()
		if text != "" && !strings.HasPrefix(text, "-") {
			files = append(files, shell.File{Path: shell.Resolve(command.Dir, arg), Use: shell.Reads})
		}
	}
	return files
}

// inShellFiles judges a shell call by what it does to files, as a guard on read, edit or write does.
func (t *trial) inShellFiles() []suspect {
	var found []suspect
	for _, file := range t.context.Call.Files {
		switch {
		case t.timeout != nil || !t.coversUse(file.Use):
		case t.testsText():
			found = append(found, t.inShellText(file)...)
		default:
			found = append(found, t.reached(file, t.isGuardedPath)...)
		}
	}
	return found
}

// reachedByTool is reached for all the files that a file tool is given.
func (t *trial) reachedByTool(picks func(target) bool) []suspect {
	var found []suspect
	for _, file := range t.toolFiles() {
		found = append(found, t.reached(file, picks)...)
	}
	return found
}

// toolFiles returns the files of a call that runs no shell text. A tool that we do not know may still have a path.
func (t *trial) toolFiles() []shell.File {
	call := t.context.Call
	written, hasPath := call.Input[fieldPath].(string)
	if len(call.Files) > 0 || !hasPath {
		return call.Files
	}
	path := filepath.ToSlash(t.context.Project.Abs(written))
	return []shell.File{{Path: shell.Text(path), Use: shell.Reads}}
}

// inInput judges one of a tool's inputs.
func (t *trial) inInput(field string) []suspect {
	text, given := inputText(t.context.Call, field)
	if !given || !t.fires(text) {
		return nil
	}
	needsFile := len(t.Paths) > 0 && !t.given.anyPath
	if len(t.toolFiles()) == 0 && !needsFile {
		return []suspect{{}}
	}
	found := t.reachedByTool(t.isInPaths)
	if len(found) == 0 {
		t.excuse = outsidePaths
	}
	return found
}

// inputText returns one of a tool's inputs, as JSON if it is not a string.
func inputText(call *toolcall.Call, field string) (text string, given bool) {
	value, given := call.Input[field]
	text, isText := value.(string)
	if isText || !given {
		return text, given
	}
	encoded, _ := json.Marshal(value) // it was decoded from JSON
	return string(encoded), true
}

// lines puts each spelling of a command on one line, unquoted.
func lines(spellings [][]string) []string {
	joined := make([]string, len(spellings))
	for i, args := range spellings {
		joined[i] = strings.Join(args, " ")
	}
	return slices.Compact(joined)
}
