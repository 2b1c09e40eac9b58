package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// redirected runs a statement with its redirections in place.
func (r *reader) redirected(stmt *syntax.Stmt, f frame) int {
	var target string
	f.command = nil
	if len(stmt.Redirs) > 0 {
		f.redirects = nil
	}
	for _, redirect := range stmt.Redirs {
		if redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc {
			f.stdin = r.document(redirect, f)
			continue
		}
		word := r.literal(redirect.Word, f)
		first := len(r.script.Files)
		switch redirect.Op {
		case syntax.WordHdoc:
			f.stdin = word + "\n"
		case syntax.RdrIn:
			r.touch(word, Reads, f)
			f.stdin = r.content(word)
		case syntax.DplIn:
		default:
			isFile := redirect.Op != syntax.DplOut || strings.Trim(word, "0123456789-") != ""
			old := ""
			if redirect.Op == syntax.AppOut || redirect.Op == syntax.AppAll {
				old = r.content(word)
			}
			if isFile {
				r.touch(word, Writes, f)
			}
			if redirect.N == nil || redirect.N.Value == "1" {
				target, f.stdout = resolve(r.dir(), word), new(strings.Builder)
				r.print(old, f)
			}
		}
		if len(r.script.Files) > first {
			f.redirects = append(f.redirects, first)
		}
	}
	proved := r.compound(stmt.Cmd, f)
	if target != "" {
		r.remember(target, f.stdout.String())
	}
	return proved
}
