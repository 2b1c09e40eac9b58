package builtin

import (
	"fmt"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/shell"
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

var backtickGuard = guard.Guard{
	Name:    "no-stray-backticks",
	Action:  guard.Block,
	Summary: "Markdown backticks inside double quotes or an unquoted here-document, where the shell runs them",
	Passes:  "Single quotes, a quoted here-document, escaped backticks, `$(...)`; a plain value such as the date",
	Judge:   runsBackticks,
}

// quotingAdvice says how backticks stay text.
const quotingAdvice = "To keep them as text, use single quotes, or a here-document whose word is quoted (<<'EOF'), " +
	"or put a backslash before each. To run a command there on purpose, write $(...)."

func runsBackticks(c *guard.Context) *guard.Answer {
	// In a tool that waits, unparsed-command says this.
	if unparsed := c.Call.Unparsed; unparsed != nil && unparsed.Backticks && (c.Call.Guessed || c.Call.Background) {
		return guard.Object("the shell would run what stands between the backticks as a command. " + quotingAdvice)
	}
	for _, backtick := range c.Call.Script.Backticks {
		if isMeantToRun(backtick) {
			continue
		}
		where := "inside double quotes"
		if backtick.InDocument {
			where = "in a here-document whose word is not quoted"
		}
		advice := fmt.Sprintf("backticks stand %s, so the shell would run what is between them (%q) as a command, "+
			"and put the output in its place. %s", where, diag.Clip(backtick.Text, 80), quotingAdvice)
		return &guard.Answer{Command: backtick.Command, Advice: advice}
	}
	return nil
}

// valuePrinters are the commands that old scripts put in backticks for the value that they print.
var valuePrinters = []string{
	"pwd", "date", "whoami", "hostname", "uname", "id", "nproc", "which", "dirname", "basename", "realpath",
	"readlink", "mktemp", "cat", "wc", "expr", "seq", "git rev-parse", "git describe",
}

// isMeantToRun tells the old spelling of $(...) from Markdown, which names anything and stands in prose.
func isMeantToRun(backtick shell.Backtick) bool {
	around := backtick.Before + backtick.After
	isWholeValue := backtick.Command == nil && !backtick.InDocument && around == ""
	if isWholeValue {
		return true // branch="`git branch --show-current`"
	}
	if !startsWithPhrase(strings.Fields(backtick.Text), valuePrinters) || writesMarkdown(backtick.Command) {
		return false
	}
	isInProse := strings.Contains(around, " ")
	if !isInProse {
		return true
	}
	// A message or a document that mentions `date` is Markdown. A line of a log, with "on `date`", is not.
	printers := []string{"echo", "printf", "logger"}
	printsLine := backtick.Command != nil && slices.Contains(printers, backtick.Command.Name())
	followsLabel := strings.HasSuffix(backtick.Before, ": ") || strings.HasSuffix(backtick.Before, "=")
	fillsField := backtick.InDocument && followsLabel
	return printsLine || fillsField
}

func writesMarkdown(command *shell.Command) bool {
	return command != nil && strings.HasSuffix(command.Output().File.String(), ".md")
}
