package cmd

import (
	"strings"

	"github.com/spf13/cobra"

	"pirules/pi"
)

func (sys System) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook <event>",
		Short: "Answer one Pi event: a JSON payload on stdin, a JSON verdict on stdout",
		Long: "Answer one Pi event. Any verdict, a block included, exits 0; another status means that pirules failed.\n\n" +
			"Events: " + strings.Join(pi.Events(), ", "),
		Example:   `  echo '{"toolName":"bash","input":{"command":"git push -f"}}' | pirules hook tool_call`,
		Args:      cobra.ExactArgs(1),
		ValidArgs: pi.Events(),
		RunE:      func(_ *cobra.Command, args []string) error { return sys.runHook(args[0]) },
	}
}

func (sys System) runHook(event string) error {
	return failed(pi.Answer(event, pi.Process{Stdin: sys.Stdin, Stdout: sys.Stdout, Stderr: sys.Stderr, Env: sys.Env}))
}
