package shell

import "strings"

// followGitFiles notes the files that a git command reads or changes in the working tree.
// What checkout, reset and their like would discard depends on the repository, and is left to the caller.
func (r *reader) followGitFiles(git *Git, f frame) {
	switch git.Name {
	case "show", "diff", "log", "blame", "annotate", "cat-file":
		r.followGitReads(git, f)
	case "grep":
		r.followGrep(f.command.Grep(), f)
	}
	onlyIndex := git.Has("cached", "staged") && !git.Has("worktree")
	if onlyIndex || git.Has("dry-run") {
		return
	}
	switch git.Name {
	case "apply":
		r.followGitApply(git, f)
	case "mv":
		r.touchOperands("mv", git.Args, f)
	case "rm":
		recursive := git.Has("r")
		for _, operand := range git.Operands {
			r.touch(File{Path: ownPattern(operand), Use: Removes, Recursive: recursive, Text: Unknown()}, f)
		}
	case "restore", "checkout":
		for _, operand := range git.Operands {
			r.touch(newFile(operand, Alters), f)
		}
	case "merge", "pull", "rebase", "cherry-pick", "revert", "am":
		r.touch(newFile(Unknown(), Edits), f)
	case "stash":
		if git.Operand(0).Is("pop", "apply") {
			r.touch(newFile(Unknown(), Edits), f)
		}
	}
}

// followGitReads notes the files whose text or history a command shows.
func (r *reader) followGitReads(git *Git, f frame) {
	operands, paths, hasDashes := git.Dashes()
	for i, operand := range operands {
		revision, file, inRevision := operand.Cut(":")
		isBlamed := names{"blame", "annotate"}.has(git.Name) && i == len(operands)-1
		switch {
		case operand.hasPrefix(":/"), operand.hasPrefix(":!"), operand.hasPrefix(":("), operand.hasPrefix(":^"):
		case inRevision && revision.Is("") && strings.IndexByte(file.text, ':') == 1:
			r.touch(newFile(r.inRepository(Word{file.text[2:]}), Reads), f) // :2:path, a side of a conflict
		case inRevision:
			r.touch(newFile(r.inRepository(file), Reads), f)
		case hasDashes:
		case isBlamed || r.mayBeFile(operand):
			r.touch(newFile(operand, Reads), f)
		}
	}
	for _, path := range paths {
		if !path.hasPrefix(":") {
			r.touch(newFile(ownPattern(path), Reads), f)
		}
	}
}

// inRepository returns the file that REV:path names, which counts from the root unless it starts with a dot.
func (r *reader) inRepository(path Word) Word {
	if path.Is("") || path.hasPrefix("./") || path.hasPrefix("../") {
		return path
	}
	return r.topFolder().plus("/" + path.text)
}

// topFolder returns the repository's root, or the working folder if that is not known.
func (r *reader) topFolder() Word {
	root := r.rootOf(r.dir())
	if root == Unknown() {
		return r.dir()
	}
	return root.Reveal()
}

func (r *reader) followGitApply(git *Git, f frame) {
	onlyReports := git.Has("check", "stat", "numstat", "summary") && !git.Has("apply")
	if onlyReports {
		return
	}
	patches := git.Operands
	if len(patches) == 0 {
		patches = []Word{Text("-")}
	}
	for _, name := range patches {
		if !r.spend(len(git.Flags)) {
			return
		}
		text := r.input(name, f)
		if git.Has("reverse") && name.Is("-") && !text.isKnown() {
			// After "git diff | git apply -R", no patch is left that holds the changes.
			r.touch(newFile(Unknown(), Overwrites), f)
		}
		r.undoing(func() {
			// The paths in git's own format count from the root.
			if r.spend(len(text.text)) && strings.Contains(text.text, "diff --git ") {
				r.export("PWD", r.topFolder())
			}
			r.enterAll(git.Values("directory"))
			r.touchPatched(text, git.Parsed, f)
		})
	}
}
