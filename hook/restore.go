package hook

import (
	"strings"

	"pirules/goal"
	"pirules/hook/report"
	"pirules/hook/restore"
	"pirules/internal/diag"
	"pirules/internal/project"
	"pirules/state/checkpoint"
)

func restoreCompletions() []goal.Completion {
	return []goal.Completion{
		{Value: "last", Description: "Put back what this session lost last"},
		{Value: "--list ", Description: "Show the versions of a file: <path>"},
		{Value: "--forget", Description: "Delete the copies with these ids, or all of this project's"},
	}
}

// restoreCommand answers /restore.
func restoreCommand(e *Command, _ *Config, _ *State) Outcome {
	return do(onCopies{"restore", func(command restore.Command, out *report.Printer) (Outcome, error) {
		return Outcome{}, runRestore(command, out, splitWords(e.Args))
	}})
}

// InTerminal returns the command for a user at a terminal, or for the agent that has started this process.
func InTerminal(p *project.Project) restore.Command {
	own := checkpoint.Of(p, "").For(p.Env.Get(checkpoint.Variable))
	own.NoCopies = NewConfig(p, &Facts{}).timeline().NoCopies
	return restore.Command{Session: own, Prefix: "pirules ", IsAgent: own.Owner != ""}
}

// splitWords splits what the user typed after a command. Quotes hold a path with spaces together, and the @ after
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

// onCopies is the effect that runs /restore, /undo, /redo or /diff. What that prints is a notice, or the question's text.
type onCopies struct {
	name string
	run  func(restore.Command, *report.Printer) (Outcome, error)
}

func (o onCopies) carryOut(w *worker) Event {
	w.announce("/"+o.name, checkpoint.RestoreLimit)
	var text strings.Builder
	command := restore.Command{Session: w.config.timeline(), Prefix: "/"}
	out, err := o.run(command, report.NewPrinter(&text, w.config.Project.Display, false))
	printed := strings.TrimSpace(text.String())
	if out.Decision == Ask {
		out.Reason = printed
	} else if printed != "" {
		out.Add(notify(diag.Info, printed))
	}
	if err != nil {
		out.Add(notify(diag.Error, "/"+o.name+": "+err.Error()+"."))
	}
	if err != nil && !w.facts.HasUI {
		out.Add(exitWith(1))
	}
	return w.afterwards(out)
}

func runRestore(command restore.Command, out *report.Printer, args []string) (err error) {
	switch {
	case len(args) == 0 || args[0] == "--list":
		_, err = command.List(out, args[min(1, len(args)):])
	case args[0] == "--forget":
		_, err = command.Forget(out, args[1:])
	case args[0] == "help" || strings.HasPrefix(args[0], "-"):
		out.Linef("/restore lists what was lost. /restore <paths> or /restore <id|last> [paths] puts it back, " +
			"/restore --list <path> shows a file's versions, and /restore --forget [ids] deletes copies.")
	default:
		_, err = command.Restore(out, args)
	}
	return err
}
