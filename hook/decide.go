// Package hook answers the agent's events. It is the only place where the three engines and the state folder meet.
//
// An event is answered in two steps. Decide works out an Outcome and writes nothing. Run then saves the state
// and carries out the outcome's effects, the slow ones with no lock held. Explain calls Decide too, and drops
// the effects, so it cannot disagree with the hook.
package hook

// Event is something that has happened in the agent, or the result of an effect. Each has a type of its own.
type Event interface {
	Common() *Facts
	decide(*Config, *State) Outcome
}

// Decide returns what must follow an event. It changes the state in memory only.
func Decide(event Event, config *Config, state *State) Outcome {
	out := decided(Allow, "")
	out.Add(event.decide(config, state))
	out.Add(config.ruleFaults())
	out.Notices = state.withoutRepeats(out.Notices)
	out.makePrintable()
	return out
}
