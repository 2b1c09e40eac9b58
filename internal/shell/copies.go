package shell

import (
	"slices"
	"strings"
)

// copyProgram describes a program that writes its last operand, or into it, from the others.
type copyProgram struct {
	names     names
	options   Options
	source    Use   // what happens to the sources
	recursive names // options with which it copies folders
	replaces  names // options with which it replaces a target that exists
	spares    names // options with which it does not after all
	hosts     bool  // an operand may be host:path
	contents  bool  // a source that ends in a slash stands for what is in it
}

const coreCopyOptions Options = "~ t|target-directory= T|no-target-directory S|suffix= n|no-clobber i|interactive " +
	"b|backup=? f|force help version"

var copyPrograms = []copyProgram{
	{
		names:     names{"cp", "gcp"},
		options:   coreCopyOptions + " r|R|recursive a|archive",
		source:    Copies,
		recursive: names{"recursive", "archive"},
		replaces:  names{always},
		spares:    names{"no-clobber", "backup"},
	},
	{
		names:     names{"mv", "gmv"},
		options:   coreCopyOptions,
		source:    Moves,
		recursive: names{always},
		replaces:  names{always},
		spares:    names{"no-clobber", "backup"},
	},
	{
		names:    names{"install"},
		options:  coreCopyOptions + " m|mode= o|owner= g|group= d|directory",
		source:   Copies,
		replaces: names{always},
		spares:   names{"backup", "directory"},
	},
	{
		names: names{"ln"},
		options: "~ t|target-directory= T|no-target-directory S|suffix= n|h|no-dereference b|backup=? f|force " +
			"help version",
		source:   Copies,
		replaces: names{"force"},
		spares:   names{"backup"},
	},
	{
		names:     names{"scp"},
		options:   "i= P= o= F= J= l= c= S=",
		source:    Copies,
		recursive: names{"r"},
		replaces:  names{always},
		hosts:     true,
	},
	{
		names: names{"rsync"},
		options: "r|recursive a|archive n|dry-run b|backup e|rsh= f|filter= exclude= include= exclude-from= " +
			"include-from= files-from= chmod= chown= rsync-path= port= bwlimit= timeout= link-dest= backup-dir=",
		source:    Copies,
		recursive: names{"recursive", "archive"},
		replaces:  names{always},
		spares:    names{"ignore-existing", "backup"},
		hosts:     true,
		contents:  true,
	},
}

func findCopyProgram(name string) *copyProgram {
	i := slices.IndexFunc(copyPrograms, func(program copyProgram) bool { return program.names.has(name) })
	if i < 0 {
		return nil
	}
	return &copyPrograms[i]
}

// place is an operand of a copy.
type place struct {
	path   Word // as written, without its host
	remote bool
}

// placeOf reads an operand. A colon before any slash follows a host, unless it follows a drive.
func (p *copyProgram) placeOf(operand Word) place {
	host, path, hasHost := operand.Cut(":")
	isDrive := len(host.text) == 1 && startsWithAny(path.text, `/\`)
	if !p.hosts || !hasHost || isDrive || strings.Contains(host.text, "/") {
		return place{path: operand}
	}
	if path.Is("") {
		path = Text(".")
	}
	return place{path: path, remote: true}
}

// at runs visit on the machine that a place is on.
func (r *reader) at(where place, visit func()) {
	if where.remote {
		r.onOtherMachine(visit)
	} else {
		visit()
	}
}

// copyCall is one call of a copyProgram.
type copyCall struct {
	*copyProgram
	Parsed
	target     place
	intoFolder bool
}

func (r *reader) followCopy(program *copyProgram, args []Word, f frame) {
	call := copyCall{copyProgram: program, Parsed: program.options.Parse(args)}
	sources, targets := call.Operands, call.Values("target-directory")
	call.intoFolder = len(targets) > 0
	if !call.intoFolder && len(sources) > 1 {
		sources, targets = sources[:len(sources)-1], sources[len(sources)-1:]
	}
	if len(targets) == 0 || call.Has("help", "version", "dry-run", "list-only") {
		return
	}
	call.target = program.placeOf(targets[0])
	if !call.intoFolder && !call.Has("no-target-directory") {
		call.intoFolder = len(sources) > 1 || r.isCopiedInto(call, sources[0])
	}
	for _, source := range sources {
		if !r.spend(len(call.Flags)) {
			return
		}
		r.copyOne(call, program.placeOf(source), f)
	}
	if call.deletes() {
		r.at(call.target, func() { r.mirror(call, sources, f) })
	}
}

// isCopiedInto reports whether the target of a copy with one source is a folder to put that in.
func (r *reader) isCopiedInto(call copyCall, source Word) bool {
	if strings.HasSuffix(call.target.path.text, "/") {
		return true
	}
	if call.contents && r.isFolder(r.resolve(source)) {
		return true // rsync makes the folder
	}
	target := r.resolve(call.target.path)
	if call.names.has("ln") && call.Has("no-dereference") && r.throughLink(target) != target {
		return false // "ln -sfn" replaces a link to a folder
	}
	return !call.target.remote && r.isFolder(target)
}

// targetOf returns the path that a source is copied to.
func (c copyCall) targetOf(source Word) Word {
	givesContents := c.contents && strings.HasSuffix(source.text, "/")
	if !c.intoFolder || givesContents {
		return c.target.path
	}
	name := source.base()
	if name.hasPrefix(hidden) {
		name = Unknown() // the value may hold slashes of its own
	}
	return c.target.path.plus("/" + name.text)
}

func (r *reader) copyOne(call copyCall, source place, f frame) {
	recursive := call.given(call.recursive)
	target := File{Path: call.targetOf(source.path), Use: Appends, Recursive: recursive, Text: Unknown()}
	if call.given(call.replaces) && !call.given(call.spares) {
		target.Use = Overwrites
	}
	target.From = Unknown()
	if !source.remote {
		target.From, target.Text = r.resolve(source.path), r.content(source.path)
	}
	copiesFolder := recursive && r.isFolder(target.From)

	var written *File
	r.at(call.target, func() { written = r.touch(target, f) })

	use := call.source
	if call.Has("remove-source-files") {
		use = Moves
	}
	if use == Moves && call.target.path.Is("/dev/null") {
		use = Removes
	}
	r.at(source, func() { r.touch(File{Path: source.path, Use: use, Recursive: recursive, Text: Unknown()}, f) })

	if written == nil || call.target.remote {
		return
	}
	if copiesFolder {
		r.disk.setFolder(written.Path, true)
	}
	if written.Use == Overwrites && written.Text != Unknown() {
		r.noteText(written)
	}
	if use == Moves && r.machine == 0 {
		r.noteMove(target.From, written.Path)
	}
}
