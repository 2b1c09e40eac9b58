package hook

import (
	"errors"
	"strings"
	"time"

	"pirules/goal"
	"pirules/hook/report"
	"pirules/hook/restore"
	"pirules/internal/diag"
)

// restoreTime is how long the host is asked to wait for /restore.
const restoreTime = 5 * time.Minute

// listedInPi is how many of the newest copies /restore lists.
const listedInPi = 20

func restoreCompletions() []goal.Completion {
	return []goal.Completion{
		{Value: "last", Description: "Put the newest copy back"},
		{Value: "--forget", Description: "Delete the copies with these ids, or all of this project's"},
	}
}

// restoreCommand answers /restore.
func restoreCommand(e *Command, _ *Config, _ *State) Outcome {
	return do(runRestore{args: splitWords(e.Args)})
}

// splitWords splits what the user typed after /restore. Quotes hold a path with spaces together, and the @ after
// which Pi's editor offers files is dropped.
func splitWords(text string) []string {
	var words []string
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		text = strings.TrimPrefix(text, "@")
		end := " "
		if strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'") {
			end, text = text[:1], text[1:]
		}
		var word string
		word, text, _ = strings.Cut(text, end)
		if word != "" {
			words = append(words, word)
		}
	}
	return words
}

// runRestore is the effect that lists, restores or forgets copies.
type runRestore struct{ args []string }

func (r runRestore) carryOut(w *worker) Event {
	if len(r.args) > 0 {
		w.announce("restoring", restoreTime)
	}
	var text strings.Builder
	command := restore.Command{Project: w.config.Project, Name: "/restore", Now: w.Now()}
	err := r.run(command, report.NewPrinter(&text, w.config.Project.Display, false))

	var out Outcome
	printed := strings.TrimSpace(text.String())
	if printed != "" {
		out.Add(notify(diag.Info, printed))
	}
	if err != nil {
		out.Add(notify(diag.Error, "/restore: "+err.Error()+"."))
	}
	if err != nil && !w.facts.HasUI {
		out.Add(exitWith(1))
	}
	return w.afterwards(out)
}

func (r runRestore) run(command restore.Command, out *report.Printer) error {
	switch {
	case len(r.args) == 0:
		listing, err := command.List()
		if older := len(listing.Copies) - listedInPi; older > 0 {
			out.Linef("%d older copies are left out; `pirules restore` lists them.", older)
			listing.Copies = listing.Copies[older:]
		}
		if err == nil {
			command.PrintListing(out, listing)
		}
		return errors.Join(append(listing.Unreadable, err)...)
	case r.args[0] == "--forget":
		forgotten, err := command.Forget(r.args[1:])
		if err == nil {
			restore.PrintForgotten(out, forgotten)
		}
		return err
	case r.args[0] == "help" || strings.HasPrefix(r.args[0], "-"):
		out.Linef("/restore lists the kept copies, /restore <id|last> [paths] puts one back, " +
			"and /restore --forget [ids] deletes them.")
		return nil
	}
	restored, err := command.Restore(r.args[0], r.args[1:])
	command.PrintRestored(out, restored)
	return err
}
