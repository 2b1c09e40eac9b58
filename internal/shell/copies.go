package shell

import (
	"slices"
	"strings"

	"pirules/internal/shell/find"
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
			"include-from= files-from= chmod= chown= rsync-path= port= bwlimit= timeout= link-dest= backup-dir= " +
			"usermap= groupmap= contimeout= info= out-format= log-file= password-file= suffix= partial-dir= " +
			"T|temp-dir= copy-dest= compare-dest= max-delete= max-size= min-size= compress-level= modify-window= " +
			"B|block-size= M|remote-option= iconv=",
		source:    Copies,
		recursive: names{"recursive", "archive"},
		replaces:  names{always},
		spares:    names{"ignore-existing", "backup"},
		hosts:     true,
		contents:  true,
	},
}

// place is an operand of a copy.
type place struct {
	path   Word // as written, without its host
	remote bool
}

// placeOf reads an operand. A colon before any slash follows a host, unless it follows a drive.
func (row *copyProgram) placeOf(operand Word) place {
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

// copyCall is one call of a copyProgram.
type copyCall struct {
	*copyProgram
	Parsed
	target     place
	intoFolder bool
}

// followCopy notes the files of a program that copyPrograms describes.
func (p program) followCopy(name string, args []Word) {
	row := slices.IndexFunc(copyPrograms, func(row copyProgram) bool { return row.names.has(name) })
	if row < 0 {
		return
	}
	call := copyCall{copyProgram: &copyPrograms[row], Parsed: copyPrograms[row].options.Parse(args)}
	sources, targets := call.Operands, call.Values("target-directory")
	call.intoFolder = len(targets) > 0
	if !call.intoFolder && len(sources) > 1 {
		sources, targets = sources[:len(sources)-1], sources[len(sources)-1:]
	}
	if len(targets) == 0 || call.Has("help", "version", "dry-run", "list-only") {
		return
	}
	call.target = call.placeOf(targets[0])
	if !call.intoFolder && !call.Has("no-target-directory") {
		call.intoFolder = len(sources) > 1 || p.isCopiedInto(call, sources[0])
	}
	for _, source := range sources {
		if !p.spend(len(call.Flags)) {
			return
		}
		p.copyOne(call, call.placeOf(source))
	}
	isDelete := func(flag Flag) bool { return flag.Name == "del" || strings.HasPrefix(flag.Name, "delete") }
	if call.contents && slices.ContainsFunc(call.Flags, isDelete) && !call.Has("backup") {
		p.at(call.target, func() { p.mirror(call, sources) })
	}
}

// isCopiedInto reports whether the target of a copy with one source is a folder to put that in.
func (p program) isCopiedInto(call copyCall, source Word) bool {
	if strings.HasSuffix(call.target.path.text, "/") {
		return true
	}
	if call.contents && p.disk.isFolder(p.disk.resolve(source)) {
		return true // rsync makes the folder
	}
	target := p.disk.resolve(call.target.path)
	if call.names.has("ln") && call.Has("no-dereference") && p.disk.throughLink(target) != target {
		return false // "ln -sfn" replaces a link to a folder
	}
	return !call.target.remote && p.disk.isFolder(target)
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

func (p program) copyOne(call copyCall, source place) {
	recursive := call.given(call.recursive)
	target := File{Path: call.targetOf(source.path), Use: Appends, Recursive: recursive, Text: Unknown()}
	if call.given(call.replaces) && !call.given(call.spares) {
		target.Use = Overwrites
	}
	target.From = Unknown()
	if !source.remote {
		target.From, target.Text = p.disk.resolve(source.path), p.disk.content(source.path)
	}
	copiesFolder := recursive && p.disk.isFolder(target.From)

	var written *File
	p.at(call.target, func() { written = p.touch(target) })

	use := call.source
	if call.Has("remove-source-files") {
		use = Moves
	}
	if use == Moves && call.target.path.Is("/dev/null") {
		use = Removes
	}
	p.at(source, func() { p.touch(File{Path: source.path, Use: use, Recursive: recursive, Text: Unknown()}) })

	if written == nil || call.target.remote {
		return
	}
	if copiesFolder {
		p.disk.setFolder(written.Path, true)
	}
	if written.Use == Overwrites && written.Text != Unknown() {
		p.disk.noteText(written)
	}
}

// mirror notes what rsync --delete removes: in each folder that it copies to, all that the sources lack.
func (p program) mirror(call copyCall, operands []Word) {
	spared := call.Values("exclude")
	if call.Has("delete-excluded", "include", "include-from", "filter") {
		spared = nil // nothing is spared for certain
	}
	// Several sources may share a target. A source that cannot be looked into is "".
	var targets []Word
	sources := map[Word][]string{}
	for _, operand := range operands {
		source := call.placeOf(operand)
		target := p.disk.resolve(call.targetOf(source.path))
		if sources[target] == nil {
			targets = append(targets, target)
		}
		folder := ""
		if !source.remote {
			folder, _ = Resolve(p.Dir, source.path).onDisk()
		}
		sources[target] = append(sources[target], folder)
	}
	removal := File{Use: Removes, Recursive: true, Text: Unknown(), Command: p.Command, Step: p.step}
	for _, target := range targets {
		if p.spend(diskWork*len(spared)) && p.spendCopies(spared) {
			search := find.Lacking(sources[target], Strings(spared))
			p.disk.touchSelected(removal, &Selection{Start: target, search: search})
		}
	}
}
