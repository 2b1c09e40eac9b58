package pi

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/textfile"
	"pirules/state"
)

//go:embed bridge/*.ts
var bridge embed.FS

// Kind is a kind of install. It tells the bridge where its binary is.
type Kind string

// The kinds of install.
const (
	User    Kind = "user"    // beside the bridge
	Project Kind = "project" // on PATH
	Package Kind = "package" // in the package's bin folder
)

// signature starts every file of the bridge. A file without it is not ours to replace or remove.
const signature = "// Part of pirules."

// File is one file of the bridge.
type File struct {
	Name    string
	Content []byte
}

// Bridge returns the files of the bridge, with the kind of install filled in.
// The entry point is last, so that it is never there without the rest.
func Bridge(kind Kind) []File {
	const setting = "export const INSTALL: string = "
	var files []File
	entries, _ := bridge.ReadDir("bridge") // it is embedded
	for _, entry := range entries {
		content, _ := bridge.ReadFile("bridge/" + entry.Name())
		content = bytes.Replace(content, []byte(setting+`"user"`), fmt.Appendf(nil, "%s%q", setting, kind), 1)
		files = append(files, File{entry.Name(), content})
	}
	entryPoint := slices.IndexFunc(files, func(file File) bool { return file.Name == "index.ts" })
	return slices.Concat(files[entryPoint+1:], files[:entryPoint+1])
}

// BinaryName returns the name of the binary on a system, given as GOOS.
func BinaryName(system string) string {
	if system == "windows" {
		return "pirules.exe"
	}
	return "pirules"
}

// BinaryIn returns the path of the binary that a user install keeps in dir.
func BinaryIn(dir string) string { return filepath.Join(dir, BinaryName(runtime.GOOS)) }

// PackagedBinary returns where the Pi package keeps a binary. The folder has Node's names for the platform.
func PackagedBinary(system, arch string) string {
	platform := strings.NewReplacer("windows", "win32", "amd64", "x64").Replace(system + "-" + arch)
	return "bin/" + platform + "/" + BinaryName(system)
}

// Dir returns the folder of a user or a project install. A clone decides where its links lead, so a project's
// folder must really be in the repository: otherwise any folder of the user's could be written to, or emptied.
func Dir(p *project.Project, kind Kind) (string, error) {
	dir := p.BridgeDir(kind == User)
	if dir == "" {
		return "", state.ErrNoFolder
	}
	target := paths.Real(dir)
	if kind == Project && !paths.Contains(p.Root, target) {
		return "", fmt.Errorf("nothing was changed, because a link leads %s outside the repository, to %s; "+
			"remove that link, then try again", p.Display(dir), p.Display(target))
	}
	return dir, nil
}

func ours(path string) bool {
	text, _, err := textfile.ReadStart(path, 64)
	return err == nil && strings.HasPrefix(text, signature)
}

func runningBinary() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding this binary: %w", err)
	}
	return os.ReadFile(path)
}

// Install writes the bridge into dir and, for the user, a copy of this binary. Each file is replaced
// atomically, so a running Pi is not disturbed.
func Install(dir string, kind Kind) error {
	files := Bridge(kind)
	for _, file := range files {
		path := filepath.Join(dir, file.Name)
		if paths.Exists(path) && !Installed(dir) {
			return fmt.Errorf("%s was not written by pirules; move it away, then install again", path)
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if kind == User {
		if err := copyBinaryTo(BinaryIn(dir)); err != nil {
			return err
		}
	}
	for _, file := range files {
		if err := state.Replace(filepath.Join(dir, file.Name), file.Content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func copyBinaryTo(target string) error {
	binary, err := runningBinary()
	if err != nil {
		return err
	}
	// Windows lets a running program be renamed, but not replaced.
	if runtime.GOOS == "windows" {
		_ = os.Rename(target, target+".old")
	}
	return state.Replace(target, binary, 0o755)
}

// Installed reports whether dir holds a bridge, or a part of one.
func Installed(dir string) bool {
	isThere := func(file File) bool { return ours(filepath.Join(dir, file.Name)) }
	return dir != "" && slices.ContainsFunc(Bridge(User), isThere)
}

// Current reports whether dir holds just what Install would write.
func Current(dir string, kind Kind) bool {
	for _, file := range Bridge(kind) {
		// Git may have changed the line ends of a project's copy.
		text, err := textfile.Read(filepath.Join(dir, file.Name))
		if err != nil || text != string(file.Content) {
			return false
		}
	}
	if kind != User {
		return true
	}
	running, err := runningBinary()
	installed, _ := os.ReadFile(BinaryIn(dir))
	return err == nil && bytes.Equal(running, installed)
}

// Uninstall removes what Install wrote, and the folder if that leaves it empty.
func Uninstall(dir string, kind Kind) error {
	var written []string
	for _, file := range slices.Backward(Bridge(kind)) {
		path := filepath.Join(dir, file.Name)
		if ours(path) {
			written = append(written, path)
		}
	}
	if kind == User {
		written = append(written, BinaryIn(dir), BinaryIn(dir)+".old")
	}
	for _, path := range written {
		err := os.Remove(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	entries, err := os.ReadDir(dir)
	if err == nil && len(entries) == 0 {
		return os.Remove(dir)
	}
	return nil
}
