package goal

import (
	"hash/fnv"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"pirules/internal/proc"
)

// This file tells whether two results of a call are the same, although each run of it prints its own times.

// maxSifted is the longest output that is read word by word. A longer one is the same only if every byte is.
const maxSifted = 64 << 10

// digest identifies exact, and an output apart from its colours, its spacing, and the words that tell the time.
func digest(exact, output string, now time.Time) string {
	if len(output) <= maxSifted {
		output = withoutTimes(output, now)
	}
	sum := fnv.New64a()
	sum.Write([]byte(exact + output))
	return strconv.FormatUint(sum.Sum64(), 36)
}

func withoutTimes(output string, now time.Time) string {
	words := strings.FieldsFunc(proc.WithoutColours(output), separatesWords)
	words = slices.Concat([]string{""}, words, []string{""})
	var kept strings.Builder
	for i := 1; i < len(words)-1; i++ {
		if !tellsTime(words[i-1], words[i], words[i+1], now) {
			kept.WriteString(words[i])
			kept.WriteByte(' ')
		}
	}
	return kept.String()
}

func separatesWords(r rune) bool {
	switch r {
	case ' ', '\t', '\n', '\r', '(', ')', '[', ']', '{', '}', '"', '\'', '=', ';', '|':
		return true
	}
	return false
}

func beginsWithDigit(word string) bool { return word != "" && word[0] >= '0' && word[0] <= '9' }

// tellsTime reports whether a word, between two others, only tells when or how long a call ran.
func tellsTime(before, word, after string, now time.Time) bool {
	word = strings.TrimPrefix(word, "+")
	if !beginsWithDigit(word) {
		return strings.Contains(word, "pi-bash-") // the file in which Pi keeps long output
	}
	const punctuation = ".,:"
	word, after = strings.TrimRight(word, punctuation), strings.TrimRight(after, punctuation)
	isDate, isPresent := readDate(word, now)
	isNumber := strings.Trim(word, "0123456789.") == ""
	switch {
	case isDate:
		return isPresent
	case isClock(word):
		followsDate, isPresent := readDate(before, now)
		return !followsDate || isPresent
	case isNumber:
		return isTimeUnit(after) || strings.Contains(word, ".") && labelsTime(before)
	}
	_, err := time.ParseDuration(word)
	return err == nil
}

// readDate reports a word that begins with a date, or counts seconds or smaller units since 1970, and whether that is
// around now in any time zone. One far from today is data: a job that works through the calendar shows its progress so.
func readDate(word string, now time.Time) (isDate, isPresent bool) {
	const length = len(time.DateOnly) // and that of a count of seconds
	if len(word) < length {
		return false, false
	}
	epoch, err := strconv.ParseInt(word[:length], 10, 64)
	moment := time.Unix(epoch, 0)
	if word[len("2006")] == '-' {
		moment, err = time.Parse(time.DateOnly, word[:length])
	}
	return err == nil, now.Sub(moment).Abs() < 48*time.Hour
}

// isClock reports a time of day such as 09:30 or 9:30:15. A position such as 9:30 is none.
func isClock(word string) bool {
	early, _ := path.Match("[0-9]:[0-5][0-9]:[0-5][0-9]*", word)
	padded, _ := path.Match("[0-9][0-9]:[0-5][0-9]*", word)
	return early || padded
}

func labelsTime(word string) bool {
	label := strings.ToLower(word)
	return strings.Contains(label, "time") || strings.Contains(label, "duration") || strings.Contains(label, "elapsed")
}

// isTimeUnit reports a word such as "ms" or "seconds".
func isTimeUnit(word string) bool {
	return slices.Contains([]string{
		"ns", "us", "µs", "ms", "s", "m", "h", "sec", "secs", "second", "seconds",
		"min", "mins", "minute", "minutes", "hour", "hours", "millisecond", "milliseconds",
	}, word)
}
