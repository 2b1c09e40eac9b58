package rules

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/textfile"
	"pirules/rules/header"
)

// MaxFiles bounds the rule files that one call reads.
const MaxFiles = 10_000

// source is one rules folder.
type source struct {
	layout
	dir    string
	inRepo bool // links must stay inside the repository
}

// sources returns the rules folders that govern base. The user's govern the repository's root.
func (c *Catalog) sources(base string) (sources []source) {
	for _, configured := range c.config.Sources {
		s := source{layout: configured.layout()}
		switch {
		case configured.Scope == repoScope:
			s.dir = filepath.Join(base, s.layout.dir)
			// When Pi runs in the home folder, its rules are still the user's.
			s.inRepo = s.dir != userDir(c.project, s.layout)
		case base == c.project.Root:
			s.dir = userDir(c.project, s.layout)
		}
		if s.dir != "" && !slices.ContainsFunc(sources, func(other source) bool { return other.dir == s.dir }) {
			sources = append(sources, s)
		}
	}
	return sources
}

// discover lists the rules that govern base, settles their names and reads their headers.
func (c *Catalog) discover(base string) []*Rule {
	if stray := filepath.Join(base, ".pi", ConfigName); base != c.project.Root && paths.Exists(stray) {
		c.report(diag.Position{File: stray}.Warnf("misplaced", "ignored, because only the repository's root has a %s", ConfigName).
			Fixf("move its settings to %s", c.project.Display(RepoConfig(c.project))))
	}
	var rules []*Rule
	for _, s := range c.sources(base) {
		if !paths.Exists(s.dir) {
			continue
		}
		w := walker{catalog: c, source: s, base: base}
		w.folder(s.dir, true)
		if c.files > MaxFiles {
			c.report(diag.Position{File: s.dir}.Errorf("limit", "no rules load: there are more than the limit of %d rule files", MaxFiles).
				Fixf("move what is not a rule out of the rules folders"))
			c.broken = true
			return nil
		}
		slices.SortFunc(w.rules, func(a, b *Rule) int { return strings.Compare(filepath.ToSlash(a.Path), filepath.ToSlash(b.Path)) })
		rules = append(rules, w.rules...)
	}
	c.settleNames(rules)
	settleLinks(rules)
	readHeaders(rules)
	for _, rule := range rules {
		c.report(rule.Skipped)
		c.Diagnostics = append(c.Diagnostics, rule.doubts...)
	}
	return rules
}

// settleNames lets the first file of each name win. Across sources that is intended, and quiet.
func (c *Catalog) settleNames(rules []*Rule) {
	first := make(map[string]*Rule, len(rules))
	for _, rule := range rules {
		winner, taken := first[rule.name]
		if taken && winner.optIn {
			winner.readHeader()
		}
		switch {
		case rule.Skipped != nil:
		// Another tool's file that waits to be asked for must not keep a rule from loading.
		case !taken || winner.optIn && winner.Loading == header.OnRequest:
			first[rule.name] = rule
		default:
			rule.ShadowedBy = winner
			if winner.dir == rule.dir && !sameText(winner.Path, rule.Path) {
				rule.Skipped = diag.Position{File: rule.Path}.
					Errorf("same-name", "rule skipped: %s has the same name and comes first", c.project.Display(winner.Path)).
					Fixf(`rename one of them, or set "names": "path" in .pi/%s`, ConfigName)
				rule.Skipped.Related = winner.Path
			}
		}
	}
}

// settleLinks lets a file that several sources link to load once. An ignored link to another source's rule loses nothing.
func settleLinks(rules []*Rule) {
	if !slices.ContainsFunc(rules, func(r *Rule) bool { return r.target != "" }) {
		return
	}
	loading := map[string]*Rule{}
	for _, linked := range []bool{false, true} {
		for _, rule := range rules {
			file := cmp.Or(rule.target, rule.Path)
			switch winner := loading[file]; {
			case linked != (rule.target != ""):
			case winner != nil && (rule.Skipped == nil || winner.dir != rule.dir):
				rule.ShadowedBy, rule.Skipped = winner, nil
			case rule.stands():
				loading[file] = rule
			}
		}
	}
}

func sameText(a, b string) bool {
	first, err := textfile.Read(a)
	second, _ := textfile.Read(b)
	return err == nil && first == second
}

