// Command pirules keeps the Pi coding agent on course, with rules, guards and goals.
package main

import (
	"os"

	"pirules/cmd"
)

func main() {
	os.Exit(cmd.Main(os.Args[1:], cmd.System{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Env: os.LookupEnv}))
}
