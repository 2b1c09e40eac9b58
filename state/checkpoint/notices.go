package checkpoint

import (
	"fmt"
	"maps"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/tree"
	"pirules/internal/unsaved"
	"pirules/state/copies"
)

// namesInNotice is how many files a notice names.
const namesInNotice = 5

// Brief names some work in a few words.
func (s Session) Brief(work unsaved.Work) string {
	return diag.OneLine(diag.Brief(work.Names(s.Project.Display), namesInNotice))
}

// LossNotices returns the lines that tell the user and the model of a loss.
func (s Session) LossNotices(loss copies.Record) (forUser, forModel string) {
	var unkept unsaved.Work
	loss.Files = slices.DeleteFunc(slices.Clone(loss.Files), func(file copies.File) bool {
		if file.Gone && !s.Store().Has(file.Before.Sum) {
			unkept.Files = append(unkept.Files, string(file.Path))
		}
		return !file.Gone || !s.Store().Has(file.Before.Sum)
	})
	if kept := loss.Work(); !kept.IsEmpty() {
		forUser = fmt.Sprintf("The agent has removed or reverted older work: %s. To get it back: pirules restore %s",
			s.Brief(kept), loss.ID)
		forModel = fmt.Sprintf("pirules kept a copy, since your calls have removed or reverted work of the user's that "+
			"exists nowhere else: %s. If that was a mistake, `pirules restore %s` puts it back.", s.Brief(kept), loss.ID)
	}
	if unkept.IsEmpty() {
		return forUser, forModel
	}
	line := fmt.Sprintf("Older work is gone, and pirules has no copy of it: %s.", s.Brief(unkept))
	if forUser == "" {
		return line, line + " Tell the user."
	}
	return line + " " + forUser, forModel + " " + line
}

// UncoveredNotice tells the user what a checkpoint has no copy of, and why.
func UncoveredNotice(uncovered map[tree.Path]string, display func(path string) string) string {
	var names []string
	for _, path := range slices.Sorted(maps.Keys(uncovered)) {
		names = append(names, fmt.Sprintf("%s (%s)", display(string(path)), uncovered[path]))
	}
	return diag.OneLine("Checkpoints do not cover " + diag.Brief(names, namesInNotice) + ".")
}
