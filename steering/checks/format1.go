package checks

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
)

// FromFormat1 reads a machine that listed the files of unfinished work, by their escaped names.
// Its records are dropped, so the checks run again. None outlived the user's next message.
func FromFormat1(_ int, data json.RawMessage) (Machine, error) {
	var old struct {
		Machine
		Carried  map[string]any `json:"carried"`
		Records  any            `json:"records"`
		Rewrites []Result       `json:"rewrites"`
	}
	err := json.Unmarshal(data, &old)
	for _, escaped := range slices.Sorted(maps.Keys(old.Carried)) {
		name, _ := url.PathUnescape(escaped)
		old.Owed = append(old.Owed, name)
	}
	for _, rewrite := range old.Rewrites {
		old.noteRewrite(&Step{}, rewrite.Name, rewrite.Files)
	}
	return old.Machine, err
}
