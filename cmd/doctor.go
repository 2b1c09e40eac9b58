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
		Short:   "Check that pirules is set up to work, and say how to mend it",
		Long:    "Check Pi, the bridge, one real hook call, the config in force and the state folder. A fault exits 1.",
		Example: "  pirules doctor\n  pirules doctor --json",
		Args:    cobra.NoArgs,
	}
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = sys.inProject(func(p *project.Project, _ []string) error {
		checks := doctor.Run(p)
		if !*asJSON {
			printChecks(sys.printer(p), checks)
		} else if err := sys.printJSON(checks); err != nil {
			return err
		}
		if slices.ContainsFunc(checks, func(c doctor.Check) bool { return c.Status == doctor.Fault }) {
			return errFindings
		}
		return nil
	})
	return command
}

func printChecks(out *report.Printer, checks []doctor.Check) {
	tones := map[doctor.Status]report.Tone{doctor.OK: report.Good, doctor.Warning: report.Doubt, doctor.Fault: report.Bad}
	for _, check := range checks {
		out.Linef("%s %s: %s", out.Paint(tones[check.Status], fmt.Sprintf("%-7s", check.Status)), check.Name, check.Text)
		for _, line := range check.More {
			out.Linef("          %s", line)
		}
		if check.Fix != "" {
			out.Linef("          %s %s", out.Paint(report.Heading, "fix:"), check.Fix)
		}
	}
}
