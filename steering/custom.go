package steering

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"pirules/internal/diag"
	"pirules/internal/git"
	"pirules/internal/jsonc"
	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

// defaultTools are the tools that can change things, and that a config fault therefore stops.
const defaultTools = "bash write edit"

// toolFields lists the fields that Pi's own tools offer, the default first.
var toolFields = []struct{ tool, fields string }{
	{"bash", "command argv timeout"},
	{"write", "path content"},
	{"edit", "path content edits"},
	{"read", "path offset limit"},
}

func fieldsOf(tool string) []string {
	for _, row := range toolFields {
		if strings.EqualFold(row.tool, tool) {
			return strings.Fields(row.fields)
		}
	}
	return nil
}

// custom is a guard from a config file.
type custom struct {
	Rule
	source   *jsonc.File
	pointer  string
	fault    *diag.Diagnostic // why it cannot be evaluated
	patterns *patterns        // compiled on first use
}

func (p *Policy) newCustom(source *jsonc.File, pointer string, raw json.RawMessage) Guard {
	c := &custom{source: source, pointer: pointer}
	if json.Unmarshal(raw, &c.Rule) != nil {
		c.fault = source.Decode(pointer, &c.Rule)
	}
	c.fault = cmp.Or(c.fault, c.validate())
	return Guard{custom: c, Guard: guard.Guard{
		Name:       cmp.Or(c.Name, ConfigGuard),
		Action:     cmp.Or(c.Action, guard.Block),
		NoOverride: c.NoOverride,
		Judge:      guard.WholeCall(func(context *guard.Context) *guard.Answer { return c.check(context, &p.clock) }),
	}}
}

func (c *custom) at(key string) diag.Position {
	return c.source.At(strings.TrimSuffix(c.pointer+"/"+key, "/"))
}

func (c *custom) validate() *diag.Diagnostic {
	for _, required := range []struct{ key, value string }{{"name", c.Name}, {"tool", strings.Join(c.Tool, "")}, {"pattern", c.Pattern}} {
		if required.value == "" {
			return c.at(required.key).Errorf("config", "this guard has no %q", required.key).Fixf("add %q", required.key)
		}
	}
	for _, tool := range c.Tool {
		if strings.ContainsFunc(tool, func(r rune) bool { return r > unicode.MaxASCII || strings.ContainsRune(" ,|*", r) }) {
			c.Tool = nil // it is not known which tools were meant
			return c.at("tool").Errorf("config", "%q is not a tool's name", tool).Fixf(`write one name, or a list such as ["edit", "write"]`)
		}
	}
	offers := func(tool string) bool {
		fields := fieldsOf(tool)
		return fields == nil && c.Field != "" && c.Field != "argv" || fields != nil && (c.Field == "" || slices.Contains(fields, c.Field))
	}
	if !slices.ContainsFunc(c.Tool, offers) {
		fix := `name one of the tool's inputs in "field"`
		if fields := fieldsOf(c.Tool[0]); fields != nil {
			fix = diag.Suggest(c.Field, fields)
		}
		return c.at("field").Errorf("config", "the tool %s has no field %q", c.Tool[0], c.Field).Fixf("%s", fix)
	}
	for _, glob := range c.Branch {
		if !doublestar.ValidatePattern(glob) || strings.Count(glob, "{") > 4 {
			return c.at("branch").Errorf("glob", "%q is not a usable glob", glob).Fixf(`write one such as "main" or "release/*"`)
		}
	}
	return checkAction(c.source, c.pointer+"/action", c.Action)
}

func (c *custom) appliesTo(tool string) bool {
	if strings.Join(c.Tool, "") == "" {
		return listed(defaultTools, tool)
	}
	return slices.ContainsFunc(c.Tool, func(name string) bool { return strings.EqualFold(name, tool) })
}

func (c *custom) field(tool string) string {
	if fields := fieldsOf(tool); c.Field == "" && fields != nil {
		return fields[0]
	}
	return c.Field
}

func (c *custom) check(context *guard.Context, clock *patternClock) *guard.Answer {
	call := context.Call
	if !c.appliesTo(call.Tool) {
		return nil
	}
	if fault := c.compile(); fault != nil {
		return &guard.Answer{Fault: fault}
	}
	m := &matcher{custom: c, clock: clock}
	var found *guard.Answer
	if call.Kind == toolcall.Shell {
		found = m.inCommands(context, c.field(call.Tool))
	} else {
		found = m.inInput(context, c.field(call.Tool))
	}
	if m.fault != nil {
		return &guard.Answer{Fault: m.fault}
	}
	if found == nil {
		return nil
	}
	found.Advice = cmp.Or(c.Reason, fmt.Sprintf("this matches the pattern %s.", c.Pattern))
	if c.After != "" {
		found.Advice += fmt.Sprintf(" (A command matching /%s/ must succeed after the last edit: run it first, "+
			"with no pipe or `;` after it to hide its exit status, or join it to this one with &&.)", c.After)
	}
	return found
}

