package proc

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
)

// The places of some facts among the fields that stat returns.
const stateField, parentField, startField = 0, 1, 19

// stat returns what Linux says of a process, or nil.
func stat(pid int) []string {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// The line is "pid (name) state ...", and the name may hold spaces and brackets.
	fields := strings.Fields(string(line[bytes.LastIndexByte(line, ')')+1:]))
	if len(fields) <= startField {
		return nil
	}
	return fields
}

// Birth returns "" for a process that has ended. For one that runs, it returns a value that on Linux tells it from
// a later one with the same id.
func Birth(pid int) string {
	fields := stat(pid)
	switch {
	case fields == nil:
	case fields[stateField] == "Z":
		return ""
	default:
		return fields[startField]
	}

	process, err := os.FindProcess(pid)
	if err != nil || errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone) {
		return ""
	}
	return "unknown"
}
