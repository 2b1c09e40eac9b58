package shell

// followTar notes what tar packs and the archive that it makes, or the folder that it unpacks into.
func (p program) followTar() {
	args := p.args
	if len(args) > 0 && !args[0].hasPrefix("-") {
		args = append([]Word{{"-" + args[0].text}}, args[1:]...) // tar czf archive ...
	}
	const options Options = "c|create r|append u|update f|file= C|directory= T|files-from= X|exclude-from= exclude="
	parsed := options.Parse(args)
	dirs := parsed.Values("directory")
	switch {
	case parsed.Has("x", "extract", "get") && !parsed.Has("O", "to-stdout"):
		p.unpackInto(dirs, !parsed.Has("k", "keep-old-files", "skip-old-files"))
		return
	case parsed.Has("create"):
		p.touchAll(parsed.Values("file"), Overwrites, false)
	case parsed.Has("append", "update"):
		p.touchAll(parsed.Values("file"), Appends, false)
	default:
		return
	}
	p.within(dirs, func() { p.touchAll(parsed.Operands, Copies, true) })
}

func (p program) followUnzip() {
	parsed := Options("d= P= x=").Parse(p.args)
	onlyShows := parsed.Has("l", "t", "p", "c", "v", "z", "Z", "h")
	if len(parsed.Operands) > 0 && !onlyShows {
		p.unpackInto(parsed.Values("d"), parsed.Has("o")) // without -o it asks, and nobody answers
	}
}

// unpackInto notes that unknown files change in the working folder, or where the given folders lead from it.
func (p program) unpackInto(dirs []Word, replaces bool) {
	use := Edits
	if replaces {
		use = Overwrites
	}
	p.within(dirs, func() { p.touch(newFile(Unknown(), use)) })
}
