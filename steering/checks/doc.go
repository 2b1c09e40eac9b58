// Package checks runs a project's own commands, such as its linter or its tests, on the files that a session changes.
//
// The rule is that a pass belongs to the files on which it ran. A [Config] holds the checks and the trust in them.
// A [Machine] follows the agent's run, and orders a [Round] when checks may be due. That compares the changed files
// with the [Record] of each check's last run, and the machine takes in its [Findings].
//
//	Phase      Event                                                   Next phase
//	any        a run starts                                            Working
//	Idle       any event of a run whose start was missed               Working
//	any        a turn ends, and another follows                        Working
//	Working    the last reply comes, and the run has only read         Checked
//	Working    a round has run after the last reply                    Checked
//	Checked    the agent is about to stop, and is sent back to work    Working
//	Checked    the agent is about to stop, and may                     Concluded
//	Concluded  something else continues the run                        Working
//	any        the run settles                                         Idle
//
// A run that ends in any phase but Concluded was cut short, and its changes are carried over to the next.
//
// Pi lets Esc reach a turn's end, but not agent_before_settle. A round therefore runs after the model's last reply,
// and BeforeSettle acts on what it has found. It orders one itself only if that has not happened.
//
// The machine reads no clock and starts no process. Each event is a method that takes a [Scene] and returns a [Step].
package checks
