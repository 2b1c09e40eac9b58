package goal

import (
	"testing"
	"time"
)

func (s *scene) providerFails(failure ProviderError) {
	s.turn(Turn{Failed: true})
	s.stop(Stop{Failure: &failure})
	s.settle(Stop{})
}

// The scene's time is 20:00 in Beijing.
func TestProvidersErrorsAreSorted(t *testing.T) {
	const pauses = 0
	for text, want := range map[string]time.Duration{
		"You have hit your ChatGPT usage limit (plus plan). Try again in ~40 min.":                          40 * time.Minute,
		"You have hit your ChatGPT usage limit (plus plan). Try again in ~1440 min.":                        24 * time.Hour,
		"You have hit your ChatGPT usage limit (plus plan). Try again in ~1441 min.":                        pauses,
		"Codex error: The usage limit has been reached":                                                     firstRetry,
		`429 {"code":"subscription_sharing_usage_limit_exceeded"}`:                                          firstRetry,
		`429 {"code":"subscription_sharing_workplace_individual_usage_limit_exceeded"}`:                     pauses,
		`check your plan and billing details. Please retry in 21.5s.", "status": "RESOURCE_EXHAUSTED"`:      21500 * time.Millisecond,
		`Quota exceeded for metric: requests, limit: 0, model: pro. Please retry in 21.5s.`:                 pauses,
		`Your prepayment credits are depleted.", "status": "RESOURCE_EXHAUSTED"`:                            pauses,
		`{"code":"1308","message":"Usage limit reached. Your limit will reset at 2027-01-02 23:30:00"}`:     210 * time.Minute,
		`{"code":"1308","message":"限额将在 2027-01-02 21:00:00 重置"}`:                                           time.Hour,
		`{"code":"1308","message":"Usage limit reached. Your limit will reset at 2027-01-02 19:59:00"}`:     firstRetry,
		`{"code":"1310","message":"Weekly Limit Exhausted. Your limit will reset at 2027-01-06 10:00:00"}`:  pauses,
		`{"code":"1113","message":"Insufficient balance or no resource package."}`:                          pauses,
		`GoUsageLimitError: Resets in 1hr 20min. Enable usage from your available balance`:                  80 * time.Minute,
		"Weekly usage limit reached. It will reset in 5 days 10 hours.":                                     pauses,
		"hour allocated quota exceeded. please try again later.":                                            firstRetry,
		"insufficient_quota: see https://example.invalid/error-code#token-limit":                            firstRetry,
		"You exceeded your current quota, please check your plan and billing details. (insufficient_quota)": pauses,
		"400 You have reached your specified API usage limits.":                                             pauses,
		"401 Incorrect API key provided":                                                                    pauses,
	} {
		s := newScene(t, "x")
		s.providerFails(ProviderError{Message: text})
		delay, _ := s.Timer(s.now)
		if delay != want || s.Goal.has(Paused) != (want == pauses) || s.last.Bell != (want == pauses) {
			t.Errorf("%s\nwaits %v, want %v: %s", text, delay, want, s.Status())
		}
	}
}

func TestAResetThatIsALittleLateIsWaitedFor(t *testing.T) {
	s := newScene(t, "x")
	s.providerFails(ProviderError{Message: "usage limit: try again in 20 hours"})
	s.ring()
	s.providerFails(ProviderError{Message: "usage limit: try again in ~0 min"})
	if delay := s.ring(); delay != 2*firstRetry {
		t.Errorf("it waited %v", delay)
	}
	s.providerFails(ProviderError{Message: "usage limit: try again in 20 hours"})
	s.hasStatus(Paused, "asks for a wait of 20h")
}
