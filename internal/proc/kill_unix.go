//go:build unix

package proc

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// killRounds bounds the search for processes that were started while their parents were being killed.
const killRounds = 10

// isolate gives the job a session of its own. A process group would not do: `timeout`, and a shell with job
// control, move their children to new groups. They do stay in the session.
func isolate(process *exec.Cmd) {
	process.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
}

// killTree kills the processes of the leader's session, and their descendants in other sessions.
func killTree(leader *os.Process) error {
	killed := map[int]bool{}
	for range killRounds {
		before := len(killed)
		for _, pid := range family(leader.Pid) {
			killed[pid] = true
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended meanwhile
		}
		if len(killed) == before {
			break
		}
	}
	// Where processes cannot be listed, this still reaches most of them.
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL)
	return nil
}

// family lists the processes of a session, and all their descendants.
func family(session int) []int {
	var members []int
	children := map[int][]int{}
	for pid, parent := range parents() {
		own, err := unix.Getsid(pid)
		if err == nil && own == session {
			members = append(members, pid)
		} else {
			children[parent] = append(children[parent], pid)
		}
	}
	for i := 0; i < len(members); i++ {
		members = append(members, children[members[i]]...)
	}
	return members
}

// parents maps each process to its parent. Linux has /proc, but a container may have no ps. macOS has only ps.
func parents() map[int]int {
	found := map[int]int{}
	entries, _ := os.ReadDir("/proc") // with none, ps is asked
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name()) // no process has the id 0
		if fields := stat(pid); fields != nil {
			found[pid], _ = strconv.Atoi(fields[parentField])
		}
	}
	if len(found) > 0 {
		return found
	}
	table, _ := exec.Command("ps", "-A", "-o", "pid=", "-o", "ppid=").Output() // killTree copes with none
	for line := range strings.Lines(string(table)) {
		var pid, parent int
		if _, err := fmt.Sscan(line, &pid, &parent); err == nil {
			found[pid] = parent
		}
	}
	return found
}
