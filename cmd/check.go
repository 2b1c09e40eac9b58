package cmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"pirules/hook"
	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/proc"
	"pirules/internal/project"
	"pirules/steering/checks"
)

// outputByHand is how much of a check's output a user gets, who unlike the model pays nothing to read it.
const outputByHand = 1 << 20

func (sys System) checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check [<file>...]",
		Short: "Run the project's checks, as they run when the agent stops",
		Long: "Run the checks in steering.json on the given files and folders, or on what git shows as changed.\n" +
			"The exit status is 1 when a check fails, is not trusted or has an error in its config.",
		Example: "  pirules check\n  pirules check src/cart.ts\n  pirules check .",
	}
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = sys.inProject(func(p *project.Project, given []string) error { return sys.check(p, given, *asJSON) })
	return command
}

// checkResult is one run of one check, as --json prints it.
type checkResult struct {
	checks.Result
	Passed bool `json:"passed"`
}

func (sys System) check(p *project.Project, given []string, asJSON bool) error {
	runnable, incomplete := sys.runnableChecks(p)
	// Ctrl+C ends the check that is running.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	results := []checkResult{}
	runner := checks.Runner{
		Project: p,
		Execute: func(_ string, job proc.Job) proc.Result {
			job.KeepOutput = outputByHand
			return proc.Run(ctx, job)
		},
		Finished: func(result checks.Result) {
			result.Files, result.Rewrote = allFromHere(p, result.Files), allFromHere(p, result.Rewrote)
			results = append(results, checkResult{result, !result.Fails()})
			if !asJSON {
				printResult(sys.printer(p), result)
			}
		},
	}
	round := checks.Round{Moment: checks.OnDemand, Checks: runnable}
	switch err := round.RunByHand(runner, given); {
	case err != nil:
		return err
	case round.Blind != "":
		return failed(errors.New(strings.TrimPrefix(checks.BlindSentence(round.Blind), "pirules ")))
	case round.Interrupted:
		return failed(errors.New("interrupted before the checks had finished"))
	case len(runnable) == 0 && incomplete == nil:
		sys.remark(`This project has no checks. Add some under "checks" in steering.json.`)
	case len(runnable) == 0 || len(results) > 0:
	case len(given) == 0:
		sys.remark("No check covers a changed file, so none has run. `pirules check .` checks every file.")
	default:
		sys.remark("No check covers these files, so none has run.")
	}
	if asJSON {
		if err := sys.printJSON(results); err != nil {
			return err
		}
	}
	if len(round.Failures(runnable)) > 0 {
		return errFindings
	}
	return incomplete
}

// runnableChecks returns the checks that may run, and errFindings unless that is all. It says why any other may not.
func (sys System) runnableChecks(p *project.Project) (runnable []checks.Check, incomplete error) {
	all, broken := hook.LoadChecks(p)
	display := func(path string) string { return fromHere(p, path) }
	faults := slices.Concat(all.Faults, broken)
	for _, fault := range faults {
		sys.remark(fault.Sentence(display))
	}
	incomplete = errorsAmong(faults)
	for _, set := range all.Sets {
		if set.IsTrusted() {
			runnable = append(runnable, set.Checks...)
			continue
		}
		incomplete = errFindings
		sys.remark(set.Standing(display) + ", so they have not run. To see them and let them run: pirules trust")
	}
	return runnable, incomplete
}

// remark goes to stderr, so that stdout holds the results alone.
func (sys System) remark(text string) { fmt.Fprintln(sys.Stderr, diag.OneLine(text)) }

func printResult(out *report.Printer, result checks.Result) {
	files := diag.Count(len(result.Files), "file")
	if result.Fails() {
		out.Linef("%s %s (%s) %s", out.Paint(report.Bad, "FAIL"), result.Name, files, result.Cause)
		for line := range strings.Lines(result.Output) {
			out.Linef("     %s", strings.TrimRight(line, "\r\n"))
		}
	} else {
		out.Linef("%s %s (%s)", out.Paint(report.Good, "ok  "), result.Name, files)
	}
	for _, file := range result.Rewrote {
		out.Linef("     rewrote %s", file)
	}
}

// allFromHere is fromHere for names that start from the project's root.
func allFromHere(p *project.Project, files []string) (names []string) {
	for _, file := range files {
		names = append(names, filepath.ToSlash(fromHere(p, filepath.Join(p.Root, file))))
	}
	return names
}
