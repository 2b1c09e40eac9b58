package pi

import (
	"encoding/json"
	"runtime/debug"
	"strings"
	"time"

	"pirules/hook"
	"pirules/internal/project"
	"pirules/rules/header"
)

// spareVariable is set for a process that the bridge starts ahead of its event, while the model is still answering.
const spareVariable = "PIRULES_SPARE"

// samplePayload has the fields of both events for which spares are started. With no sessionId, it has no state.
const samplePayload = `{"toolName":"bash","input":{"command":"cat README.md && git status | head -n 5"},` +
	`"calls":[{"toolName":"read","input":{"path":"README.md"}}],"usage":{"input":1},"goalEntry":null}`

// rehearse answers a made-up event and throws the answer away. Most of a short process's time goes into
// first uses (of a page of code, of a type by encoding/json), and a spare can have those behind it.
// It keeps only the rules' headers, each for as long as its file is unchanged,
// so the real event sees the config as it is by then.
func rehearse(name string, env project.Env) *header.Cache {
	// This garbage must not bring on a collection during the real event.
	debug.SetGCPercent(300)

	sample := newPayload(name)
	p, err := project.Open("", env)
	if err != nil || decode(strings.NewReader(samplePayload), sample) != nil {
		return nil
	}
	event, err := sample.event(p)
	if err != nil {
		return nil
	}
	facts := sample.Common()
	facts.Headers = &header.Cache{}
	verdict := hook.Rehearse(event, hook.NewConfig(p, facts))
	_, _ = json.Marshal(verdict)
	return facts.Headers
}

// linger puts off a spare's exit. Pi spends a good part of a millisecond on the end of a child process,
// which is better spent once its next request has left.
func linger() { time.Sleep(30 * time.Millisecond) }
