package cmd

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"pirules/hook/restore"
	"pirules/internal/diag"
	"pirules/internal/project"
	"pirules/internal/unsaved"
)

func (sys System) restoreCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "restore [<id>|last] [paths]",
		Short: "List the copies kept of deleted or overwritten work, or put one back",
		Example: `  pirules restore
  pirules restore last
  pirules restore 3f9a1c07 src/cart.js
  pirules restore --forget 3f9a1c07`,
	}
	all := command.Flags().Bool("all", false, "the copies of every project, not only this one")
	forget := command.Flags().Bool("forget", false, "delete the copies with these ids, or else all that are listed")
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = sys.inProject(func(p *project.Project, args []string) error {
		run := restoreRun{
			System:  sys,
			command: restore.Command{Project: p, AllProjects: *all, Name: "pirules restore", Now: time.Now()},
			asJSON:  *asJSON,
		}
		var err error
		switch {
		case *forget:
			err = run.forget(args)
		case len(args) == 0:
			err = run.list()
		default:
			err = run.putBack(args[0], args[1:])
		}
		if _, isMistake := errors.AsType[restore.Mistake](err); isMistake {
			return err
		}
		return failed(err)
	})
	return command
}

// restoreRun is one run of `pirules restore`.
type restoreRun struct {
	System
	command restore.Command
	asJSON  bool
}

func (r restoreRun) list() error {
	listing, err := r.command.List()
	if err != nil {
		return err
	}
	for _, unreadable := range listing.Unreadable {
		fmt.Fprintln(r.Stderr, "pirules:", diag.OneLine(unreadable.Error()))
	}
	if r.asJSON {
		return r.printJSON(listing.Entries())
	}
	r.command.PrintListing(r.printer(r.command.Project), listing)
	return nil
}

func (r restoreRun) putBack(id string, paths []string) error {
	restored, err := r.command.Restore(id, paths)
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
		Undo      string           `json:"undo,omitempty"`
	}{restored.Work.Contents(), restored.Unchanged.Contents(), restored.Undo})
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
