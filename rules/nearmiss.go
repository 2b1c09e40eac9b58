package rules

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"pirules/internal/diag"
	"pirules/internal/glob"
)

// checkStrayKeys looks for keys that were meant to be ours. One that was meant to limit the rule
// is a fault, unless the header already says when the rule loads.
func (h *headerReader) checkStrayKeys(settled bool) {
	for _, f := range h.fields {
		if slices.Contains(strings.Fields(headerKeys+" description"), f.key.Value) {
			continue
		}
		key := strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(f.key.Value))
		ignored := h.at(f.key.Line, f.key.Column).Warnf("misspelt-key", "unknown key %q is ignored", f.key.Value)
		meant, limits := meantKey(key, f.value)
		switch {
		case (strings.Contains(key, "exclu") || strings.Contains(key, "ignore")) && key != "excludeagent":
			h.doubts = append(h.doubts, ignored.Fixf(`to exclude files, list "!glob" under paths`))
		case limits && (!settled || meant == "events" && h.Tools == nil):
			h.fail(f.key, `did you mean "`+meant+`"?`, "unknown key %q", f.key.Value)
		case meant != "" && diag.Nearest(key, []string{meant}) != "":
			h.doubts = append(h.doubts, ignored.Fixf("did you mean %q?", meant))
		}
	}
	inText := false
	for i, line := range h.header {
		if line != "" && line[0] != ' ' && line[0] != '\t' {
			inText = strings.ContainsAny(line[max(0, len(line)-2):], "|>")
		} else if key, ok := keyOfLine(line); ok && !settled && !inText && slices.Contains(strings.Fields(scopeKeys), key) {
			h.fail(&yaml.Node{Line: i + 1, Column: 1}, "move it to the start of the line", "%q is indented under another key", key)
		}
	}
}

// meantKey returns the key of ours that another is a near miss for, or "", and whether it would limit the rule.
// Many real keys resemble ours (agents, pages, global), so the value must fit as well as the name.
func meantKey(key string, value *yaml.Node) (meant string, limits bool) {
	const (
		namesFiles = "file files filepaths filetypes extensions dir dirs directory directories folder folders filematchpattern"
		mayName    = "scope target targets pattern patterns filepattern filepatterns include includes appliesto applies match matches when context"
		neverNames = "name title notes related see seealso refs references source sources examples docs tools allowedtools"
		realWords  = "parts pages patch dates math bats blobs goals globals apply appliesto"
	)
	texts := textsIn(value)
	holds := func(test func(string) bool) bool { return slices.ContainsFunc(texts, test) }
	isGlob := func(text string) bool {
		return looksLikeGlob(text) && !strings.Contains(text, " ") && !strings.Contains(text, "://")
	}
	isPath := func(text string) bool {
		return isGlob(text) || strings.Contains(text, "/") && !strings.Contains(text, " ")
	}

	switch near := diag.Nearest(key, strings.Fields(headerKeys)); {
	case key == "toolcall" || key == "event" || near == "events" && holds(func(text string) bool { return slices.Contains(Tools(), text) }):
		return "events", true
	case near == "skills":
		return near, false
	case near == "alwaysApply":
		return near, strings.EqualFold(value.Value, "false")
	case near == "trigger" && slices.Contains(strings.Fields("manual model_decision glob"), value.Value):
		return near, true
	case slices.Contains(strings.Fields(scopeKeys), near) && (!slices.Contains(strings.Fields(realWords), key) && len(texts) > 0 || holds(isPath)):
		return near, true
	case slices.Contains(strings.Fields(namesFiles), key) && len(texts) > 0, slices.Contains(strings.Fields(mayName), key) && holds(isPath), !slices.Contains(strings.Fields(neverNames), key) && holds(isGlob):
		return "paths", true
	}
	return "", false
}

func looksLikeGlob(text string) bool {
	return strings.Contains(text, "/*") || strings.Contains(text, "*.") || text == "**"
}

// textsIn returns the strings in a value, at any depth, split at commas.
func textsIn(value *yaml.Node) (texts []string) {
	if value.Kind == yaml.ScalarNode && value.ShortTag() == "!!str" {
		return glob.Split(value.Value)
	}
	for _, child := range value.Content {
		texts = append(texts, textsIn(child)...)
	}
	return texts
}
