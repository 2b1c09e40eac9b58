package shell

import (
	"strings"

	"pirules/internal/shell/find"
)

// This file follows the programs that write their last operand, or into it, from the others.

// place is an operand of a copy.
type place struct {
	path   Word // as written, without its host
	remote bool
}

// placeOf reads an operand. A colon before any slash follows a host, unless it follows a drive.
func (row fileProgram) placeOf(operand Word) place {
	host, path, hasHost := operand.Cut(":")
	isDrive := len(host.text) == 1 && startsWithAny(path.text, `/\`)
	if !row.hosts || !hasHost || isDrive || strings.Contains(host.text, "/") {
		return place{path: operand}
	}
	if path.Is("") {
		path = Text(".")
	}
	return place{path: path, remote: true}
}

// at runs visit on the machine that a place is on.
func (p program) at(where place, visit func()) {
	if where.remote {
		p.disk.shell.onOtherMachine(visit)
	} else {
		visit()
	}
}

func (p program) followCopy(row fileProgram, parsed Parsed) {
	sources, targets := parsed.Operands, parsed.Values("target-directory")
	if len(targets) == 0 && len(sources) > 1 {
		sources, targets = sources[:len(sources)-1], sources[len(sources)-1:]
	}
	if len(targets) == 0 {
		return
	}
	target := row.placeOf(targets[0])
	intoFolder := len(sources) != 1 || parsed.Has("target-directory") || p.isCopiedInto(target, sources[0], parsed)
	for _, operand := range sources {
		p.spend(len(parsed.Flags))
		from, to := row.placeOf(operand), target
		givesContents := p.Name() == "rsync" && strings.HasSuffix(from.path.text, "/")
		if intoFolder && !givesContents {
			name := from.path.base()
			if name.hasPrefix(hidden) {
				name = Unknown() // the value may hold slashes of its own
			}
			to.path = to.path.plus("/" + name.text)
		}
		p.copyOne(row, parsed, from, to)
		if parsed.Has("delete", "delete-excluded") && !parsed.Has("backup") {
			p.at(to, func() { p.mirror(parsed, from, to) })
		}
	}
}

// isCopiedInto reports whether the target of a copy with one source is a folder to put that in.
func (p program) isCopiedInto(target place, source Word, parsed Parsed) bool {
	path := p.disk.resolve(target.path)
	switch {
	case parsed.Has("no-target-directory"):
		return false
	case strings.HasSuffix(target.path.text, "/"):
		return true
	case p.Name() == "rsync" && p.disk.isFolder(p.disk.resolve(source)):
		return true // it makes the folder
	case p.Name() == "ln" && parsed.Has("no-dereference") && p.disk.throughLink(path) != path:
		return false // "ln -sfn" replaces a link to a folder
	}
	return !target.remote && p.disk.isFolder(path)
}

func (p program) copyOne(row fileProgram, parsed Parsed, from, to place) {
	recursive := row.recursive || parsed.Has("recursive")
	source := File{Path: from.path, Use: row.use, Recursive: recursive, Text: Unknown()}
	switch {
	case parsed.Has("remove-source-files"):
		source.Use = Moves
	case source.Use == Moves && to.path.Is("/dev/null"):
		source.Use = Removes
	}
	target := File{Path: to.path, Use: Overwrites, Recursive: recursive, Text: Unknown(), From: Unknown()}
	if parsed.Has("no-clobber", "ignore-existing", "backup", "directory") || row.optIn && !parsed.Has("in-place") {
		target.Use = Appends
	}
	if !from.remote {
		target.From, target.Text = p.disk.resolve(from.path), p.disk.content(from.path)
	}
	copiesFolder := recursive && p.disk.isFolder(target.From)

	var written *File
	p.at(to, func() { written = p.touch(target) })
	p.at(from, func() { p.touch(source) })
	if written == nil || to.remote {
		return
	}
	if copiesFolder {
		p.disk.setFolder(written.Path, true)
	}
	if written.Use == Overwrites && written.Text != Unknown() {
		p.disk.noteText(written)
	}
}

// mirror notes what rsync --delete removes: all that the target has and the source lacks.
func (p program) mirror(parsed Parsed, from, to place) {
	spared := parsed.Values("exclude")
	if parsed.Has("delete-excluded", "include", "include-from", "filter") {
		spared = nil // nothing is spared for certain
	}
	source := ""
	if !from.remote {
		source, _ = Resolve(p.Dir, from.path).onDisk()
	}
	p.spend(diskWork * len(spared))
	p.spendCopies(spared)
	removal := File{Use: Removes, Recursive: true, Text: Unknown(), Command: p.Command, Step: p.step}
	search := find.Lacking(source, Strings(spared))
	p.disk.touchSelected(removal, &Selection{Start: p.disk.resolve(to.path), search: search})
}
