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

// request is the argument of /goal, understood.
type request struct {
	verb  string // a subcommand by its first name, or "start"
	value string // a setting's word, an edit's objective, or a check's command
	goal  *Goal  // the goal to start
}

func cutWord(text string) (word, rest string) {
	end := strings.IndexFunc(text, unicode.IsSpace)
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimSpace(text[end:])
}

// parseRequest reads the argument. Without an unfinished goal to edit, "edit the README" is an objective.
func parseRequest(text string, editable bool) (request, error) {
	text = strings.TrimSpace(text)
	first, rest := cutWord(text)
	first = strings.ToLower(first)
	second, afterSecond := cutWord(rest)
	second, afterSecond = withUnit(first, second, afterSecond)
	switch {
	case text == "":
		return request{verb: "status"}, nil
	case slices.Contains(actions, first) && rest == "":
		aliases := map[string]string{"stop": "clear", "cancel": "clear", "off": "clear", "continue": "resume"}
		return request{verb: cmp.Or(aliases[first], first)}, nil
	case first == "check" && strings.EqualFold(second, "add"):
		return parseCheck(afterSecond)
	case slices.Contains(settings, first) && afterSecond == "":
		return request{verb: first, value: second}, nil
	case first == "edit" && rest == "":
		return request{}, errors.New("the new objective is missing: write /goal edit <objective>")
	case first == "edit" && editable:
		return parseEdit(rest)
	}

	g := &Goal{Status: Active, TurnBudget: defaultTurns}
	text, err := g.readFlags(text)
	if err != nil {
		return request{}, err
	}
	g.Objective, err = parseObjective(text)
	return request{verb: "start", goal: g}, err
}

// withUnit moves to the value of a time limit the unit that follows it as a word of its own, as in "2 hours".
func withUnit(name, value, rest string) (string, string) {
	unit, afterUnit := cutWord(rest)
	_, isNumber := parseNumber(value)
	_, isUnit := diag.ParseLength("1 "+unit, 0)
	takesTime := name == timeMeter || name == commandTime
	if takesTime && isNumber && isUnit {
		return value + " " + unit, afterUnit
	}
	return value, rest
}

// parseCheck takes the rest of the line as the command. Quotes around all of it are dropped, as after --check.
func parseCheck(text string) (request, error) {
	value, rest, err := cutValue(text)
	if err == nil && rest == "" {
		text = value
	}
	if strings.TrimSpace(text) == "" {
		return request{}, errors.New("the command is missing: write /goal check add make test")
	}
	return request{verb: "check add", value: text}, nil
}

func parseEdit(text string) (request, error) {
	first, _ := cutWord(text)
	if flagName(first) != "" {
		return request{}, errors.New("edit takes no flags, and keeps the limits and checks: " +
			"change those with /goal tokens 100k or /goal check add <command>")
	}
	objective, err := parseObjective(text)
	return request{verb: "edit", value: objective}, err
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
		return "", errors.New("the objective is missing: write it after the flags")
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

// readFlags applies the leading flags and returns what follows them.
func (g *Goal) readFlags(text string) (string, error) {
	seen := map[string]bool{}
	for {
		word, after := cutWord(text)
		name := flagName(word)
		switch {
		case name == "":
			return text, nil
		case !slices.Contains(flagNames, name):
			advice := strings.TrimSuffix(diag.Suggest(name, flagNames), "?")
			return "", fmt.Errorf("unknown flag %s: %s (to start an objective with it, write /goal -- text)",
				diag.Clip(word, 40), advice)
		case seen[name] && name != "check":
			return "", fmt.Errorf("--%s is given twice", name)
		case strings.Contains(word, "="):
			_, after, _ = strings.Cut(text, "=")
		case name == "review":
			after = SessionModel + " " + after // the next word is not its value
		}
		seen[name] = true

		value, rest, err := cutValue(after)
		if err != nil {
			return "", err
		}
		if strings.TrimSpace(value) == "" || strings.HasPrefix(value, "--") {
			return "", fmt.Errorf("--%s needs a value", name)
		}
		value, text = withUnit(name, value, rest)
		if err := g.set(name, value); err != nil {
			return "", err
		}
	}
}

// cutValue takes one word, or text in quotes. Inside double quotes, \" is a quote.
func cutValue(text string) (value, rest string, err error) {
	opening, size := utf8.DecodeRuneInString(text)
	closing, isQuoted := map[rune]string{'"': `"`, '\'': "'", '`': "`", '“': "”", '‘': "’"}[opening]
	if !isQuoted {
		value, rest = cutWord(text)
		return value, rest, nil
	}
	var quoted strings.Builder
	rest = text[size:]
	for {
		piece, after, closed := strings.Cut(rest, closing)
		rest = after
		unescaped, escaped := strings.CutSuffix(piece, `\`)
		if closed && escaped && opening == '"' {
			quoted.WriteString(unescaped + closing)
			continue
		}
		attached, _ := cutWord(rest)
		if !closed || attached != "" {
			return "", "", errors.New(
				`a quoted value must end with its quote and a space; inside double quotes, write a quote as \"`)
		}
		return quoted.String() + piece, strings.TrimSpace(rest), nil
	}
}
