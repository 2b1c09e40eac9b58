package proc

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
)

// Birth returns "" for a process that has ended. For one that runs, it returns a value that on Linux tells it from
// a later one with the same id.
func Birth(pid int) string {
	const state, startTime = 0, 19
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// The line is "pid (name) state ...", and the name may hold spaces and brackets.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	switch {
	case err != nil || len(fields) <= startTime:
	case fields[state] == "Z":
		return ""
	default:
		return fields[startTime]
	}

	process, err := os.FindProcess(pid)
	if err != nil || errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone) {
		return ""
	}
	return "unknown"
}
