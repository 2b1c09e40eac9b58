package report

import (
	"path/filepath"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/filetree"
	"pirules/internal/git"
	"pirules/internal/jsonc"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/rules"
	"pirules/steering"
	"pirules/steering/checks"
)

// LintRequest says what to check.
type LintRequest struct {
	// Files are the files and folders to report on, as the user wrote them. With none, it is the whole repository.
	Files []string
	User  bool // also check the user's own rules and guards
	All   bool // do not fold many diagnostics of one cause into one
}

// LintResult is what lint has found.
type LintResult struct {
	Diagnostics []*diag.Diagnostic
	Checked     int      // how many files were read
	Notes       []string // about files of the request that pirules does not read
}

// Lint checks a project's rules and guards.
func Lint(p *project.Project, request LintRequest) LintResult {
	tree := filetree.Walk(p.Root)
	linter := rules.Lint(p, tree, request.User)
	configs := steeringFiles(p, tree, request)
	result := LintResult{Checked: linter.Checked + len(configs)}
	var named []string
	for _, file := range request.Files {
		named = append(named, p.Spellings(p.Abs(file))...)
		note := noteOnFile(p, linter, configs, p.Abs(file), request)
		if note != "" {
			result.Notes = append(result.Notes, file+" "+note)
		}
	}

	isNamed := func(path string) bool {
		return slices.ContainsFunc(named, func(name string) bool { return paths.Contains(name, path) })
	}
	isUnwanted := func(d *diag.Diagnostic) bool {
		isAskedFor := named == nil || isNamed(d.Related) || slices.ContainsFunc(p.Spellings(d.File), isNamed)
		return !isAskedFor || linter.Disables(d.Check)
	}
	found := slices.DeleteFunc(linter.Diagnostics, isUnwanted)
	if !request.All {
		found = rules.Fold(found, p.Display)
	}
	for _, path := range configs {
		found = append(found, slices.DeleteFunc(steering.Lint(p, path), isUnwanted)...)
		// The guards' lint has reported a broken file.
		if source, _ := jsonc.Read(path); source != nil {
			found = append(found, slices.DeleteFunc(checks.Lint(p, source, filepath.Dir(path), tree), isUnwanted)...)
		}
	}
	result.Diagnostics = diag.Sort(found)
	return result
}

// steeringFiles returns every steering.json, since Pi can start in any folder, and then reads the one that is there.
// It adds Claude Code's settings.
func steeringFiles(p *project.Project, tree *filetree.Tree, request LintRequest) []string {
	var files []string
	for _, dir := range tree.Holding(steering.ConfigName) {
		files = append(files, filepath.Join(dir, steering.ConfigName))
	}
	claude := steering.ClaudeFiles(p)
	files = append(git.NotIgnored(p.Root, files), claude[1:]...)
	if request.User {
		files = append(files, steering.GlobalFiles(p)...)
		files = append(files, claude[0])
	}
	return slices.DeleteFunc(files, func(path string) bool { return !paths.Exists(path) })
}

// noteOnFile says why a file that the user has named is not in use, or returns "". Silence would pass for a clean bill.
func noteOnFile(p *project.Project, linter *rules.Linter, configs []string, path string, request LintRequest) string {
	names := p.Spellings(path)
	isInUse := func(name string) bool { return linter.HasRead(name) || slices.Contains(configs, name) }
	switch {
	case !paths.Exists(path):
		return "does not exist"
	case slices.ContainsFunc(names, isInUse):
		return ""
	case !request.User && !paths.Contains(p.Root, names[0]):
		return "is not in this repository, and is not checked; --user checks the files in your home folder"
	case paths.IsDir(path):
		return ""
	case linter.CheckStray(names[0]):
		return "is in no folder that rules are read from, so it never loads; only its header is checked"
	}
	return "is not a rule or config file that pirules reads, and is not checked"
}
