//go:build realpi

package realpi

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

type obj = map[string]any

// reply is one answer of the scripted model.
type reply struct {
	text          string
	calls         []call
	input, cached int    // prompt tokens; 100 by default
	status        int    // an HTTP failure, with text as its message
	retryAfter    string // that failure's header
	cutOff        bool   // at the length limit
	hang          bool
}

type call struct {
	name string
	args obj
}

func say(text string) reply        { return reply{text: text} }
func do(calls ...call) reply       { return reply{calls: calls} }
func bash(command string) call     { return call{"bash", obj{"command": command}} }
func read(path string) call        { return call{"read", obj{"path": path}} }
func write(path, text string) call { return call{"write", obj{"path": path, "content": text}} }
func codemode(code string) call    { return call{"codemode", obj{"code": code}} }
func complete() call               { return call{"update_goal", obj{"status": "complete"}} }

// ask and waitSeconds are the two uses of wait_goal.
func ask(question string) call { return call{"wait_goal", obj{"reason": question}} }

func waitSeconds(reason string, seconds int) call {
	return call{"wait_goal", obj{"reason": reason, "seconds": seconds}}
}

func edit(path, from, to string) call {
	return call{"edit", obj{"path": path, "edits": []obj{{"oldText": from, "newText": to}}}}
}

func (r reply) costing(input int) reply {
	r.input = input
	return r
}

// script decides the model's reply. It is not asked for summaries.
type script func(request) reply

// replies answers in order. Running out is an error that Pi does not retry, so a surplus request shows.
func replies(all ...reply) script {
	return func(r request) reply {
		if r.n < len(all) {
			return all[r.n]
		}
		return reply{status: 400, text: "the script has run out"}
	}
}

// busy makes a new tool call in every turn, for ever.
func busy(r request) reply { return do(bash(fmt.Sprint("echo step ", r.n))) }

// request is what the model received.
type request struct {
	n        int
	messages []string // each as "role: text", without machineSections
	raw      []json.RawMessage
	tools    string
}

func (r request) count(text string) int { return strings.Count(strings.Join(r.messages, "\n"), text) }
func (r request) last() string          { return r.messages[len(r.messages)-1] }

// lastResult returns the latest tool result.
func (r request) lastResult() string {
	for _, message := range slices.Backward(r.messages) {
		if text, ok := strings.CutPrefix(message, "tool: "); ok {
			return text
		}
	}
	return ""
}

// model is an OpenAI-compatible server on loopback.
type model struct {
	*httptest.Server
	mu        sync.Mutex
	script    script
	requests  []request
	summaries int
	// summariesHang keeps every compaction from ending.
	summariesHang bool
	// summaryRefusals holds the HTTP status with which each of the coming summaries fails.
	summaryRefusals []int
}

func newModel(t testing.TB, s script) *model {
	m := &model{script: s}
	m.Server = httptest.NewServer(m)
	t.Cleanup(func() {
		m.CloseClientConnections()
		m.Close()
	})
	return m
}

func (m *model) received() []request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// machineSections are the parts of Pi's system prompt that name the folders of Pi and of the project. A test that
// searched them would pass or fail by the name of the folder that this repository was cloned into.
var machineSections = regexp.MustCompile(`(?s)<docs>.*?</docs>|<cwd>.*?</cwd>`)

func parseRequest(r *http.Request) (request, error) {
	var body struct {
		Messages []json.RawMessage
		Tools    json.RawMessage
	}
	err := json.NewDecoder(r.Body).Decode(&body)
	parsed := request{raw: body.Messages, tools: string(body.Tools)}
	for _, raw := range body.Messages {
		var message struct {
			Role    string
			Content any
		}
		_ = json.Unmarshal(raw, &message)
		text, _ := message.Content.(string)
		parts, _ := message.Content.([]any)
		for _, part := range parts {
			text += fmt.Sprint(part.(obj)["text"])
		}
		if message.Role == "system" {
			text = machineSections.ReplaceAllString(text, "")
		}
		parsed.messages = append(parsed.messages, message.Role+": "+text)
	}
	return parsed, err
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	req, err := parseRequest(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	m.mu.Lock()
	var answer reply
	if strings.Contains(req.messages[0], "context summarization assistant") {
		answer = m.summarize()
		m.mu.Unlock()
	} else {
		req.n = len(m.requests)
		m.requests = append(m.requests, req)
		m.mu.Unlock()
		answer = m.script(req)
	}
	switch {
	case answer.hang:
		<-r.Context().Done()
	case answer.status != 0:
		if answer.retryAfter != "" {
			w.Header().Set("Retry-After", answer.retryAfter)
		}
		w.WriteHeader(answer.status)
		_ = json.NewEncoder(w).Encode(obj{"error": obj{"message": answer.text}})
	default:
		stream(w, answer, req.n)
	}
}

func (m *model) summarize() reply {
	if len(m.summaryRefusals) > 0 {
		status := m.summaryRefusals[0]
		m.summaryRefusals = m.summaryRefusals[1:]
		return reply{status: status, text: http.StatusText(status)}
	}
	m.summaries++
	return reply{text: fmt.Sprint("SUMMARY-", m.summaries), hang: m.summariesHang}
}

func stream(w http.ResponseWriter, answer reply, n int) {
	delta, finish := obj{"role": "assistant", "content": answer.text}, "stop"
	var calls []obj
	for i, c := range answer.calls {
		args, _ := json.Marshal(c.args)
		calls = append(calls, obj{"index": i, "id": fmt.Sprintf("call_%d_%d", n, i), "type": "function", "function": obj{"name": c.name, "arguments": string(args)}})
		delta["tool_calls"], finish = calls, "tool_calls"
	}
	if answer.cutOff {
		finish = "length"
	}
	if answer.input == 0 {
		answer.input = 100
	}
	usage := obj{"prompt_tokens": answer.input + answer.cached, "completion_tokens": 10, "prompt_tokens_details": obj{"cached_tokens": answer.cached}}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, chunk := range []obj{
		{"id": "reply", "choices": []obj{{"index": 0, "delta": delta}}},
		{"id": "reply", "choices": []obj{{"index": 0, "delta": obj{}, "finish_reason": finish}}, "usage": usage},
	} {
		data, _ := json.Marshal(chunk)
		fmt.Fprintf(w, "data: %s\n\n", data)
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func TestRequestsAreTheSameOnEveryMachine(t *testing.T) {
	w := newWorld(t, replies(say("hello")), nil)
	w.equal(w.print("go").code, 0)
	first := w.requests(1)[0]
	w.has(string(first.raw[0]), "node_modules", w.repo)
	w.equal(first.count("node_modules"), 0)
	w.equal(first.count(w.repo), 0)
}
