package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// redirected runs a statement with its redirections in place.
func (r *reader) redirected(stmt *syntax.Stmt, f frame) *Command {
	places := r.places
	var saved *File // where the standard output goes
	f.command = nil
	for _, redirect := range stmt.Redirs {
		outer := f.output
		var file *File
		f, file = r.redirect(redirect, f)
		if file != nil {
			r.places = append(r.places, &file.Command)
		}
		if f.output != outer {
			saved = file
		}
	}
	proved := r.compound(stmt.Cmd, f)
	r.places = places

	if saved != nil && f.stdout != nil {
		saved.Text = f.printed()
		r.disk.noteText(saved)
	}
	return proved
}

// redirect puts one redirection in place, and returns the file that it names, if any.
func (r *reader) redirect(redirect *syntax.Redirect, f frame) (frame, *File) {
	if redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc {
		return f.readingFrom(r.document(redirect, f)), nil
	}
	word := r.literal(redirect.Word, f)
	use := Overwrites
	switch redirect.Op {
	case syntax.WordHdoc:
		return f.readingFrom(word.plus("\n")), nil
	case syntax.RdrIn:
		return f.readingFrom(r.disk.content(word)), r.touch(newFile(word, Reads), f)
	case syntax.DplIn, syntax.RdrInOut:
		return f, nil
	case syntax.AppOut, syntax.AppAll:
		use = Appends
	case syntax.DplOut:
		if strings.Trim(word.text, "0123456789-") == "" {
			word = Text("/dev/fd/" + word.text)
		}
	}
	file := r.touch(newFile(word, use), f)
	if redirect.N == nil || redirect.N.Value == "1" {
		f = r.redirectOutput(word, f)
	}
	return f, file
}

// redirectOutput returns the frame with its standard output sent to a file or a device.
func (r *reader) redirectOutput(word Word, f frame) frame {
	switch {
	case word.Is("/dev/stdout", "/dev/fd/1"):
	case word.Is("/dev/null"):
		f.output, f.stdout = &stream{Output: Output{Kind: Discarded}}, nil
	case isStream(word):
		f.output, f.stdout = nil, nil
	default:
		f = f.writingTo(Output{Kind: Saved, File: r.disk.resolve(word)})
	}
	return f
}
