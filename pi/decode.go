package pi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"pirules/hook"
	"pirules/internal/jsonc"
)

const (
	// Protocol is the version of the payloads and verdicts. A bridge of another version is refused.
	Protocol = 1
	// MaxPayload bounds what is read from stdin.
	MaxPayload = 64 << 20
)

// decode fills a payload from stdin.
func decode(stdin io.Reader, target hook.Event) error {
	data, err := io.ReadAll(io.LimitReader(stdin, MaxPayload+1))
	if err != nil {
		return fmt.Errorf("reading the payload: %w", err)
	}
	if len(data) > MaxPayload {
		return fmt.Errorf("the payload is larger than the limit of %d MiB", MaxPayload>>20)
	}
	// PowerShell puts a BOM in front of what it pipes.
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	if !bytes.HasPrefix(data, []byte("{")) {
		return errors.New("the payload on stdin must be one JSON object")
	}
	err = json.Unmarshal(data, target)
	// Another protocol explains any other fault, so it is looked at first.
	spoken := target.Common().Protocol
	if spoken != 0 && spoken != Protocol {
		return fmt.Errorf("the bridge speaks protocol %d and this binary speaks %d; run /reload in Pi", spoken, Protocol)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the payload's %q has the wrong type (%s)", jsonc.FieldOf(wrong), wrong.Value)
	}
	if err != nil {
		return fmt.Errorf("the payload is not valid JSON: %w", err)
	}
	return nil
}
