package proc

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// isolate keeps the job from opening a console window.
func isolate(process *exec.Cmd) {
	process.SysProcAttr = &syscall.SysProcAttr{HideWindow: true}
}

// killTree kills the leader and its descendants.
func killTree(leader *os.Process) error {
	return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
}
