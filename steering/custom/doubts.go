package custom

import (
	"regexp"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/substring"
	"pirules/internal/toolcall"
)

// This file finds what keeps a guard that can be evaluated from firing as its author meant.

// Diagnostics returns why the guard cannot be evaluated, or else what makes it unlikely to fire as meant.
func (g *Guard) Diagnostics(budget *Budget) []*diag.Diagnostic {
	if g.Entry != "" {
		return nil // its patterns are ours, and its glob was checked when it was read
	}
	fault := g.compile(budget)
	if fault != nil {
		return []*diag.Diagnostic{fault}
	}
	var found []*diag.Diagnostic
	for _, p := range g.patterns() {
		found = append(found, g.doubtSyntax(p))
	}
	for _, tool := range g.Tool {
		found = append(found, g.doubtTool(tool))
	}
	found = append(found, g.doubtFiring(budget))
	return slices.DeleteFunc(found, func(d *diag.Diagnostic) bool { return d == nil })
}

// doubtSyntax finds the syntax of other dialects, which JavaScript takes for plain text.
func (g *Guard) doubtSyntax(p pattern) *diag.Diagnostic {
	warn := func(what, fix string) *diag.Diagnostic {
		return g.at(p.key).Warnf("pattern", "%s %s", g.nameOf(p), what).Fixf("%s", fix)
	}
	text := strings.ReplaceAll(p.text, `\\`, "") // a literal backslash escapes nothing
	body, flags, hasSlashes := betweenSlashes(p.text)
	isFolder := g.fieldFor(findTool(g.Tool[0]).kind) == fieldPath && !substring.Any(body, " ", `\s`) // as in /generated/
	mayBeLiteral := hasSlashes && flags == "" && !isLiteral(p.text) && !isFolder
	switch {
	case strings.Contains(text, "\b"):
		return warn(`holds a backspace, which is what JSON makes of \b`, `write \\b for a word boundary`)
	case strings.Contains(text, "[:") && strings.Contains(text, ":]]"):
		return warn("uses a POSIX class, which JavaScript lacks", `write \\s, \\d, \\w or a range such as [a-z]`)
	case substring.Any(text, `\A`, `\Z`, `\z`, `\h`, `\Q`, `\K`):
		return warn(`uses \A, \Z, \z, \h, \Q or \K, which are plain letters in JavaScript`, `write ^, $ or \\s`)
	case mayBeLiteral:
		return warn("has a slash at each end, and matches only text that has them too",
			"remove the slashes, or write the first as [/] if they are meant")
	}
	return nil
}

// shellNames are what other agents call their shell tool.
var shellNames = []string{"shell", "sh", "zsh", "terminal"}

func (g *Guard) doubtTool(name string) *diag.Diagnostic {
	tool := findTool(name)
	meant := diag.Nearest(name, []string{"bash", "write", "edit", "read"})
	if slices.Contains(shellNames, strings.ToLower(name)) {
		meant = "bash"
	}
	if tool.kind == toolcall.Other && meant != "" {
		return g.at("tool").Warnf("unknown-tool", "Pi has no tool %q of its own", name).Fixf("did you mean %q?", meant)
	}
	// Beside a file tool, bash adds nothing and loses nothing: the shell is covered anyway.
	isCoveredAnyway := tool.kind == toolcall.Shell && (g.Field == fieldPath || g.Field == fieldContent)
	if g.hasFieldIn(name) || isCoveredAnyway {
		return nil
	}
	return g.at("tool").
		Warnf("unknown-field", "guard %s never fires on %s, which has no field %q", g.Name, name, g.Field).
		Fixf("give %s a guard of its own, with a field that it has", name)
}

// doubtFiring finds a pattern for text that its field never holds, or a condition that is never met.
func (g *Guard) doubtFiring(budget *Budget) *diag.Diagnostic {
	text := strings.ReplaceAll(g.Pattern, `\\`, "")
	needsLineEnd := substring.Any(text, "\n", `\n`) && !strings.Contains(text, "[^") // [^\n] needs none
	// A pattern that only looks ahead, such as ^(?!.*prod), matches these samples and yet not everything.
	exemptsAll := g.Unless == g.Pattern || g.Unless == g.Requires ||
		budget.matches(g.Unless, "") && budget.matches(g.Unless, "\x00") && !substring.Any(g.Unless, "(?!", "(?<!", "$")
	remote := slices.IndexFunc(g.branches, func(branch string) bool { return strings.HasPrefix(branch, "origin/") })
	switch {
	case g.Field == fieldArgv && regexp.MustCompile(`^\^[A-Z_]+=`).MatchString(text):
		return g.at("pattern").Warnf("pattern", `guard %s never fires, because "argv" leaves out leading assignments`, g.Name).
			Fixf(`test the variable with "env"`)
	case g.Field == fieldAdded && needsLineEnd:
		return g.at("pattern").Warnf("pattern", `guard %s looks for a line end, but "added" is tested a line at a time`, g.Name).
			Fixf(`write $ for the end of a line, or use the field "content"`)
	case g.Unless != "" && exemptsAll:
		return g.at("unless").Warnf("pattern", `guard %s never fires, because "unless" matches all that it would`, g.Name).
			Fixf(`narrow "unless"; an empty alternative, as in "a|", matches everything`)
	case remote >= 0:
		return g.at("branch").Warnf("glob", "%q is a remote's branch, which is never checked out", g.branches[remote]).
			Fixf(`leave out "origin/"`)
	}
	return nil
}
