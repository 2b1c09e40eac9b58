//go:build unix

package goal

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// shellCommand runs a command as Pi's bash tool does: in bash, else in sh.
func shellCommand(ctx context.Context, command string) *exec.Cmd {
	shell, err := exec.LookPath("bash")
	if err != nil {
		shell = "/bin/sh"
	}
	process := exec.CommandContext(ctx, shell, "-c", command)
	process.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return process
}

func killGroup(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }
