package builtin

import (
	"path"
	"slices"
	"strings"

	"pirules/internal/shell"
)

// unknownText is how shell.Word shows a part that cannot be known.
const unknownText = "…"

// usage is a row of a guard's table: one way of running some programs. Every field that is set must hold.
//
// A phrase is one operand or several in a row, such as "migrate reset". Its words may have the wildcards of path.Match.
type usage struct {
	programs []string
	// options adds to those in programOptions, and counts for more.
	options shell.Options
	leading bool // the options end at the first operand, since what follows belongs to a script

	verbs   []string // the operands start with one of these phrases
	except  []string // they start with none of these
	tasks   []string // they hold one of these phrases anywhere, as for a build tool that takes several tasks
	with    []string // one of these options is given. With "name=pattern", it must have such a value.
	without []string // none of these options is given

	// lacksDryRun marks a program that ignores a --dry-run and goes ahead. Most would refuse the option.
	lacksDryRun bool
	// also is a condition that the other fields cannot express.
	also func(run) bool
}

// group is the rows of a table that a guard treats alike.
type group[T any] struct {
	trait T
	rows  []usage
}

// harm is a group whose trait says what its rows do, as the guard tells it after the word "this".
type harm = group[string]

// run is a command that a row describes.
type run struct {
	shell.Parsed
	row     *usage
	program string // the one of the row's programs that it runs
	options shell.Options
	command *shell.Command
	args    []shell.Word // what follows the row's program
}

// findIn returns the first row of a table that describes a command, or a program that the command launches,
// and the trait of that row's group. The trait is zero if there is no such row.
func findIn[T any](table []group[T], command *shell.Command) (found run, trait T) {
	// The limit keeps a line such as "yarn yarn yarn ..." linear.
	const maxLaunchers = 4
	args := command.Args
	program := command.Name()
	for range maxLaunchers {
		for _, group := range table {
			for i := range group.rows {
				if !slices.Contains(group.rows[i].programs, program) {
					continue
				}
				if candidate := group.rows[i].read(command, args); candidate.fits() {
					return candidate, group.trait
				}
			}
		}
		args = launchedBy(program, args[1:])
		if len(args) == 0 {
			break
		}
		program = shell.ProgramName(args[0])
	}
	return run{}, trait
}

// findRun is findIn for a table of one group.
func findRun(rows []usage, command *shell.Command) (run, bool) {
	return findIn([]group[bool]{{true, rows}}, command)
}

// runs reports whether one of some rows describes a command.
func runs(command *shell.Command, rows ...usage) bool {
	_, found := findRun(rows, command)
	return found
}

func (u *usage) read(command *shell.Command, args []shell.Word) run {
	program := shell.ProgramName(args[0])
	options := u.options + " " + optionsOf(program)
	for _, name := range u.without {
		// An option that is not listed, such as --no-stream, would be read as the opposite of --stream.
		if strings.HasPrefix(name, "no-") {
			options += shell.Options(" " + name)
		}
	}
	found := run{row: u, program: program, options: options, command: command, args: args[1:]}
	switch {
	case u.leading:
		found.Parsed = options.ParseLeading(found.args)
	case slices.Contains(windowsPrograms, program):
		found.Parsed = options.Parse(withLongSwitches(found.args))
	default:
		found.Parsed = options.Parse(withAttachedFalse(found.args))
	}
	// In "cargo +nightly watch", the first operand only picks a toolchain.
	if strings.HasPrefix(found.Operand(0).KnownPrefix(), "+") {
		found.Operands = found.Operands[1:]
	}
	if u.verbs != nil {
		found.Operands = found.fromVerb()
	}
	return found
}

func (r run) fits() bool {
	row := r.row
	operands := shell.Strings(r.Operands)
	switch {
	case row.verbs != nil && !startsWithPhrase(operands, row.verbs):
		return false
	case startsWithPhrase(operands, row.except):
		return false
	case row.tasks != nil && !holdsPhrase(operands, row.tasks):
		return false
	case row.with != nil && !slices.ContainsFunc(row.with, r.isGiven):
		return false
	case slices.ContainsFunc(row.without, r.isGiven), asksForHelp(r.Parsed):
		return false
	case endsInH(r.args) && !r.Has("halt", "human-readable"): // a row may give -h one of these meanings
		return false
	case isDryRun(r.Parsed) && !row.lacksDryRun:
		return false
	}
	return row.also == nil || row.also(r)
}

func (r run) isGiven(option string) bool {
	name, pattern, hasPattern := strings.Cut(option, "=")
	if !hasPattern {
		return r.Has(name)
	}
	return holdsPhrase(shell.Strings(r.Values(name)), []string{pattern})
}

// isRehearsal reports a request for help, or a dry run.
func isRehearsal(parsed shell.Parsed) bool { return asksForHelp(parsed) || isDryRun(parsed) }

func asksForHelp(parsed shell.Parsed) bool { return parsed.Has("help") || parsed.Operand(0).Is("help") }

func isDryRun(parsed shell.Parsed) bool {
	if parsed.Has("dryrun", "pretend", "what-if", "whatif") {
		return true
	}
	// To kubectl, --dry-run=none means a real run.
	modes := parsed.Values("dry-run")
	return parsed.Has("dry-run") && !modes[len(modes)-1].Is("none")
}

// endsInH reports -h as a request for help. With more behind it, it is more often "host" or "human-readable".
func endsInH(args []shell.Word) bool { return len(args) > 0 && args[len(args)-1].Is("-h") }

func startsWithPhrase(operands, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return startsWith(operands, phrase) })
}

func holdsPhrase(operands, phrases []string) bool {
	for i := range operands {
		if startsWithPhrase(operands[i:], phrases) {
			return true
		}
	}
	return false
}

func startsWith(operands []string, phrase string) bool {
	for pattern := range strings.SplitSeq(phrase, " ") {
		if len(operands) == 0 {
			return false
		}
		matched, _ := path.Match(pattern, operands[0]) // the tests check every pattern
		if !matched {
			return false
		}
		operands = operands[1:]
	}
	return true
}

// withAttachedFalse respells "--watch false", which JavaScript tools accept, as "--watch=false".
func withAttachedFalse(args []shell.Word) []shell.Word {
	respelt := make([]shell.Word, 0, len(args))
	for i, arg := range args {
		if i > 0 && arg.Is("false") && strings.HasPrefix(args[i-1].KnownPrefix(), "--") {
			respelt[len(respelt)-1] = shell.Join(args[i-1:i+1], "=")
			continue
		}
		respelt = append(respelt, arg)
	}
	return respelt
}

// withLongSwitches respells a switch such as /MIR, -WhatIf or Git Bash's //F as a long option in lower case.
func withLongSwitches(args []shell.Word) []shell.Word {
	respelt := slices.Clone(args)
	for i, arg := range shell.Strings(args) {
		name := strings.TrimLeft(arg, "/-")
		if name != arg && name != "" && !strings.Contains(name, "/") {
			respelt[i] = shell.Text("--" + strings.ToLower(name))
		}
	}
	return respelt
}

// wordsOf splits a name such as "db:reset", "shop_test" or ".env.local" into its words, in lower case.
func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return strings.ContainsRune(":-_./\\ ", r)
	})
}

// holdsAny reports whether two lists have a word in common.
func holdsAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
