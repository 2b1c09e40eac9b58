package goal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pirules/internal/diag"
)

// This file reads the argument of /goal.

// MaxObjective is the longest objective, in characters. It bounds the checks too, together.
const MaxObjective = 4000

const tasksObjective = "Complete all open tasks in the task list."

var (
	// actions are the subcommands that take no argument.
	actions = []string{"pause", "resume", "continue", "clear", "stop", "cancel", "off", "status", "log", "help"}
	// settings take one word, or none.
	settings  = []string{"tokens", "cost", "time", "turns", commandTime, "check", "allow-open-tasks"}
	flagNames = []string{"tokens", "cost", "time", "turns", commandTime, "check", "review"}
)

// dashes can begin a flag: some keyboards turn two hyphens into a dash.
const dashes = "-–—"

func cutWord(text string) (word, rest string) {
	end := strings.IndexFunc(text, unicode.IsSpace)
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimSpace(text[end:])
}

// cutSubcommand returns the subcommand that a text is, and its argument. For a goal to start, the name is "".
// Without an unfinished goal to edit, "edit the README" is an objective.
func cutSubcommand(text string, editable bool) (name, argument string) {
	name, rest := cutWord(cmp.Or(text, "status"))
	name = strings.ToLower(name)
	second, afterSecond := cutWord(rest)
	_, afterValue := withUnit(name, second, afterSecond)
	switch {
	case name == "check" && strings.EqualFold(second, "add"):
		return "check add", unquoted(afterSecond)
	case slices.Contains(actions, name) && rest == "",
		slices.Contains(settings, name) && afterValue == "",
		name == "edit" && (editable || rest == ""):
		return name, rest
	}
	return "", text
}

// withUnit moves to the value of a time limit the unit that follows it as a word of its own, as in "2 hours".
func withUnit(name, value, rest string) (string, string) {
	unit, afterUnit := cutWord(rest)
	takesTime := name == timeMeter || name == commandTime
	if takesTime && parseNumber(value) > 0 && isUnit(unit) {
		return value + " " + unit, afterUnit
	}
	return value, rest
}

func isUnit(word string) bool {
	_, isLength := diag.ParseLength("1 "+word, 0)
	return isLength
}

// unquoted drops quotes that are around all of a text.
func unquoted(text string) string {
	value, rest, isWhole := cutValue(text)
	if isWhole && rest == "" {
		return value
	}
	return text
}

// parseObjective reads what follows the flags. After "--" that is text, whatever it holds.
func parseObjective(text string) (string, error) {
	first, rest := cutWord(text)
	if first == "--" {
		text = rest
	} else if err := findMistake(text); err != nil {
		return "", err
	}
	if strings.EqualFold(first, "tasks") {
		text = strings.TrimSpace(tasksObjective + " " + rest)
	}
	length := utf8.RuneCountInString(text)
	switch {
	case length == 0:
		return "", errors.New("the objective is missing: write it last")
	case length > MaxObjective:
		return "", fmt.Errorf("the objective has %d characters, and the limit is 4,000: "+
			"put the details in a file, and name the file", length)
	}
	return text, nil
}

// flagName returns the name in a word such as --Tokens=5k, in lower case, or "" for a word that is no flag.
func flagName(word string) string {
	bare := strings.TrimLeft(word, dashes)
	if bare == word {
		return ""
	}
	name, _, _ := strings.Cut(bare, "=")
	return strings.ToLower(name)
}

// parseGoal reads the flags, and the objective that follows them.
func parseGoal(text string) (g *Goal, err error) {
	g = &Goal{Status: Active, TurnBudget: defaultTurns}
	seen := map[string]bool{}
	for {
		word, after := cutWord(text)
		name := flagName(word)
		switch {
		case name == "":
			g.Objective, err = parseObjective(text)
			return g, err
		case !slices.Contains(flagNames, name):
			advice := strings.TrimSuffix(diag.Suggest(name, flagNames), "?")
			return nil, fmt.Errorf("unknown flag %s: %s; %s", diag.Clip(word, 40), advice, asObjective)
		case seen[name] && name != "check":
			return nil, fmt.Errorf("--%s is given twice", name)
		case strings.Contains(word, "="):
			_, after, _ = strings.Cut(text, "=")
		case name == "review":
			after = SessionModel + " " + after // the next word is not its value
		}
		seen[name] = true

		value, rest, isWhole := cutValue(after)
		switch {
		case !isWhole:
			return nil, errors.New(`a quoted value must end with its quote and a space; inside double quotes, write a quote as \"`)
		case strings.TrimSpace(value) == "" || strings.HasPrefix(value, "--"):
			return nil, fmt.Errorf("--%s needs a value", name)
		}
		value, text = withUnit(name, value, rest)
		if err := g.set(name, value); err != nil {
			return nil, err
		}
	}
}

// cutValue takes one word, or text in quotes, which is whole if they close before a space.
// Inside double quotes, \" is a quote.
func cutValue(text string) (value, rest string, isWhole bool) {
	opening, size := utf8.DecodeRuneInString(text)
	closing, isQuoted := map[rune]string{'"': `"`, '\'': "'", '`': "`", '“': "”", '‘': "’"}[opening]
	if !isQuoted {
		value, rest = cutWord(text)
		return value, rest, true
	}
	value, rest, isWhole = strings.Cut(text[size:], closing)
	for isWhole && opening == '"' && strings.HasSuffix(value, `\`) {
		var piece string
		piece, rest, isWhole = strings.Cut(rest, closing)
		value = strings.TrimSuffix(value, `\`) + closing + piece
	}
	attached, rest := cutWord(rest)
	return value, rest, isWhole && attached == ""
}
