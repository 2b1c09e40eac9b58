package shell

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"pirules/internal/substring"
)

// mayHold stands for a test that the reader does not know.
func mayHold(*entry) truth { return maybe }

// findTest returns one of find's tests. dir is where find runs.
func findTest(t term, dir Word) func(*entry) truth {
	arg := Join(t.args, "")
	// An unquoted pattern reaches find as it is, unless the shell finds a match for it.
	value, known := Word{strings.ReplaceAll(arg.Reveal().text, wild, "")}.Literal()
	if !known {
		return mayHold
	}
	switch t.name {
	case "-name", "-iname":
		matches := findPattern(t.name, value)
		return func(at *entry) truth { return truthOf(matches(path.Base(at.written))) }
	case "-path", "-ipath", "-wholename", "-iwholename":
		matches := findPattern(t.name, value)
		return func(at *entry) truth { return truthOf(matches(at.written)) }
	case "-type":
		return func(at *entry) truth { return hasType(at, value) }
	case "-xtype":
		return func(at *entry) truth { return hasTypeBehindLink(at, value) }
	case "-regex", "-iregex":
		return matchesRegex(t.name, value)
	case "-size":
		return hasSize(value)
	case "-empty":
		return isEmpty
	case "-newer":
		return newerThan(Resolve(dir, arg))
	case "-mmin":
		return hasAge(value, time.Minute)
	case "-mtime":
		return hasAge(value, 24*time.Hour)
	case "-false":
		return func(*entry) truth { return no }
	}
	return mayHold
}

// findPattern compiles the pattern of a test, whose name starts with "-i" if it ignores case.
func findPattern(test, glob string) func(text string) bool {
	if strings.HasPrefix(test, "-i") {
		matches := findPattern("", strings.ToLower(glob))
		return func(text string) bool { return matches(strings.ToLower(text)) }
	}
	// A backslash takes the special meaning from the next character.
	escaped := strings.ReplaceAll(markWildcards(glob), `\`+wild, "")
	pattern := patternOf(strings.ReplaceAll(escaped, `\`, ""))
	return func(text string) bool { return matchesText(pattern, text) }
}

// hasType tests for any of the types in a list such as "f,l".
func hasType(at *entry, letters string) truth {
	if at.isFolder {
		return truthOf(strings.Contains(letters, "d"))
	}
	if at.isFile {
		return truthOf(strings.Contains(letters, "f"))
	}
	info := at.stat()
	if info == nil {
		return maybe
	}
	switch info.Mode().Type() {
	case 0:
		return truthOf(strings.Contains(letters, "f"))
	case fs.ModeDir:
		return truthOf(strings.Contains(letters, "d"))
	case fs.ModeSymlink:
		return truthOf(strings.Contains(letters, "l"))
	}
	return maybe
}

// hasTypeBehindLink is -xtype, for which only a link that leads nowhere is a link.
func hasTypeBehindLink(at *entry, letters string) truth {
	target, err := filepath.EvalSymlinks(at.path)
	if err != nil {
		return hasType(at, letters)
	}
	return hasType(&entry{path: target}, letters)
}

// matchesRegex tests a whole path. The dialects of find differ in whether a backslash gives ( ) and | their meaning
// or takes it away, so a path that either reading matches may be selected.
func matchesRegex(test, expression string) func(*entry) truth {
	const longest = 200
	// A count in braces multiplies the work, and these escapes mean something else to Go.
	isUnread := substring.Any(expression, "{", `\d`, `\<`, `\>`, `\'`)
	if len(expression) > longest || isUnread {
		return mayHold
	}
	flags := "(?s)"
	if test == "-iregex" {
		flags = "(?si)"
	}
	swap := strings.NewReplacer(`\\`, `\\`, `\(`, "(", `\)`, ")", `\|`, "|", `\+`, "+", `\?`, "?",
		"(", `\(`, ")", `\)`, "|", `\|`)
	either, err := regexp.Compile(flags + "^(?:" + expression + "|" + swap.Replace(expression) + ")$")
	if err != nil {
		return mayHold
	}
	return func(at *entry) truth { return min(maybe, truthOf(either.MatchString(at.written))) }
}

// hasSize tests a size such as "0" or "+100M". Versions of find round differently, so one unit either way is open.
func hasSize(amount string) func(*entry) truth {
	units := map[string]int64{"": 512, "b": 512, "c": 1, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}
	number := strings.TrimRight(amount, "bckMG")
	unit := units[amount[len(number):]]
	count, err := strconv.ParseFloat(strings.TrimLeft(number, "+-"), 64)
	if err != nil || unit == 0 {
		return mayHold
	}
	return func(at *entry) truth {
		info := at.stat()
		switch {
		case info == nil:
			return maybe
		case number == "0":
			return truthOf(info.Size() == 0)
		}
		return compareRoughly(float64(info.Size())/float64(unit), count, amount[0])
	}
}

// compareRoughly tests for more than count if sign is '+', for less if it is '-', and otherwise for just so much.
func compareRoughly(actual, count float64, sign byte) truth {
	switch {
	case actual > count+1:
		return truthOf(sign == '+')
	case actual < count-1:
		return truthOf(sign == '-')
	}
	return maybe
}

func isEmpty(at *entry) truth {
	info := at.stat()
	if info == nil {
		return maybe
	}
	if !info.IsDir() {
		return truthOf(info.Size() == 0)
	}
	folder, err := os.Open(at.path)
	if err != nil {
		return maybe
	}
	defer folder.Close()
	_, err = folder.Readdirnames(1)
	return truthOf(errors.Is(err, io.EOF))
}

func newerThan(reference Word) func(*entry) truth {
	statReference := sync.OnceValues(func() (fs.FileInfo, error) {
		file, _ := reference.onDisk()
		return os.Stat(file)
	})
	return func(at *entry) truth {
		other, err := statReference()
		info := at.stat()
		if err != nil || info == nil {
			return maybe
		}
		return truthOf(info.ModTime().After(other.ModTime()))
	}
}

// hasAge tests an age such as "+7" or "-30". Versions of find round differently, so one unit either way is open.
func hasAge(amount string, unit time.Duration) func(*entry) truth {
	count, err := strconv.ParseFloat(strings.TrimLeft(amount, "+-"), 64)
	if err != nil {
		return mayHold
	}
	return func(at *entry) truth {
		info := at.stat()
		if info == nil {
			return maybe
		}
		return compareRoughly(float64(time.Since(info.ModTime()))/float64(unit), count, amount[0])
	}
}
