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

// settings is what doctor reads of one of Pi's settings.json.
type settings struct {
	file                 string
	Packages, Extensions []any
	DefaultProjectTrust  string
	Subagents            struct{ DefaultExtensions, DefaultSubagentOnlyExtensions []string }
}

// setup is what Pi would load in a project.
type setup struct {
	project     *project.Project
	user, local settings
	extensions  []extension
	installs    []install // of several, Pi uses the first
}

func readSetup(p *project.Project) *setup {
	s := &setup{project: p}
	s.user = s.readFolder(p.AgentDir, "pi remove ")
	s.local = s.readFolder(filepath.Join(p.Dir, ".pi"), "pi remove -l ")
	s.findInstalls()
	return s
}

// readFolder adds the extensions of the user's or the project's Pi folder. What cannot be read there is Pi's to report.
func (s *setup) readFolder(dir, remove string) settings {
	read := settings{file: paths.Join(dir, "settings.json")}
	readJSON(read.file, &read)
	for _, entry := range read.Packages {
		if filtered, isFiltered := entry.(map[string]any); isFiltered {
			entry = filtered["source"]
		}
		s.extensions = append(s.extensions, newPackage(s.project, dir, fmt.Sprint(entry), remove))
	}
	for _, entry := range read.Extensions {
		fix := fmt.Sprintf("delete %v from %s", entry, read.file)
		s.extensions = append(s.extensions, extension{source: fmt.Sprint(entry), remove: fix})
	}
	entries, _ := textfile.ReadDir(paths.Join(dir, "extensions"))
	for _, entry := range entries {
		fix := fmt.Sprintf("mv %s %s", quote(filepath.Join(dir, "extensions", entry.Name())), quote(dir))
		s.extensions = append(s.extensions, extension{source: entry.Name(), remove: fix})
	}
	return read
}

func newPackage(p *project.Project, settingsDir, source, remove string) extension {
	e := extension{source: source, remove: remove + quote(source)}
	name, isNpm := strings.CutPrefix(source, "npm:")
	switch {
	case isNpm:
		if version := strings.LastIndexByte(name, '@'); version > 0 {
			name = name[:version]
		}
		e.name = name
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

func (s *setup) checkOriginals() []Result {
	var results []Result
	for _, original := range originals {
		for _, e := range s.extensions {
			if e.isNamed(original.name) {
				text := original.name + " is installed too: " + original.trouble
				results = append(results, problem(Fault, "extensions", text, e.remove)...)
			}
		}
	}
	if results == nil {
		return ok("extensions", "pi-rules, pi-steering-hooks and pi-goal are not installed")
	}
	return results
}
