package pi

import (
	"pirules/internal/jsonc"
	"pirules/internal/paths"
	"pirules/internal/project"
)

// SavedTrust returns the decision about the working folder that the user has saved in Pi. The nearest one stands.
func SavedTrust(p *project.Project) (trusted, isSaved bool) {
	var saved map[string]*bool
	file, _ := jsonc.Read(paths.Join(p.AgentDir, "trust.json")) // Pi itself reports a file that is broken
	if file != nil {
		file.Decode("", &saved)
	}
	for dir := range paths.Ancestors(p.RealDir) {
		if saved[dir] != nil {
			return *saved[dir], true
		}
	}
	return false, false
}
