package builtin

import (
	"fmt"

	"pirules/steering/guard"
)

var syntaxGuard = guard.Guard{
	Name:   UnparsedCommand,
	Action: guard.Block,
	Summary: "A command that does not parse, including an unclosed here-document and a few rare forms that " +
		"bash accepts",
	Passes: "The text of a tool that runs in the background, or is only guessed to be a shell",
	Judge:  cannotParse,
}

func cannotParse(c *guard.Context) *guard.Answer {
	call := c.Call
	if call.Unparsed == nil || call.Guessed || call.Background {
		return nil
	}
	fix := "Fix its syntax, or write it in a simpler form."
	if call.Unparsed.Backticks {
		fix = "The shell reads what stands between backticks as a command. " + quotingAdvice
	}
	return guard.Object(fmt.Sprintf("The command cannot be checked: %v. %s", call.Unparsed, fix))
}
