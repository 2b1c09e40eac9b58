package doctor

import (
	"fmt"
	"path/filepath"
	"runtime"

	"pirules/internal/project"
	"pirules/pi"
)

// install is one copy of the bridge that Pi can load.
type install struct {
	kind   pi.Kind
	dir    string
	binary string // what it runs
	source string // of a package
}

// findInstalls lists the installs. Of several, Pi uses the first.
func findInstalls(p *project.Project, extensions []extension) []install {
	var installs []install
	userDir, projectDir := p.BridgeDir(true), p.BridgeDir(false)
	if pi.Installed(userDir) {
		installs = append(installs, install{kind: pi.User, dir: userDir, binary: pi.BinaryIn(userDir)})
	}
	for _, e := range extensions {
		if e.isNamed("pirules") && e.dir != "" {
			binary := filepath.Join(e.dir, pi.PackagedBinary(runtime.GOOS, runtime.GOARCH))
			installs = append(installs, install{kind: pi.Package, dir: e.dir, binary: binary, source: e.source})
		}
	}
	if pi.Installed(projectDir) {
		installs = append(installs, install{kind: pi.Project, dir: projectDir, binary: "pirules"})
	}
	return installs
}

func checkInstalls(p *project.Project, installs []install) []Result {
	if len(installs) == 0 {
		const text = "the bridge is not installed, so Pi does not call pirules"
		return []Result{{Name: "bridge", Status: Fault, Text: text, Fix: "pirules install"}}
	}
	var results []Result
	for _, found := range installs {
		results = append(results, found.check(p))
	}
	return append(results, checkHook(p, installs[0].binary))
}

func (i install) check(p *project.Project) Result {
	if i.kind == pi.Package {
		return Result{Name: "bridge", Status: OK, Text: "the Pi package " + i.source}
	}
	name := fmt.Sprintf("the %s install in %s", i.kind, p.Display(i.dir))
	if pi.Current(i.dir, i.kind) {
		return Result{Name: "bridge", Status: OK, Text: name + " is current"}
	}
	fix := "pirules install"
	if i.kind == pi.Project {
		fix += " --project"
	}
	return Result{Name: "bridge", Status: Fault, Text: name + " is not this version's", Fix: fix}
}
