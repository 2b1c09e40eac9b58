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
	var dead glob.List
	isAlive := rule.Commands != nil
	for _, g := range rule.Globs {
		if g.Excludes {
			continue
		}
		_, found := l.tree.Find(g, prefix)
		if !found && rule.startsAtTop {
			_, found = l.tree.Find(g, "")
		}
		isAlive = isAlive || found
		if !found {
			dead = append(dead, g)
		}
	}
	corrected := false
	for _, g := range dead {
		correction := l.correction(rule, g, prefix)
		if correction != "" {
			corrected = true
			l.report(g.At.Warnf("no-match", "%q matches no file", g.Text).
				Fixf("a similar glob does match: did you mean %q?", correction))
		}
	}
	if dead != nil && !isAlive && !corrected {
		globs := abridge(dead.Texts())
		l.report(dead[0].At.Warnf("no-match", "no file loads this rule: nothing matches %s", globs).
			Fixf("correct its globs, or remove the rule if those files are gone"))
	}
}

// correction returns a glob much like a dead one that finds a file which the rule does not cover yet, or "".
func (l *Linter) correction(rule *Rule, dead glob.Glob, prefix string) string {
	text := strings.TrimPrefix(strings.TrimPrefix(dead.Text, "./"), "/")
	for _, guess := range []string{text, l.respelt(text, prefix), "**/" + text} {
		parsed, fault := glob.Parse(dead.At, guess)
		if fault != nil || len(parsed) != 1 || parsed[0].Excludes {
			continue
		}
		if slices.Equal(parsed[0].Patterns(), dead.Patterns()) {
			continue // the same search again
		}
		path, found := l.tree.Find(parsed[0], prefix)
		if found && !rule.Globs.MatchFolder(path) {
			return guess
		}
	}
	return ""
}

// respelt replaces the first folder of a glob that does not exist with one that it is probably a slip for.
func (l *Linter) respelt(text, prefix string) string {
	// Short names, such as app and api, are a slip apart by chance.
	const shortestMisspelt = 5
	segments := strings.Split(text, "/")
	for i, name := range segments[:len(segments)-1] {
		folders := foldersIn(filepath.Join(l.project.Root, prefix))
		if slices.Contains(folders, name) {
			prefix += name + "/"
			continue
		}
		meant := diag.Nearest(name, folders)
		isLikely := len(name) >= shortestMisspelt || strings.EqualFold(name, meant)
		if meant == "" || !isLikely || strings.ContainsAny(name, "*?[{") {
			break
		}
		segments[i] = meant
		return strings.Join(segments, "/")
	}
	return ""
}

func foldersIn(dir string) []string {
	var names []string
	entries, _ := textfile.ReadDir(dir) // without them there is only no guess
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}
