package steering

import (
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
	return loader{&Policy{Trust: trust, project: p}, lastSeen, paths.Exists}.load()
}

// Recall returns the policy that some files once gave, whatever is on disk now.
func Recall(p *project.Project, trust Trust, texts Texts) *Policy {
	return loader{&Policy{Trust: trust, project: p}, texts, func(string) bool { return false }}.load()
}

// GlobalFiles returns where the global file is looked for. The second place is the one that
// pi-steering-hooks reads wherever the agent folder is, so that an existing file keeps its meaning.
func GlobalFiles(p *project.Project) []string {
	return slices.Compact([]string{paths.Join(p.AgentDir, ConfigName), p.InHome(".pi", "agent", ConfigName)})
}

// loader adds config files to a policy, outermost first.
type loader struct {
	*Policy
	lastSeen Texts
	onDisk   func(path string) bool
}

func (l loader) load() *Policy {
	for _, path := range GlobalFiles(l.project) {
		if len(l.Files) == 0 {
			// The user's globs start from whichever repository they are working in.
			l.read(path, l.project.Root, true)
		}
	}
	l.readProject(l.project.RealDir)
	for _, path := range ClaudeFiles(l.project) {
		l.readClaude(path)
	}
	l.stack()
	return l.Policy
}

func (l loader) readProject(dir string) {
	for _, folder := range l.project.Descent(dir) {
		l.read(filepath.Join(folder, ConfigName), folder, false)
	}
}

// read adds the steering.json at a path, if there is one that holds anything for pirules.
func (l loader) read(path, base string, isGlobal bool) {
	if !l.isNew(path, l.Files) {
		return
	}
	if outside := l.project.Escapes(path); outside != nil && !isGlobal && l.onDisk(path) {
		l.Diagnostics = append(l.Diagnostics, outside)
		return
	}
	text, unreadable := l.textOf(path)
	file, doubts := parseFile(path, text, base, isGlobal || l.lastSeen[path] != "")
	if unreadable != nil {
		file, doubts = &File{Path: path, fault: unreadable}, nil
	}
	if file != nil {
		file.Global = isGlobal
		doubts = append(doubts, file.ignoredNotify()...)
		l.Files = append(l.Files, file)
	}
	l.Diagnostics = append(l.Diagnostics, doubts...)
}

// isNew reports a file that is there or is remembered. It rules out the user's own under another name,
// as when the home folder is the project.
func (l loader) isNew(path string, earlier []*File) bool {
	isSame := func(file *File) bool { return file.Global && l.project.Real(file.Path) == l.project.Real(path) }
	isThere := l.lastSeen[path] != "" || l.onDisk(path)
	return isThere && !slices.ContainsFunc(earlier, isSame)
}

// textOf returns what a file holds or, if it is not on disk, what the session last saw in it.
func (l loader) textOf(path string) (string, *diag.Diagnostic) {
	if !l.onDisk(path) {
		l.Gone = append(l.Gone, l.project.Display(path)+" is gone. Its guards stay in force until /reload.")
		return l.lastSeen[path], nil
	}
	text, err := textfile.Read(path)
	if err != nil {
		return "", textfile.Unreadable(path, err)
	}
	return text, nil
}
