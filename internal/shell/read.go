package shell

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/project"
)

// Dialect is the language of a command line.
type Dialect int

// The dialects. Of PowerShell and cmd only simple commands are read, and nothing is a syntax error.
const (
	Bash Dialect = iota
	PowerShell
	Cmd
)

// Setting is where and how a command line runs.
type Setting struct {
	Project *project.Project
	// Dir is the working folder, if it is not the project's. It may be relative to that.
	Dir     string
	Dialect Dialect
	// Prefix is bash that runs before the line, as Pi's shellCommandPrefix does. Its variables, functions
	// and working folder count, but its own commands and files are not reported.
	Prefix string
}

// Error says why a command line could not be read to its end.
type Error struct {
	Message   string
	Limit     bool // a limit stopped the reading, not the syntax
	Backticks bool // the line would parse if its backticks were plain text

	parsed int // where the last whole statement before the fault ends
}

func (e *Error) Error() string { return e.Message }

// Read returns what a command line would do. With a syntax error, the script holds as much as can be made out.
func Read(line string, setting Setting) (*Script, *Error) {
	if len(line) > MaxSize {
		return &Script{}, &Error{Limit: true, Message: fmt.Sprintf("it is larger than the limit of %d MiB", MaxSize>>20)}
	}
	line = Text(line).text
	script, fault := read(setting, line)
	if fault == nil || fault.Limit {
		return script, fault
	}
	// The refusal of an unparsed command can be overridden, and the other guards must then still see something.
	texts := []string{line}
	rest := line[fault.parsed:]
	if backticksBreak(line) {
		// Bash parses what is in backticks only when it gets there, so the commands around them do run.
		fault.Backticks = true
		texts = append(texts, withoutBackticks(rest))
	}
	salvaged, worse := read(setting, append(texts, pieces(rest)...)...)
	salvaged.proved = nil
	if worse != nil && worse.Limit {
		return salvaged, worse
	}
	return salvaged, fault
}

// pieces cuts text that does not parse into what may be simple commands.
func pieces(text string) []string {
	keywords := names{"if", "then", "elif", "else", "while", "until", "do", "{"}
	all := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("\n;&|()`", r) })
	for i, piece := range all {
		words := strings.Split(strings.TrimSpace(piece), " ")
		first := slices.IndexFunc(words, func(word string) bool { return !keywords.has(word) })
		all[i] = strings.Join(words[max(first, 0):], " ")
	}
	return all
}

// reader follows the grammar of bash, and holds what is known at the current point of a command line.
type reader struct {
	*variables
	disk   *disk
	script *Script

	backticks []*Backtick // the script gets these at the end, when their commands are known

	funcs  map[string]*function
	locals scope      // what to restore when the running function returns
	traps  []func()   // what runs when the current shell ends
	jobs   []*Command // what the current shell has put in the background with &

	// Redirections and substitutions are followed before the command that they belong to. Each leaves a place here
	// until its statement ends, in which that command is noted once it is reached.
	places []**Command
}

// read follows texts one after another in one shell, and returns the first fault.
func read(setting Setting, texts ...string) (*Script, *Error) {
	r := newReader(setting)
	var fault *Error
	follow := func() {
		r.followPrefix(setting)
		for _, text := range texts {
			r.work += workPerByte * len(text)
			r.spend(parserWork)
			if setting.Dialect != Bash {
				r.script.proved = r.windows(setting.Dialect).follow(Word{text}, newFrame())
				continue
			}
			proved, err := r.source(text, newFrame())
			r.script.proved, fault = proved, cmp.Or(fault, err)
		}
	}
	ended := attempt(func() { r.isolated(follow) })
	r.script.Files = valuesOf(r.disk.files)
	r.script.RemoteFiles = valuesOf(r.disk.remote)
	r.script.Backticks = valuesOf(r.backticks)
	return r.script, cmp.Or(ended, fault)
}

func newReader(setting Setting) *reader {
	p := setting.Project
	shell := &variables{budget: &budget{work: baseWork, depth: -1}, env: p.Env, vars: scope{}}
	shell.export("PWD", Text(filepath.ToSlash(p.Abs(setting.Dir))))
	if p.Home != "" {
		shell.export("HOME", Text(filepath.ToSlash(p.Home)))
	}
	return &reader{
		variables: shell,
		disk:      newDisk(shell),
		script:    &Script{},
		funcs:     map[string]*function{},
		locals:    scope{},
	}
}

// followPrefix keeps the prefix's effect on the shell, and forgets what it runs.
func (r *reader) followPrefix(setting Setting) {
	if setting.Dialect != Bash || strings.TrimSpace(setting.Prefix) == "" {
		return
	}
	_, fault := r.source(Text(setting.Prefix).text, newFrame())
	if fault != nil {
		r.turn(sourced, true)
	}
	r.script = &Script{}
	r.backticks, r.traps, r.jobs = nil, nil, nil
	r.disk.files, r.disk.remote = nil, nil
}

func valuesOf[T any](pointers []*T) []T {
	var values []T
	for _, pointer := range pointers {
		values = append(values, *pointer)
	}
	return values
}

// isolated runs visit as a shell of its own: its traps run at its end, and then its assignments are undone.
func (r *reader) isolated(visit func()) {
	traps, jobs := r.traps, r.jobs
	r.traps, r.jobs = nil, nil
	r.undoing(func() {
		visit()
		for _, trap := range r.traps {
			trap()
		}
	})
	r.traps, r.jobs = traps, jobs
}

// source follows the text of a script.
func (r *reader) source(text string, f frame) (proved *Command, fault *Error) {
	f.source = text
	proved = r.sequence(parseStatements(text, &fault), f)
	return proved, fault
}
