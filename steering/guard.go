package steering

import (
	"fmt"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/shell"
)

// Action is what happens to a call that a guard objects to.
type Action string

// The actions. A guard with none blocks.
const (
	Block Action = "block"
	Ask   Action = "ask"
	Warn  Action = "warn"
)

// Actions lists the actions from the hardest to the softest.
func Actions() []string { return []string{string(Block), string(Ask), string(Warn)} }

func (a Action) softerThan(other Action) bool {
	return slices.Index(Actions(), string(a)) > slices.Index(Actions(), string(other))
}

// Guard is one check on tool calls.
type Guard struct {
	Name       string `json:"name"`
	Action     Action `json:"action"`
	NoOverride bool   `json:"noOverride"`

	optIn bool
	// A built-in guard has one of these two; a custom guard has neither.
	command func(*Call, *shell.Command) (advice string)
	call    func(*Policy, *Call) *offence
	custom  *custom
}

// Defined returns where a custom guard is written, or nil for a built-in one.
func (g *Guard) Defined() *diag.Position {
	if g.custom == nil {
		return nil
	}
	return new(g.custom.at(""))
}

// offence is what a guard objects to in a call.
type offence struct {
	command *shell.Command // nil for a file tool
	path    string
	advice  string
}

// The names of the built-in guards that other code refers to.
const (
	unparsedCommand = "unparsed-command"
	protectSteering = "protect-steering"
)

// builtins returns every built-in guard with its defaults, in the order in which they are reported.
func builtins() []Guard {
	return []Guard{
		{Name: unparsedCommand, Action: Block, call: cannotParse},
		{Name: "no-rm-rf-slash", Action: Block, NoOverride: true, command: removesEverything},
		{Name: "no-force-push", Action: Block, command: forcesPush},
		{Name: "no-hard-reset", Action: Block, command: resetsHard},
		{Name: "conventional-commits", Action: Block, command: breaksConvention},
		{Name: "no-long-running-commands", Action: Block, command: neverEnds},
		{Name: "no-discard-work", Action: Block, optIn: true, command: discardsWork},
		{Name: "protect-secrets", Action: Block, optIn: true, call: touchesSecret},
		{Name: protectSteering, Action: Ask, NoOverride: true, call: changesSteering},
	}
}

// BuiltinNames lists the built-in guards.
func BuiltinNames() []string { return names(builtins()) }

func names(guards []Guard) []string {
	list := make([]string, len(guards))
	for i, guard := range guards {
		list[i] = guard.Name
	}
	return list
}

func cannotParse(_ *Policy, c *Call) *offence {
	if c.unparsed == nil {
		return nil
	}
	return &offence{advice: fmt.Sprintf("The command cannot be checked: %v. Mend its syntax, or write it in a simpler form.", c.unparsed)}
}

// check returns the first thing that the guard objects to, or why it cannot tell.
func (g *Guard) check(p *Policy, c *Call, clock *patternClock) (*offence, *diag.Diagnostic) {
	switch {
	case g.custom != nil:
		return g.custom.check(c, clock)
	case g.call != nil:
		return g.call(p, c), nil
	}
	for _, command := range c.Script.Commands {
		if advice := g.command(c, command); advice != "" {
			return &offence{command: command, advice: advice}, nil
		}
	}
	return nil, nil
}

// quote returns the offending command or path, for the model and the person to read.
func (o *offence) quote(c *Call) string {
	if o.command != nil {
		return diag.Clip(o.command.Source, 300)
	}
	return diag.Clip(c.project.Display(o.path), 300)
}

// subject names the offence for the audit log. Arguments can hold secrets, so it is
// the path, or the program and, only for programs known to have them, the subcommand.
func (o *offence) subject(c *Call) string {
	if o.command == nil {
		return o.quote(c)
	}
	name, verb := o.command.Name(), ""
	const withSubcommands = "npm pnpm yarn bun deno cargo go docker podman kubectl helm terraform aws gcloud az gh " +
		"pip uv poetry dotnet systemctl pirules pi"
	if git := o.command.Git(); git != nil {
		verb = git.Name
	} else if listed(withSubcommands, name) && len(o.command.Args) > 1 {
		verb = o.command.Args[1].String()
	}
	if len(verb) > 20 || strings.HasPrefix(verb, "-") || strings.Trim(verb, "abcdefghijklmnopqrstuvwxyz-") != "" {
		verb = ""
	}
	return strings.TrimSpace(diag.Clip(name, 60) + " " + verb)
}
