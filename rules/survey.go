package rules

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/textfile"
)

// This file finds whole folders of rules that do not load, and that no call would bring to light.

// Survey adds a diagnostic for each such folder.
func (c *Catalog) Survey() {
	c.report(c.userRulesOff(), c.otherToolsRules())
	c.report(c.emptySubmodules()...)
}

// userRulesOff warns when the repository's rules.json keeps rules of the user's own from loading.
func (c *Catalog) userRulesOff() *diag.Diagnostic {
	if c.config.path == c.users.path || c.config.fault != nil {
		return nil
	}
	var lost []string
	for _, source := range inScope(c.users.sources(), userScope) {
		dir := userDir(c.project, source.layout())
		if !slices.Contains(c.sources, source) && hasEntries(dir) {
			lost = append(lost, c.project.Display(dir))
		}
	}
	if lost == nil {
		return nil
	}
	return diag.Position{File: c.config.path}.
		Warnf("user-rules-off", "this file switches off your own rules in %s", abridge(lost)).
		Fixf(`if that is not meant, remove "enabled": false, or list the "user" sources under "sources"`)
}

func hasEntries(dir string) bool {
	entries, _ := textfile.ReadDir(dir) // a folder that does not exist has none
	return len(entries) > 0
}

// emptySubmodules warns of rules that a clone without --recurse-submodules has left behind.
func (c *Catalog) emptySubmodules() []*diag.Diagnostic {
	var warnings []*diag.Diagnostic
	text, _ := textfile.Read(filepath.Join(c.project.Root, ".gitmodules")) // most repositories have none
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(line, "=")
		name := strings.Trim(value, `"`+textfile.Blanks)
		holdsRules := func(source Source) bool {
			dir := source.layout().dir
			return strings.Contains("/"+name+"/", "/"+dir+"/") || path.Base(name) == path.Dir(dir)
		}
		if strings.TrimSpace(key) != "path" || !slices.ContainsFunc(inScope(c.sources, repoScope), holdsRules) {
			continue
		}
		dir := filepath.Join(c.project.Root, name)
		if !hasEntries(dir) {
			warnings = append(warnings, diag.Position{File: dir}.
				Warnf("submodule", "this submodule is not checked out, so its rules do not load").
				Fixf("run `git submodule update --init`"))
		}
	}
	return warnings
}

// otherToolsRules says how to load Cursor's or Copilot's rules, if the model would learn something from them.
// Whoever lists the sources has made that choice already.
func (c *Catalog) otherToolsRules() *diag.Diagnostic {
	unread := c.unreadSources()
	if unread == nil || c.config.Sources != nil || !c.config.enabled() {
		return nil
	}
	known := c.knownText()
	var sources []Source
	var files []string
	for _, source := range unread {
		trial := open(c.project, c.host, c.users.path)
		trial.sources = append(slices.Clip(c.sources), source)
		for _, rule := range trial.Rules() {
			if rule.loadsByItself() && !known.holds(bodyOf(rule.Path)) {
				sources = append(sources, source)
				files = append(files, c.project.Display(rule.Path))
			}
		}
	}
	if files == nil {
		return nil
	}
	return diag.Position{File: filepath.Join(c.project.Root, c.firstPartOf(sources[0]))}.
		Warnf("unread", "Cursor's and Copilot's rules are not read by default, so the model does not get %s",
			diag.Brief(files, 3)).
		Fixf(`%s, or {"lint": {"disable": ["unread"]}} to hear no more of it`, c.howToRead(slices.Compact(sources)))
}

// knownText returns the lines of the files that reach the model, and the names of those files.
func (c *Catalog) knownText() knownText {
	known := knownText{map[string]bool{}, map[string]bool{}}
	// A catalog of its own keeps the faults of rules that have not loaded yet from being reported.
	quiet := Open(c.project, c.host).newCollector(&Memory{})
	for _, rule := range c.Rules() {
		if rule.loadsByItself() {
			quiet.collect(Match{Rule: rule})
		}
	}
	for _, file := range c.hostFiles() {
		quiet.items = append(quiet.items, &item{path: file, body: bodyOf(file)})
	}
	for _, it := range quiet.items {
		known.names[filepath.Base(it.path)] = true
		for line := range strings.Lines(it.body) {
			known.lines[strings.TrimSpace(line)] = true
		}
	}
	return known
}

type knownText struct{ lines, names map[string]bool }

// holds reports a text that mostly repeats what is known, or points to it. A generated copy has a banner of its own.
func (k knownText) holds(text string) bool {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" /@`*()[]:,", r) }
	namesKnownFile := func(word string) bool { return k.names[strings.TrimRight(word, ".")] }
	repeated, fresh := 0, 0
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "#") || strings.HasPrefix(line, "<!--"):
		case k.lines[line] || slices.ContainsFunc(strings.FieldsFunc(line, isSeparator), namesKnownFile):
			repeated += len(line)
		default:
			fresh += len(line)
		}
	}
	return repeated >= fresh
}

// Unread returns a note on each tool whose rules the repository has, but which is not among the sources.
func (c *Catalog) Unread() []string {
	var notes []string
	for _, source := range c.unreadSources() {
		notes = append(notes, c.firstPartOf(source)+" is not read. To read it, "+c.howToRead([]Source{source}))
	}
	return notes
}

func (c *Catalog) unreadSources() []Source {
	var unread []Source
	for _, layout := range layouts {
		source := Source{repoScope, layout.kind}
		if !slices.Contains(c.config.listed(), source) && c.firstPartOf(source) != "" {
			unread = append(unread, source)
		}
	}
	return unread
}

// firstPartOf names the source's rules folder at the repository's root, or else its context file, or neither.
func (c *Catalog) firstPartOf(source Source) string {
	for _, name := range []string{source.layout().dir, source.layout().contextFile} {
		if name != "" && paths.Exists(filepath.Join(c.project.Root, name)) {
			return name
		}
	}
	return ""
}

// howToRead words a change that adds sources and loses none.
func (c *Catalog) howToRead(sources []Source) string {
	var entries []string
	for _, source := range slices.Concat(c.config.ExtraSources, sources) {
		entries = append(entries, fmt.Sprintf(`{"scope": %q, "kind": %q}`, source.Scope, source.Kind))
	}
	// A new file in the repository would take the place of the user's.
	file := c.project.Display(cmp.Or(c.ConfigFile, RepoConfig(c.project)))
	return fmt.Sprintf(`set {"extraSources": [%s]} in %s`, abridge(entries), file)
}
