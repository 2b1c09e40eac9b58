package diag

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Duration words a length of time as a user would type it: "45s", "10m" or "1h30m".
func Duration(d time.Duration) string {
	if d >= time.Second {
		d = d.Truncate(time.Second)
	}
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	return strings.Replace(text, "h0m", "h", 1)
}

// ParseLength reads a length of time as people type it: "1h30m", "30 min", "for 2 hours", "7d".
// A number with no unit counts in bare, and is refused where bare is 0. No length is negative, but it may be 0.
func ParseLength(text string, bare time.Duration) (length time.Duration, ok bool) {
	text = strings.TrimPrefix(strings.TrimSpace(strings.ToLower(text)), "for ")
	text = strings.TrimPrefix(strings.TrimSpace(text), "+")
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return nanoseconds(number*float64(bare), bare != 0)
	}
	term := regexp.MustCompile(`(\d+\.?\d*|\.\d+)\s*(\pL+)\s*`)
	isReadable := text != "" && term.ReplaceAllString(text, "") == ""
	sum := 0.0
	for _, parts := range term.FindAllStringSubmatch(text, -1) {
		number, err := strconv.ParseFloat(parts[1], 64)
		unit := unitOf(parts[2])
		isReadable = isReadable && err == nil && unit != 0
		sum += number * float64(unit)
	}
	return nanoseconds(sum, isReadable)
}

func nanoseconds(count float64, isReadable bool) (time.Duration, bool) {
	fits := count >= 0 && count < math.MaxInt64
	if !isReadable || !fits {
		return 0, false
	}
	return time.Duration(math.Round(count)), true
}

// unitOf returns the length of one unit, or 0 for a word that is none.
func unitOf(word string) time.Duration {
	switch word {
	case "sec", "secs", "second", "seconds":
		return time.Second
	case "min", "mins", "minute", "minutes":
		return time.Minute
	case "hr", "hrs", "hour", "hours":
		return time.Hour
	case "d", "day", "days":
		return 24 * time.Hour
	}
	unit, _ := time.ParseDuration("1" + word)
	return unit
}
