package cmd

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"pirules/hook"
	"pirules/hook/restore"
	"pirules/internal/diag"
	"pirules/internal/project"
	"pirules/internal/unsaved"
)

func (sys System) restoreCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "restore [<id>|last] [paths]",
		Short: "Bring back a deleted or overwritten file, or list what was lost",
		Example: `  pirules restore
  pirules restore src/cart.js
  pirules restore last
  pirules restore --list src/cart.js
  pirules restore 3f9a1c07 src/cart.js`,
	}
	all := command.Flags().Bool("all", false, "the copies of every project, not only this one")
	list := command.Flags().Bool("list", false, "show the kept versions of these paths")
	forget := command.Flags().Bool("forget", false, "delete the copies with these ids, or else all of the project's")
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.MarkFlagsMutuallyExclusive("list", "forget")
	command.RunE = sys.onCopies(func(command restore.Command, args []string) error {
		command.AllProjects = *all
		run := restoreRun{System: sys, command: command, asJSON: *asJSON}
		switch {
		case *forget:
			return run.forget(args)
		case *list || len(args) == 0:
			return run.list(args)
		}
		return run.putBack(args)
	})
	return command
}

// onCopies adapts the body of restore, undo or diff.
func (sys System) onCopies(run func(restore.Command, []string) error) func(*cobra.Command, []string) error {
	return sys.inProject(func(p *project.Project, args []string) error {
		err := run(hook.InTerminal(p), args)
		if _, isMistake := errors.AsType[restore.Mistake](err); isMistake {
			return err
		}
		return failed(err)
	})
}

// restoreRun is one run of `pirules restore`.
type restoreRun struct {
	System
	command restore.Command
	asJSON  bool
}

func (r restoreRun) list(paths []string) error {
	rows, err := r.command.List(paths)
	if len(rows) == 0 && err != nil {
		return err
	}
	if err != nil {
		fmt.Fprintln(r.Stderr, "pirules:", diag.OneLine(err.Error()))
	}
	if r.asJSON {
		return r.printJSON(restore.Entries(rows))
	}
	r.command.PrintRows(r.printer(r.command.Project), rows)
	return nil
}

func (r restoreRun) putBack(args []string) error {
	restored, err := r.command.Restore(args)
	if !r.asJSON {
		// After a failure too, since part of the copy may be back.
		r.command.PrintRestored(r.printer(r.command.Project), restored)
		return err
	}
	if err != nil {
		return err
	}
	return r.printJSON(struct {
		Restored  unsaved.Contents `json:"restored"`
		Unchanged unsaved.Contents `json:"unchanged"`
		Removed   []string         `json:"removed,omitempty"`
		Undo      string           `json:"undo,omitempty"`
	}{restored.Work.Contents(), restored.Unchanged.Contents(), restored.Removed.Files, restored.Undo})
}

func (r restoreRun) forget(ids []string) error {
	forgotten, err := r.command.Forget(ids)
	if err != nil {
		return err
	}
	if r.asJSON {
		return r.printJSON(map[string][]string{"forgotten": forgotten})
	}
	restore.PrintForgotten(r.printer(r.command.Project), forgotten)
	return nil
}
