package hook

import (
	"slices"

	"pirules/steering/builtin"
)

// Secrets never enter an Outcome, so nothing that stores, logs or explains one can show them.

// MaskRequest asks for the secrets that the host is to mask. Only a host that sends it is ever given any.
type MaskRequest struct {
	// Files repeats those of the last masks, whose folders are then read again. With none, the project is searched.
	Files []string `json:"files"`
}

// MasksDue comes when a call has changed one of the masks' files. It decides nothing, and only carries the request.
type MasksDue struct{ Facts }

func (*MasksDue) decide(*Config, *State) Outcome { return Outcome{} }

// Masks returns the secrets that the model must not be shown. There are none while protect-secrets is off.
func (c *Config) Masks(request MaskRequest) *builtin.Masks {
	if !slices.Contains(c.Policy().Names(), builtin.ProtectSecrets) || c.SwitchedOff(builtin.ProtectSecrets) {
		return &builtin.Masks{}
	}
	return builtin.FindMasks(c.Project, request.Files)
}
