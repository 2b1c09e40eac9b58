package goal

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"time"

	"pirules/internal/proc"
)

// This file tells whether two results of a call are the same, although each run of it prints its own times.

var timeUnits = []string{
	"ns", "us", "µs", "ms", "s", "m", "h", "sec", "secs", "second", "seconds",
	"min", "mins", "minute", "minutes", "hour", "hours", "millisecond", "milliseconds",
}

// maxSifted is the longest output that is read word by word. A longer one is the same only if every byte is.
const maxSifted = 64 << 10

// digest identifies exact, and an output apart from its colours, its spacing, and the words that tell the time.
func digest(exact, output string, now time.Time) string {
	sum := fnv.New64a()
	sum.Write([]byte(exact))
	if len(output) > maxSifted {
		sum.Write([]byte(output))
	} else {
		sum.Write(withoutTimes(output, now))
	}
	return strconv.FormatUint(sum.Sum64(), 36)
}

func withoutTimes(output string, now time.Time) []byte {
	kept := make([]byte, 0, len(output)+1)
	words := splitWords(proc.WithoutColours(output))
	for i := 0; i < len(words); i++ {
		length, isNoise := timeAt(words, i, now)
		if !isNoise {
			for _, word := range words[i : i+length] {
				kept = append(append(kept, word...), ' ')
			}
		}
		i += length - 1
	}
	return kept
}

func splitWords(text string) []string {
	words := make([]string, 0, len(text)/4)
	start := 0
	for i := 0; i <= len(text); i++ {
		if i < len(text) && !separatesWords(text, i) {
			continue
		}
		if i > start {
			words = append(words, text[start:i])
		}
		start = i + 1
	}
	return words
}

func separatesWords(text string, i int) bool {
	switch text[i] {
	case ' ', '\t', '\n', '\r', '(', ')', '[', ']', '{', '}', '"', '\'', '=', ';', '|':
		return true
	case ',':
		// In 10:00:00,123 the comma is a decimal point.
		afterSeconds := i >= 6 && text[i-3] == ':' && text[i-6] == ':'
		return !afterSeconds || leadingDigits(text[i+1:]) != 3
	}
	return false
}

func leadingDigits(text string) int {
	n := 0
	for n < len(text) && text[n] >= '0' && text[n] <= '9' {
		n++
	}
	return n
}

// timeAt returns how many words belong together at an index, and whether they only tell when or how long a call ran.
func timeAt(words []string, i int, now time.Time) (length int, isNoise bool) {
	word := strings.TrimPrefix(words[i], "+")
	if leadingDigits(word) == 0 {
		return 1, strings.Contains(word, "pi-bash-") // the file in which Pi keeps long output
	}
	word = strings.TrimRight(word, ".:")
	var before, after string
	if i > 0 {
		before = words[i-1]
	}
	if i+1 < len(words) {
		after = strings.TrimRight(words[i+1], ".:")
	}

	// A date far from today is data: a job that works through the calendar shows its progress in no other way.
	moment, isDate := parseMoment(word)
	isNumber := strings.Trim(word, "0123456789.:") == ""
	switch {
	case isDate && isClock(after):
		return 2, isAround(moment, now)
	case isDate:
		return 1, isAround(moment, now)
	case isNumber && slices.Contains(timeUnits, after):
		return 2, true
	case isNumber && strings.Contains(word, ".") && labelsTime(before):
		return 1, true
	}
	return 1, isClock(word) || isDuration(word)
}

// parseMoment reads a word that begins with a date, or counts seconds, milliseconds or smaller units since 1970.
func parseMoment(word string) (time.Time, bool) {
	const epochDigits = 10
	digits := leadingDigits(word)
	if digits == len("2006") && len(word) >= len(time.DateOnly) {
		date, err := time.Parse(time.DateOnly, word[:len(time.DateOnly)])
		return date, err == nil
	}
	whole := digits == len(word) || word[digits] == '.'
	if !whole || digits < epochDigits || (digits-epochDigits)%3 != 0 {
		return time.Time{}, false
	}
	epoch, err := strconv.ParseInt(word[:epochDigits], 10, 64)
	return time.Unix(epoch, 0), err == nil
}

// isAround allows for a date that has lost its time of day, in any time zone.
func isAround(moment, now time.Time) bool { return now.Sub(moment).Abs() < 48*time.Hour }

// isClock reports a time of day such as 09:30 or 9:30:15. A position such as 9:30 is none.
func isClock(word string) bool {
	if !strings.Contains(word, ":") {
		return false
	}
	shape := []byte(word)
	for i, letter := range shape {
		if letter >= '1' && letter <= '9' {
			shape[i] = '0'
		}
	}
	return strings.HasPrefix(string(shape), "00:00") || strings.Contains(string(shape), "0:00:00")
}

func isDuration(word string) bool {
	// ParseDuration is slow to refuse, and most words that begin with a digit are plain numbers.
	if !strings.ContainsAny(word[len(word)-1:], "smh") {
		return false
	}
	_, err := time.ParseDuration(word)
	return err == nil
}

func labelsTime(word string) bool {
	label := strings.ToLower(word)
	return strings.Contains(label, "time") || strings.Contains(label, "duration") || strings.Contains(label, "elapsed")
}
