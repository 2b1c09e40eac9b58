package builtin

import (
	"fmt"

	"pirules/steering/guard"
)

var syntaxGuards = []guard.Guard{
	{
		Name:    UnparsedCommand,
		Action:  guard.Block,
		Summary: "A command that does not parse, including an unclosed here-document and a few rare forms that bash accepts",
		Judge:   guard.WholeCall(cannotParse),
		Examples: guard.Examples{
			Stops: []string{
				"if true; then",
				`bash -c 'echo "'`,
			},
			Passes: []string{
				"if true; then :; fi",
			},
		},
	},
}

func cannotParse(c *guard.Context) *guard.Answer {
	if c.Call.Unparsed == nil {
		return nil
	}
	return guard.Object(fmt.Sprintf(
		"The command cannot be checked: %v. Mend its syntax, or write it in a simpler form.", c.Call.Unparsed))
}
