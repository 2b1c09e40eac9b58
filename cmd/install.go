package cmd

import (
	"github.com/spf13/cobra"

	"pirules/internal/project"
	"pirules/pi"
)

// bridgeWork is what a command does to the install in a folder.
type bridgeWork func(p *project.Project, dir string, kind pi.Kind) error

// bridgeCommand completes a command that works on the user's install or, with --project, the repository's.
func (sys System) bridgeCommand(command *cobra.Command, run bridgeWork) *cobra.Command {
	forProject := command.Flags().Bool("project", false, "use the repository's .pi/extensions, not your own")
	command.Args = cobra.NoArgs
	command.RunE = sys.inProject(func(p *project.Project, _ []string) error {
		kind := pi.User
		if *forProject {
			kind = pi.Project
		}
		dir, err := pi.Dir(p, kind)
		if err == nil {
			err = run(p, dir, kind)
		}
		return failed(err)
	})
	return command
}

func (sys System) installCommand() *cobra.Command {
	return sys.bridgeCommand(&cobra.Command{
		Use:   "install",
		Short: "Connect pirules to Pi, or upgrade the connection",
		Long: "Write the bridge, and a copy of this binary, into Pi's extensions folder.\n" +
			"With --project, write a bridge that is fit to commit, and that finds pirules on PATH.",
		Example: "  pirules install\n  pirules install --project",
	}, func(p *project.Project, dir string, kind pi.Kind) error {
		if err := pi.Install(dir, kind); err != nil {
			return err
		}
		out := sys.printer(p)
		out.Linef("Installed in %s.", fromHere(p, dir))
		if kind == pi.Project {
			out.Linef("Commit that folder. Everyone who uses it needs pirules on PATH, " +
				"and Pi started at the repository's root.")
		}
		out.Linef("Start Pi, or run /reload in it. `pirules doctor` checks the set-up.")
		return nil
	})
}

func (sys System) uninstallCommand() *cobra.Command {
	return sys.bridgeCommand(&cobra.Command{
		Use:     "uninstall",
		Short:   "Remove what install wrote",
		Long:    "Remove what install wrote. Rules, config, state and the audit log stay.",
		Example: "  pirules uninstall\n  pirules uninstall --project",
	}, func(p *project.Project, dir string, kind pi.Kind) error {
		if !pi.Installed(dir) {
			sys.printer(p).Linef("Nothing is installed in %s.", fromHere(p, dir))
			return nil
		}
		if err := pi.Uninstall(dir, kind); err != nil {
			return err
		}
		sys.printer(p).Linef("Removed from %s. Run /reload in any Pi that is running.", fromHere(p, dir))
		return nil
	})
}
