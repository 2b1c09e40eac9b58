package goal

import (
	"slices"
	"strings"

	"pirules/internal/diag"
)

// cause is what set the model to work.
type cause string

const (
	byMessage      cause = ""             // a message from the user or another extension
	byBrief        cause = "brief"        // the start of the goal, or a resume
	byContinuation cause = "continuation" // an automatic prompt to go on
)

// maxLastWords is how much of the model's latest text is shown when the goal stops.
const maxLastWords = 400

// Stretch is the model's work from one prompt to the next time that it stops.
type Stretch struct {
	Cause cause `json:"cause,omitempty"`
	Turns int   `json:"turns,omitempty"`
	// Actions counts the turns that made a real tool call.
	Actions   int    `json:"actions,omitempty"`
	LastWords string `json:"lastWords,omitempty"`
}

func (s *Stretch) add(turn Turn) {
	s.Turns++
	// A host that does not list the calls gets the benefit of the doubt.
	unlisted := turn.Continues && len(turn.Calls) == 0
	if unlisted || slices.ContainsFunc(turn.Calls, Call.isWork) {
		s.Actions++
	}
	text := strings.TrimSpace(turn.Text)
	if text != "" {
		s.LastWords = diag.Clip(text, maxLastWords)
	}
}

// onlyTalked reports a stretch in which the model answered, and did nothing.
func (s *Stretch) onlyTalked() bool { return s.Turns > 0 && s.Actions == 0 }
