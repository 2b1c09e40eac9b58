package builtin

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
	"pirules/steering/stake"
)

var secretGuard = guard.Guard{
	Name:   ProtectSecrets,
	Action: guard.Block,
	Summary: "A value from a `.env` file, a private key, a credential file or a secret variable that would reach " +
		"the model, the network, an archive or a commit; replacing such a file whole. It also [masks](#masking).",
	Passes: "Sourcing, counting, listing names, adding a line, copying the template where there is no `.env`; " +
		"templates, public keys, certificates and scratch files",
	Judge: leaksSecret,
}

// leak is the advice against what a call would do with a secret. The zero leak is none.
type leak = string

const (
	waysOn = "You can load the values unseen (`set -a; source .env; set +a`), list the names (`cut -d= -f1 .env`), " +
		"count them (`grep -c NAME .env`), copy the template where there is no .env (`cp -n .env.example .env`), " +
		"try things on a scratch file in the temp folder, or ask the user."

	toModel   = "this would show a secret to the model. " + waysOn
	toNetwork = "this would send a secret over the network. " + waysOn
	toProject = "this would copy a secret into a file of the project that does not look like one. " + waysOn
	toArchive = "this would put a secret into an archive. Leave the file out, with `--exclude` or by naming the others."
	toCommit  = "this would put a secret into a commit. " +
		"Add the file to .gitignore, and commit a template such as `.env.example`."
)

// secretTracker follows secrets through one call.
type secretTracker struct {
	*guard.Context
	copies         map[shell.Word]bool     // the files that the call has copied a secret into
	hasRead        bool                    // the call reads a secret file, so its variables may hold secrets
	changesIgnored bool                    // the call writes a .gitignore, so what git says now may not hold
	tracking       map[string]git.Tracking // by file, what git has said of it
	onlyLooks      func() bool
}

func leaksSecret(c *guard.Context) *guard.Answer {
	tracker := secretTracker{
		Context:        c,
		copies:         map[shell.Word]bool{},
		changesIgnored: slices.ContainsFunc(c.Call.Files, writesGitignore),
		tracking:       map[string]git.Tracking{},
		onlyLooks:      sync.OnceValue(func() bool { return onlyLooks(c.Call) }),
	}
	for _, file := range slices.Concat(c.Call.Files, unlistedFiles(c.Call.Script)) {
		if found := tracker.leakOfFile(file); found != "" {
			return guard.ObjectToFile(file, found)
		}
	}
	for _, file := range c.Call.Script.RemoteFiles {
		if found := tracker.leakOfRemote(file); found != "" {
			return &guard.Answer{Command: file.Command, Advice: found}
		}
	}
	for _, command := range c.Call.Script.Commands {
		if name := tracker.stagedSecret(command.Git()); name != "" {
			return &guard.Answer{Command: command, Path: name, Advice: toCommit}
		}
		if found := tracker.leakOfCommand(command); found != "" {
			return &guard.Answer{Command: command, Advice: found}
		}
	}
	return writesMark(c)
}

func (t *secretTracker) leakOfFile(file shell.File) leak {
	source := shell.File{Path: file.From}
	var found leak
	switch {
	case file.Use == shell.Overwrites && t.replacesSecret(file):
		return "this would replace the user's secrets. Add to the file (`>>`), change one line (`sed -i`), " +
			"or copy the template only where there is no such file (`cp -n .env.example .env`)."
	case file.Use == shell.Reads, file.Use == shell.Copies:
		found = t.leakOfReading(file)
	case !file.From.Is("") && t.secretAt(source) != "":
		found = t.leakOfSaving(file.Path)
	}
	if found != "" && (t.isInStore(file) || t.isInStore(source)) {
		return "the kept copies hold the user's secrets too. Bring a file back with `pirules restore <path>`."
	}
	return found
}

// archivers pack the files that they are given.
var archivers = []string{"tar", "gtar", "bsdtar", "zip", "7z", "7za", "7zz"}

func (t *secretTracker) leakOfReading(file shell.File) leak {
	command := file.Command
	isPacked := command != nil && slices.Contains(archivers, command.Name())
	name := t.secretAt(file)
	if name == "" && isPacked {
		name = t.secretPackedWith(file)
	}
	readsDisk := command != nil && command.Git() == nil
	if name == "" || readsDisk && t.isAbsent(name) {
		return ""
	}
	t.hasRead = true
	switch {
	case t.Call.Kind != toolcall.Shell:
		return toModel
	case isPacked:
		return toArchive
	case command == nil:
		return t.leakOfRedirection(file, name)
	case t.diffsUntracked(command.Git(), name):
		return ""
	}
	return t.follow(command, holdsSettings(name))
}

