package cmd

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"pirules/hook"
	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/pi"
	"pirules/rules"
)

type explainFlags struct {
	command   string
	tools     []string
	all       bool
	untrusted bool
	asJSON    bool
}

// inspect returns a project's config, with the trust that Pi would give it.
func (flags explainFlags) inspect(p *project.Project) *hook.Config {
	trusted, isSaved := pi.SavedTrust(p)
	isRefused := isSaved && !trusted
	return hook.NewConfig(p, &hook.Facts{HasUI: true, Trusted: new(!flags.untrusted && !isRefused)})
}

func (sys System) explainCommand() *cobra.Command {
	var flags explainFlags
	command := &cobra.Command{
		Use:   "explain [<path>...]",
		Short: "Tell which rules and guards apply to a file or a command, and why others do not",
		Long: "Tell which rules and guards apply to files, which need not exist, or to a shell command, " +
			"which is never run.\n" +
			"With --command, the exit status is 1 when the call would be blocked or would need approval.",
		Example: `  pirules explain src/api/orders.ts
  pirules explain --tool edit --all docs/intro.md
  pirules explain --command 'cd site && git push -f'`,
	}
	command.Flags().StringVar(&flags.command, "command", "", "explain this shell command instead of files")
	command.Flags().StringSliceVar(&flags.tools, "tool", rules.Tools(), "consider only these tools")
	command.Flags().BoolVar(&flags.all, "all", false, "list every rule, also those that do not apply")
	command.Flags().BoolVar(&flags.untrusted, "untrusted", false, "as when Pi does not trust the project")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	command.MarkFlagsMutuallyExclusive("command", "tool")
	command.MarkFlagsMutuallyExclusive("command", "all")
	_ = command.RegisterFlagCompletionFunc("tool", oneOf(rules.Tools()...)) // the flag exists
	command.RunE = sys.inProject(func(p *project.Project, files []string) error {
		isCommand := command.Flags().Changed("command")
		hasNoSubject := len(files) == 0 && !flags.all
		switch {
		case isCommand && len(files) > 0:
			return errors.New("give paths or --command, not both; put the whole command in quotes")
		case isCommand:
			return sys.explainShell(p, flags)
		case hasNoSubject || slices.Contains(files, ""):
			return errors.New("give a path, --command or --all")
		case len(files) == 0:
			files = []string{""}
		}
		return sys.explainPaths(p, files, flags)
	})
	return command
}

func (sys System) explainPaths(here *project.Project, files []string, flags explainFlags) error {
	for _, tool := range flags.tools {
		if !slices.Contains(rules.Tools(), tool) {
			return fmt.Errorf("unknown tool %q: %s", tool, diag.Suggest(tool, rules.Tools()))
		}
	}
	var reports []report.Path
	configs := map[string]*hook.Config{}
	for _, path := range files {
		p := here
		if path != "" {
			// A file in another repository is explained as for a Pi started there.
			path = pi.FileFor(here, path)
			root := git.Root(paths.Real(filepath.Dir(path)))
			inside := git.IsCheckout(here.Root) && paths.Contains(here.Root, here.Spellings(path)[0])
			if root != "" && root != here.Root && !inside {
				p = here.At(root)
			}
		}
		if configs[p.Root] == nil {
			configs[p.Root] = flags.inspect(p)
		}
		reports = append(reports, configs[p.Root].Explainer().Path(path, flags.tools))
	}
	if flags.asJSON {
		return sys.printJSON(reports)
	}
	out := sys.printer(here)
	for i, explained := range reports {
		if i > 0 {
			out.Linef("")
		}
		out.Path(explained, flags.all)
	}
	return nil
}

func (sys System) explainShell(p *project.Project, flags explainFlags) error {
	explained := flags.inspect(p).Explainer().Command(flags.command)
	if !flags.asJSON {
		sys.printer(p).Command(explained)
	} else if err := sys.printJSON(explained); err != nil {
		return err
	}
	if explained.Verdict == string(hook.Block) || explained.Verdict == string(hook.Ask) {
		return errFindings
	}
	return nil
}
