package pi

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/toolcall"
)

// pathsFor returns the files that a tool may take a path for. Older versions of Pi drop a leading @ and make
// spaces plain. When the version is not known, that reading counts too, unless the file exists as written.
func (v Version) pathsFor(p *project.Project, kind toolcall.Kind, written string) []string {
	older := plainSpaces(strings.TrimPrefix(written, "@"))
	readings := []string{written}
	switch {
	case v.OlderThan(keepsAtSign):
		readings = []string{older}
	case v == "" && older != written && !paths.Exists(p.Abs(written)):
		readings = append(readings, older)
	}
	var files []string
	for _, reading := range readings {
		if kind == toolcall.Write {
			files = append(files, p.Abs(reading))
		} else {
			files = append(files, FileFor(p, reading))
		}
	}
	return files
}

// FileFor returns the file that Pi's read and edit tools open for a path: the first of its spellings that exists.
func FileFor(p *project.Project, written string) string {
	first := p.Abs(written)
	if len(first) > paths.MaxLength || paths.Exists(first) {
		return first
	}
	for _, spelling := range slices.Concat(spellings(written), spellings(plainSpaces(written))) {
		path := p.Abs(spelling)
		if path != first && paths.Exists(path) {
			return path
		}
	}
	return first
}

// spellings returns a name, and the ways in which macOS may have written it.
func spellings(name string) []string {
	screenshot := name
	for _, half := range []string{"AM.", "PM.", "am.", "pm."} {
		screenshot = strings.ReplaceAll(screenshot, " "+half, "\u202f"+half)
	}
	decomposed := norm.NFD.String(name)
	return []string{name, screenshot, decomposed, curly(name), curly(decomposed)}
}

func curly(name string) string { return strings.ReplaceAll(name, "'", "\u2019") }

// plainSpaces turns the Unicode spaces that Pi knows into ordinary ones.
func plainSpaces(path string) string {
	return strings.Map(func(r rune) rune {
		isTypographic := r >= 0x2000 && r <= 0x200A
		if isTypographic || strings.ContainsRune("\u00a0\u202f\u205f\u3000", r) {
			return ' '
		}
		return r
	}, path)
}
