package goal

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"pirules/internal/proc"
)

// digest identifies a result apart from its colours, its spacing, and the words that tell time.
func digest(exact, output string) string {
	sum := fnv.New64a()
	sum.Write([]byte(exact))
	words := strings.FieldsFunc(withDecimalPoints(proc.WithoutColours(output)), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`()[]{}"'=,;|`, r) })
	for i, word := range words {
		before, after := "", ""
		if i > 0 {
			before = words[i-1]
		}
		if i+1 < len(words) {
			after = words[i+1]
		}
		if !tellsTime(before, word, after) {
			sum.Write([]byte(word + " "))
		}
	}
	return strconv.FormatUint(sum.Sum64(), 36)
}

var timeUnits = []string{
	"ns", "us", "µs", "ms", "s", "m", "h", "sec", "secs", "second", "seconds",
	"min", "mins", "minute", "minutes", "hour", "hours", "millisecond", "milliseconds",
}

// tellsTime reports a duration, a timestamp, or the name of the file in which Pi keeps long output.
func tellsTime(before, word, after string) bool {
	isNumber := func(text string) bool { return text != "" && strings.Trim(text, "0123456789.:") == "" }
	word = strings.Trim(word, "+.:")
	if word == "" || word[0] < '0' || word[0] > '9' {
		return strings.Contains(word, "pi-bash-") || isNumber(before) && slices.Contains(timeUnits, word)
	}
	if _, err := time.ParseDuration(word); err == nil && word != "0" {
		return true
	}
	// The shape of 2027-01-02T10:00:00Z is 0000-00-00T00:00:00Z.
	shape := strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return '0'
		}
		return r
	}, word)
	whole, _, fractional := strings.Cut(shape, ".")
	label := strings.ToLower(before)
	isEpoch := word[0] == '1' && strings.Trim(whole, "0") == "" && len(whole) >= 10 && len(whole)%3 == 1
	return strings.Contains(shape, "0:00:00") || strings.HasPrefix(shape, "00:00") || strings.HasPrefix(shape, "0000-00-00") || isEpoch ||
		isNumber(word) && (slices.Contains(timeUnits, strings.TrimRight(after, ".:")) ||
			fractional && (strings.Contains(label, "time") || strings.Contains(label, "duration") || strings.Contains(label, "elapsed")))
}

// withDecimalPoints respells 10:00:00,123, so that the fraction stays with its timestamp.
func withDecimalPoints(text string) string {
	respelt := []byte(text)
	for i := 6; i < len(text); i++ {
		if text[i] == ',' && text[i-3] == ':' && text[i-6] == ':' && len(text)-i-1-len(strings.TrimLeft(text[i+1:], "0123456789")) == 3 {
			respelt[i] = '.'
		}
	}
	return string(respelt)
}
