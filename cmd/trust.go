package cmd

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"pirules/hook"
	"pirules/internal/diag"
	"pirules/internal/project"
	"pirules/steering/checks"
)

func (sys System) trustCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "trust",
		Short: "Show this project's checks, and let them run",
		Long: "Show the checks in this project's steering.json files, and record that they may run here.\n" +
			"Any change to them needs this again. Run it in the folder in which you start Pi.",
		Example: "  pirules trust --show\n  pirules trust\n  pirules trust --revoke",
		Args:    cobra.NoArgs,
	}
	revoke := command.Flags().Bool("revoke", false, "stop trusting this project's checks")
	show := command.Flags().Bool("show", false, "only show the checks, and whether they are trusted")
	command.MarkFlagsMutuallyExclusive("revoke", "show")
	command.RunE = sys.inProject(func(p *project.Project, _ []string) error {
		if *revoke {
			return sys.revokeTrust(p)
		}
		// What is shown is what was read and recorded, even if a file has changed since.
		all, broken := hook.LoadChecks(p)
		if !*show && len(all.NeedingTrust()) > 0 {
			if err := sys.recordTrust(p, &all); err != nil {
				return err
			}
		}
		faults := slices.Concat(all.Faults, broken)
		out := sys.printer(p)
		out.Diagnostics(faults)
		out.Checks(all.Sets)
		if len(all.Sets) == 0 {
			out.Linef("This project has no checks to trust.")
		}
		if *show {
			return nil
		}
		return errorsAmong(faults)
	})
	return command
}

func (sys System) recordTrust(p *project.Project, all *checks.Config) error {
	record, setAside, err := hook.RecordTrust(p, all.NeedingTrust())
	if setAside != "" {
		sys.remark("pirules: the trust record was corrupt, and is set aside as " + setAside +
			"; other projects need `pirules trust` again")
	}
	if err != nil {
		return failed(fmt.Errorf("the checks are not trusted, because that cannot be recorded: %w", err))
	}
	all.Judge(record.Files, nil)
	return nil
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
