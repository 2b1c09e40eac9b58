package pi

import (
	"encoding/json"
	"runtime"
	"strings"

	"pirules/hook"
	"pirules/internal/project"
)

// spareVariable is set for a process that the bridge starts ahead of its event, while the model is still answering.
const spareVariable = "PIRULES_SPARE"

// samplePayload has the fields of both events for which spares are started. With no sessionId, it has no state.
const samplePayload = `{"toolName":"bash","input":{"command":"cat README.md && git status | head -n 5"},` +
	`"calls":[{"toolName":"read","input":{"path":"README.md"}}],"usage":{"input":1},"goalEntry":null}`

// rehearse answers a made-up event and throws the answer away. Most of a short process's time goes into
// first uses (of a page of code, of a type by encoding/json), and a spare can have those behind it.
// Nothing that it reads is kept, so the real event sees the config as it is by then.
func rehearse(name string, env project.Env) {
	sample := newPayload(name)
	p, err := project.Open("", env)
	if err != nil || decode(strings.NewReader(samplePayload), sample) != nil {
		return
	}
	event, err := sample.event(p)
	if err != nil {
		return
	}
	verdict := hook.Rehearse(event, hook.NewConfig(p, sample.Common()))
	_, _ = json.Marshal(verdict)
	// Otherwise this garbage would bring on a collection during the real event.
	runtime.GC()
}
