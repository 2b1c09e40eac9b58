package goal

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pirules/internal/diag"
)

// This file finds text that would start a goal, although the user meant something else.

// guesses are words that people try as subcommands, each with what they are looking for.
var guesses = []struct {
	words []string
	meant string
}{
	{[]string{"info", "get", "view", "current", "state", "progress"}, "/goal status"},
	{[]string{"budget", "limit", "limits"}, "/goal tokens"},
	{[]string{"list", "ls", "history", "report", "logs"}, "/goal log"},
	{[]string{
		"done", "complete", "completed", "finish", "finished", "end", "abort", "quit", "exit", "kill", "halt",
		"reset", "delete", "remove", "rm", "drop", "unset", "none", "disable",
	}, "/goal clear"},
	{[]string{"wait", "hold", "suspend"}, "/goal pause"},
	{[]string{"unpause", "go", "on", "run", "retry", "restart", "proceed", "enable", "yes", "ok"}, "/goal resume"},
	{[]string{"start", "new", "create", "add"}, "/goal <objective>"},
	{[]string{"update", "change"}, "/goal edit <objective>"},
}

// fillers add nothing to a subcommand, as in "stop the goal now".
var fillers = []string{"the", "this", "my", "goal", "goals", "it", "now", "please", "all", "show", "set"}

// foreignLimit matches the names that other tools give their limits, such as max-iterations, maxTurns or token-budget.
const (
	limitWord    = `[-_]?(max|limit|budget)[-_]?`
	spendWord    = `((iteration|iter|turn|step|loop|round|run|attempt|token|minute|hour)s?|cost|usd|spend|time|duration|runtime)`
	foreignLimit = `^(iterations|(` + limitWord + `)+` + spendWord + `?|` + spendWord + limitWord + `)$`
)

const asObjective = "to use it as an objective, write /goal -- text"

// findMistake refuses an objective in which a flag or a subcommand has lost its meaning.
func findMistake(text string) error {
	lowered := strings.ToLower(text)
	for word := range strings.FieldsSeq(lowered) {
		word = strings.TrimLeft(word, "([")
		name := flagName(word)
		// One hyphen is a short option, or a list's bullet.
		isShort := strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--")
		switch {
		case isShort:
		case slices.Contains(flagNames, name):
			return fmt.Errorf("--%s is inside the objective: "+
				"put flags first, or write /goal -- text to keep it as text", name)
		case isForeignLimit(name):
			return fmt.Errorf("--%s is not a limit of /goal, and would limit nothing: "+
				"put --turns, --tokens, --cost or --time first, or write /goal -- text to keep it as text",
				diag.Clip(name, 40))
		}
	}
	if slices.Contains(actions, lowered) {
		return fmt.Errorf("%s takes no flags: change a limit with a command such as /goal tokens 100k", text)
	}
	if meant := subcommandMeant(lowered); meant != "" && text != "" {
		return fmt.Errorf("%q is not a subcommand, so nothing was started: did you mean %s? /goal help lists them; %s",
			diag.Clip(text, 40), meant, asObjective)
	}
	return nil
}

func isForeignLimit(flag string) bool {
	// By themselves, --max and --limit are flags of many programs.
	return flag != "" && flag != "max" && flag != "limit" && regexp.MustCompile(foreignLimit).MatchString(flag)
}

// tellingWords leaves out of a text all that a subcommand could have around it: fillers, amounts and flags.
func tellingWords(text string) (telling []string, hasArguments bool) {
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, "=", " ")) {
		word = strings.Trim(word, `/.,:;!?"'`)
		isAmount := word == "off" || word == "on" || beginsWithDigit(strings.TrimPrefix(word, "$"))
		switch {
		case word == "" || slices.Contains(fillers, word):
		case len(telling) == 1 && (isAmount || flagName(word) != ""):
			hasArguments = true
		case hasArguments && (isUnit(word) || slices.Contains([]string{"k", "usd", "dollars"}, word)):
		default:
			telling = append(telling, word)
		}
	}
	return telling, hasArguments
}

// subcommandMeant returns the subcommand that a text such as "token 50k" or "log --full" is only a try at, or "".
func subcommandMeant(text string) string {
	telling, hasArguments := tellingWords(text)
	switch {
	case len(telling) == 0:
		return "/goal help"
	case len(telling) > 1 && telling[1] == "add" && withinOneSlip(telling[0], "check"):
		return "/goal check add <command>"
	case len(telling) > 1 || telling[0] == "tasks":
		return ""
	}
	for _, guess := range guesses {
		if slices.Contains(guess.words, telling[0]) && !hasArguments {
			return guess.meant
		}
	}
	names := slices.Concat(actions, settings)
	if !hasArguments {
		names = append(names, "edit", "tasks") // "task 3" is an objective
	}
	for _, name := range names {
		if withinOneSlip(telling[0], name) {
			return "/goal " + name
		}
	}
	return ""
}

// withinOneSlip reports whether two words differ by at most one letter, or by two that have changed places.
// diag.Nearest allows more, and would take the objective "tests" for "tasks".
func withinOneSlip(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return swapped || max(len(a), len(b)) <= 1
}
