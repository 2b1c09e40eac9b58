package goal

import (
	"context"
	"os"
	"os/exec"
	"strconv"
)

// shellCommand runs a command in bash, which Pi requires on Windows too.
func shellCommand(ctx context.Context, command string) *exec.Cmd {
	return exec.CommandContext(ctx, "bash", "-c", command)
}

func killGroup(leader *os.Process) error {
	return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
}
