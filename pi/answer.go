// Package pi holds all that knows Pi: the wire format, its tools and its ways with paths,
// the bridge that runs inside it, and the bridge's installer.
package pi

import (
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"time"

	"pirules/hook"
	"pirules/internal/diag"
	"pirules/internal/project"
)

// Process is the streams and the environment of one hook process.
type Process struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Env            project.Env
}

// Answer reads one event's payload and prints its verdict.
// An error means that there is no verdict, and that the host must fail closed.
func Answer(event string, process Process) error {
	payload := newPayload(event)
	if payload == nil {
		return fmt.Errorf("unknown event %q: %s", event, diag.Suggest(event, Events()))
	}
	if err := decode(process.Stdin, payload); err != nil {
		return err
	}
	verdict, err := answer(payload, process)
	if err != nil {
		return err
	}
	return encode(process.Stdout, verdict)
}

func answer(payload payload, process Process) (hook.Verdict, error) {
	facts := payload.Common()
	p, err := project.Open(facts.Cwd, process.Env)
	if err != nil {
		return hook.Verdict{}, err
	}
	event, err := payload.event(p)
	if err != nil {
		return hook.Verdict{}, err
	}
	host := hook.Host{Now: time.Now}
	if payload.sender().Progress {
		host.Progress = func(text string, limit time.Duration) { reportProgress(process.Stderr, text, limit) }
	}
	return hook.Run(event, hook.NewConfig(p, facts), host), nil
}

// Progress is a line on stderr that announces slow work. Only a host that asks for them gets any.
type Progress struct {
	Text string `json:"progress"` // for the footer
	// LimitMs is how long the work may take. The host's time-out starts again after that.
	LimitMs int64 `json:"limitMs"`
}

func reportProgress(w io.Writer, text string, limit time.Duration) {
	line := Progress{Text: diag.Clip(diag.OneLine(text), 100), LimitMs: limit.Milliseconds()}
	_ = json.NewEncoder(w).Encode(line) // a host that has left is noticed by the work itself
}

// encode writes a verdict as one line of JSON.
func encode(w io.Writer, verdict hook.Verdict) error {
	// Most verdicts are a decision alone, for which encoding/json need not study every type below Verdict.
	if reflect.DeepEqual(verdict, hook.Verdict{Decision: verdict.Decision}) {
		_, err := io.WriteString(w, `{"decision":"`+string(verdict.Decision)+"\"}\n")
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(verdict)
}
