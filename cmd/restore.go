package cmd

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"pirules/hook"
	"pirules/hook/report"
	"pirules/hook/restore"
	"pirules/internal/project"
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
		out := sys.printer(command.Project)
		if *asJSON {
			out = report.NewPrinter(io.Discard, command.Project.Display, false)
		}
		var result any
		var err error
		switch {
		case *forget:
			var ids []string
			ids, err = command.Forget(out, args)
			result = map[string][]string{"forgotten": ids}
		case *list || len(args) == 0:
			result, err = command.List(out, args)
		default:
			result, err = command.Restore(out, args)
		}
		if err != nil || !*asJSON {
			return err
		}
		return sys.printJSON(result)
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
