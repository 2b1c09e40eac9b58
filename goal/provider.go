package goal

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"pirules/internal/diag"
)

// This file sorts a provider's errors, and rides out those that pass.

const (
	firstRetry   = 15 * time.Second
	slowestRetry = 15 * time.Minute
	// maxOutage is how long a goal goes on trying, apart from one wait for a limit's reset.
	maxOutage = 6 * time.Hour
	// latestReset is the longest wait that a provider can ask for.
	latestReset = 24 * time.Hour
)

// ProviderError is an error that has outlasted Pi's own retries.
type ProviderError struct {
	Message string `json:"message"`
	// Retryable says that Pi takes it for a fault of seconds: a rate limit, an overload or the network.
	// Pi does not count a plan's usage limit, which lasts hours.
	Retryable bool `json:"retryable"`
	// RetryAfter is the response's header of that name: seconds, or a date.
	RetryAfter string `json:"retryAfter"`
}

// errorSigns tell whether an error passes by itself. The first that its text holds decides.
// Providers speak of quotas and billing in both kinds, and send both with status 429.
var errorSigns = []struct {
	text   string
	passes bool
}{
	{"error-code#token-limit", true}, // Alibaba's limit per minute, in OpenAI's words for an empty account
	{"insufficient_quota", false},
	{"insufficient balance", false},
	{"credits are depleted", false},
	{"spending cap", false},
	{"specified api usage limit", false},        // Anthropic: the user's own cap for the month
	{"limit: 0,", false},                        // Gemini: the plan does not include the model
	{"workplace_individual_usage_limit", false}, // ChatGPT: only an admin can raise it
	{"usage limit", true},
	{"usage_limit", true},
	{"usagelimit", true},
	{"quota exceeded", true},
	{"resource_exhausted", true},
	{`"1308"`, true}, // Z.ai's usage limit, in any language
}

// judge says whether the error passes by itself, and how long the provider asks for, which is 0 if it does not say.
func (e ProviderError) judge(now time.Time) (passes bool, asked time.Duration) {
	header, _ := diag.ParseLength(e.RetryAfter, time.Second)
	if date, err := time.Parse(time.RFC1123, e.RetryAfter); err == nil {
		header = date.Sub(now)
	}
	text := strings.ToLower(e.Message)
	reset := resetIn(text, now)
	for _, sign := range errorSigns {
		if strings.Contains(text, sign.text) {
			return sign.passes, max(header, reset)
		}
	}
	return e.Retryable || reset > 0, max(header, reset)
}

// resetIn reads from an error's text, in lower case, how long it is until a limit is lifted. It returns 0 for none.
func resetIn(text string, now time.Time) time.Duration {
	length := regexp.MustCompile(`(?:again|retry|resets?) (?:in|after) ~?((?:\d[\d.]* ?[a-z]+ ?)+)`)
	if found := length.FindStringSubmatch(text); found != nil {
		wait, _ := diag.ParseLength(found[1], 0)
		return wait
	}
	// Z.ai names no zone, and means Beijing's wherever the user is.
	moment := regexp.MustCompile(`(?:reset at|将在) ?(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)`)
	if found := moment.FindStringSubmatch(text); found != nil {
		reset, _ := time.Parse(time.DateTime+" -07", found[1]+" +08") // what is no date is long past
		return max(reset.Sub(now), 0)
	}
	return 0
}

// Outage tracks provider errors in a row.
type Outage struct {
	// Backoff is the last wait, apart from what the provider asked for.
	Backoff time.Duration `json:"backoff,omitempty"`
	Waited  time.Duration `json:"waited,omitempty"`
	// Reset is the longest wait that the provider has asked for.
	Reset time.Duration `json:"reset,omitempty"`
}

// rideOut waits for a passing error to pass, and pauses at any other.
func (m *Machine) rideOut(failure ProviderError, now time.Time) Step {
	words := "it gave no reason"
	if failure.Message != "" {
		words = "“" + diag.Clip(Redact(failure.Message), maxReason) + "”"
	}
	passes, asked := failure.judge(now)
	outage := &m.Watch.Outage
	outage.Reset = max(outage.Reset, asked)
	left := maxOutage + outage.Reset - outage.Waited
	switch {
	case !passes:
		return m.pause("the provider failed: "+words, 0, now)
	case left <= 0:
		return m.pause(fmt.Sprintf("the provider kept failing for %s: %s", diag.Duration(outage.Waited), words), 0, now)
	case asked > min(left, latestReset):
		reason := fmt.Sprintf("the provider failed, and asks for a wait of %s: %s", diag.Duration(asked), words)
		return m.pause(reason, 0, now)
	}

	outage.Backoff = min(max(2*outage.Backoff, firstRetry), slowestRetry)
	delay := min(max(outage.Backoff, asked), left)
	outage.Waited += delay
	m.move(Waiting, "the provider failed: "+words, now)
	m.Alarm = &Alarm{At: now.Add(delay), Why: afterOutage}
	return m.stopped()
}
