// Package project finds the folders that a call concerns.
package project

import (
	"cmp"
	"fmt"
	"os/user"
	"path/filepath"
	"runtime"

	"pirules/internal/git"
	"pirules/internal/paths"
)

// Env looks up an environment variable, as os.LookupEnv does.
type Env func(name string) (string, bool)

// Get returns a variable's value, or "" when it is unset.
func (e Env) Get(name string) string {
	value, _ := e(name)
	return value
}

// Project is where a call happens. All its paths are absolute.
type Project struct {
	Dir      string // the working folder, as given
	RealDir  string // Dir without links
	Root     string // the nearest git root, else RealDir
	Home     string // "" when the user has none
	AgentDir string // Pi's agent folder; "" when it cannot be known
	Env      Env

	realDirs map[string]string
}

// Open describes the project around dir. An empty dir is the process's own.
func Open(dir string, env Env) (*Project, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("finding the working folder: %w", err)
	}
	p := Project{Home: homeDir(env), Env: env}.At(dir)
	p.AgentDir = cmp.Or(p.EnvDir("PI_CODING_AGENT_DIR"), p.InHome(".pi", "agent"))
	return p, nil
}

// At returns the same user's project around another absolute folder.
func (p Project) At(dir string) *Project {
	p.realDirs = map[string]string{}
	p.Dir, p.RealDir = dir, p.RealFolder(dir)
	p.Root = cmp.Or(git.Root(p.RealDir), p.RealDir)
	return &p
}

// homeDir follows Node's os.homedir, so that Pi and pirules agree when HOME is unset.
func homeDir(env Env) string {
	name := "HOME"
	if runtime.GOOS == "windows" {
		name = "USERPROFILE"
	}
	if home := env.Get(name); home != "" {
		return filepath.Clean(home)
	}
	if account, err := user.Current(); err == nil {
		return account.HomeDir
	}
	return ""
}

// InHome joins names to the home folder, or returns "" when there is none.
func (p *Project) InHome(names ...string) string {
	return paths.Join(p.Home, names...)
}

// EnvDir returns the folder that a variable names, or "" when it is unset.
func (p *Project) EnvDir(name string) string {
	if value := p.Env.Get(name); value != "" {
		return p.Abs(value)
	}
	return ""
}

// StateDir returns the folder of state files and the audit log, or "" when it cannot be known.
func (p *Project) StateDir() string {
	return paths.Join(p.AgentDir, "pirules")
}

// BridgeDir returns where the bridge is installed for the user, or else for the project.
func (p *Project) BridgeDir(forUser bool) string {
	if forUser {
		return paths.Join(p.AgentDir, "extensions", "pirules")
	}
	return paths.Join(p.Root, ".pi", "extensions", "pirules")
}

// Display shortens a path for people: relative to the repository, else under "~".
func (p *Project) Display(path string) string {
	if rel, ok := paths.Within(p.Root, path); ok {
		return rel
	}
	if rel, ok := paths.Within(p.Home, path); ok {
		return "~/" + rel
	}
	return path
}
