package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/glob"
	"pirules/internal/textfile"
)

// checkGlobs reports a glob that has a likely correction, or else a rule that no file can load.
// A glob that merely matches nothing is usual: people list *.jsx beside *.tsx in case there ever is one.
func (l *Linter) checkGlobs(rule *Rule) {
	prefix := ""
	if rule.Base != l.project.Root {
		prefix = l.project.Display(rule.Base) + "/"
	}
	isAlive := func(g glob.Glob) bool {
		_, found := l.tree.Find(g, prefix)
		if !found && rule.startsAtTop {
			_, found = l.tree.Find(g, "")
		}
		return found
	}
	dead := slices.DeleteFunc(rule.Globs.Including(), isAlive)
	isHopeless := len(dead) > 0 && len(dead) == len(rule.Globs.Including()) && rule.Commands == nil
	for _, g := range dead {
		if correction := l.correction(rule, g, prefix); correction != "" {
			isHopeless = false
			l.report(g.At.Warnf("no-match", "%q matches no file", g.Text).
				Fixf("a similar glob does match: did you mean %q?", correction))
		}
	}
	if isHopeless {
		l.report(dead[0].At.Warnf("no-match", "no file loads this rule: nothing matches %s", abridge(dead.Texts())).
			Fixf("correct its globs, or remove the rule if those files are gone"))
	}
}

// correction returns a glob much like a dead one that finds a file which the rule does not cover yet, or "".
func (l *Linter) correction(rule *Rule, dead glob.Glob, prefix string) string {
	text := strings.TrimPrefix(strings.TrimPrefix(dead.Text, "./"), "/")
	for _, guess := range []string{text, respelt(text, rule.Base), "**/" + text} {
		parsed, _ := glob.Parse(dead.At, guess)
		if len(parsed) != 1 || slices.Equal(parsed[0].Patterns(), dead.Patterns()) {
			continue
		}
		path, found := l.tree.Find(parsed[0], prefix)
		if found && !rule.Globs.MatchFolder(path) {
			return guess
		}
	}
	return ""
}

// respelt replaces each folder of a glob that is not below dir with one that it is probably a slip for.
func respelt(text, dir string) string {
	// Short names, such as app and api, are a slip apart by chance.
	const shortestMisspelt = 5
	segments := strings.Split(text, "/")
	for i, name := range segments[:len(segments)-1] {
		var names []string
		entries, _ := textfile.ReadDir(dir) // without them there is only no guess
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		meant := diag.Nearest(name, names)
		isLikely := len(name) >= shortestMisspelt || strings.EqualFold(name, meant)
		if meant != "" && isLikely && !strings.ContainsAny(name, "*?[{") {
			segments[i] = meant
		}
		dir = filepath.Join(dir, segments[i])
	}
	return strings.Join(segments, "/")
}
