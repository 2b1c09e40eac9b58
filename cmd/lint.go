package cmd

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/project"
)

type lintFlags struct {
	report.LintRequest
	format         string
	strict, asJSON bool
}

func (sys System) lintCommand() *cobra.Command {
	var flags lintFlags
	formats := []string{"text", "json", "github"}
	command := &cobra.Command{
		Use:   "lint [<file>...]",
		Short: "Check the project's rules and guards",
		Long: "Check the project's rules, rules.json and steering.json.\n" +
			"Given files or folders, report on those alone.\n" +
			"Errors exit 1, warnings exit 0 unless --strict, and bad usage exits 2.\n" +
			`To switch a check off, put {"lint": {"disable": ["no-match"]}} in .pi/rules.json.`,
		Example: `  pirules lint
  pirules lint --strict --format github
  pirules lint --user
  pirules lint .claude/rules/api.md`,
	}
	command.Flags().StringVar(&flags.format, "format", "text", "text, json or github")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "the same as --format json")
	command.Flags().BoolVar(&flags.strict, "strict", false, "fail on warnings too")
	command.Flags().BoolVar(&flags.User, "user", false, "also check the rules and config in your home folder")
	command.Flags().BoolVar(&flags.All, "all", false, "show each problem, even where many have one cause")
	command.MarkFlagsMutuallyExclusive("format", "json")
	_ = command.RegisterFlagCompletionFunc("format", oneOf(formats...)) // the flag exists
	command.RunE = sys.inProject(func(p *project.Project, files []string) error {
		if !slices.Contains(formats, flags.format) {
			return fmt.Errorf("unknown format %q: %s", flags.format, diag.Suggest(flags.format, formats))
		}
		flags.Files = files
		return sys.lint(p, flags)
	})
	return command
}

func (sys System) lint(p *project.Project, flags lintFlags) error {
	result := report.Lint(p, flags.LintRequest)
	for _, note := range result.Notes {
		fmt.Fprintln(sys.Stderr, "pirules:", diag.OneLine(note))
	}
	errorCount := 0
	for _, d := range result.Diagnostics {
		if d.Severity == diag.Error {
			errorCount++
		}
	}
	warningCount := len(result.Diagnostics) - errorCount

	switch {
	case flags.asJSON || flags.format == "json":
		if err := sys.printJSON(forJSON(p, result.Diagnostics)); err != nil {
			return err
		}
	case flags.format == "github":
		// GitHub looks for an annotation's file from the repository's root, whichever folder the step runs in.
		report.NewPrinter(sys.Stdout, p.Display, false).Annotations(result.Diagnostics)
	case len(result.Diagnostics) > 0:
		out := sys.printer(p)
		out.Diagnostics(result.Diagnostics)
		out.Linef("Found %s and %s.", diag.Count(errorCount, "error"), diag.Count(warningCount, "warning"))
	case len(flags.Files) == 0:
		fmt.Fprintf(sys.Stderr, "Checked %s: no problems.\n", diag.Count(result.Checked, "file"))
	}
	failsOnWarning := flags.strict && warningCount > 0
	if errorCount > 0 || failsOnWarning {
		return errFindings
	}
	return nil
}

// forJSON gives each diagnostic a position that an editor can open.
func forJSON(p *project.Project, diagnostics []*diag.Diagnostic) []diag.Diagnostic {
	listed := []diag.Diagnostic{}
	for _, d := range diagnostics {
		shown := *d
		shown.File = filepath.ToSlash(fromHere(p, d.File))
		shown.Line, shown.Col = max(d.Line, 1), max(d.Col, 1)
		listed = append(listed, shown)
	}
	return listed
}
