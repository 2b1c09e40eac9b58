package builtin

import "pirules/steering/guard"

var subagentGuard = guard.Guard{
	Name:    "no-unguarded-subagent",
	Action:  guard.Block,
	Summary: "`isolated: true` in @tintinweb/pi-subagents, whose child then has no guards",
	Passes:  "Any other subagent",
	Judge:   startsUnguardedAgent,
}

func startsUnguardedAgent(c *guard.Context) *guard.Answer {
	if c.Call.UnguardedTask == "" {
		return nil
	}
	return guard.Object("an isolated subagent loads no extensions, so no guard would see what it does. " +
		"Start it without `isolated`.")
}
