package header

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"pirules/internal/diag"
	"pirules/internal/glob"
)

// The limits on one header. A few bytes of braces can stand for very many globs, and each call tries them all.
const (
	maxAlternatives = 1024
	maxCommands     = 256
)

// readRule works out when the rule loads.
func (r *reader) readRule() {
	wish, wishKey := r.readWish()
	scopeKey := r.readScope(wish)
	r.readEvents()
	if wish != wantsAlways {
		r.readCommands()
	}
	r.Skills = r.words(r.find("skills"))
	r.checkStrayKeys(scopeKey != nil || r.Commands != nil || wish >= wantsAlways)

	isOnlyGlobs := r.Globs != nil && r.Commands == nil && wish == noWish
	isCopilotsCatchAll := isOnlyGlobs && scopeKey.Value == "applyTo"
	// Cursor writes an empty "globs" into every rule, but nobody writes an empty "paths" for nothing.
	namesPaths := scopeKey != nil && scopeKey.Value == "paths"
	switch {
	case wish == wantsRequest:
		r.Loading = OnRequest
	case (wish == wantsAlways || isCopilotsCatchAll) && r.Tools == nil && coversAll(r.Globs):
		r.Loading, r.Globs = Always, nil
	case r.Globs != nil || r.Tools != nil || r.Commands != nil:
		r.Loading = Scoped
	case !namesPaths && (r.dialect == OptInRule || r.isCursorsRequest(wishKey)):
		r.Loading = OnRequest
	case !namesPaths && wishKey == nil && r.Description != "":
		r.Loading = Always // an empty key is left over from a template, and other agents load such a rule always
	case scopeKey != nil:
		r.fail(r.position(scopeKey), `list a glob such as "src/**", or remove the key to load the rule always`,
			"%q is empty", scopeKey.Value)
	case wishKey != nil:
		r.fail(r.position(wishKey),
			`add paths: "src/**", or remove the key to load the rule always, or write trigger: manual`,
			"%q makes the rule conditional, but no glob says when it applies", wishKey.Value)
	}
	isSettled := r.Globs != nil || r.Loading == OnRequest || wish == wantsAlways
	if !isSettled || r.fields == nil {
		r.checkBody()
	}
}

// coversAll reports globs that leave no file out, as none at all do, and as ** and **/* do.
func coversAll(globs glob.List) bool {
	isAnyFile := func(g glob.Glob) bool { return g.Text == "**" || g.Text == "**/*" }
	excludesNone := len(globs.Including()) == len(globs)
	return globs == nil || excludesNone && slices.ContainsFunc(globs, isAnyFile)
}

// isCursorsRequest reports how Cursor writes a rule that waits to be asked for: alwaysApply is false, and there is
// no glob. Without Cursor's suffix or its "description", the author may only have forgotten the glob.
func (r *reader) isCursorsRequest(wishKey *yaml.Node) bool {
	isDescription := func(f field) bool { return f.key.Value == "description" }
	isCursors := r.dialect == BorrowedRule || slices.ContainsFunc(r.fields, isDescription)
	return isCursors && wishKey != nil && wishKey.Value == "alwaysApply"
}

// wish is what a header says about loading, apart from its globs. Of two wishes, the later in this list wins.
type wish int

const (
	noWish wish = iota
	wantsCondition
	wantsAlways
	wantsRequest
)

// wishKey is how one tool words a wish.
type wishKey struct {
	key             string
	always, request []string
	others          wish // what any other value means
}

var wishKeys = []wishKey{
	{"alwaysApply", []string{"true", "yes", "on"}, nil, wantsCondition},
	{
		"trigger",
		[]string{"always_on", "always"},
		[]string{"manual", "model_decision", "agent_requested"},
		wantsCondition,
	},
	{"inclusion", []string{"always"}, []string{"manual", "auto"}, wantsCondition},
	{"type", []string{"always_apply"}, []string{"manual", "agent_requested"}, noWish},
	// oh-my-pi loads such a rule when the model's output matches a pattern.
	{"condition", nil, nil, wantsCondition},
	{"astCondition", nil, nil, wantsCondition},
	{"ttsr_trigger", nil, nil, wantsCondition},
	{"enabled", nil, []string{"false"}, noWish},
	{"disabled", nil, []string{"true"}, noWish},
	// Such a file is only for Copilot's code review. GitHub has had two names for the agent.
	{"excludeAgent", nil, []string{"coding_agent", "cloud_agent"}, noWish},
}

// readWish returns the wish that wins, and the key that states it.
func (r *reader) readWish() (strongest wish, key *yaml.Node) {
	for _, row := range wishKeys {
		f := r.find(row.key)
		if f == nil || f.value.ShortTag() == "!!null" {
			continue
		}
		meaning := r.meaningOf(row, f.value)
		if meaning > strongest {
			strongest, key = meaning, f.key
		}
	}
	return strongest, key
}

