package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"pirules/internal/paths"
)

// Budget is how long git may take over all the questions about one tool call.
const Budget = 2 * time.Second

// The reasons why git gave no answer, apart from an ExitError. Test for them with errors.Is.
var (
	ErrTimeout      = errors.New("git took too long")
	ErrNotInstalled = errors.New("git is not installed, or not on PATH")
	ErrNoRepository = errors.New("not in a git repository")
)

// ExitError says that git ran and failed. Some commands answer "no" in this way, with the code 1.
type ExitError struct {
	Command string // such as "status"
	Code    int
	Message string // the first line that git printed to stderr
}

func (e *ExitError) Error() string {
	if e.Message == "" {
		return fmt.Sprintf("git %s failed with exit status %d", e.Command, e.Code)
	}
	return fmt.Sprintf("git %s failed: %s", e.Command, e.Message)
}

// ExitCode returns the status with which git failed, or -1 for any other error and for nil.
func ExitCode(err error) int {
	if exit, ok := errors.AsType[*ExitError](err); ok {
		return exit.Code
	}
	return -1
}

// Client asks the git program about repositories that nobody has vouched for: it runs no program that a
// repository's config names, and takes no lock on the index. It is not safe for concurrent use.
type Client struct {
	env     func(name string) (string, bool)
	budget  time.Duration
	spent   time.Duration
	filters map[string][]string // by folder, the options that switch its filters off
}

// NewClient returns a client that has started nothing yet. All its questions together may take budget.
func NewClient(env func(name string) (string, bool), budget time.Duration) *Client {
	return &Client{env: env, budget: budget}
}

// Output runs git in dir and returns what it printed. The first argument is the subcommand.
func (c *Client) Output(dir string, args ...string) ([]byte, error) {
	var output bytes.Buffer
	err := c.Run(dir, nil, &output, args...)
	return output.Bytes(), err
}

// Line is Output for an answer of one line, which it returns without its line end.
func (c *Client) Line(dir string, args ...string) (string, error) {
	output, err := c.Output(dir, args...)
	return strings.TrimSuffix(string(output), "\n"), err
}

// Run is Output for a command that reads input, or that prints too much to hold in memory. Either stream may be nil.
func (c *Client) Run(dir string, stdin io.Reader, stdout io.Writer, args ...string) error {
	dir = paths.Real(dir)
	root := Root(dir)
	if root == "" {
		return ErrNoRepository
	}
	noFilters, err := c.filtersOff(dir, root)
	if err != nil {
		return err
	}
	return c.start(invocation{dir: dir, root: root, options: noFilters, args: args, stdin: stdin, stdout: stdout})
}

// invocation is one run of git.
type invocation struct {
	dir, root string
	options   []string // what goes before the subcommand
	args      []string // the subcommand and its arguments
	stdin     io.Reader
	stdout    io.Writer
}

func (c *Client) start(run invocation) error {
	ctx, cancel := context.WithTimeout(context.Background(), c.budget-c.spent)
	defer cancel()
	var stderr strings.Builder
	git := exec.CommandContext(ctx, "git", safeArguments(run)...)
	git.Env = c.safeEnvironment(run.root)
	git.Stdin = run.stdin
	git.Stdout = run.stdout
	git.Stderr = &stderr
	// A child of a git that was killed may hold the pipes open.
	git.WaitDelay = time.Second

	began := time.Now()
	err := git.Run()
	c.spent += time.Since(began)

	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, exec.ErrNotFound):
		return ErrNotInstalled
	case ctx.Err() != nil:
		return fmt.Errorf("%w (over %v)", ErrTimeout, c.budget)
	case exited:
		message, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		return &ExitError{Command: run.args[0], Code: exit.ExitCode(), Message: strings.TrimPrefix(message, "fatal: ")}
	}
	return fmt.Errorf("running git %s: %w", run.args[0], err)
}
