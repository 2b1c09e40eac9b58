package doctor

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"pirules/hook"
	"pirules/internal/diag"
	"pirules/internal/project"
	"pirules/pi"
)

// This file holds the checks that run a program: Pi, and the binary that Pi would call.

const (
	timeout   = 10 * time.Second
	installPi = "npm install -g @earendil-works/pi-coding-agent"
)

// output runs a program with a scratch agent folder, so that nothing of the user's is touched.
func output(stdin string, program string, args ...string) (string, error) {
	scratch, err := os.MkdirTemp("", "pirules-doctor")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)

	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	var stderr bytes.Buffer
	process := exec.CommandContext(ctx, program, args...)
	process.Env = append(os.Environ(), "PI_CODING_AGENT_DIR="+scratch, "PI_OFFLINE=1")
	process.Stdin = strings.NewReader(stdin)
	process.Stderr = &stderr
	process.WaitDelay = time.Second
	stdout, err := process.Output()

	complaint, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
	if err != nil && complaint != "" {
		err = fmt.Errorf("%w: %s", err, diag.Clip(complaint, 200))
	}
	return strings.TrimSpace(string(stdout)), err
}

func checkPi() []Result {
	fault := func(text string) []Result { return problem(Fault, "pi", text, installPi) }
	version, err := output("", "pi", "--version")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return fault("Pi is not on PATH")
	case err != nil:
		return fault(fmt.Sprintf("`pi --version` failed (%v); Pi needs Node 22.19 or newer", err))
	case version == "" || pi.Version(version).OlderThan(pi.Oldest):
		return fault(fmt.Sprintf("Pi %s is older than %s", diag.Clip(version, 40), pi.Oldest))
	}
	return ok("pi", "Pi "+diag.Clip(version, 40))
}

// checkHook has the binary that Pi would run refuse a command that no config can allow.
func checkHook(p *project.Project, binary string) []Result {
	fix := "pirules install"
	if override := p.Env.Get("PIRULES_BIN"); override != "" {
		binary, fix = override, "unset PIRULES_BIN"
	}
	tooDeep := strings.Repeat("( ", 300) + "true" + strings.Repeat(" )", 300)
	const payload = `{"protocol":%d,"sessionId":"doctor","toolName":"bash","input":{"command":%q}}`
	answer, err := output(fmt.Sprintf(payload, pi.Protocol, tooDeep), binary, "hook", "tool_call")
	var verdict hook.Verdict
	if json.Unmarshal([]byte(answer), &verdict) == nil && verdict.Decision == hook.Block && err == nil {
		return ok("hook", p.Display(binary)+" answers a test call with a block")
	}
	err = cmp.Or(err, fmt.Errorf("it answered %q", diag.Clip(answer, 80)))
	return problem(Fault, "hook", fmt.Sprintf("%s does not work: %v", p.Display(binary), err), fix)
}
