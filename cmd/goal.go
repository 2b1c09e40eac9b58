package cmd

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pirules/goal"
	"pirules/hook"
	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/project"
)

func (sys System) goalCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "goal",
		Short:   "Show this project's recent goals and their reports, newest last",
		Long:    "Show the recent goals of this project and its worktrees: a line for each, then their reports.",
		Example: "  pirules goal\n  pirules goal -n 20 --full\n  pirules goal --all --json",
		Args:    cobra.NoArgs,
	}
	count := command.Flags().IntP("count", "n", 5, "how many goals to show")
	everywhere := command.Flags().Bool("all", false, "show the goals of every project")
	full := command.Flags().Bool("full", false, "show the whole report of each goal")
	asJSON := command.Flags().Bool("json", false, "print JSON, newest first")
	command.RunE = sys.inProject(func(p *project.Project, _ []string) error {
		if *count < 1 {
			return errors.New("-n must be 1 or more")
		}
		reports, unreadable := hook.GoalReports(p, *everywhere, *count)
		for _, path := range unreadable {
			fmt.Fprintf(sys.Stderr, "pirules: skipped %s: it is damaged, or from a newer pirules\n", diag.OneLine(path))
		}
		if fault := hook.NotifyFault(p); fault != "" {
			fmt.Fprintln(sys.Stderr, "pirules:", fault)
		}
		if *asJSON {
			return sys.printJSON(append([]goal.Report{}, reports...))
		}
		if len(reports) == 0 {
			fmt.Fprintln(sys.Stderr, "No goals here yet. Start one in Pi with /goal, or see all projects' with --all.")
		}
		printReports(sys.printer(p), reports, *full, *everywhere)
		return nil
	})
	return command
}

func printReports(out *report.Printer, reports []goal.Report, full, everywhere bool) {
	for _, shown := range slices.Backward(reports) {
		out.Linef("%s", out.Paint(goalTone(&shown), shown.Overview()))
	}
	for i, shown := range slices.Backward(reports) {
		length := goal.Brief
		if full || i == 0 {
			length = goal.Full
		}
		out.Linef("")
		out.Linef("%s  %s", shown.Goal.Started.Local().Format(time.DateTime), shown.Dir)
		out.Linef("%s", out.Paint(goalTone(&shown), shown.Headline()))
		mayHaveNoPi := shown.Driver.Gone || shown.Driver.Pid == 0
		if shown.IsLive() && mayHaveNoPi {
			out.Linef("To go on in a new Pi, run `pi --session %s` there and type /goal resume.", shown.Session)
		}
		for line := range strings.SplitSeq(shown.Text(length, i == 0 && !everywhere), "\n") {
			out.Linef("%s", line)
		}
	}
}

func goalTone(shown *goal.Report) report.Tone {
	if shown.Goal.IsComplete() {
		return report.Good
	}
	return report.Doubt
}
