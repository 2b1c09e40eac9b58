// Package pi holds all that knows Pi: the wire format, its tools and its ways with paths,
// the bridge that runs inside it, and the bridge's installer.
package pi

import (
	"bytes"
	"encoding/json"
	"io"
	"reflect"
	"slices"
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
func Answer(name string, process Process) error {
	if err := checkName("event", name, Events()); err != nil {
		return err
	}
	event := events[slices.Index(Events(), name)].empty()
	if process.Env.Get(spareVariable) != "" {
		defer linger()
	}
	if err := decode(process.Stdin, event); err != nil {
		return err
	}
	facts := event.Common()
	p, err := project.Open(facts.Cwd, process.Env)
	if err != nil {
		return err
	}
	conn := connection{process: process, streams: facts.Streams}
	if batch, ok := event.(*toolCalls); ok {
		return batch.answerEach(p, conn)
	}
	if err := complete(event, p); err != nil {
		return err
	}
	verdict, finish := hook.Run(event, hook.NewConfig(p, facts), conn.host())
	defer finish()
	return conn.send(verdict)
}

// spareVariable is set for a process that the bridge starts ahead of its event, while the model is still answering.
const spareVariable = "PIRULES_SPARE"

// linger puts off a spare's exit. Pi spends a good part of a millisecond on the end of a child process,
// which is better spent once its next request has left.
func linger() { time.Sleep(30 * time.Millisecond) }

// connection is the way back to the host.
type connection struct {
	process Process
	streams bool // see hook.Facts
}

func (c connection) host() hook.Host {
	host := hook.Host{Now: time.Now}
	if c.streams {
		host.Progress = c.reportProgress
	}
	return host
}

// Progress is a line on stderr that announces slow work.
type Progress struct {
	Text string `json:"progress"` // for the footer
	// LimitMs is how long the work may take. The host's time-out starts again after that.
	LimitMs int64 `json:"limitMs"`
}

func (c connection) reportProgress(text string, limit time.Duration) {
	line := Progress{Text: diag.Clip(diag.OneLine(text), 100), LimitMs: limit.Milliseconds()}
	_ = json.NewEncoder(c.process.Stderr).Encode(line) // a host that has left is noticed by the work itself
}

// send writes a verdict as one line of JSON.
func (c connection) send(verdict hook.Verdict) error {
	line, err := encode(verdict)
	if err != nil {
		return err
	}
	if c.streams {
		line = append(line, '\n')
	}
	_, err = c.process.Stdout.Write(line)
	return err
}

// encode spares most verdicts the time that encoding/json takes to study every type below Verdict.
func encode(verdict hook.Verdict) ([]byte, error) {
	rest := verdict
	rest.Ruling = hook.Ruling{}
	var value any = &verdict
	if reflect.ValueOf(&rest).Elem().IsZero() {
		value = &verdict.Ruling
		if verdict.Ruling == (hook.Ruling{Decision: hook.Allow}) {
			return []byte(`{"decision":"allow"}` + "\n"), nil
		}
	}
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return line.Bytes(), err
}
