package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// This file follows the commands whose output can be known.

// input returns the text that a command reads from a file operand.
func (r *reader) input(name string, f frame) string {
	if name == "-" || name == "/dev/stdin" {
		return f.stdin
	}
	return r.content(name)
}

func (r *reader) echo(args []string, f frame) {
	if f.stdout == nil {
		return
	}
	flags := ""
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
		flags, args = flags+args[0], args[1:]
	}
	text := strings.Join(args, " ")
	if strings.Contains(flags, "e") {
		text = r.format("%b", []string{text})
	}
	if !strings.Contains(flags, "n") {
		text += "\n"
	}
	r.print(text, f)
}

func (r *reader) printf(args []string, f frame) {
	parsed := Options("v=").ParseLeading(asWordList(args))
	if len(parsed.Operands) == 0 || f.stdout == nil && !parsed.Has("v") {
		return
	}
	text := r.format(parsed.Operands[0].text, asTextList(parsed.Operands[1:]))
	if parsed.Has("v") {
		r.assignAll(asTextList(parsed.Values("v")), text)
	} else {
		r.print(text, f)
	}
}

// format is printf, which reuses its format until the arguments run out.
func (r *reader) format(format string, args []string) string {
	// A width can ask for any amount of padding, and a number made from an unknown value would pass for known.
	for _, directive := range strings.Split(format, "%")[1:] {
		if directive != "" && strings.IndexAny(directive, "sb") != 0 {
			before, _, _ := strings.Cut(format, "%")
			return before + unknown
		}
	}
	var out strings.Builder
	for r.spend(len(format)) {
		text, used, err := expand.Format(&expand.Config{}, format, append([]string{}, args[:min(len(args), len(format))]...))
		if err != nil {
			return unknown
		}
		out.WriteString(text)
		if args = args[used:]; used == 0 || len(args) == 0 {
			break
		}
	}
	return out.String()
}

// passThrough follows cat and tee, which print what they are given.
func (r *reader) passThrough(name string, args []string, f frame) {
	r.touchOperands(name, args, f)
	parsed := Options("").Parse(asWordList(args))
	switch {
	case name == "tee":
		for _, file := range asTextList(parsed.Operands) {
			if len(parsed.Flags) == 0 {
				r.remember(resolve(r.dir(), file), f.stdin)
			}
		}
		r.print(f.stdin, f)
	case len(parsed.Flags) > 0:
		r.print(unknown, f)
	case len(parsed.Operands) == 0:
		r.print(f.stdin, f)
	default:
		for _, file := range asTextList(parsed.Operands) {
			r.print(r.input(file, f), f)
		}
	}
}
