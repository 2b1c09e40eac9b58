package goal

import "encoding/json"

// FromFormat1 reads the "goal" object of a state file of format 1. An absent object is a session with no goal.
func FromFormat1(data json.RawMessage) (Machine, error) {
	var machine Machine
	if len(data) == 0 {
		return machine, nil
	}
	err := json.Unmarshal(data, &machine)
	return machine, err
}
