package shell

import "strings"

// followGitFiles notes the files that a git command reads or changes in the working tree.
// What checkout, reset and their like would discard depends on the repository, and is left to the caller.
func (p program) followGitFiles(git *Git) {
	switch git.Name {
	case "show", "diff", "log", "blame", "annotate", "cat-file":
		p.followGitReads(git)
	case "grep":
		p.followGrep()
	}
	onlyIndex := git.Has("cached", "staged") && !git.Has("worktree")
	if onlyIndex || git.Has("dry-run") {
		return
	}
	switch git.Name {
	case "apply":
		p.followGitApply(git)
	case "mv":
		p.followFileProgram(findFileProgram("mv", git.Args))
	case "rm":
		recursive := git.Has("r")
		for _, operand := range git.Operands {
			p.touch(File{Path: ownPattern(operand), Use: Removes, Recursive: recursive, Text: Unknown()})
		}
	case "restore", "checkout":
		p.touchAll(git.Operands, Alters, false)
	case "merge", "pull", "rebase", "cherry-pick", "revert", "am":
		p.touch(newFile(Unknown(), Edits))
	case "stash":
		if git.Operand(0).Is("pop", "apply") {
			p.touch(newFile(Unknown(), Edits))
		}
	}
}

// followGitReads notes the files whose text or history a command shows.
func (p program) followGitReads(git *Git) {
	operands, pathspecs, hasDashes := git.Dashes()
	for i, operand := range operands {
		_, file, inRevision := operand.Cut(":")
		isBlamed := names{"blame", "annotate"}.has(git.Name) && i == len(operands)-1
		switch {
		case operand.hasPrefix(":") && startsWithAny(file.text, "/!(^"):
		case operand.hasPrefix(":") && strings.IndexByte(file.text, ':') == 1:
			p.touch(newFile(p.inRepository(Word{file.text[2:]}), Reads)) // :2:path, a side of a conflict
		case inRevision:
			p.touch(newFile(p.inRepository(file), Reads))
		case hasDashes:
		case isBlamed || p.disk.mayBeFile(operand):
			p.touch(newFile(operand, Reads))
		}
	}
	for _, pathspec := range pathspecs {
		if !pathspec.hasPrefix(":") {
			p.touch(newFile(ownPattern(pathspec), Reads))
		}
	}
}

// inRepository returns the file that REV:path names, which counts from the root unless it starts with a dot.
func (p program) inRepository(path Word) Word {
	if path.Is("") || path.hasPrefix("./") || path.hasPrefix("../") {
		return path
	}
	return p.topFolder().plus("/" + path.text)
}

// topFolder returns the repository's root, or the working folder if that is not known.
func (p program) topFolder() Word {
	root := p.disk.rootOf(p.disk.shell.dir())
	if root == Unknown() {
		return p.disk.shell.dir()
	}
	return root.Reveal()
}
