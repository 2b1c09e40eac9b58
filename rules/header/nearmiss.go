package header

import (
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"pirules/internal/diag"
	"pirules/internal/glob"
	"pirules/internal/substring"
)

// This file finds a scope that was meant but would not be read: misspelt, indented, or outside the header.

// checkStrayKeys looks for keys that were meant to be ours. One that was meant to limit the rule
// is an error, unless the header has already settled when the rule loads.
func (r *reader) checkStrayKeys(settled bool) {
	for _, f := range r.fields {
		if !isOurKey(f.key.Value) && f.key.Value != "description" {
			r.checkStrayKey(f, settled)
		}
	}
	if !settled {
		r.checkIndentedScope()
	}
}

func (r *reader) checkStrayKey(f field, settled bool) {
	const ignored = "unknown key %q is ignored"
	at := r.position(f.key)
	key := strings.Join(strings.FieldsFunc(strings.ToLower(f.key.Value), isNoLetter), "")
	meant, limits := meantKey(key, f.value)
	if meant == "events" && r.Tools == nil {
		settled = false
	}
	switch {
	case substring.Any(key, "exclu", "ignore") && key != "excludeagent":
		r.warn("misspelt-key", at, `to exclude files, list "!glob" under paths`, ignored, f.key.Value)
	case limits && !settled:
		r.fail(at, `did you mean "`+meant+`"?`, "unknown key %q", f.key.Value)
	case meant != "" && diag.Nearest(key, []string{meant}) != "":
		r.warn("misspelt-key", at, `did you mean "`+meant+`"?`, ignored, f.key.Value)
	}
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

func (r *reader) checkIndentedScope() {
	inLongText := false // below a key that ends in | or >
	for i, line := range r.lines {
		isIndented := strings.IndexAny(line, " \t") == 0
		if line != "" && !isIndented {
			inLongText = strings.ContainsAny(line[max(0, len(line)-2):], "|>")
			continue
		}
		key, isKey := keyOfLine(line)
		// Other tools nest a "files" of their own. One that holds globs is caught by its parent key.
		if isKey && !inLongText && isScopeKey(key) && key != "files" {
			r.fail(r.at(i+1, 1), "move it to the start of the line", "%q is indented under another key", key)
		}
	}
}

// Other people's keys, in lower case and without separators, by how surely they list the files that a rule is for.
var (
	namesFiles = []string{
		"file", "files", "filepaths", "filetypes", "extensions", "dir", "dirs", "directory", "directories",
		"folder", "folders",
	}
	mayNameFiles = []string{
		"scope", "target", "targets", "pattern", "patterns", "filepattern", "filepatterns", "include", "includes",
		"appliesto", "applies", "match", "matches", "when", "context",
	}
	neverNamesFiles = []string{
		"name", "title", "notes", "related", "see", "seealso", "refs", "references", "source", "sources", "examples",
		"docs", "tools", "allowedtools",
	}
	// realWords are a slip away from a scope key, and have a meaning of their own.
	realWords = []string{
		"parts", "pages", "patch", "dates", "math", "bats", "blobs", "goals", "globals", "apply", "appliesto",
		"comment", "comments",
	}
)

// meantKey returns the key of ours that another is a near miss for, or "", and whether it would limit the rule.
// Many real keys resemble ours (agents, pages, global), so the value must fit as well as the name.
func meantKey(key string, value *yaml.Node) (meant string, limits bool) {
	texts := textsIn(value)
	near := diag.Nearest(key, slices.Concat(scopeKeys, listKeys, otherKeys))
	namesTool := slices.ContainsFunc(texts, func(text string) bool { return slices.Contains(Tools(), text) })
	isEvents := near == "events" && namesTool
	switch {
	case isEvents || key == "toolcall" || key == "event":
		return "events", true
	case slices.Contains(listKeys, near) && !slices.Contains(realWords, key):
		return near, false
	case near == "alwaysApply":
		return near, strings.EqualFold(value.Value, "false")
	case near == "trigger" && slices.Contains([]string{"manual", "model_decision", "glob"}, value.Value):
		return near, true
	case len(texts) == 0:
		return "", false
	}

	holdsGlob := slices.ContainsFunc(texts, isGlob)
	holdsPath := slices.ContainsFunc(texts, isPath)
	// Many words are a slip away from "files": fields, titles, rules.
	isRealWord := slices.Contains(realWords, key) || near == "files"
	isSlip := holdsPath || !isRealWord
	switch {
	case isScopeKey(near) && isSlip:
		return near, true
	case slices.Contains(namesFiles, key),
		slices.Contains(mayNameFiles, key) && holdsPath,
		!slices.Contains(neverNamesFiles, key) && holdsGlob:
		return "paths", true
	}
	return "", false
}

func holdsWildcard(text string) bool { return substring.Any(text, "/*", "*.") || text == "**" }

func isGlob(text string) bool { return holdsWildcard(text) && !substring.Any(text, " ", "://") }

func isPath(text string) bool {
	hasFolder := strings.Contains(text, "/") && !strings.Contains(text, " ")
	return hasFolder || isGlob(text)
}

// textsIn returns the strings in a value, at any depth, split at commas.
func textsIn(value *yaml.Node) []string {
	if value.Kind == yaml.ScalarNode && value.ShortTag() == "!!str" {
		return glob.Split(value.Value)
	}
	var texts []string
	for _, child := range value.Content {
		texts = append(texts, textsIn(child)...)
	}
	return texts
}

// strayLines is how far into a text a stray scope is looked for.
const strayLines = 8

// checkBody finds a scope near the top of the body, where it would leave the rule to load always by accident.
func (r *reader) checkBody() {
	lines := append(strings.SplitN(r.body, "\n", strayLines+2), "")
	afterDashes, started := false, r.offset > 0
	firstLine := 1
	if started {
		firstLine += len(r.lines) + 1
	}
	for i, line := range lines[:min(len(lines)-1, strayLines)] {
		// A code block holds examples, unless the whole file was pasted inside one.
		startsExample := started && IsCodeFence(line)
		if startsExample || strings.HasPrefix(line, "+++") {
			break
		}
		started = started || line != ""
		afterDashes = afterDashes || strings.HasPrefix(line, "--") || strings.HasPrefix(line, "—")
		key, value := firstWord(line, lines[i+1])
		// A line of prose may well start with "files:".
		namesScope := isScopeKey(key) && key != "files"
		isPlain := strings.HasPrefix(line, key) && namesScope && strings.IndexAny(value, ":=") == 0
		if isPlain || afterDashes && isMangledScope(line, key, value) {
			r.fail(r.at(firstLine+i, 1),
				"start the file with one header: a line of ---, then `paths: \"src/**\"`, then --- again",
				"%q is not in the header", key)
		}
	}
}

// IsCodeFence reports a line that opens or closes a block of code in Markdown.
func IsCodeFence(line string) bool {
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

// firstWord returns a line's first run of letters and what follows it, with the next line when that is only a colon.
func firstWord(line, next string) (word, rest string) {
	fromWord := strings.TrimLeftFunc(line, isNoLetter)
	rest = strings.TrimLeftFunc(fromWord, unicode.IsLetter)
	word = fromWord[:len(fromWord)-len(rest)]
	rest = strings.TrimSpace(rest)
	if strings.Trim(rest, ":") == "" {
		rest += next
	}
	return word, rest
}

// isMangledScope reports a header's line that a Markdown formatter has turned into a heading or a bullet.
func isMangledScope(line, key, value string) bool {
	if key == "trigger" {
		return strings.HasPrefix(value, ":")
	}
	isBold := strings.Contains(line, "**"+key)
	namesScope := slices.Contains([]string{"paths", "path", "globs", "glob", "applyto"}, strings.ToLower(key))
	listsFiles := strings.HasPrefix(line, "files:")
	return (namesScope || listsFiles) && holdsWildcard(value) && !isBold
}
