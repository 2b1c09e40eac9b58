package shell

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"pirules/internal/paths"
)

// MaxEntries is how many files and folders are looked at to expand one path.
const MaxEntries = 200_000

// Why a path cannot be expanded.
var (
	ErrUnknown = errors.New("the files are known only once the command runs")
	ErrTooMany = errors.New("it covers more than the limit of 200,000 files and folders")
)

// Expand returns the paths that a resolved word stands for, as the system writes them. A path without
// wildcards is returned whether or not it exists. Wildcards are matched against the disk as bash does, so
// they skip names that start with a dot. A variable that nothing sets expands to nothing, and a
// fresh path stands for no file that exists yet.
func (w Word) Expand() ([]string, error) {
	return new(lister).expand(w)
}

// lister reads folders, and counts their entries against MaxEntries.
type lister struct{ seen int }

// list returns a folder's entries. A folder that cannot be read has none, for the command as for us.
func (l *lister) list(dir string) ([]fs.DirEntry, error) {
	if !paths.IsDir(dir) {
		return nil, nil // opening a named pipe would wait for ever
	}
	entries, _ := os.ReadDir(dir)
	l.seen += 1 + len(entries)
	if l.seen > MaxEntries {
		return nil, ErrTooMany
	}
	return entries, nil
}

func (l *lister) expand(word Word) ([]string, error) {
	word = word.settled()
	if word.IsFresh() {
		return nil, nil
	}
	if !word.isKnown() {
		return nil, ErrUnknown
	}
	if !hasMark(word.text) {
		return []string{filepath.FromSlash(word.text)}, nil
	}
	start, _ := path.Split(beforeMark(word.text))
	matches := []string{filepath.FromSlash(start)}
	for segment := range strings.SplitSeq(word.text[len(start):], "/") {
		var err error
		matches, err = l.matchesIn(matches, segment)
		if err != nil {
			return nil, err
		}
	}
	return matches, nil
}

// matchesIn returns the entries of dirs that one segment of a path names.
func (l *lister) matchesIn(dirs []string, segment string) ([]string, error) {
	var matches []string
	pattern := patternOf(segment)
	for _, dir := range dirs {
		if !hasMark(segment) {
			file := filepath.Join(dir, segment)
			if paths.Exists(file) {
				matches = append(matches, file)
			}
			continue
		}
		entries, err := l.list(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if matchesName(pattern, entry.Name()) {
				matches = append(matches, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return matches, nil
}

// settled returns a path as the command will get it: with the environment's values, and without unset variables.
func (w Word) settled() Word {
	text := w.opened()
	if strings.Contains(text, unset) {
		text = clean(Word{text}.WithoutUnset().text)
	}
	return Word{text}
}

// mayName reports whether a path with wildcards or unknown parts may be the given one or, if deep, a folder above it.
func (w Word) mayName(file string, deep bool) bool {
	word, file := w.settled(), filepath.ToSlash(file)
	if word.IsFresh() {
		return false
	}
	if !word.isKnown() {
		// An unknown folder, as in "$(pick)/a", may be the one that it is named from.
		nearest := strings.ReplaceAll(word.text, "/"+unknown+"/", "/")
		return mayMatch(word.text, file, deep) || nearest != word.text && mayMatch(nearest, file, deep)
	}
	if !hasMark(word.text) {
		below, ok := paths.Within(filepath.FromSlash(word.text), filepath.FromSlash(file))
		if deep {
			return ok
		}
		return below == "."
	}
	segments := strings.Split(strings.TrimSuffix(word.text, "/"), "/")
	parts := strings.Split(strings.TrimSuffix(file, "/"), "/")
	if len(parts) < len(segments) {
		return false
	}
	for i, segment := range segments {
		if segment != parts[i] && !matchesName(patternOf(segment), parts[i]) {
			return false
		}
	}
	return deep || len(parts) == len(segments)
}

// mayMatch is mayName for marked text in which a star, too, may stand for any text.
func mayMatch(text, file string, deep bool) bool {
	pattern := patternOf(text)
	return matchesText(pattern, file) || deep && matchesText(pattern+"/*", file)
}

// patternOf turns marked text into a pattern for path.Match, in which an unknown part is a star.
func patternOf(text string) string {
	text = replaceMarks(text, func(mark, _ string) string {
		if mark == wild {
			return wild
		}
		return wild + "*"
	})
	var pattern strings.Builder
	for text != "" {
		rest, isWild := strings.CutPrefix(text, wild)
		class, length := bracketClass(rest, isWild)
		switch {
		case length > 0:
			pattern.WriteString(class)
		case isWild && startsWithAny(rest, "*?"):
			length = 1
			pattern.WriteByte(rest[0])
		case !isWild:
			length = 1
			if startsWithAny(rest, `*?[\`) {
				pattern.WriteByte('\\')
			}
			pattern.WriteByte(rest[0])
		}
		text = rest[length:]
	}
	return pattern.String()
}

// bracketClass translates the class, such as [!a-z], that text starts with, and returns its length in text.
// The length is 0 when there is none.
func bracketClass(text string, isWild bool) (class string, length int) {
	const longest = 64
	if !isWild || !strings.HasPrefix(text, "[") {
		return "", 0
	}
	text = text[:min(len(text), longest)]
	class, start := "[", 1
	if startsWithAny(text[1:], "!^") {
		class, start = "[^", 2
	}
	for i := start; i < len(text); i++ {
		c := text[i]
		atEdge := i == start || strings.HasPrefix(text[i+1:], "]")
		switch {
		case c == ']' && i > start:
			return class + "]", i + 1
		case strings.HasPrefix(text[i:], wild):
			i += len(wild) - 1
		case strings.HasPrefix(text[i:], "[:") && strings.Contains(text[i:], ":]"):
			name, _, _ := strings.Cut(text[i+1:], "]")
			class += namedClass(strings.Trim(name, ":"))
			i += len(name) + 1
		case c == '-' && atEdge, c == ']', c == '\\':
			class += `\` + text[i:i+1]
		default:
			class += text[i : i+1]
		}
	}
	return "", 0
}

func namedClass(name string) string {
	switch name {
	case "digit":
		return "0-9"
	case "upper":
		return "A-Z"
	case "lower":
		return "a-z"
	case "alpha":
		return "a-zA-Z"
	case "alnum", "xdigit":
		return "a-zA-Z0-9"
	}
	return " -~"
}

// markWildcards marks every wildcard in unquoted text.
func markWildcards(text string) string {
	if !strings.ContainsAny(text, "*?[") {
		return text
	}
	for _, wildcard := range []string{"*", "?", "["} {
		text = strings.ReplaceAll(text, wild+wildcard, wildcard)
		if wildcard != "[" || strings.Contains(text, "]") {
			text = strings.ReplaceAll(text, wildcard, wild+wildcard)
		}
	}
	return text
}

// matchesName matches one name as bash does: only a dot in the pattern matches the dot that starts a name.
func matchesName(pattern, name string) bool {
	if strings.HasPrefix(name, ".") && !strings.HasPrefix(pattern, ".") {
		return false
	}
	return matchesText(pattern, name)
}

// matchesText matches with no special meaning for dots or slashes. A malformed pattern matches nothing.
func matchesText(pattern, text string) bool {
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(text, "/", "\x00"))
	return matched
}

// withDotFiles returns a word that ends in a wildcard, and the word for the dot files that it would skip.
func withDotFiles(word Word) []Word {
	folder, name := path.Split(word.text)
	if !strings.HasPrefix(name, wild+"*") {
		return []Word{word}
	}
	return []Word{word, {folder + "." + name}}
}
