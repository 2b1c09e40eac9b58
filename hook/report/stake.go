package report

import (
	"pirules/internal/unsaved"
	"pirules/steering/stake"
)

// stakeLines is how many of the things at stake are printed. JSON has them all.
const stakeLines = 20

// Stake is what a call would lose.
type Stake struct {
	unsaved.Contents
	// Incomplete says why there may be more than is listed.
	Incomplete string `json:"incomplete,omitempty"`

	work unsaved.Work
}

// NewStake describes what a guard has found at stake.
func NewStake(lost *stake.Stake) *Stake {
	described := &Stake{Contents: lost.Work.Contents(), work: lost.Work}
	switch {
	case lost.Err != nil:
		described.Incomplete = lost.Err.Error()
	case len(lost.Uncopied) > 0:
		described.Incomplete = "too much is overwritten to copy it all"
	}
	return described
}

func (p *Printer) stake(lost *Stake) {
	if lost == nil {
		return
	}
	p.Linef("  %s", p.Paint(Heading, "At stake:"))
	names := lost.work.Names(p.display)
	for _, name := range names[:min(len(names), stakeLines)] {
		p.Linef("    %s", p.Paint(Doubt, name))
	}
	if len(names) > stakeLines {
		p.Linef("    and %d more", len(names)-stakeLines)
	}
	if lost.Incomplete != "" {
		p.Linef("    There may be more: %s.", lost.Incomplete)
		return
	}
	p.Linef("    If the call runs, a copy of this is kept first.")
}
