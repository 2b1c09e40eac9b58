package doctor

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"pirules/internal/jsonc"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/textfile"
)

// extension is something that Pi loads: a package or a file named in its settings, or an entry of an extensions folder.
type extension struct {
	source string
	dir    string // a package's files, when they can be found
	name   string // a package's, if it is known
	remove string // the command that takes it out
}

// listExtensions reads the user's and the project's Pi folders. What cannot be read there is Pi's to report.
func listExtensions(p *project.Project) (found []extension) {
	for _, dir := range []string{p.AgentDir, filepath.Join(p.Dir, ".pi")} {
		remove := "pi remove "
		if dir != p.AgentDir {
			remove += "-l "
		}
		var settings struct{ Packages, Extensions []any }
		readJSON(paths.Join(dir, "settings.json"), &settings)
		for _, entry := range settings.Packages {
			if filtered, ok := entry.(map[string]any); ok {
				entry = filtered["source"]
			}
			found = append(found, newPackage(p, dir, fmt.Sprint(entry), remove))
		}
		for _, entry := range settings.Extensions {
			source := fmt.Sprint(entry)
			fix := fmt.Sprintf("delete %s from %s", source, filepath.Join(dir, "settings.json"))
			found = append(found, extension{source: source, remove: fix})
		}
		entries, _ := textfile.ReadDir(paths.Join(dir, "extensions"))
		for _, entry := range entries {
			file := filepath.Join(dir, "extensions", entry.Name())
			fix := fmt.Sprintf("mv %s %s", quote(file), quote(dir))
			found = append(found, extension{source: entry.Name(), remove: fix})
		}
	}
	return found
}

func newPackage(p *project.Project, settingsDir, source, remove string) extension {
	e := extension{source: source, remove: remove + quote(source)}
	name, isNpm := strings.CutPrefix(source, "npm:")
	switch {
	case isNpm:
		e.name = withoutVersion(name)
		e.dir = filepath.Join(settingsDir, "npm", "node_modules", e.name)
	case filepath.IsAbs(source) || strings.HasPrefix(source, "~"):
		e.dir = p.Abs(source)
	case !strings.Contains(source, ":"):
		e.dir = filepath.Join(settingsDir, source)
		e.remove = remove + quote(e.dir)
	}
	var manifest struct{ Name string }
	readJSON(paths.Join(e.dir, "package.json"), &manifest)
	e.name = cmp.Or(manifest.Name, e.name)
	return e
}

func readJSON(path string, target any) {
	if config, _ := jsonc.Read(path); config != nil {
		config.Decode("", target)
	}
}

func withoutVersion(name string) string {
	if at := strings.LastIndexByte(name, '@'); at > 0 && name[at-1] != ':' {
		return name[:at]
	}
	return name
}

func (e extension) isNamed(name string) bool {
	if e.name != "" {
		return path.Base(e.name) == name
	}
	for part := range strings.FieldsFuncSeq(e.source, func(r rune) bool { return strings.ContainsRune(`/\:@#`, r) }) {
		if strings.TrimSuffix(part, path.Ext(part)) == name {
			return true
		}
	}
	return false
}

// originals are the extensions that pirules replaces, each with what goes wrong if it stays.
var originals = []struct{ name, trouble string }{
	{"pi-rules", "rules would load twice"},
	{"pi-steering-hooks", "it would block calls that pirules allows"},
	{"pi-goal", "it takes /goal and its tools"},
}

func checkOriginals(extensions []extension) []Result {
	var results []Result
	for _, original := range originals {
		for _, e := range extensions {
			if e.isNamed(original.name) {
				text := original.name + " is installed too: " + original.trouble
				results = append(results, Result{Name: "extensions", Status: Fault, Text: text, Fix: e.remove})
			}
		}
	}
	if results == nil {
		return []Result{{Name: "extensions", Status: OK, Text: "pi-rules, pi-steering-hooks and pi-goal are not installed"}}
	}
	return results
}
