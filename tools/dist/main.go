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
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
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

type file struct {
	content []byte
	mode    int64
}

// archive is files by their names.
type archive = map[string]file

// date is fixed, so that the same source gives the same archives.
func date() time.Time { return time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC) }

func release(version, dir string) error {
	shared, err := documents()
	if err != nil {
		return err
	}
	archives, npm := map[string]archive{}, maps.Clone(shared)
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			binary, err := build(version, system, arch)
			if err != nil {
				return err
			}
			name, format := pi.BinaryName(system), ".tar.gz"
			if system == "windows" {
				format = ".zip"
			}
			files := maps.Clone(shared)
			files[name], npm[pi.PackagedBinary(system, arch)] = binary, binary
			archives[fmt.Sprintf("pirules_%s_%s_%s%s", version, system, arch, format)] = files
		}
	}
	for _, source := range pi.Bridge(pi.Package) {
		npm[source.Name] = file{source.Content, 0o644}
	}
	npm["package.json"] = file{manifest(version), 0o644}
	tarball := archive{}
	for name, content := range npm {
		tarball["package/"+name] = content
	}
	archives["pirules-"+version+".tgz"] = tarball
	return write(dir, archives)
}

func documents() (archive, error) {
	files := archive{}
	for _, glob := range []string{"README.md", "CHANGELOG.md", "LICENSE", "docs/*.*", "schema/*.json"} {
		names, _ := filepath.Glob(glob) // the patterns are valid
		for _, name := range names {
			content, err := os.ReadFile(name)
			if err != nil {
				return nil, err
			}
			files[filepath.ToSlash(name)] = file{content, 0o644}
		}
	}
	return files, nil
}

func build(version, system, arch string) (file, error) {
	scratch, err := os.MkdirTemp("", "pirules-dist")
	if err != nil {
		return file{}, err
	}
	defer os.RemoveAll(scratch)
	target := filepath.Join(scratch, "binary")
	linkerFlags := "-ldflags=-s -w -X pirules/cmd.release=" + version
	command := exec.Command("go", "build", "-trimpath", linkerFlags, "-o", target, ".")
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	if output, err := command.CombinedOutput(); err != nil {
		return file{}, fmt.Errorf("building for %s/%s: %w\n%s", system, arch, err, output)
	}
	content, err := os.ReadFile(target)
	return file{content, 0o755}, err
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

func write(dir string, archives map[string]archive) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var checksums bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(archives)) {
		var packed bytes.Buffer
		pack := writeTar
		if strings.HasSuffix(name, ".zip") {
			pack = writeZip
		}
		if err := pack(&packed, archives[name]); err != nil {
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

// The archives list files only. AddFS would add their folders too, and make those read-only.

func writeZip(out io.Writer, files archive) error {
	packed := zip.NewWriter(out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := packed.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: date()})
		if err == nil {
			_, err = entry.Write(files[name].content)
		}
		if err != nil {
			return err
		}
	}
	return packed.Close()
}

func writeTar(out io.Writer, files archive) error {
	compressed := gzip.NewWriter(out)
	packed := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		f := files[name]
		header := &tar.Header{Name: name, Size: int64(len(f.content)), Mode: f.mode, ModTime: date()}
		if err := packed.WriteHeader(header); err != nil {
			return err
		}
		if _, err := packed.Write(f.content); err != nil {
			return err
		}
	}
	return errors.Join(packed.Close(), compressed.Close())
}
