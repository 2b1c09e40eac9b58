package goal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pirules/internal/diag"
)

const (
	// maxReason is how much of the model's or the provider's words is shown when the goal stops.
	maxReason = 400
	// maxSilences is how many stretches in a row may make no tool call, when each has an excuse.
	maxSilences = 3
	// maxFruitless is how many continuations in a row may change no file and wait for nothing.
	maxFruitless = 15
)

// Stretch is the model's work from one prompt to the next time that it stops.
type Stretch struct {
	// Continued says that it began with a plain prompt to go on: not with a message, a brief or the end of a wait.
	Continued bool `json:"continued,omitempty"`
	Turns     int  `json:"turns,omitempty"`
	// Actions counts the turns that made a real tool call, and Fruitful those that changed a file or waited.
	Actions  int `json:"actions,omitempty"`
	Fruitful int `json:"fruitful,omitempty"`
	// Unfinished says that the last reply was empty, or was cut off at the length limit.
	Unfinished bool `json:"unfinished,omitempty"`
}

func (s *Stretch) add(turn Turn, seen progress) {
	s.Turns++
	// A host that does not list the calls gets the benefit of the doubt.
	unlisted := turn.Continues && len(turn.Calls) == 0
	if unlisted || slices.ContainsFunc(turn.Calls, Call.isWork) {
		s.Actions++
	}
	if unlisted || seen.edited || seen.waited {
		s.Fruitful++
	}
	s.Unfinished = strings.TrimSpace(turn.Text) == "" || turn.CutOff
}

// noteWords keeps the end of a reply, which is where a question stands. Redacting is too slow for every turn,
// so it keeps more than is shown: enough to see later how a secret begins.
func (m *Machine) noteWords(text string) {
	text = strings.ToValidUTF8(text[max(0, len(text)-8*maxReason):], "")
	m.LastWords = cmp.Or(strings.Join(strings.Fields(text), " "), m.LastWords)
}

// shownWords returns what the user sees of Machine.LastWords.
func shownWords(text string) string {
	letters := []rune(Redact(text))
	if len(letters) <= maxReason {
		return string(letters)
	}
	return "…" + string(letters[len(letters)-maxReason:])
}

// Drift tracks stretches in a row that get the goal nowhere.
type Drift struct {
	Silences  int `json:"silences,omitempty"`  // with no tool call
	Fruitless int `json:"fruitless,omitempty"` // with no file changed, and no wait
	// Talked says that the last stretch was only talk, although the model had been told to go on.
	Talked bool `json:"talked,omitempty"`
	// Files is World.Files at the end of the last stretch.
	Files string `json:"files,omitempty"`
}

// observe takes in a stretch that has ended. It returns why the goal must wait for the user, or "".
func (d *Drift) observe(s Stretch, files string) string {
	if s.Turns == 0 {
		return "" // the host reports no turns
	}
	d.Silences++
	if s.Actions > 0 {
		d.Silences = 0
	}
	d.Fruitless++
	// A script can change a file with no call naming it.
	fruitful := s.Fruitful > 0 || files != d.Files
	d.Files = files
	if fruitful || !s.Continued {
		d.Fruitless = 0
	}

	// The model was told to go on, and chose only to talk. Once may be narration, and twice is a question or a wait.
	choseToTalk := s.Actions == 0 && s.Continued && !s.Unfinished
	talkedBefore := d.Talked
	d.Talked = choseToTalk
	var reason string
	switch {
	case choseToTalk && talkedBefore:
		reason = "the model made no tool calls"
	case d.Silences >= maxSilences:
		reason = fmt.Sprintf("the model made no tool calls %d times in a row", maxSilences)
	case d.Fruitless >= maxFruitless:
		reason = diag.Count(maxFruitless, "continuation") + " in a row changed no file and waited for nothing"
	default:
		return ""
	}
	*d = Drift{}
	return reason
}
