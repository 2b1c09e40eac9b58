package steering

import (
	"os"
	"path/filepath"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/textfile"
)

// Trust is Pi's verdict on a project.
type Trust bool

// An untrusted project's files can only add guards.
const (
	Trusted   Trust = true
	Untrusted Trust = false
)

// Texts holds the content of config files, by path.
type Texts map[string]string

// Load reads the config files that apply in a project's working folder. A file that is in lastSeen and no longer
// on disk stays in force, so that a command such as `git stash -u` cannot take the guards away.
func Load(p *project.Project, trust Trust, lastSeen Texts) *Policy {
	reader := fileReader{project: p, lastSeen: lastSeen, onDisk: paths.Exists}
	return reader.load(trust)
}

// Recall returns the policy that some files once gave, whatever is on disk now.
func Recall(p *project.Project, trust Trust, texts Texts) *Policy {
	reader := fileReader{project: p, lastSeen: texts, onDisk: func(string) bool { return false }}
	return reader.load(trust)
}

// GlobalFiles returns where the global file is looked for. The second place is the one that
// pi-steering-hooks reads wherever the agent folder is, so that an existing file keeps its meaning.
func GlobalFiles(p *project.Project) []string {
	return slices.Compact([]string{paths.Join(p.AgentDir, ConfigName), p.InHome(".pi", "agent", ConfigName)})
}

// projectFiles returns where a project's files of one name are looked for: at its root, then in each folder down to dir.
func projectFiles(root, dir, name string) []string {
	var files []string
	for folder := range paths.Ancestors(dir) {
		if paths.Contains(root, folder) {
			files = append(files, filepath.Join(folder, name))
		}
	}
	slices.Reverse(files)
	return files
}

// fileReader collects config files, outermost first.
type fileReader struct {
	project  *project.Project
	lastSeen Texts
	onDisk   func(path string) bool

	files       []*File
	claude      []*File
	unrunHooks  []string
	diagnostics []*diag.Diagnostic
}

func (r *fileReader) load(trust Trust) *Policy {
	r.readGlobal()
	r.readProject(r.project.RealDir)
	for _, path := range ClaudeFiles(r.project) {
		r.readClaude(path)
	}
	return r.policy(trust)
}

func (r *fileReader) policy(trust Trust) *Policy {
	policy := &Policy{
		Trust:       trust,
		Files:       r.files,
		claude:      r.claude,
		UnrunHooks:  r.unrunHooks,
		Diagnostics: r.diagnostics,
		misplaced:   paths.Join(r.project.Root, ".pi", ConfigName),
	}
	policy.stack(r.project)
	return policy
}

func (r *fileReader) readGlobal() {
	for _, path := range GlobalFiles(r.project) {
		// The user's globs start from whichever repository they are working in.
		file := r.read(path, r.project.Root, r.onDisk(path))
		if file != nil {
			file.Global = true
			r.diagnostics = append(r.diagnostics, file.ignoredNotify()...)
			r.files = append(r.files, file)
			return
		}
	}
}

func (r *fileReader) readProject(dir string) {
	for _, path := range projectFiles(r.project.Root, dir, ConfigName) {
		isOnDisk := r.onDisk(path)
		if isOnDisk && !r.belongsToProject(path) {
			continue
		}
		file := r.read(path, filepath.Dir(path), isOnDisk)
		if file != nil {
			r.diagnostics = append(r.diagnostics, file.ignoredNotify()...)
			r.files = append(r.files, file)
		}
	}
}

// belongsToProject rules out the global file, and a link that leads out of the repository.
// Through such a link, a clone could have any of the user's files read, and parts of it quoted.
func (r *fileReader) belongsToProject(path string) bool {
	// The folder is free of links, so only the file itself can be one.
	target := path
	_, err := os.Readlink(path)
	if err == nil {
		target = paths.Real(path)
	}
	isSame := func(file *File) bool { return file.Global && paths.Real(file.Path) == target }
	if slices.ContainsFunc(r.files, isSame) {
		return false
	}
	if paths.Contains(r.project.Root, target) {
		return true
	}
	outside := diag.Position{File: path}.Warnf("link", "ignored, because it leads outside the repository").
		Fixf("copy what it links to into the repository, or make that your global %s", ConfigName)
	r.diagnostics = append(r.diagnostics, outside)
	return false
}

// read returns the file at path, or nil when there is none that holds anything for pirules.
func (r *fileReader) read(path, base string, isOnDisk bool) *File {
	text, unreadable := r.textOf(path, isOnDisk)
	switch {
	case unreadable != nil:
		return &File{Path: path, fault: unreadable}
	case text == "":
		return nil
	}
	isSurelyOurs := r.lastSeen[path] != "" || slices.Contains(GlobalFiles(r.project), path)
	file, doubts := parseFile(path, text, base, isSurelyOurs)
	r.diagnostics = append(r.diagnostics, doubts...)
	if file != nil {
		file.Gone = !isOnDisk
	}
	return file
}

// textOf returns what a file holds or, if it is not on disk, what the session last saw in it.
func (r *fileReader) textOf(path string, isOnDisk bool) (string, *diag.Diagnostic) {
	if !isOnDisk {
		return r.lastSeen[path], nil
	}
	text, err := textfile.Read(path)
	if err != nil {
		return "", textfile.Unreadable(path, err)
	}
	return text, nil
}
