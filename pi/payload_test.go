package pi

import (
	"bytes"
	"encoding/json"
	"io"
	"testing"

	"pirules/hook"
)

func FuzzPayload(f *testing.F) {
	for i, seed := range []string{
		`{"sessionId":"s","goalEntry":{"goal":{"objective":"x","status":"active"}},"tools":["TaskList"],"piVersion":"1.2"}`,
		`{"sessionId":"s","goalEntry":null,"loaded":["rule:a@1","@"]}`,
		`{"configPatches":[{"sources":[{"scope":"repo","kind":"pi"}]},null],"skills":{"a":"b"}}`,
		`{"toolName":"edit","input":{"path":"file://~/a","edits":[{"newText":"x"},7]},"answer":true}`,
		`{"calls":[{"toolName":"read","input":{"path":"a"}},{"input":{}}],"streams":true}`,
		`{"sessionId":"s","calls":[{"toolName":"bash","input":{"command":"sleep 1m"},"output":"1s"}],"usage":{"cost":{"total":1}},"goalEntry":{"goal":{"objective":"x","status":"active"}}}`,
		`{"loaded":[],"otherUsage":[{"input":1}]}`, `{"outcome":"error","halted":true}`, `{"aborted":true}`,
		`{"sessionId":"s","name":"goal","args":"--turns 1 x"}`,
	} {
		f.Add(uint8(i), []byte(seed))
	}
	f.Fuzz(func(t *testing.T, index uint8, data []byte) {
		// update_goal would run the checks that a payload names, and cwd would lead out of the scratch folder.
		event := Events()[int(index)%len(Events())]
		if event == "tool" || bytes.Contains(bytes.ToLower(data), []byte("cwd")) {
			return
		}
		home := t.TempDir()
		t.Chdir(home)
		env := func(name string) (string, bool) { return map[string]string{"HOME": home}[name], name == "HOME" }
		var out bytes.Buffer
		if Answer(event, Process{Stdin: bytes.NewReader(data), Stdout: &out, Stderr: io.Discard, Env: env}) != nil {
			return
		}
		var verdict hook.Verdict
		payload := bytes.TrimSpace(bytes.TrimPrefix(bytes.TrimSpace(data), []byte("\ufeff")))
		if json.NewDecoder(&out).Decode(&verdict) != nil || verdict.Decision == "" || !json.Valid(payload) {
			t.Fatalf("got the verdict %s", &out)
		}
	})
}
