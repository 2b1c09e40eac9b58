package diag

import (
	"testing"
	"time"
)

func TestParseLength(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"1h30m": 90 * time.Minute, "1h 30min": 90 * time.Minute, "1.5h": 90 * time.Minute, "+.5H": 30 * time.Minute,
		"30 min": 30 * time.Minute, "5 Minutes": 5 * time.Minute, " for 2 hours ": 2 * time.Hour, "2hours": 2 * time.Hour,
		"300ms": 300 * time.Millisecond, "7d": 7 * 24 * time.Hour, "1d12h": 36 * time.Hour, "0d": 0,
		"90": 90 * time.Second, "0.5": 500 * time.Millisecond, "1e2": 100 * time.Second,
	} {
		if got, ok := ParseLength(text, time.Second); !ok || got != want {
			t.Errorf("%q: got %v, %v", text, got, ok)
		}
	}
	for _, text := range []string{"", "h", "-1h", "-5", "1h30", "1,5h", "2 months", "NaN", "inf", "999999999d", "1h later"} {
		if got, ok := ParseLength(text, time.Second); ok {
			t.Errorf("%q: got %v", text, got)
		}
	}
	if got, ok := ParseLength("90", 0); ok {
		t.Errorf("a bare number where none is meant: got %v", got)
	}
}
