package shell

// followTar notes what tar packs and the archive that it makes, or the folder that it unpacks into.
func (r *reader) followTar(args []Word, f frame) {
	if len(args) > 0 && !args[0].hasPrefix("-") {
		args = append([]Word{{"-" + args[0].text}}, args[1:]...) // tar czf archive ...
	}
	const options Options = "c|create r|append u|update f|file= C|directory= T|files-from= X|exclude-from= exclude="
	parsed := options.Parse(args)
	if parsed.Has("x", "extract", "get") && !parsed.Has("O", "to-stdout") {
		replaces := !parsed.Has("k", "keep-old-files", "skip-old-files")
		r.unpackInto(parsed.Values("directory"), replaces, f)
	}
	if !parsed.Has("create", "append", "update") {
		return
	}
	use := Appends
	if parsed.Has("create") {
		use = Overwrites
	}
	for _, archive := range parsed.Values("file") {
		r.touch(newFile(archive, use), f)
	}
	r.undoing(func() {
		r.enterAll(parsed.Values("directory"))
		for _, operand := range parsed.Operands {
			r.touch(File{Path: operand, Use: Copies, Recursive: true, Text: Unknown()}, f)
		}
	})
}

func (r *reader) followUnzip(args []Word, f frame) {
	parsed := Options("d= P= x=").Parse(args)
	onlyShows := parsed.Has("l", "t", "p", "c", "v", "z", "Z", "h")
	if len(parsed.Operands) > 0 && !onlyShows {
		r.unpackInto(parsed.Values("d"), parsed.Has("o"), f) // without -o it asks, and nobody answers
	}
}

// unpackInto notes that unknown files change in the working folder, or where the given folders lead from it.
func (r *reader) unpackInto(dirs []Word, replaces bool, f frame) {
	use := Edits
	if replaces {
		use = Overwrites
	}
	r.undoing(func() {
		r.enterAll(dirs)
		r.touch(newFile(Unknown(), use), f)
	})
}
