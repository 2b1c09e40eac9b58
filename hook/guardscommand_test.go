package hook

import (
	"testing"
	"time"
)

func TestParseLength(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"1h30m":       90 * time.Minute,
		"30 min":      30 * time.Minute,
		"5 Minutes":   5 * time.Minute,
		"for 2 hours": 2 * time.Hour,
	} {
		got, err := parseLength(text)
		if err != nil || got != want {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}
