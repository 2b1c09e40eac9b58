package builtin

import (
	"slices"
	"strings"

	"pirules/internal/shell"
)

// No row lists every option of its programs, and the value of an option that is not listed is read as an operand.
// This file finds such values where they would hide the operand that counts.

// mostStrayValues is how many such values are passed over. The limit keeps a long command linear.
const mostStrayValues = 6

// usualSwitches take no value in nearly every program that has them.
var usualSwitches = []string{
	"debug", "verbose", "quiet", "silent", "trace", "json", "yes", "force", "global", "local", "prod", "offline",
	"locked", "d", "D", "v", "q", "y",
}

// fromVerb returns the operands without the values in front of the row's verb, as in "fly -t TOKEN apps destroy".
func (r run) fromVerb() []shell.Word {
	operands := r.Operands
	for range mostStrayValues {
		if len(operands) == 0 || !r.mayBeValue(operands[0]) {
			break
		}
		if operands[0].Is("help") || startsWithPhrase(shell.Strings(operands), r.row.verbs) {
			break
		}
		operands = operands[1:]
	}
	return operands
}

// destination returns the last operand of a copy, without the values behind it, as in "rclone sync a b --log-file c".
func (r run) destination() shell.Word {
	verb := slices.IndexFunc(r.Operands, func(operand shell.Word) bool {
		return operand.Is("sync", "rsync", "cp", "mv", "copy", "copyto")
	})
	earliest := verb + 2 // the source comes between
	last := max(len(r.Operands)-1, 0)
	for range mostStrayValues {
		if last <= earliest || !r.mayBeValue(r.Operands[last]) {
			break
		}
		last--
	}
	return r.Operand(last)
}

// mayBeValue reports an operand that stands right behind an option of which nothing is known.
func (r run) mayBeValue(operand shell.Word) bool {
	i := slices.Index(r.args, operand)
	if i < 1 {
		return false
	}
	option := r.args[i-1].String()
	name := strings.TrimLeft(option, "-")
	isLong := strings.HasPrefix(option, "--") && name != "" && !strings.Contains(name, "=")
	isLetter := len(option) == 2 && len(name) == 1
	if !isLong && !isLetter {
		return false
	}
	isSwitch := strings.HasPrefix(name, "no-") || slices.Contains(usualSwitches, name)
	listed := strings.FieldsFunc(string(r.options), func(r rune) bool { return strings.ContainsRune(" |=?", r) })
	return !isSwitch && !slices.Contains(listed, name)
}
