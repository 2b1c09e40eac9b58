package checks

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
)

// stampsOfFormat1 holds files' states by their escaped names. The states cannot be compared with a checkpoint's.
type stampsOfFormat1 map[string]json.RawMessage

func (s stampsOfFormat1) names() []string {
	var names []string
	for _, escaped := range slices.Sorted(maps.Keys(s)) {
		name, _ := url.PathUnescape(escaped)
		names = append(names, name)
	}
	return names
}

// FromFormat1 reads a machine that listed the files of unfinished work. Its passes are dropped, so the checks run again.
func FromFormat1(_ int, data json.RawMessage) (Machine, error) {
	var old struct {
		Machine
		Carried stampsOfFormat1 `json:"carried"`
		Records map[string]struct {
			Failure *struct {
				Result
				Files    stampsOfFormat1 `json:"files"`
				Reported bool            `json:"reported"`
			} `json:"failure"`
		} `json:"records"`
	}
	err := json.Unmarshal(data, &old)
	machine := old.Machine
	machine.Owed = old.Carried.names()
	for _, id := range slices.Sorted(maps.Keys(old.Records)) {
		was := old.Records[id].Failure
		if was == nil {
			continue
		}
		failure := Failure{Result: was.Result}
		failure.Files = was.Files.names()
		if was.Reported {
			failure.Shown = failure.gist()
		}
		machine.Records = append(machine.Records, Record{Check: id, Failure: &failure})
	}
	return machine, err
}
