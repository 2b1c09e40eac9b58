package shell

import (
	"errors"
	"path"
	"path/filepath"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/shell/wildcard"
	"pirules/internal/tree"
)

// Why a path cannot be expanded.
var (
	ErrUnknown = errors.New("the files are known only once the command runs")
	ErrTooMany = tree.ErrTooMany
)

// Expand returns the paths that a resolved word stands for, as the system writes them. A path without
// wildcards is returned whether or not it exists. Wildcards are matched against the disk as bash does, so
// they skip names that start with a dot. A variable that nothing sets expands to nothing, and a
// fresh path stands for no file that exists yet.
func (w Word) Expand() ([]string, error) { return w.expand(new(tree.Walker)) }

func (w Word) expand(walker *tree.Walker) ([]string, error) {
	word := w.settled()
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
		matches, err = matchesIn(walker, matches, segment)
		if err != nil {
			return nil, err
		}
	}
	return matches, nil
}

// matchesIn returns the entries of dirs that one segment of a path names.
func matchesIn(walker *tree.Walker, dirs []string, segment string) ([]string, error) {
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
		entries, err := walker.List(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if pattern.MatchesName(entry.Name()) {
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
		if segment != parts[i] && !patternOf(segment).MatchesName(parts[i]) {
			return false
		}
	}
	return deep || len(parts) == len(segments)
}

// mayMatch is mayName for marked text in which a star, too, may stand for any text.
func mayMatch(text, file string, deep bool) bool {
	return patternOf(text).Matches(file) || deep && patternOf(text+"/"+unknown).Matches(file)
}

// patternOf compiles marked text, in which an unknown part is a star.
func patternOf(text string) wildcard.Pattern {
	text = replaceMarks(text, func(mark, _ string) string {
		if mark == wild {
			return wild
		}
		return wild + "*"
	})
	for _, special := range []string{`\`, "*", "?", "["} {
		text = strings.ReplaceAll(text, special, `\`+special)
	}
	return wildcard.Compile(strings.ReplaceAll(text, wild+`\`, ""))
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

// withDotFiles returns a word that ends in a wildcard, and the word for the dot files that it would skip.
func withDotFiles(word Word) []Word {
	folder, name := path.Split(word.text)
	if !strings.HasPrefix(name, wild+"*") {
		return []Word{word}
	}
	return []Word{word, {folder + "." + name}}
}
