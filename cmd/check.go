package cmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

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
	command.RunE = sys.inProject(func(p *project.Project, given []string) error {
		return checkRun{System: sys, project: p, asJSON: *asJSON}.run(given)
	})
	return command
}

// checkRun is one run of `pirules check`.
type checkRun struct {
	System
	project *project.Project
	asJSON  bool
}

// checkResult is one run of one check, as --json prints it.
type checkResult struct {
	Name    string   `json:"name"`
	Passed  bool     `json:"passed"`
	Cause   string   `json:"cause,omitempty"`
	Output  string   `json:"output"`
	Files   []string `json:"files"`
	Rewrote []string `json:"rewrote,omitempty"`
}

func (c checkRun) run(given []string) error {
	all := checksFromHere(c.project)
	runnable, complete := c.runnable(all)
	if len(runnable) == 0 && complete {
		c.remark(`This project has no checks. Add some under "checks" in steering.json.`)
	}
	var round checks.Round
	results := []checkResult{}
	if len(runnable) > 0 {
		runner, err := checks.ByHand(c.project, given)
		if err != nil {
			return err
		}
		// Ctrl+C ends the check that is running.
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		runner.Execute = func(_ string, job proc.Job) proc.Result {
			job.KeepOutput = outputByHand
			return proc.Run(ctx, job)
		}
		runner.Finished = func(result checks.Result) {
			shown := checkResult{Name: result.Name, Passed: result.Passed(), Cause: result.Cause, Output: result.Output}
			shown.Files, shown.Rewrote = c.fromHere(result.Files), c.fromHere(result.Rewrote)
			results = append(results, shown)
			c.print(shown)
		}
		round = runner.Run(checks.Order{Moment: checks.OnDemand, Checks: runnable})
	}
	switch {
	case round.Blind != "":
		return failed(errors.New(strings.TrimPrefix(checks.BlindSentence(round.Blind), "pirules ")))
	case round.Interrupted:
		return failed(errors.New("interrupted before the checks had finished"))
	case len(runnable) > 0 && len(round.Results) == 0 && len(given) == 0:
		c.remark("No check covers a changed file, so none has run. `pirules check .` checks every file.")
	case len(runnable) > 0 && len(round.Results) == 0:
		c.remark("No check covers these files, so none has run.")
	}
	if c.asJSON {
		if err := c.printJSON(results); err != nil {
			return err
		}
	}
	if !complete || len(round.Records.Failures(runnable)) > 0 {
		return errFindings
	}
	return nil
}

// runnable returns the checks that may run, and whether that is all of them. It says why any other may not.
func (c checkRun) runnable(all *checks.Config) (runnable []checks.Check, complete bool) {
	for _, fault := range all.Faults {
		c.remark(fault.Sentence(all.Display))
	}
	if all.TrustFault != nil {
		c.remark(all.TrustFault.Error())
	}
	complete = errorsAmong(all.Faults) == nil
	for _, set := range all.Sets {
		if all.Trusted(set) {
			runnable = append(runnable, set.Checks...)
			continue
		}
		complete = false
		c.remark(all.Standing(set) + ", so they have not run. To see them and let them run: pirules trust")
	}
	return runnable, complete
}

// remark goes to stderr, so that stdout holds the results alone.
func (c checkRun) remark(text string) { fmt.Fprintln(c.Stderr, diag.OneLine(text)) }

func (c checkRun) print(result checkResult) {
	if c.asJSON {
		return
	}
	out := c.printer(c.project)
	files := diag.Count(len(result.Files), "file")
	if result.Passed {
		out.Linef("%s %s (%s)", out.Paint(report.Good, "ok  "), result.Name, files)
	} else {
		out.Linef("%s %s (%s) %s", out.Paint(report.Bad, "FAIL"), result.Name, files, result.Cause)
		for line := range strings.Lines(result.Output) {
			out.Linef("     %s", strings.TrimRight(line, "\r\n"))
		}
	}
	for _, file := range result.Rewrote {
		out.Linef("     rewrote %s", file)
	}
}

func (c checkRun) fromHere(files []string) []string {
	var names []string
	for _, file := range files {
		names = append(names, filepath.ToSlash(fromHere(c.project, filepath.Join(c.project.Root, file))))
	}
	return names
}
