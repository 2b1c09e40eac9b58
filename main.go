// A hook lives for milliseconds, so it need not watch for changes in the number of processors.
//
//go:debug updatemaxprocs=0

// Command pirules keeps the Pi coding agent on course, with rules, guards, checks and goals.
package main

import "pirules/cmd"

func main() { cmd.Execute() }
