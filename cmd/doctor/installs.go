package doctor

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/pi"
)

// This file checks that the bridge is installed, and that Pi would not run without it all the same.

// install is one copy of the bridge that Pi can load.
type install struct {
	kind   pi.Kind
	dir    string
	binary string // what it runs
	source string // of a package
}

func (s *setup) findInstalls() {
	if dir := s.project.BridgeDir(true); pi.Installed(dir) {
		s.installs = append(s.installs, install{kind: pi.User, dir: dir, binary: pi.BinaryIn(dir)})
	}
	for _, e := range s.extensions {
		if e.isNamed("pirules") && e.dir != "" {
			binary := filepath.Join(e.dir, pi.PackagedBinary(runtime.GOOS, runtime.GOARCH))
			s.installs = append(s.installs, install{kind: pi.Package, dir: e.dir, binary: binary, source: e.source})
		}
	}
	if dir := s.project.BridgeDir(false); pi.Installed(dir) {
		s.installs = append(s.installs, install{kind: pi.Project, dir: dir, binary: "pirules"})
	}
}

func (s *setup) checkInstalls() []Result {
	if len(s.installs) == 0 {
		return problem(Fault, "bridge", "the bridge is not installed, so Pi does not call pirules", "pirules install")
	}
	var results []Result
	for _, found := range s.installs {
		results = append(results, s.checkBridge(found)...)
	}
	return append(results, checkHook(s.project, s.installs[0].binary)...)
}

func (s *setup) checkBridge(i install) []Result {
	name := fmt.Sprintf("the %s install in %s", i.kind, s.project.Display(i.dir))
	fix := "pirules install"
	switch {
	case i.kind == pi.Package:
		return ok("bridge", "the Pi package "+i.source)
	case pi.Current(i.dir, i.kind):
		return ok("bridge", name+" is current")
	case i.kind == pi.Project:
		fix += " --project"
	}
	return problem(Fault, "bridge", name+" is not this version's", fix)
}

// isPiSubagents is false for @tintinweb/pi-subagents and its forks, whose children load extensions unasked.
func (e extension) isPiSubagents() bool {
	isScoped := strings.HasPrefix(e.name, "@") || strings.Contains(e.source, "tintinweb")
	return e.isNamed("pi-subagents") && !isScoped
}

// checkSubagents looks for the setting without which pi-subagents' foreground children load no extensions.
func (s *setup) checkSubagents() []Result {
	if !slices.ContainsFunc(s.extensions, extension.isPiSubagents) || len(s.installs) == 0 {
		return nil
	}
	// A list in the project's settings takes the place of the user's.
	p, settings := s.project, s.user
	if s.local.Subagents.DefaultSubagentOnlyExtensions != nil {
		settings = s.local
	}
	listed := slices.Concat(settings.Subagents.DefaultSubagentOnlyExtensions, settings.Subagents.DefaultExtensions)
	for _, found := range s.installs {
		if slices.ContainsFunc(listed, func(path string) bool { return paths.Contains(found.dir, p.Abs(path)) }) {
			return ok("subagents", "pi-subagents loads pirules in its children")
		}
	}
	entry, _ := json.Marshal([]string{filepath.Join(s.installs[0].dir, "index.ts")}) // plain data cannot fail
	return problem(Warning, "subagents",
		"the foreground children of pi-subagents load no extensions, so they would run without guards or rules",
		fmt.Sprintf(`in %s, set "subagents": {"defaultSubagentOnlyExtensions": %s}`, p.Display(settings.file), entry))
}

// checkProjectOnly reports when Pi would skip a project install in silence: it looks for one only in the working
// folder, and `pi -p` cannot ask for trust.
func (s *setup) checkProjectOnly() []Result {
	// With nobody to ask, the nearest saved decision stands, and else the user's default.
	trusted, isSaved := pi.SavedTrust(s.project)
	if !isSaved {
		trusted = s.user.DefaultProjectTrust == "always"
	}
	switch {
	case len(s.installs) == 0 || s.installs[0].kind != pi.Project:
	case s.project.RealDir != s.project.Root:
		return problem(Fault, "folder",
			"a Pi that starts in this subfolder skips the project's install, and runs without guards or rules",
			"start Pi in "+s.project.Root+", or run `pirules install` to have pirules in every folder")
	case !trusted:
		return problem(Warning, "trust",
			"Pi does not trust this project yet, so `pi -p` would skip its install and run without guards or rules",
			"run `pi -p --approve`, or /trust in Pi, or `pirules install` to have pirules in every project")
	}
	return nil
}
