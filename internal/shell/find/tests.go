package find

import (
	"os"
	"path"
	"strings"

	"pirules/internal/shell/wildcard"
	"pirules/internal/textfile"
)

// truth is the outcome of a test. The order matters: "and" takes the least, and "or" the greatest.
type truth int

const (
	no truth = iota
	maybe
	yes
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

type test func(entry) truth

func always(outcome truth) test { return func(entry) truth { return outcome } }

func not(t test) test { return func(at entry) truth { return yes - t(at) } }

func or(a, b test) test { return not(and(not(a), not(b))) }

func and(a, b test) test {
	return func(at entry) truth {
		first := a(at)
		if first == no {
			return no
		}
		return min(first, b(at))
	}
}

// testOf returns one of find's tests, or nil if it is not known.
func testOf(name, value string) test {
	switch name {
	case "-name", "-iname":
		matches := matcher(value, name == "-iname")
		return func(at entry) truth { return matches(path.Base(at.printed)) }
	case "-path", "-ipath", "-wholename", "-iwholename":
		matches := matcher(value, strings.HasPrefix(name, "-i"))
		return func(at entry) truth { return matches(at.printed) }
	case "-type":
		return func(at entry) truth {
			if at.kind == "" {
				return maybe
			}
			return truthOf(strings.Contains(value, at.kind)) // the value may be a list, such as "f,l"
		}
	case "-empty":
		return isEmpty
	}
	return nil
}

func matcher(glob string, ignoresCase bool) func(text string) truth {
	if ignoresCase {
		matches := matcher(strings.ToLower(glob), false)
		return func(text string) truth { return matches(strings.ToLower(text)) }
	}
	pattern := wildcard.Compile(glob)
	return func(text string) truth { return truthOf(pattern.Matches(text)) }
}

func isEmpty(at entry) truth {
	info, err := os.Lstat(at.path)
	if err != nil {
		return maybe
	}
	if !info.IsDir() {
		return truthOf(info.Size() == 0)
	}
	entries, _ := textfile.ReadDir(at.path)
	return truthOf(len(entries) == 0)
}
