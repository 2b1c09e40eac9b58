package cmd

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"pirules/hook"
	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/project"
)

type lintFlags struct {
	format               string
	strict, user, asJSON bool
}

func (sys System) lintCommand() *cobra.Command {
	var flags lintFlags
	formats := []string{"text", "json", "github"}
	command := &cobra.Command{
		Use:   "lint [<file>...]",
		Short: "Check the project's rules and guards",
		Long: "Check the project's rules, rules.json and steering.json. Given files or folders, report on those alone.\n" +
			"Errors exit 1, warnings exit 0 unless --strict, and bad usage exits 2.",
		Example: "  pirules lint\n  pirules lint --strict --format github\n  pirules lint --user\n  pirules lint .claude/rules/api.md",
	}
	command.Flags().StringVar(&flags.format, "format", "text", "text, json or github")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "the same as --format json")
	command.Flags().BoolVar(&flags.strict, "strict", false, "fail on warnings too")
	command.Flags().BoolVar(&flags.user, "user", false, "also check the rules and config in your home folder")
	command.MarkFlagsMutuallyExclusive("format", "json")
	_ = command.RegisterFlagCompletionFunc("format", oneOf(formats...)) // the flag exists
	command.RunE = sys.inProject(func(p *project.Project, files []string) error {
		if !slices.Contains(formats, flags.format) {
			return fmt.Errorf("unknown format %q: %s", flags.format, diag.Suggest(flags.format, formats))
		}
		return sys.lint(p, files, flags)
	})
	return command
}

func (sys System) lint(p *project.Project, files []string, flags lintFlags) error {
	findings, checked := hook.Lint(p, flags.user)
	if len(files) > 0 {
		findings = hook.Concerning(p, findings, files)
	}
	for _, file := range files {
		if path := p.Abs(file); !paths.Exists(path) || !flags.user && !paths.Contains(p.Root, p.Spellings(path)[0]) {
			fmt.Fprintf(sys.Stderr, "pirules: %s is not in this repository, and is not checked\n", diag.OneLine(file))
		}
	}
	errorCount := 0
	for _, d := range findings {
		if d.Severity == diag.Error {
			errorCount++
		}
	}
	switch out := sys.printer(p); {
	case flags.asJSON || flags.format == "json":
		listed := []diag.Diagnostic{}
		for _, d := range findings {
			d.File, d.Line, d.Col = filepath.ToSlash(fromHere(p, d.File)), max(d.Line, 1), max(d.Col, 1)
			listed = append(listed, *d)
		}
		if err := sys.printJSON(listed); err != nil {
			return err
		}
	case flags.format == "github":
		out.Annotations(findings)
	case len(findings) > 0:
		out.Findings(findings)
		out.Linef("Found %s and %s.", diag.Count(errorCount, "error"), diag.Count(len(findings)-errorCount, "warning"))
	case len(files) == 0:
		fmt.Fprintf(sys.Stderr, "Checked %s: no problems.\n", diag.Count(checked, "file"))
	}
	if errorCount > 0 || flags.strict && len(findings) > 0 {
		return errFindings
	}
	return nil
}
