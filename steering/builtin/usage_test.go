package builtin

import (
	"path"
	"slices"
	"strings"
	"testing"

	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

// A row that breaks one of these would never match, and nothing else would show it.
func TestRowsAreWellFormed(t *testing.T) {
	rows := slices.Concat(
		services, secretPrinters, senders, summaries, nameListings, planAppliers, publishers, unlistedReaders,
	)
	for _, group := range slices.Concat(databaseWipes, teardowns, diskWipes, broadKills, broadListings, ownCommands) {
		rows = append(rows, group.rows...)
	}
	for _, group := range databaseClients {
		rows = append(rows, group.rows...)
	}
	for _, row := range rows {
		for _, program := range row.programs {
			if name := shell.ProgramName(shell.Text(program)); name != program {
				t.Errorf("the reader calls %q %q", program, name)
			}
		}
		for _, phrase := range slices.Concat(row.verbs, row.except, row.tasks) {
			if _, err := path.Match(phrase, ""); err != nil {
				t.Errorf("%v: %q: %v", row.programs, phrase, err)
			}
		}
		options := row.options
		for _, program := range row.programs {
			options += " " + optionsOf(program)
		}
		for entry := range strings.FieldsSeq(string(options)) {
			names := strings.Split(strings.TrimRight(entry, "=?"), "|")
			reported := names[len(names)-1]
			for _, alias := range names[:len(names)-1] {
				isAsked := slices.Contains(row.with, alias) || slices.Contains(row.without, alias)
				isCovered := slices.Contains(row.with, reported) || slices.Contains(row.without, reported)
				if isAsked && !isCovered {
					t.Errorf("%v: the option %s is reported as %s", row.programs, alias, reported)
				}
			}
		}
	}
}

func TestAToolThatDoesNotWaitIsNeverStoppedAsUnparsedOrLongRunning(t *testing.T) {
	p := exampleProject(t)
	for _, command := range []string{"npm start", "if true; then"} {
		background := toolcall.OfCommand(command, p)
		background.Background = true
		guessed := toolcall.OfCommand(command, p)
		guessed.Guessed = true
		if got := append(objectors(p, background), objectors(p, guessed)...); got != nil {
			t.Errorf("%s: stopped by %v", command, got)
		}
	}
}

func TestAnUnparsedCommandNamesItsBackticks(t *testing.T) {
	p := exampleProject(t)
	for command, names := range map[string]bool{"echo \"use `a | | b`\"": true, "if true; then": false} {
		answer := cannotParse(guard.NewContext(toolcall.OfCommand(command, p), p))
		if strings.Contains(answer.Advice, "backticks") != names {
			t.Errorf("%s: %s", command, answer.Advice)
		}
	}
}

func FuzzGuards(f *testing.F) {
	for _, own := range examples {
		for _, command := range slices.Concat(own.Stops, own.Passes) {
			f.Add(command)
		}
	}
	p, err := project.Open(f.TempDir(), func(string) (string, bool) { return "", false })
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, command string) {
		c := guard.NewContext(toolcall.OfCommand(command, p), p)
		for _, g := range All() {
			// This one would walk whatever folder of this machine the text happens to name.
			if g.Name == "no-discard-work" {
				continue
			}
			if answer := g.Check(c); answer != nil && !answer.Objects() {
				t.Errorf("%s answers with no advice", g.Name)
			}
		}
	})
}

func TestBackticksThatDoNotParseAreStrayInEveryTool(t *testing.T) {
	p := exampleProject(t)
	call := toolcall.OfCommand("gh pr comment 7 --body \"Run `npm test`, then call `save()`\"", p)
	call.Background = true
	if got := objectors(p, call); !slices.Equal(got, []string{"no-stray-backticks"}) {
		t.Errorf("stopped by %v", got)
	}
}
