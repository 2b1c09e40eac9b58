package rules

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/textfile"
)

// MaxFiles bounds the rule files of one rules folder.
const MaxFiles = 10_000

// folderRule is the file that makes its folder a rule, as Cursor has it. The folder gives the rule its name.
const folderRule = "rule.md"

var markdownSuffixes = []string{".md", cursorSuffix, ".mdx", ".markdown"}

// walker lists the rule files of one rules folder.
type walker struct {
	*Catalog
	folder  *folder
	at      *place
	rules   []*Rule
	links   int             // how many the walk has gone through, below the rules folder
	visited map[string]bool // real folders, so that a loop of links ends
}

// walk returns a folder's files in sorted order, with their headers unread.
func (c *Catalog) walk(f *folder, at *place) []*Rule {
	w := walker{Catalog: c, folder: f, at: at, visited: map[string]bool{}}
	w.linkedDir(f.path)
	if len(w.rules) > MaxFiles {
		c.report(diag.Position{File: f.path}.
			Errorf("limit", "no rules load from this folder: it has more than the limit of %d rule files", MaxFiles).
			Fixf("move what is not a rule out of it"))
		return nil
	}
	slices.SortFunc(w.rules, func(a, b *Rule) int {
		return strings.Compare(filepath.ToSlash(a.Path), filepath.ToSlash(b.Path))
	})
	return w.rules
}

// add lists a file, which cannot load if skipped is set.
func (w *walker) add(file string, skipped *diag.Diagnostic) {
	rule := &Rule{Path: file, Base: w.at.dir, Skipped: skipped, folder: w.folder, checkout: w.at.checkout}
	if skipped == nil {
		rule.name = w.nameOf(file)
	}
	if w.links > 0 {
		rule.target = paths.Real(file)
	}
	w.rules = append(w.rules, rule)
}

func (w *walker) nameOf(file string) string {
	name, _ := paths.Within(w.folder.path, file)
	dir, base := path.Split(name)
	if dir != "" && strings.EqualFold(base, folderRule) {
		name = path.Clean(dir)
	} else {
		name = name[:len(name)-len(w.suffixOf(base))]
	}
	if w.configOf(w.folder).Names == byPath {
		return name
	}
	return path.Base(name)
}

// suffixOf returns the ending that makes a file a rule, or "" for a file that is none.
func (w *walker) suffixOf(name string) string {
	name = strings.ToLower(name)
	for _, suffix := range []string{w.folder.suffix, cursorSuffix} {
		if strings.HasSuffix(name, suffix) && name != suffix {
			return suffix
		}
	}
	if name == folderRule {
		return path.Ext(name)
	}
	return ""
}

// linkedDir walks a folder that may be reached through a link.
func (w *walker) linkedDir(dir string) {
	target := paths.Real(dir)
	switch {
	case target != dir && w.escapes(dir):
		w.add(dir, w.project.Escapes(dir))
	case w.visited[target]:
		w.add(dir, badLink(dir, "it leads to a folder that is already read", "remove the link"))
	default:
		w.visited[target] = true
		w.dir(dir)
	}
}

func (w *walker) dir(dir string) {
	entries, err := textfile.ReadDir(dir)
	if err != nil {
		w.add(dir, textfile.Unreadable(dir, err).Fixf("make it a readable folder, or remove it"))
	}
	// In Cursor, the other files in a rule's own folder are what that rule refers to.
	isFolderRule := func(entry fs.DirEntry) bool { return strings.EqualFold(entry.Name(), folderRule) }
	if w.folder.optIn && dir != w.folder.path && slices.ContainsFunc(entries, isFolderRule) {
		isAttachment := func(entry fs.DirEntry) bool { return entry.Type().IsRegular() && w.suffixOf(entry.Name()) == "" }
		entries = slices.DeleteFunc(entries, isAttachment)
	}
	for _, entry := range entries {
		if len(w.rules) > MaxFiles {
			return
		}
		w.entry(dir+string(filepath.Separator)+entry.Name(), entry)
	}
}

func (w *walker) entry(file string, entry fs.DirEntry) {
	name := strings.ToLower(entry.Name())
	switch {
	case name == ".git" || strings.HasPrefix(name, "._") || strings.HasPrefix(name, ".#"):
		// These are kept by git, by macOS and by Emacs.
	case entry.IsDir():
		w.dir(file)
	case entry.Type()&fs.ModeSymlink != 0:
		w.links++
		w.link(file)
		w.links--
	case w.suffixOf(name) != "":
		w.add(file, nil)
	case slices.Contains(markdownSuffixes, path.Ext(name)) && name != readme:
		w.add(file, diag.Position{File: file}.
			Warnf("extension", "ignored, because rules in this folder end in %s", w.folder.suffix).
			Fixf("rename it, or move it out of the rules folder"))
	}
}

func (w *walker) link(file string) {
	info, err := os.Stat(file)
	isOtherFile := err == nil && !info.IsDir() && w.suffixOf(filepath.Base(file)) == ""
	setting := w.configOf(w.folder).FollowSymlinks
	follows := setting != nil && *setting
	switch {
	case isOtherFile:
	case err != nil:
		w.add(file, badLink(file, "it leads nowhere", "fix the link, or remove it"))
	case w.escapes(file):
		w.add(file, w.project.Escapes(file))
	case follows && info.IsDir():
		w.linkedDir(file)
	case follows:
		w.add(file, nil)
	case !w.hostHas(bodyOf(file)):
		config := cmp.Or(w.ConfigFile, RepoConfig(w.project))
		if w.folder.isUsers {
			config = UserConfig(w.project)
		}
		fix := `set "followSymlinks": true in ` + w.project.Display(config) + ", or copy the file"
		w.add(file, badLink(file, "it is a symbolic link", fix))
	}
}

func badLink(file, cause, fix string) *diag.Diagnostic {
	return diag.Position{File: file}.Warnf("link", "ignored, because %s", cause).Fixf("%s", fix)
}

func (w *walker) escapes(file string) bool {
	return !w.folder.isUsers && w.project.Escapes(file) != nil
}
