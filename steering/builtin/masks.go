package builtin

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/textfile"
	"pirules/internal/tree"
	"pirules/steering/guard"
)

// This file finds the secrets that are masked in what the model is shown.

// Masks are a project's secrets at one moment. They must never be stored or logged.
type Masks struct {
	// Marks gives, by secret, the text that stands in its place.
	Marks map[string]string `json:"marks"`
	// Files gives, by path, the stamp of each file that was read or is likely to appear. The masks hold while these do.
	Files map[string]string `json:"files"`
}

// A mark is markStart, the variable's name and "]".
const markStart = "[masked:"

// FindMasks reads the secrets of the environment, and of the .env files that lie beside some known files.
// If none is known, it searches the project.
func FindMasks(p *project.Project, known []string) *Masks {
	masks := &Masks{Marks: map[string]string{}, Files: map[string]string{}}
	// Env cannot list, so the names are this process's own.
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		masks.add(name, p.Env.Get(name))
	}
	if len(known) == 0 {
		known = dotenvFiles(p)
	}
	for _, file := range known {
		folder := filepath.Dir(file)
		if _, isRead := masks.Files[filepath.Join(folder, ".env")]; isRead {
			continue
		}
		names := []string{".env", ".env.local"}
		entries, _ := textfile.ReadDir(folder) // it may be gone
		for _, entry := range entries {
			if holdsSettings(entry.Name()) && IsSecretName(entry.Name()) {
				names = append(names, entry.Name())
			}
		}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			masks.read(filepath.Join(folder, name))
		}
	}
	return masks
}

// dotenvFiles returns a project's .env files and their templates, and the files that it is likely to get.
func dotenvFiles(p *project.Project) []string {
	files := []string{filepath.Join(p.Root, ".env"), filepath.Join(p.RealDir, ".env")}
	// Such files lie near the top, where the walk begins, so one that reaches its limit has done its job.
	const deepest = 3
	walker := tree.Walker{Limit: 50_000}
	_ = walker.Walk(p.Root, func(path string, entry fs.DirEntry) error {
		name := entry.Name()
		if holdsSettings(name) && !isSample(path) {
			files = append(files, path)
		}
		depth := strings.Count(path[len(p.Root):], string(filepath.Separator))
		if depth > deepest || tree.IsRebuiltName(name) || tree.IsHistoryName(name) {
			return fs.SkipDir
		}
		return nil
	})
	return files
}

// read adds the secrets of a file of NAME=value lines. The stamp comes first, so that no change can go unnoticed.
func (m *Masks) read(path string) {
	m.Files[path] = ""
	if info, err := os.Stat(path); err == nil {
		m.Files[path] = fmt.Sprintf("%d:%d", info.Size(), info.ModTime().UnixNano())
	}
	text, _ := textfile.Read(path) // most are absent, and a Python environment is often a folder called .env
	for line := range strings.Lines(text) {
		text = text[len(line):]
		before, value, isSetting := strings.Cut(line, "=")
		// The name may follow "export", or the "#" with which a key is set aside.
		words := strings.Fields(strings.TrimLeft(before, "#"+textfile.Blanks))
		if isSetting && len(words) > 0 {
			m.add(words[len(words)-1], dotenvValue(value, text))
		}
	}
}

// dotenvValue returns the value that starts behind an "=". One in quotes may go on in the lines that follow.
func dotenvValue(start, following string) string {
	const longest = 16 << 10 // which keeps a file of unclosed quotes linear

	start = strings.TrimLeft(start, " \t")
	if start == "" || !strings.ContainsAny(start[:1], "\"'`") {
		value, _, _ := strings.Cut(strings.ReplaceAll(start, "\t", " "), " #")
		return strings.Trim(value, textfile.Blanks)
	}
	value, _, isClosed := strings.Cut(start[1:], start[:1])
	if !isClosed {
		rest, _, _ := strings.Cut(following[:min(len(following), longest)], start[:1])
		value += rest
	}
	return value
}

func (m *Masks) add(name, value string) {
	for _, secret := range secretParts(name, value) {
		m.Marks[secret] = markStart + name + "]"
	}
}

// Apply replaces each secret in a text by its mark. Of two that start alike, the longer goes first.
func (m *Masks) Apply(text string) string {
	longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
	for _, secret := range slices.SortedFunc(maps.Keys(m.Marks), longestFirst) {
		text = strings.ReplaceAll(text, secret, m.Marks[secret])
	}
	return text
}

// writesMark objects to a call that would put a mark into a file, where the secret itself should have stayed.
func writesMark(c *guard.Context) *guard.Answer {
	written := slices.Clone(c.Call.Files)
	for _, change := range c.Call.Changes {
		written = append(written, shell.File{Path: shell.Text(change.Path), Text: shell.Text(change.New)})
	}
	for _, file := range written {
		mark := newMark(file)
		if mark != "" {
			return guard.ObjectToFile(file, mark+" is no text: it stands for a secret that you are not shown. "+
				"Edit around it and leave the value as it is, or have the code read the variable.")
		}
	}
	return nil
}

// newMark returns a mark that a file gets and does not have already, as a page about masking may, or "".
func newMark(file shell.File) string {
	old := sync.OnceValue(func() string {
		text, _ := textfile.Read(file.Path.String()) // it may be new
		return text
	})
	for _, rest := range strings.Split(file.Text.String(), markStart)[1:] {
		name, _, isClosed := strings.Cut(rest, "]")
		mark := markStart + name + "]"
		if isClosed && isVariableName(name) && !strings.Contains(old(), mark) {
			return mark
		}
	}
	return ""
}
