// Command pirules keeps the Pi coding agent on course, with rules, guards and goals.
package main

import "pirules/cmd"

func main() { cmd.Execute() }
