package goal

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"pirules/internal/diag"
)

// defaultTurns is the only limit that a goal has unless it is given others.
const defaultTurns = 500

// How long one command may take, unless --command-time says otherwise, and the most that it can say.
const (
	defaultShellTime = 30 * time.Minute
	defaultCheckTime = 10 * time.Minute
	maxCommandTime   = 24 * time.Hour
)

// commandTime is the name of that flag, and of its subcommand.
const commandTime = "command-time"

// ShellLimit returns the time-out of a shell call that sets none.
func (g *Goal) ShellLimit() time.Duration { return cmp.Or(seconds(g.CommandTime), defaultShellTime) }

// CheckLimit returns how long each of the goal's own checks may take.
func (g *Goal) CheckLimit() time.Duration { return cmp.Or(seconds(g.CommandTime), defaultCheckTime) }

// The names of the meters, which are also their flags and their subcommands.
const (
	turnsMeter  = "turns"
	tokensMeter = "tokens"
	costMeter   = "cost"
	timeMeter   = "time"
)

// meter is one thing that a goal spends, and may have a limit on.
type meter struct {
	name         string
	used, budget *float64
	unit         string // follows an amount
	example      string
	parse        func(string) float64 // 0 for what it cannot read
	show         func(float64) string
}

func (g *Goal) meters() []meter {
	return []meter{
		{turnsMeter, &g.TurnsUsed, &g.TurnBudget, " turns", "200", parseCount, showCount},
		{tokensMeter, &g.TokensUsed, &g.TokenBudget, " tokens", "50k, 1.5M or 50,000", parseCount, showCount},
		{costMeter, &g.CostUsed, &g.CostBudget, "", "5 or 0.50, in dollars", parseDollars, showDollars},
		{timeMeter, &g.TimeUsed, &g.TimeBudget, "", "90m or 1h30m", parseDuration, showDuration},
	}
}

func (g *Goal) meter(name string) *meter {
	all := g.meters()
	return &all[slices.IndexFunc(all, func(m meter) bool { return m.name == name })]
}

// reached returns the first limit that has been reached, or nil.
func (g *Goal) reached() *meter { return g.reachedOf(turnsMeter, tokensMeter, costMeter, timeMeter) }

func (g *Goal) reachedOf(names ...string) *meter {
	const rounding = 1e-9 // ten times $0.10 is a little under $1
	for _, m := range g.meters() {
		spent := *m.budget > 0 && *m.used >= *m.budget-rounding
		if spent && slices.Contains(names, m.name) {
			return &m
		}
	}
	return nil
}

// set gives the meter a limit, or none for "off".
func (m *meter) set(text string) error {
	amount := m.parse(text)
	isUsable := amount > 0 && amount <= 1e15
	if !isUsable && !strings.EqualFold(text, "off") {
		return fmt.Errorf("%q is not a usable limit on %s: write a positive amount such as %s, or off",
			text, m.name, m.example)
	}
	*m.budget = amount
	return nil
}

func (m *meter) limit() string { return m.show(*m.budget) + m.unit }

// spend returns "12k/50k tokens", or "12k tokens" with no limit.
func (m *meter) spend() string {
	if *m.budget == 0 {
		return m.show(*m.used) + m.unit
	}
	return m.show(*m.used) + "/" + m.limit()
}

// parseNumber reads digits, with commas only between thousands and an optional fraction. Anything else is 0.
func parseNumber(text string) float64 {
	digits := regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$`).FindString(text)
	number, _ := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64)
	return number
}

func parseCount(text string) float64 {
	digits := strings.TrimRight(text, "kKmM")
	factor := map[string]float64{"": 1, "k": 1e3, "m": 1e6}[strings.ToLower(text[len(digits):])]
	if factor == 1 && strings.Contains(digits, ".") {
		return 0 // 50.000 is fifty to some people and fifty thousand to others
	}
	return math.Round(parseNumber(digits) * factor)
}

func parseDollars(text string) float64 { return parseNumber(strings.TrimPrefix(text, "$")) }

// parseDuration returns whole seconds. A bare number is minutes.
func parseDuration(text string) float64 {
	length, _ := diag.ParseLength(text, time.Minute)
	return length.Truncate(time.Second).Seconds()
}

func showCount(n float64) string {
	roundThousands := n >= 1e3 && math.Mod(n, 100) == 0
	switch {
	case n >= 1e6:
		return strconv.FormatFloat(math.Floor(n/1e4)/100, 'f', -1, 64) + "M"
	case n >= 1e4 || roundThousands:
		return strconv.FormatFloat(math.Floor(n/100)/10, 'f', -1, 64) + "k"
	}
	return strconv.FormatFloat(n, 'f', 0, 64)
}

func showDollars(n float64) string {
	if n > 0 && n < 0.01 {
		return fmt.Sprintf("$%.4f", n)
	}
	return fmt.Sprintf("$%.2f", n)
}

func showDuration(n float64) string { return diag.Duration(time.Duration(n) * time.Second) }