// leakOfRedirection judges $(< .env), or the input of a loop, by the command that comes next.
func (t *secretTracker) leakOfRedirection(file shell.File, name string) leak {
	commands := t.Call.Script.Commands
	if file.Step >= len(commands) || !slices.Contains([]string{"echo", "printf"}, commands[file.Step].Name()) {
		return ""
	}
	return t.follow(commands[file.Step], holdsSettings(name))
}

// isAbsent reports a look at a .env file that is not there, and that nothing in the call can have made.
func (t *secretTracker) isAbsent(name string) bool {
	isPlainPath := filepath.IsAbs(name) && !strings.Contains(name, unknownText)
	return isPlainPath && isDotenvName(filepath.Base(name)) && !paths.Exists(name) && t.onlyLooks()
}

// onlyLooks reports a call that can make no file.
func onlyLooks(call *toolcall.Call) bool {
	isOpaque := func(command *shell.Command) bool { return !stake.IsTransparent(command) }
	changes := func(file shell.File) bool { return file.Use.Changes() }
	return !slices.ContainsFunc(call.Script.Commands, isOpaque) && !slices.ContainsFunc(call.Files, changes)
}

// unlistedReaders show or send the files among their arguments, which the shell's reader does not list.
var unlistedReaders = []usage{
	{programs: []string{"get-content", "gc", "type", "json.tool", "gsutil", "rclone"}},
	{programs: []string{"gzip", "gunzip"}, with: []string{"c", "stdout"}},
	{programs: []string{"aws", "gcloud", "az"}, options: "f|file="},
	{programs: forgePrograms, verbs: []string{"gist create", "snippet create", "release upload", "release create"}},
}

func unlistedFiles(script *shell.Script) []shell.File {
	var files []shell.File
	for _, command := range script.Commands {
		reader, _ := findRun(unlistedReaders, command)
		for _, arg := range append(reader.Values("file"), reader.Operands...) {
			isInBucket := strings.Index(arg.String(), ":") > len("C")
			if !isInBucket {
				path := shell.Resolve(command.Dir, shell.Text(strings.ReplaceAll(arg.String(), `\`, "/")))
				files = append(files, shell.File{Path: path, Use: shell.Reads, Command: command})
			}
		}
	}
	return files
}

// diffsUntracked reports a plain "git diff" of a file that git does not track, which prints nothing.
func (t *secretTracker) diffsUntracked(diff *shell.Git, name string) bool {
	isPlainDiff := diff != nil && diff.Name == "diff" && len(diff.Operands) <= 1
	return isPlainDiff && slices.Contains([]git.Tracking{git.Untracked, git.Ignored}, t.trackingOf(name))
}

// leakOfRemote judges a file on another machine, which may be a secret or the copy of one.
func (t *secretTracker) leakOfRemote(file shell.File) leak {
	isUploaded := !file.From.Is("") && !file.Command.Remote
	if isUploaded && t.secretAt(shell.File{Path: file.From, Recursive: file.Recursive}) != "" {
		return toNetwork
	}
	name := file.Path.String()
	if file.Use != shell.Reads || file.Command == nil || !IsSecretName(name) {
		return ""
	}
	return t.follow(file.Command, holdsSettings(name))
}

// leakOfSaving judges a secret that is written to a file. Outside the project it is only remembered, in case the
// same call goes on to show the copy.
func (t *secretTracker) leakOfSaving(target shell.Word) leak {
	name, known := target.Literal()
	if known && paths.Contains(t.Project.Root, t.Project.Real(filepath.FromSlash(name))) && !IsSecretName(name) {
		return toProject
	}
	t.copies[target] = true
	return ""
}

// replacesSecret reports a write over the whole of a secret file that the user made. The model cannot have read it.
func (t *secretTracker) replacesSecret(file shell.File) bool {
	name, known := file.Path.Literal()
	if !known || !IsSecretName(name) || isScratch(t.Project, file.Path) || file.Command != nil && keepsOldValues(file) {
		return false
	}
	info, err := os.Stat(name)
	return err == nil && info.Size() > 0 && t.IsOlder(t.Project.Real(filepath.FromSlash(name)))
}

// keepsOldValues reports an edit in place, a copy from another secret file, and a write that a test may skip,
// as in "[ -f .env ] || cp .env.example .env".
func keepsOldValues(file shell.File) bool {
	command := file.Command
	editors := []string{"sed", "gsed", "perl", "sd", "yq", "awk", "gawk", "sponge", "mv"}
	editsInPlace := slices.Contains(editors, command.Name())
	followsTest := command.After != nil && slices.Contains([]string{"[", "test"}, command.After.Name())
	return editsInPlace || command.Conditional || followsTest || IsSecretName(file.From.String())
}
