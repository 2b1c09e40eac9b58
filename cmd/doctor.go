package cmd

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"pirules/cmd/doctor"
	"pirules/hook/report"
	"pirules/internal/project"
)

func (sys System) doctorCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "doctor",
		Short:   "Check that pirules is set up to work, and say how to fix it",
		Long:    "Check Pi, the bridge, one real hook call, the config in force and the state folder. A fault exits 1.",
		Example: "  pirules doctor\n  pirules doctor --json",
		Args:    cobra.NoArgs,
	}
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = sys.inProject(func(p *project.Project, _ []string) error {
		results := doctor.Run(p)
		if !*asJSON {
			printResults(sys.printer(p), results)
		} else if err := sys.printJSON(results); err != nil {
			return err
		}
		if slices.ContainsFunc(results, func(r doctor.Result) bool { return r.Status == doctor.Fault }) {
			return errFindings
		}
		return nil
	})
	return command
}

func printResults(out *report.Printer, results []doctor.Result) {
	tones := map[doctor.Status]report.Tone{
		doctor.OK:      report.Good,
		doctor.Warning: report.Doubt,
		doctor.Fault:   report.Bad,
	}
	for _, result := range results {
		status := out.Paint(tones[result.Status], fmt.Sprintf("%-7s", result.Status))
		out.Linef("%s %s: %s", status, result.Name, result.Text)
		for _, line := range result.More {
			out.Linef("          %s", line)
		}
		if result.Fix != "" {
			out.Linef("          %s %s", out.Paint(report.Heading, "fix:"), result.Fix)
		}
	}
}
