package shell

// followTar notes what tar packs and the archive that it makes, or the folder that it unpacks into.
func (p program) followTar() {
	args := p.args
	if len(args) > 0 && !args[0].hasPrefix("-") {
		args = append([]Word{{"-" + args[0].text}}, args[1:]...) // tar czf archive ...
	}
	const options Options = "c|create r|append u|update f|file= C|directory= T|files-from= X|exclude-from= exclude="
	parsed := options.Parse(args)
	if parsed.Has("x", "extract", "get") && !parsed.Has("O", "to-stdout") {
		p.editsUnknownFiles(parsed.Values("directory")...)
	}
	if !parsed.Has("create", "append", "update") {
		return
	}
	use := Appends
	if parsed.Has("create") {
		use = Overwrites
	}
	p.touchAll(parsed.Values("file"), use, false)
	p.within(parsed.Values("directory"), func() { p.touchAll(parsed.Operands, Copies, true) })
}

func (p program) followUnzip() {
	parsed := Options("d= P= x=").Parse(p.args)
	onlyShows := parsed.Has("l", "t", "p", "c", "v", "z", "Z", "h")
	if len(parsed.Operands) > 0 && !onlyShows {
		p.editsUnknownFiles(parsed.Values("d")...)
	}
}
