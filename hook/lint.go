package hook

import (
	"path/filepath"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/filetree"
	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/rules"
	"pirules/steering"
)

// Lint checks a project's rules and guards, and with withUser the user's too.
// It returns the findings, and how many files it has read.
func Lint(p *project.Project, withUser bool) ([]*diag.Diagnostic, int) {
	tree := filetree.Walk(p.Root)
	found, checked := rules.Lint(p, tree, withUser)
	var configs []string
	for file := range tree.Candidates(steering.ConfigName) {
		// Pi can start in any folder, and then reads the file that is there.
		if path := filepath.Join(p.Root, file); filepath.Base(path) == steering.ConfigName {
			configs = append(configs, path)
		}
	}
	if configs = git.NotIgnored(p.Root, configs); withUser {
		configs = append(configs, steering.GlobalFiles(p)...)
	}
	for _, path := range configs {
		if paths.Exists(path) {
			found, checked = append(found, steering.Lint(p, path)...), checked+1
		}
	}
	return diag.Sort(found), checked
}

// Concerning keeps the findings about the given files, or about files in the given folders.
func Concerning(p *project.Project, findings []*diag.Diagnostic, paths []string) []*diag.Diagnostic {
	named := map[string]bool{}
	for _, path := range paths {
		for _, name := range p.Spellings(p.Abs(path)) {
			named[name] = true
		}
	}
	return slices.DeleteFunc(findings, func(d *diag.Diagnostic) bool {
		for _, name := range append(p.Spellings(d.File), d.Related) {
			for ; name != "" && name != filepath.Dir(name); name = filepath.Dir(name) {
				if named[name] {
					return false
				}
			}
		}
		return true
	})
}