func (r *reader) meaningOf(row wishKey, value *yaml.Node) wish {
	says := func(words ...string) bool {
		return slices.ContainsFunc(append(textsIn(value), value.Value), func(text string) bool {
			return slices.Contains(words, strings.ToLower(strings.ReplaceAll(text, "-", "_")))
		})
	}
	// Kiro's "auto" lets the model choose by the description. Whoever writes none means "automatically".
	isAutomatic := row.key == "inclusion" && says("auto") && r.Description == ""
	switch {
	case says(row.always...) || isAutomatic:
		return wantsAlways
	case says(row.request...):
		return wantsRequest
	case row.others != noWish && diag.Nearest(value.Value, row.request) != "":
		r.fail(r.position(value), diag.Suggest(value.Value, row.request), "unknown %s %q", row.key, value.Value)
	case row.key == "alwaysApply" && !says("false", "no", "off"):
		r.fail(r.position(value), "write true or false", "%q has the wrong type", row.key)
	}
	return row.others
}

// readScope reads the globs. It returns the first key that gave some or is empty, or nil when there is none.
func (r *reader) readScope(wish wish) (key *yaml.Node) {
	var unusable *diag.Diagnostic
	alternatives := 0
	for _, name := range scopeKeys {
		f := r.find(name)
		// Cursor keeps a rule's globs when it is set to apply always, and then ignores them.
		isLeftOver := wish == wantsAlways && name != "paths"
		isCount := f != nil && name == "files" && textsIn(f.value) == nil
		if f == nil || isLeftOver || isCount {
			continue
		}
		key = cmp.Or(key, f.key)
		for _, word := range r.words(f) {
			if slices.Contains(sourceEndings, word.Text) {
				word.Text = "*" + word.Text
			}
			globs, fault := glob.Parse(word.At, word.Text)
			r.Globs = append(r.Globs, globs...)
			unusable = cmp.Or(unusable, fault)
			for _, g := range globs {
				alternatives += len(g.Patterns()) - 1
			}
			if alternatives > maxAlternatives {
				r.fail(word.At, "write fewer, wider globs",
					"the braces in its globs give more than the limit of %d alternatives", maxAlternatives)
				return key
			}
		}
		if name == "paths" && r.Globs != nil {
			break
		}
	}
	if unusable != nil && r.Globs.Including() != nil {
		unusable.Message += ", so only the rule's other globs count"
		r.Warnings = append(r.Warnings, unusable)
	} else {
		r.fault = cmp.Or(r.fault, unusable)
	}
	return key
}

// sourceEndings are file name endings that are never a whole name, as .env and .github are.
// Whoever writes ".ts" means "*.ts".
var sourceEndings = []string{
	".c", ".cpp", ".cs", ".css", ".dart", ".ex", ".go", ".h", ".html", ".java", ".js", ".json", ".jsx", ".kt", ".md",
	".mdx", ".php", ".py", ".rb", ".rs", ".scss", ".sh", ".sql", ".svelte", ".swift", ".tf", ".toml", ".ts", ".tsx",
	".vue", ".yaml", ".yml",
}

// readCommands reads the commands that load the rule. Some tools use this key for a table of scripts or for slash
// commands, and a rule that waited for those would never load.
func (r *reader) readCommands() {
	const fix = `list the first words of each shell command, as in commands: ["git commit", terraform]`
	f := r.find("commands")
	if f == nil {
		return
	}
	isNested := func(item *yaml.Node) bool { return len(item.Content) > 0 }
	if f.value.Kind == yaml.MappingNode || slices.ContainsFunc(f.value.Content, isNested) {
		r.warn("header", r.position(f.key), fix, `"commands" is ignored, because it is not a list of strings`)
		return
	}
	entries := r.words(f)
	if len(entries) > maxCommands {
		r.fail(r.position(f.key), "use shorter entries, or *",
			"it lists more than the limit of %d commands", maxCommands)
		return
	}
	for _, entry := range entries {
		// Any arguments may follow, so the "git commit:*" and "git commit *" of permission lists add nothing.
		text := strings.TrimSuffix(strings.TrimSuffix(entry.Text, ":*"), " *")
		words := strings.Fields(text)
		isSlashCommand := strings.LastIndexByte(text, '/') == 0
		if len(words) == 0 || isSlashCommand || strings.ContainsAny(text, "|&<>()^$`\\") {
			r.warn("header", entry.At, fix, "%q is ignored, because it is not the start of one shell command",
				diag.Clip(entry.Text, 80))
			continue
		}
		r.Commands = append(r.Commands, strings.Join(words, " "))
	}
}

func (r *reader) readEvents() {
	const form = "write `events:` and, indented below it, `tool_call: [read, edit, write]`"
	f := r.find("events")
	if f == nil {
		return
	}
	if f.value.Kind != yaml.MappingNode {
		r.fail(r.position(f.key), form, `"events" has the wrong type`)
	}
	for _, event := range fieldsOf(f.value) {
		if event.key.Value != "tool_call" {
			r.fail(r.position(event.key), "only tool_call is supported", "unknown event %q", event.key.Value)
		}
		for _, tool := range r.words(&event) {
			if !slices.Contains(Tools(), tool.Text) {
				r.fail(r.position(event.value), diag.Suggest(tool.Text, Tools()), "unknown tool %q", tool.Text)
			}
			r.Tools = append(r.Tools, tool.Text)
		}
	}
	if r.Tools == nil {
		r.fail(r.position(f.key), form, `"events" names no tool`)
	}
}
