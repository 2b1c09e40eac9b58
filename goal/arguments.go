package goal

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pirules/internal/diag"
)

// MaxObjective is the longest objective, in characters. It bounds the checks too, together.
const MaxObjective = 4000

const tasksObjective = "Complete all open tasks in the task list."

var (
	actions   = []string{"pause", "resume", "clear", "status", "help"}
	flagNames = []string{"tokens", "cost", "time", "turns", "check"}
	settings  = []string{"tokens", "cost", "time", "turns", "check", "allow-open-tasks"}
)

// request is the argument of /goal, understood.
type request struct {
	verb  string // an action or a setting; "" to start a goal
	value string // the setting's word, if any
	goal  *Goal
}

func cutWord(text string) (word, rest string) {
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}

func parseRequest(text string) (request, error) {
	text = strings.TrimSpace(text)
	first, rest := cutWord(text)
	switch first = strings.ToLower(first); {
	case text == "":
		return request{verb: "status"}, nil
	case slices.Contains(actions, first) && rest == "", slices.Contains(settings, first) && !strings.ContainsFunc(rest, unicode.IsSpace):
		return request{verb: first, value: rest}, nil
	}
	g := &Goal{Status: Active, TurnBudget: defaultTurns}
	text, forced, err := g.readFlags(text)
	if err == nil && !forced {
		text, err = plainObjective(text)
	}
	switch length := utf8.RuneCountInString(text); {
	case err != nil:
		return request{}, err
	case length == 0:
		return request{}, errors.New("the objective is missing: write it after the flags")
	case length > MaxObjective:
		return request{}, fmt.Errorf("the objective has %d characters, and the limit is 4,000: put the details in a file, and name the file", length)
	case utf8.RuneCountInString(strings.Join(g.Checks, "")) > MaxObjective:
		return request{}, errors.New("the checks are longer than the limit of 4,000 characters: put them in a script")
	}
	g.Objective = text
	return request{goal: g}, nil
}

// readFlags applies the leading flags and returns what follows them. After "--" that is text, whatever it holds.
func (g *Goal) readFlags(text string) (rest string, forced bool, err error) {
	var seen []string
	for {
		word, after := cutWord(text)
		// Some keyboards turn two hyphens into a dash.
		name, _, attached := strings.Cut(strings.ToLower(strings.TrimLeft(word, "-–—")), "=")
		switch {
		case word == "--":
			return after, true, nil
		case strings.TrimLeft(word, "-–—") == word || name == "":
			return text, false, nil
		case !slices.Contains(flagNames, name):
			return "", false, fmt.Errorf("unknown flag %s: %s (to start an objective with it, write /goal -- text)",
				diag.Clip(word, 40), strings.TrimSuffix(diag.Suggest(name, flagNames), "?"))
		case slices.Contains(seen, name) && name != "check":
			return "", false, fmt.Errorf("--%s is given twice", name)
		case attached:
			after = text[strings.IndexByte(text, '=')+1:]
		}
		if !slices.Contains(seen, name) {
			seen = append(seen, name)
		}
		var value string
		if value, text, err = cutValue(after); err == nil && (strings.TrimSpace(value) == "" || strings.HasPrefix(value, "--")) {
			err = fmt.Errorf("--%s needs a value", name)
		}
		if err == nil && name == "check" {
			g.Checks = append(g.Checks, value)
		} else if err == nil {
			err = g.meter(name).set(value)
		}
		if err != nil {
			return "", false, err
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
	var out strings.Builder
	for rest = text[size:]; ; out.WriteString(closing) {
		piece, after, closed := strings.Cut(rest, closing)
		unescaped, escaped := strings.CutSuffix(piece, `\`)
		if rest = after; closed && escaped && opening == '"' {
			out.WriteString(unescaped)
			continue
		}
		if next, _ := cutWord(rest); !closed || next != "" {
			return "", "", errors.New(`a quoted value must end with its quote and a space; inside double quotes, write a quote as \"`)
		}
		return out.String() + piece, strings.TrimSpace(rest), nil
	}
}

// plainObjective refuses text in which a flag or a subcommand has lost its meaning, and expands the tasks shortcut.
func plainObjective(text string) (string, error) {
	for word := range strings.FieldsSeq(text) {
		name, _, _ := strings.Cut(strings.ToLower(word), "=")
		if flag := strings.TrimLeft(name, "-–—"); flag != name && flag != name[1:] && slices.Contains(flagNames, flag) {
			return "", fmt.Errorf("--%s is inside the objective: put flags first, or write /goal -- text to keep it as text", flag)
		}
	}
	switch first, rest := cutWord(text); {
	case slices.Contains(actions, strings.ToLower(text)):
		return "", fmt.Errorf("/goal %s takes no flags: change a limit with a command such as /goal tokens 100k", text)
	case strings.EqualFold(first, "tasks"):
		return strings.TrimSpace(tasksObjective + " " + rest), nil
	}
	return text, nil
}

// Completion is one way to continue "/goal ".
type Completion struct {
	Value       string `json:"value"`
	Description string `json:"description"`
}

// Completions lists the subcommands and flags.
func Completions() []Completion {
	return []Completion{
		{"pause", "stop after the current turn"},
		{"resume", "continue a paused goal"},
		{"clear", "drop the goal"},
		{"tasks", "complete all open pi-tasks tasks"},
		{"tokens", "show or set the token limit: N or off"},
		{"cost", "show or set the cost limit in dollars: N or off"},
		{"time", "show or set the time limit: 90m or off"},
		{"turns", "show or set the turn limit: N or off"},
		{"check", "show the checks, or drop them with off"},
		{"allow-open-tasks", "let the goal complete with tasks open: on or off"},
		{"--tokens", "start with a token limit: --tokens 50k <objective>"},
		{"--cost", "start with a cost limit: --cost 5 <objective>"},
		{"--time", "start with a time limit: --time 90m <objective>"},
		{"--turns", "start with a turn limit: --turns 100 <objective>"},
		{"--check", `require a command to succeed: --check "make test" <objective>`},
	}
}
