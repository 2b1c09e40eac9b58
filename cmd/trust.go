package cmd

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"pirules/hook"
	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/project"
	"pirules/steering/checks"
)

func (sys System) trustCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "trust",
		Short: "Show this project's checks, and let them run",
		Long: "Show the checks in this project's steering.json files, and record that they may run on this computer.\n" +
			"Any change to them needs this again. To see them without trusting them, run `pirules doctor`.",
		Example: "  pirules trust\n  pirules trust --revoke",
		Args:    cobra.NoArgs,
	}
	revoke := command.Flags().Bool("revoke", false, "stop trusting this project's checks")
	command.RunE = sys.inProject(func(p *project.Project, _ []string) error {
		if *revoke {
			return sys.revokeTrust(p)
		}
		return sys.trust(p)
	})
	return command
}

func (sys System) trust(p *project.Project) error {
	all := hook.LoadChecks(p)
	out := sys.printer(p)
	faults := slices.Concat(all.Faults, all.BrokenFiles)
	out.Diagnostics(faults)
	own := slices.DeleteFunc(slices.Clone(all.Sets), func(set checks.Set) bool { return set.Global })
	if len(own) == 0 {
		out.Linef("This project has no checks to trust.")
		return errorsAmong(faults)
	}

	setAside, err := hook.RecordTrust(p, own)
	if setAside != "" {
		fmt.Fprintln(sys.Stderr, "pirules:", diag.OneLine("the trust record was corrupt, and is set aside as "+setAside+
			"; other projects need `pirules trust` again"))
	}
	if err != nil {
		return failed(fmt.Errorf("the checks are not trusted, because that cannot be recorded: %w", err))
	}
	for _, set := range own {
		out.Linef("%s", out.Paint(report.Heading, "The checks in "+fromHere(p, set.File)+" are trusted until they change:"))
		out.Checks(set.Checks)
	}
	return errorsAmong(faults)
}

// errorsAmong fails a command that has printed an error, so that a script does not go on with a check missing.
func errorsAmong(faults []*diag.Diagnostic) error {
	if slices.ContainsFunc(faults, func(d *diag.Diagnostic) bool { return d.Severity == diag.Error }) {
		return errFindings
	}
	return nil
}

func (sys System) revokeTrust(p *project.Project) error {
	files, err := hook.RevokeTrust(p)
	if err != nil {
		return failed(fmt.Errorf("the trust is not revoked: %w", err))
	}
	out := sys.printer(p)
	if len(files) == 0 {
		out.Linef("No checks of this project were trusted.")
	}
	for _, file := range files {
		out.Linef("The checks in %s are no longer trusted.", fromHere(p, file))
	}
	return nil
}
