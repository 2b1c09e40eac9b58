package restore

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"pirules/hook/patch"
	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/tree"
	"pirules/internal/unsaved"
	"pirules/state/copies"
)

// Diff compares the files with the copy that the first argument names, or else returns the agent's changes in a span.
// Paths among the arguments narrow either.
func (c Command) Diff(span Span, args []string) ([]patch.File, error) {
	kept, err := c.named(args)
	if errors.Is(err, errNoID) {
		return c.agentsChanges(span, args)
	}
	if err != nil {
		return nil, err
	}
	return c.compare(changesSince(kept)), nil
}

// changesSince lists the files that are no longer as a copy has them.
func changesSince(kept copies.Record) (changes []tree.Change) {
	targets := kept.Targets()
	for _, path := range slices.Sorted(maps.Keys(targets)) {
		if now := tree.Read(path, unsaved.MaxBytes); !now.Same(targets[path]) {
			changes = append(changes, tree.Change{Path: path, Before: targets[path], After: now.Version})
		}
	}
	return changes
}

func (c Command) agentsChanges(span Span, typed []string) ([]patch.File, error) {
	if len(typed) > 0 && looksLikeID(typed[0]) && !paths.Exists(c.Project.Abs(typed[0])) {
		return nil, c.noCopy(typed[0])
	}
	c = c.OrNewest()
	since := cmp.Or(span.Since, c.LastMessage().Time)
	if since.IsZero() {
		return nil, nil
	}
	if err := c.refresh(c.Checkouts(since)...); err != nil {
		return nil, err
	}
	wanted := c.spellings(typed...)
	changes := slices.DeleteFunc(c.Changes(since, span.Until), func(change tree.Change) bool {
		isAgents := change.Author == tree.Session || change.Author == tree.Unsure
		return !isAgents || len(wanted) > 0 && !copies.Covers(wanted, change.Path)
	})
	return c.compare(changes), nil
}

// OrNewest gives a command in a terminal the session that has last had a message in the project.
func (c Command) OrNewest() Command {
	if c.Owner == "" {
		_, message := c.Store().After(c.Home, func(r copies.Record) bool { return r.Kind == copies.Message })
		c.Owner = cmp.Or(message.Owner, "-")
	}
	return c
}

func (c Command) compare(changes []tree.Change) []patch.File {
	reader := c.Store().Reader(c.Project.Env)
	defer reader.Close()
	return patch.Compare(changes, func(change tree.Change, version tree.Version) ([]byte, error) {
		return reader.Read(change.Path, version)
	})
}

// PrintDiff prints the first lines of a diff for a person to read.
func PrintDiff(out *report.Printer, diff string, most int) {
	tones := map[byte]report.Tone{'+': report.Good, '-': report.Bad, '@': report.Quiet, 'd': report.Heading, '#': report.Doubt}
	lines := strings.Split(strings.TrimSuffix(diff, "\n"), "\n")
	for _, line := range lines[:min(most, len(lines))] {
		out.Linef("%s", out.Paint(tones[line[0]], line))
	}
	if len(lines) > most {
		out.Linef("%d more lines are left out; `pirules diff` prints them.", len(lines)-most)
	}
}

// PrintStat prints a line for each file, and their sum.
func (c Command) PrintStat(out *report.Printer, files []patch.File) {
	for _, file := range files {
		out.Linef("%s (%s)", c.Project.Display(file.Path), file.Stat())
	}
	added, removed := patch.Lines(files)
	out.Linef("%s, +%d -%d", diag.Count(len(files), "file"), added, removed)
}
