package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
)

// In "cd build; rm -rf *", rm runs in the old folder if there is no build. In "cd build && rm -rf *" it
// does not run at all. So the reader always goes where cd leads, but if that would fail it keeps the old
// folder in the variable failedCd, and goes back to it where the script would go on regardless.

// changeDir follows cd, pushd and popd.
func (r *reader) changeDir(name string, operands []Word, f frame) {
	stack, _ := r.own(dirStack)
	if name == "popd" {
		if len(stack) == 0 {
			r.enter(Unknown())
			return
		}
		r.set(dirStack, stack[:len(stack)-1]...)
		r.enter(stack[len(stack)-1])
		return
	}
	if name == "pushd" {
		r.set(dirStack, append(slices.Clone(stack), r.dir())...)
	}
	switch {
	case len(operands) == 0:
		r.enter(r.value("HOME"))
	case operands[0].text == unset && !strings.Contains(f.quote, `"`):
		r.enter(r.value("HOME").plus("/" + unset)) // with no operand left, cd goes home
	case operands[0].Is("-"):
		r.enter(r.value("OLDPWD"))
	default:
		r.tryEnter(operands[0])
	}
}

func (r *reader) enter(dir Word) {
	r.export("OLDPWD", r.dir())
	r.export("PWD", dir)
}

// tryEnter goes to a folder that may not exist.
func (r *reader) tryEnter(operand Word) {
	to := r.disk.resolve(operand.WithoutUnset())
	if !r.on(failedCd) && r.isMissing(to) {
		r.set(failedCd, r.dir())
	}
	if !to.isKnown() && !to.IsFresh() && !isAbsolute(operand.Reveal().opened()) {
		to = Unknown() // the unknown part may lead anywhere
	}
	r.enter(to)
}

// settleFailedCd forgets a cd that has failed, after undoing it if the script goes on.
func (r *reader) settleFailedCd(goesOn bool) {
	old, _ := r.own(failedCd)
	if len(old) == 0 {
		return
	}
	r.set(failedCd)
	if goesOn {
		r.export("PWD", old[0])
	}
}

// isMissing reports a folder that is not on the disk, and that the call has not made.
func (r *reader) isMissing(dir Word) bool {
	missing, ok := r.disk.toAsk(dir)
	if !ok || r.disk.isFolder(dir) || !r.disk.isFolderOnDisk(r.dir()) {
		return false
	}
	// Find the first name that is missing, since to make the folder a command must make that.
	for folder := range paths.Ancestors(missing) {
		r.spend(diskWork + len(folder))
		if paths.Exists(folder) {
			break
		}
		missing = folder
	}
	return !r.mayHaveMade(filepath.Base(missing))
}

// Programs that make no folder of a name that they are given, and programs that make folders of any name.
var (
	makesNoFolder = names{
		"cd", "pushd", "ls", "rm", "rmdir", "test", "[", "echo", "printf", "cat", "grep", "find",
		"chdir", "sl", "set-location", "push-location", "remove-item", "test-path",
	}
	unpacks = names{"tar", "unzip", "7z", "unrar", "cpio", "bsdtar"}
)

// mayHaveMade reports whether an earlier command has named a folder, as "git clone host/name.git" does.
func (r *reader) mayHaveMade(name string) bool {
	for _, command := range slices.Backward(r.script.Commands) {
		r.spendCopies(command.Args)
		args := Join(command.Args[1:], "/").Reveal().opened()
		parts := names(strings.FieldsFunc(args, func(c rune) bool { return strings.ContainsRune(`/\=:`, c) }))
		isNamed := parts.has(name) || parts.has(name+".git")
		if unpacks.has(command.Name()) || isNamed && !makesNoFolder.has(command.Name()) {
			return true
		}
	}
	return false
}
