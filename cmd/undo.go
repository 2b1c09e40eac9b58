package cmd

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pirules/hook"
	"pirules/hook/patch"
	"pirules/hook/restore"
)

func (sys System) undoCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "undo [paths]",
		Short:   "Put files back as they were before your last message that changed any",
		Long:    "Take back the changes of the project's newest session, one message at a time. What others did stays.",
		Example: "  pirules undo\n  pirules undo --goal src/legacy\n  pirules undo --yes",
	}
	ofGoal := command.Flags().Bool("goal", false, "take back the newest goal, from its start to its end")
	yes := command.Flags().BoolP("yes", "y", false, "do not ask")
	command.RunE = sys.inSpan(ofGoal, func(command restore.Command, span restore.Span, paths []string) error {
		command = command.OrNewest()
		plan, err := command.Plan("undo", span, paths)
		if err != nil {
			return err
		}
		out := sys.printer(command.Project)
		command.PrintPlan(out, plan)
		switch {
		case *yes, len(plan.Changes) == 0 && isTerminal(sys.Stdin):
			return command.CarryOut(out, plan)
		case len(plan.Changes) == 0:
			return nil
		case !isTerminal(sys.Stdin) || !sys.confirms():
			out.Linef("Nothing was changed. With --yes, pirules does not ask.")
			return nil
		}
		// The files may have changed while the question was open.
		again, err := command.Plan("undo", span, paths)
		if err != nil || again.Digest() != plan.Digest() {
			return cmp.Or(err, error(restore.ErrStale))
		}
		return command.CarryOut(out, plan)
	})
	return command
}

func (sys System) confirms() bool {
	fmt.Fprint(sys.Stderr, "Go ahead? [y/N] ")
	answer, _ := bufio.NewReader(sys.Stdin).ReadString('\n')
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}

func (sys System) diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "diff [<id>|last] [paths]",
		Short:   "Show what the agent has changed since your last message, or since a copy was kept",
		Example: "  pirules diff\n  pirules diff --goal --stat\n  pirules diff 3f9a1c07 src/cart.js",
	}
	ofGoal := command.Flags().Bool("goal", false, "show the newest goal, from its start to its end")
	stat := command.Flags().Bool("stat", false, "only count each file's lines")
	command.RunE = sys.inSpan(ofGoal, func(command restore.Command, span restore.Span, args []string) error {
		files, err := command.Diff(span, args)
		switch {
		case err != nil:
		case len(files) == 0:
			fmt.Fprintln(sys.Stderr, "No changes.")
		case *stat:
			command.PrintStat(sys.printer(command.Project), files)
		case isTerminal(sys.Stdout):
			restore.PrintDiff(sys.printer(command.Project), patch.Text(command.Home, files), math.MaxInt)
		default:
			_, err = io.WriteString(sys.Stdout, patch.Text(command.Home, files))
		}
		return err
	})
	return command
}

// inSpan adapts the body of a command that has the flag --goal.
func (sys System) inSpan(ofGoal *bool, run func(restore.Command, restore.Span, []string) error) func(*cobra.Command, []string) error {
	return sys.onCopies(func(command restore.Command, args []string) error {
		if !*ofGoal {
			return run(command, restore.Span{}, args)
		}
		command, span, err := hook.OfNewestGoal(command)
		if err != nil {
			return err
		}
		return run(command, span, args)
	})
}
