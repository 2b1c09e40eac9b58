package shell

import (
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"pirules/internal/paths"
)

// Resolve returns the clean, absolute path of a word in dir, with slashes.
// A path that starts with a drive, such as "D:/", is absolute on every system.
func Resolve(dir, word Word) Word {
	word = Word{filepath.ToSlash(word.Reveal().text)}
	if !isAbsolute(filepath.ToSlash(word.opened())) {
		word = dir.plus("/" + word.text)
	}
	cleaned := clean(filepath.ToSlash(word.opened()))
	if runtime.GOOS == "windows" {
		cleaned = paths.OnDrive(cleaned) // Git Bash writes C:\Users as /c/Users
	}
	last := strings.LastIndex(word.text, revealed)
	if last < 0 {
		return Word{cleaned}
	}
	// Only what follows the last value of the environment may be shown.
	_, tail := cutDigits(word.text[last+markSize:])
	head, intact := strings.CutSuffix(cleaned, tail)
	if !intact {
		tail = ""
	}
	return Word{revealed + encode(head) + tail}
}

func isAbsolute(text string) bool {
	text = strings.TrimLeft(text, unset)
	return strings.HasPrefix(text, "/") || strings.HasPrefix(text, fresh) || hasDrive(text)
}

// hasDrive reports a path such as "C:" or "C:/x".
func hasDrive(text string) bool {
	drive, _, _ := strings.Cut(text, "/")
	return len(drive) == len("C:") && unicode.IsLetter(rune(drive[0])) && drive[1] == ':'
}

// clean is path.Clean, except that ".." never swallows an unknown part, a temp folder or a drive.
func clean(text string) string {
	if strings.HasPrefix(text, fresh) {
		cleaned := path.Clean(text)
		if !strings.HasPrefix(cleaned, fresh) {
			return unknown
		}
		return cleaned
	}
	if hasDrive(text) {
		return text[:len("C:")] + clean("/"+text[len("C:"):])
	}
	if (Word{text}).isKnown() {
		return path.Clean(text)
	}
	folder, _ := path.Split(beforeMark(text))
	if folder == "" {
		return text
	}
	return strings.TrimSuffix(path.Clean(folder), "/") + "/" + text[len(folder):]
}

// base returns the last name of a path.
func (w Word) base() Word { return Word{path.Base(w.text)} }

// onDisk returns a path as the system writes it, if it is certain and short enough to exist.
func (w Word) onDisk() (string, bool) {
	text, known := w.Literal()
	if !known || len(text) > paths.MaxLength {
		return "", false
	}
	return filepath.FromSlash(text), true
}

// resolveAll resolves each word in the folder that the one before it names, in linear time.
func resolveAll(dir Word, steps []Word) Word {
	path := []Word{Text(".")}
	for _, step := range steps {
		if isAbsolute(step.Reveal().opened()) {
			path = nil
		}
		path = append(path, step)
	}
	return Resolve(dir, Join(path, "/"))
}
