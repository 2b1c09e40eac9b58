package doctor

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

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

// isPiSubagents is false for @tintinweb/pi-subagents and its forks, whose children load extensions unasked.
func (e extension) isPiSubagents() bool {
	isScoped := strings.HasPrefix(e.name, "@") || strings.Contains(e.source, "tintinweb")
	return e.isNamed("pi-subagents") && !isScoped
}

// checkSubagents looks for the setting without which pi-subagents' foreground children load no extensions.
func checkSubagents(p *project.Project, extensions []extension, installs []install) []Result {
	if !slices.ContainsFunc(extensions, extension.isPiSubagents) || len(installs) == 0 {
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

// checkProjectOnly reports when Pi would skip a project install in silence: it looks for one only in the working
// folder, and `pi -p` cannot ask for trust.
func checkProjectOnly(p *project.Project, installs []install) []Result {
	if len(installs) == 0 || installs[0].kind != pi.Project {
		return nil
	}
	if p.RealDir != p.Root {
		return []Result{{
			Name:   "folder",
			Status: Fault,
			Text:   "a Pi that starts in this subfolder skips the project's install, and runs without guards or rules",
			Fix:    "start Pi in " + p.Root + ", or run `pirules install` to have pirules in every folder",
		}}
	}
	if piTrusts(p) {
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
	trusted, isSaved := pi.SavedTrust(p)
	if isSaved {
		return trusted
	}
	var settings piSettings
	readJSON(paths.Join(p.AgentDir, "settings.json"), &settings)
	return settings.DefaultProjectTrust == "always"
}
