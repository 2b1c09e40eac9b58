package doctor

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/pi"
)

// This file holds the checks for ways in which Pi would run without pirules, although it is installed.

// piSettings is what these checks read of Pi's settings.json.
type piSettings struct {
	DefaultProjectTrust string
	Subagents           struct {
		DefaultExtensions             []string
		DefaultSubagentOnlyExtensions []string
	}
}

// checkSubagents looks for the setting without which pi-subagents' foreground children load no extensions.
func checkSubagents(p *project.Project, extensions []extension, installs []install) []Result {
	hasSubagents := slices.ContainsFunc(extensions, func(e extension) bool { return e.isNamed("pi-subagents") })
	if !hasSubagents || len(installs) == 0 {
		return nil
	}
	// A list in the project's settings takes the place of the user's.
	file := paths.Join(p.AgentDir, "settings.json")
	var settings, ofProject piSettings
	readJSON(file, &settings)
	projectFile := filepath.Join(p.Dir, ".pi", "settings.json")
	readJSON(projectFile, &ofProject)
	if ofProject.Subagents.DefaultSubagentOnlyExtensions != nil {
		file, settings = projectFile, ofProject
	}

	listed := slices.Concat(settings.Subagents.DefaultSubagentOnlyExtensions, settings.Subagents.DefaultExtensions)
	for _, found := range installs {
		if slices.ContainsFunc(listed, func(path string) bool { return paths.Contains(found.dir, p.Abs(path)) }) {
			return []Result{{Name: "subagents", Status: OK, Text: "pi-subagents loads pirules in its children"}}
		}
	}
	entry, _ := json.Marshal([]string{filepath.Join(installs[0].dir, "index.ts")}) // plain data cannot fail
	return []Result{{
		Name:   "subagents",
		Status: Warning,
		Text:   "the foreground children of pi-subagents load no extensions, so they would run without guards or rules",
		Fix:    fmt.Sprintf(`in %s, set "subagents": {"defaultSubagentOnlyExtensions": %s}`, p.Display(file), entry),
	}}
}

// checkPrintMode reports a project install that `pi -p` would skip in silence, because it cannot ask for trust.
func checkPrintMode(p *project.Project, installs []install) []Result {
	if len(installs) == 0 || installs[0].kind != pi.Project || piTrusts(p) {
		return nil
	}
	return []Result{{
		Name:   "trust",
		Status: Warning,
		Text:   "Pi does not trust this project yet, so `pi -p` would skip its install and run without guards or rules",
		Fix:    "run `pi -p --approve`, or /trust in Pi, or `pirules install` to have pirules in every project",
	}}
}

// piTrusts follows Pi with nobody to ask: the nearest saved decision stands, and else the user's default.
func piTrusts(p *project.Project) bool {
	trusted, isSaved := pi.SavedTrust(p.At(p.Root))
	if isSaved {
		return trusted
	}
	var settings piSettings
	readJSON(paths.Join(p.AgentDir, "settings.json"), &settings)
	return settings.DefaultProjectTrust == "always"
}