// inInput judges a call that runs no shell text.
func (m *matcher) inInput(c *guard.Context, field string) *guard.Answer {
	if !slices.ContainsFunc(values(c, field), m.fires) || slices.Contains(c.Passed, m.After) {
		return nil
	}
	found := &guard.Answer{}
	dir := c.Project.Dir
	if len(c.Call.Files) > 0 {
		found.Path = filepath.FromSlash(c.Call.Files[0].Path.String())
		dir = filepath.Dir(found.Path)
	}
	if !m.onBranch(func() (string, bool) { return git.Branch(dir) }) {
		return nil
	}
	return found
}

// values returns the values of a field. Each comes in all its spellings.
func values(c *guard.Context, field string) [][]string {
	call := c.Call
	writes := call.Kind == toolcall.Write || call.Kind == toolcall.Edit
	if field == "content" && writes {
		var texts [][]string
		for _, change := range call.Changes {
			texts = append(texts, []string{change.New})
		}
		return texts
	}
	value, given := call.Input[field]
	text, isText := value.(string)
	switch {
	case field == "path" && isText:
		return [][]string{pathSpellings(c, text)}
	case isText:
		return [][]string{{text}}
	case given:
		encoded, _ := json.Marshal(value) // it was decoded from JSON
		return [][]string{{string(encoded)}}
	}
	return nil
}

// pathSpellings returns a path as written, and as each file that the tool may take it for.
func pathSpellings(c *guard.Context, written string) []string {
	files := c.Call.Files
	if len(files) == 0 {
		// A tool that we do not know, such as an MCP tool.
		files = []shell.File{{Path: shell.Text(c.Project.Abs(written))}}
	}
	spellings := []string{written}
	for _, file := range files {
		for _, path := range c.Project.Spellings(filepath.FromSlash(file.Path.String())) {
			spellings = append(spellings, filepath.ToSlash(path))
			if rel, ok := paths.Within(c.Project.Root, path); ok {
				spellings = append(spellings, rel)
			}
		}
	}
	return spellings
}

// inCommands returns the first command that the guard fires on and that its "branch" and "after" do not excuse.
func (m *matcher) inCommands(context *guard.Context, field string) *guard.Answer {
	commands := context.Call.Script.Commands
	var suspects []int
	if field == "argv" {
		suspects = indexes(commands, func(c *shell.Command) bool { return m.fires(lines(c.Spellings())) })
	} else if slices.ContainsFunc(values(context, field), m.fires) {
		// The raw text has matched. Which command is meant decides the branch, the order and what is quoted.
		suspects = indexes(commands, func(c *shell.Command) bool { return m.matches(m.patterns.pattern, lines(c.Spellings())...) })
		if len(suspects) == 0 {
			commands = withWholeLine(context)
			suspects = []int{len(commands) - 1}
		}
	}
	if len(suspects) == 0 {
		return nil
	}
	excused := m.inOrder(context, commands)
	branches := newBranchTracker(context.Project, commands)
	for _, i := range suspects {
		if !excused[i] && m.onBranch(func() (string, bool) { return branches.at(i) }) {
			return &guard.Answer{Command: commands[i]}
		}
	}
	return nil
}

// withWholeLine lets the last command stand for a line of which no single command matches.
func withWholeLine(context *guard.Context) []*shell.Command {
	commands := slices.Clone(context.Call.Script.Commands)
	whole := shell.Command{Args: []shell.Word{shell.Text(context.Call.Tool)}, Dir: shell.Text(context.Project.Dir)}
	if last := len(commands) - 1; last >= 0 {
		whole, commands = *commands[last], commands[:last]
	}
	whole.Source = context.Call.Command
	return append(commands, &whole)
}

// lines puts each spelling of a command on one line, unquoted.
func lines(spellings [][]string) []string {
	joined := make([]string, len(spellings))
	for i, args := range spellings {
		joined[i] = strings.Join(args, " ")
	}
	return joined
}

func indexes(commands []*shell.Command, matches func(*shell.Command) bool) (found []int) {
	for i, command := range commands {
		if matches(command) {
			found = append(found, i)
		}
	}
	return found
}