// readHeaders reads the rules that may load. Threads take them one at a time, because a new thread starts late.
func readHeaders(rules []*Rule) {
	var next atomic.Int64
	var unread sync.WaitGroup
	unread.Add(len(rules))
	read := func() {
		for i := next.Add(1) - 1; i < int64(len(rules)); i = next.Add(1) - 1 {
			if rule := rules[i]; rule.stands() {
				rule.readHeader()
			}
			unread.Done()
		}
	}
	const worthAThread = 12
	for range min(len(rules)/worthAThread, runtime.GOMAXPROCS(0)-1) {
		go read()
	}
	read()
	unread.Wait()
}

// escapes returns an error when a repository's path leads, through links, out of the repository.
func (c *Catalog) escapes(name string) *diag.Diagnostic {
	if paths.Contains(c.project.Root, paths.Real(name)) {
		return nil
	}
	return diag.Position{File: name}.Warnf("link", "ignored, because it leads outside the repository").
		Fixf("copy what it links to into the repository, or keep those rules in a user source such as ~/.claude/rules")
}

// walker lists the rule files of one source.
type walker struct {
	catalog *Catalog
	source
	base    string
	rules   []*Rule
	links   int      // how many the walk has gone through, below the rules folder
	visited []string // real folders, so that a loop of links ends
}

// add lists a file, which cannot load if skipped is set.
func (w *walker) add(name string, skipped *diag.Diagnostic) {
	rule := &Rule{Path: name, Base: w.base, Skipped: skipped, dir: w.dir, optIn: w.optIn}
	if skipped == nil {
		rule.name, _ = paths.Within(w.dir, name[:len(name)-len(w.suffix)])
		if w.catalog.config.Names != byPath {
			rule.name = path.Base(rule.name)
		}
	}
	if w.links > 0 {
		rule.target = paths.Real(name)
	}
	w.rules = append(w.rules, rule)
	w.catalog.files++
}

func (w *walker) folder(dir string, viaLink bool) {
	if viaLink {
		target := paths.Real(dir)
		if fault := w.escapes(dir); fault != nil {
			w.add(dir, fault)
			return
		}
		if slices.Contains(w.visited, target) {
			w.add(dir, diag.Position{File: dir}.Warnf("link", "ignored, because it leads to a folder that is already read").Fixf("remove the link"))
			return
		}
		w.visited = append(w.visited, target)
	}
	entries, err := textfile.ReadDir(dir)
	if err != nil {
		w.add(dir, textfile.Unreadable(dir, err).Fixf("make it a readable folder, or remove it"))
	}
	for _, entry := range entries {
		if w.catalog.files > MaxFiles {
			return
		}
		w.entry(dir+string(filepath.Separator)+entry.Name(), entry)
	}
}

func (w *walker) entry(name string, entry fs.DirEntry) {
	base := strings.ToLower(entry.Name())
	isRule := strings.HasSuffix(base, w.suffix) && len(base) > len(w.suffix)
	switch {
	case base == ".git" || strings.HasPrefix(base, "._") || strings.HasPrefix(base, ".#"):
		// Kept by git, by macOS and by Emacs.
	case entry.IsDir():
		w.folder(name, false)
	case entry.Type()&fs.ModeSymlink != 0:
		w.links++
		w.link(name, isRule)
		w.links--
	case isRule:
		w.add(name, nil)
	case slices.Contains(strings.Fields(".md .mdc .mdx .markdown"), path.Ext(base)) && base != "readme.md":
		w.add(name, diag.Position{File: name}.Warnf("extension", "ignored, because rules in this folder end in %s", w.suffix).
			Fixf("rename it, or move it out of the rules folder"))
	}
}

func (w *walker) link(name string, isRule bool) {
	info, err := os.Stat(name)
	isDir := err == nil && info.IsDir()
	follow := w.catalog.config.FollowSymlinks
	switch {
	case err == nil && !isDir && !isRule:
	case follow == nil || !*follow:
		w.add(name, diag.Position{File: name}.Warnf("link", "ignored, because it is a symbolic link").
			Fixf(`set "followSymlinks": true in .pi/%s, or copy the file`, ConfigName))
	case err != nil:
		w.add(name, textfile.Unreadable(name, err).Fixf("mend the link, or remove it"))
	case isDir:
		w.folder(name, true)
	default:
		w.add(name, w.escapes(name))
	}
}

func (w *walker) escapes(name string) *diag.Diagnostic {
	if !w.inRepo {
		return nil
	}
	return w.catalog.escapes(name)
}
