// Package cmd is the command line: flags in, text or JSON out.
package cmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/project"
)

// The exit statuses.
const (
	exitFindings = 1 // the command worked, and its answer is no
	exitUsage    = 2
	exitFailure  = 3
)

// errFindings ends a command that has already printed why it fails.
var errFindings = errors.New("findings")

// failure is an error of pirules' own. Any other error is one of usage.
type failure struct{ error }

func failed(err error) error {
	if err == nil {
		return nil
	}
	return failure{err}
}

// System is the process's streams and environment.
type System struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Env            project.Env
}

// Execute runs the process's own command line, and exits.
func Execute() {
	reserveStack()
	os.Exit(run(os.Args[1:], System{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Env: os.LookupEnv}))
}

// reserveStack grows the stack in one step, while it is nearly empty. Go would otherwise double it several times
// during a hook, and each time look up every function on it in tables that must first be paged in.
//
//go:noinline
func reserveStack() {
	var frame [24 << 10]byte
	runtime.KeepAlive(&frame)
}

// run runs a command line and returns the exit status.
func run(args []string, sys System) (status int) {
	// The bridge shows one line of stderr, which must say more than a stack trace's first would.
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintln(sys.Stderr, "pirules: internal error:", diag.OneLine(fmt.Sprint(cause)))
			status = exitFailure
		}
	}()
	var err error
	var usage string
	// Every tool call waits for the hook, so it does not pay for building the command tree.
	if len(args) == 2 && args[0] == "hook" && !strings.HasPrefix(args[1], "-") {
		usage, err = "pirules hook", sys.runHook(args[1])
	} else {
		root := sys.rootCommand()
		root.SetArgs(append([]string{}, args...))
		var ran *cobra.Command
		ran, err = root.ExecuteC()
		usage = ran.CommandPath()
	}
	_, isFailure := errors.AsType[failure](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFindings):
		return exitFindings
	case isFailure:
		fmt.Fprintln(sys.Stderr, "pirules:", diag.OneLine(err.Error()))
		return exitFailure
	}
	// Cobra spreads its suggestions over several lines.
	complaint := diag.OneLine(strings.Join(strings.Fields(err.Error()), " "))
	fmt.Fprintf(sys.Stderr, "pirules: %s (see `%s --help`)\n", complaint, usage)
	return exitUsage
}

func (sys System) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "pirules",
		Short: "Keep the Pi coding agent on course, with rules, guards, checks and goals",
		Example: `  pirules install
  pirules explain src/api/orders.ts
  pirules explain --command 'git push -f'`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(sys.Stdin)
	root.SetOut(sys.Stdout)
	root.SetErr(sys.Stderr)
	root.AddCommand(
		sys.checkCommand(),
		sys.diffCommand(),
		sys.doctorCommand(),
		sys.explainCommand(),
		sys.goalCommand(),
		sys.hookCommand(),
		sys.installCommand(),
		sys.lintCommand(),
		sys.logCommand(),
		sys.restoreCommand(),
		sys.trustCommand(),
		sys.undoCommand(),
		sys.uninstallCommand(),
		sys.versionCommand(),
	)
	return root
}

// inProject adapts a command's body, which gets the project around the working folder.
func (sys System) inProject(run func(p *project.Project, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		p, err := project.Open("", sys.Env)
		if err != nil {
			return failed(err)
		}
		return run(p, args)
	}
}

// printer prints to stdout, in colour only on a terminal.
func (sys System) printer(p *project.Project) *report.Printer {
	colour := isTerminal(sys.Stdout) && sys.Env.Get("TERM") != "dumb" && sys.Env.Get("NO_COLOR") == ""
	return report.NewPrinter(sys.Stdout, func(path string) string { return fromHere(p, path) }, colour)
}

func isTerminal(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && isatty.IsTerminal(file.Fd())
}

// fromHere names a file of the repository relative to the working folder, so that an editor can open it.
func fromHere(p *project.Project, path string) string {
	if rel, err := filepath.Rel(p.RealDir, path); err == nil && paths.Contains(p.Root, path) {
		return rel
	}
	return p.Display(path)
}

func (sys System) printJSON(value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return failed(err)
	}
	_, err := io.WriteString(sys.Stdout, diag.Printable(text.String()))
	return failed(err)
}

func oneOf(values ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
}
