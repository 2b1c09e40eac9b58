// Runs a program and prints its peak memory in MB. Linux starts a child's peak at its parent's,
// so the parent must be as small as this one.
package main

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
)

func main() {
	process, err := os.StartProcess(os.Args[1], os.Args[1:], &os.ProcAttr{Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}})
	if err != nil {
		panic(err)
	}
	state, _ := process.Wait()
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "linux" {
		peak *= 1024
	}
	fmt.Printf(" %.1f", peak/1e6)
}
