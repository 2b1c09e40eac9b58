//go:build dist

// Command dist builds the release archives, the Pi package and their checksums.
// Run it from the repository's root: dist <version> <folder>.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"pirules/pi"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: dist <version> <folder>")
		os.Exit(2)
	}
	if err := release(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

// put adds a file to an archive, with the folders above it. Their date is fixed, so that the same source
// gives the same archives.
func put(archive fstest.MapFS, name string, content []byte, mode fs.FileMode) {
	date := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	archive[name] = &fstest.MapFile{Data: content, Mode: mode, ModTime: date}
	if folder := path.Dir(name); folder != "." {
		put(archive, folder, nil, fs.ModeDir|0o755)
	}
}

func release(version, dir string) error {
	documents, npm := fstest.MapFS{}, fstest.MapFS{}
	for _, glob := range []string{"README.md", "CHANGELOG.md", "LICENSE", "docs/*.*", "schema/*.json"} {
		names, _ := fs.Glob(os.DirFS("."), glob) // the patterns are valid
		for _, name := range names {
			content, err := os.ReadFile(name)
			if err != nil {
				return err
			}
			put(documents, name, content, 0o644)
			put(npm, "package/"+name, content, 0o644)
		}
	}
	for _, source := range pi.Bridge(pi.Package) {
		put(npm, "package/"+source.Name, source.Content, 0o644)
	}
	put(npm, "package/package.json", manifest(version), 0o644)

	archives := map[string]fstest.MapFS{"pirules-" + version + ".tgz": npm}
	for system, format := range map[string]string{"linux": "tar.gz", "darwin": "tar.gz", "windows": "zip"} {
		for _, arch := range []string{"amd64", "arm64"} {
			binary, err := build(version, system, arch)
			if err != nil {
				return err
			}
			archive := maps.Clone(documents)
			put(archive, pi.BinaryName(system), binary, 0o755)
			put(npm, "package/"+pi.PackagedBinary(system, arch), binary, 0o755)
			archives[fmt.Sprintf("pirules_%s_%s_%s.%s", version, system, arch, format)] = archive
		}
	}
	return write(dir, archives)
}

func build(version, system, arch string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "pirules-dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	target := filepath.Join(scratch, "binary")
	linkerFlags := "-ldflags=-s -w -X pirules/cmd.release=" + version
	command := exec.Command("go", "build", "-trimpath", linkerFlags, "-o", target, ".")
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	if output, err := command.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building for %s/%s: %w\n%s", system, arch, err, output)
	}
	return os.ReadFile(target)
}

func manifest(version string) []byte {
	text, _ := json.MarshalIndent(map[string]any{ // plain data cannot fail
		"name":        "pirules",
		"version":     version,
		"description": "Rules, guards, checks and goals for the Pi coding agent",
		"license":     "MIT",
		"keywords":    []string{"pi-package"},
		"type":        "module",
		"exports":     "./index.ts",
		"pi":          map[string]any{"extensions": []string{"./index.ts"}},
		"peerDependencies": map[string]string{
			"@earendil-works/pi-ai":           "*",
			"@earendil-works/pi-coding-agent": "*",
			"@earendil-works/pi-tui":          "*",
		},
	}, "", "  ")
	return append(text, '\n')
}

func write(dir string, archives map[string]fstest.MapFS) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var checksums bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(archives)) {
		var packed bytes.Buffer
		if err := pack(&packed, name, archives[name]); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), packed.Bytes(), 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(packed.Bytes()), name)
	}
	fmt.Print(checksums.String())
	return os.WriteFile(filepath.Join(dir, "checksums.txt"), checksums.Bytes(), 0o644)
}

// pack writes files in the format that an archive's name says.
func pack(out io.Writer, name string, files fs.FS) error {
	if strings.HasSuffix(name, ".zip") {
		packed := zip.NewWriter(out)
		return errors.Join(packed.AddFS(files), packed.Close())
	}
	compressed := gzip.NewWriter(out)
	packed := tar.NewWriter(compressed)
	return errors.Join(packed.AddFS(files), packed.Close(), compressed.Close())
}
