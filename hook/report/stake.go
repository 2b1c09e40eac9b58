package report

import (
	"slices"

	"pirules/internal/diag"
	"pirules/internal/toolcall"
	"pirules/steering/builtin"
	"pirules/steering/guard"
	"pirules/steering/stake"
)

// stakeLines is how many of the files at stake are printed. JSON has them all.
const stakeLines = 20

// Stake is what a call would lose.
type Stake struct {
	Files []string `json:"files"`
	// Unlisted says that git may discard more, such as a stash or a branch.
	Unlisted bool `json:"unlisted,omitempty"`
	// Incomplete says why there may be more than is listed.
	Incomplete string `json:"incomplete,omitempty"`
}

// atStake describes what a call would lose, if copies are kept. The guard itself does not look at overwrites.
func (e *Explainer) atStake(call *toolcall.Call) *Stake {
	if !slices.Contains(e.Policy.Names(), builtin.Keeper) || e.Memory.IsOff(builtin.Keeper, e.Now) {
		return nil
	}
	c := guard.NewContext(call, e.Project)
	lost := stake.Of(call, stake.Situation{Project: c.Project, Git: c.Git, IsOlder: c.IsOlder, Overwrites: true})
	if lost == nil {
		return nil
	}
	described := &Stake{Files: append([]string{}, lost.Work.Files...), Unlisted: lost.Unlisted}
	if lost.Err != nil {
		described.Incomplete = lost.Err.Error()
	}
	return described
}

func (p *Printer) stake(lost *Stake) {
	if lost == nil {
		return
	}
	p.Linef("  %s", p.Paint(Heading, "At stake:"))
	var names []string
	for _, path := range lost.Files {
		names = append(names, p.display(path))
	}
	for _, line := range diag.BriefLines(names, stakeLines) {
		p.Linef("    %s", p.Paint(Doubt, line))
	}
	if lost.Unlisted {
		p.Linef("    any stash, branch or change that git drops")
	}
	if lost.Incomplete != "" {
		p.Linef("    There may be more: %s.", lost.Incomplete)
		return
	}
	p.Linef("    If the call runs, a copy of this is kept first.")
}
