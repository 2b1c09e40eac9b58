package copies

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/tree"
	"pirules/internal/unsaved"
)

// Found is some files as they are now, each with the rest of its database.
type Found map[tree.Path]tree.File

// Find looks at the files at some absolute paths, whether or not they exist, and reads none.
func Find(names []string) Found {
	found := Found{}
	for _, name := range names {
		for _, path := range tree.Companions(name) {
			file := tree.Stat(path)
			if file.Exists() || path == name {
				found[tree.Path(path)] = file
			}
		}
	}
	return found
}

// Bytes returns the size of the files.
func (f Found) Bytes() (total int64) {
	for _, file := range f {
		total += file.Size
	}
	return total
}

// Keep adds the files to a record, and their content to the store as far as it fits, small files first. It reads no file
// of more than maxSize bytes. It returns why each of the others is not kept.
func (w *Writer) Keep(record *Record, found Found, maxSize int64) map[string]error {
	left := map[string]error{}
	room := int64(unsaved.MaxBytes)
	for i, path := range tree.SmallFirst(found) {
		file := found[path]
		room -= file.Size
		var err error
		switch {
		case !file.Exists():
		case room < 0 || file.Size > maxSize:
			err = unsaved.ErrTooLarge
		case i >= unsaved.MaxFiles:
			err = unsaved.ErrTooMany
		default:
			file = tree.Read(string(path), maxSize)
			file.Version, err = w.Add(string(path), file.Version)
		}
		if err != nil {
			left[string(path)] = err
		}
		record.Files = append(record.Files, File{Delta: tree.Delta{Path: path, Before: file.Version, At: file.ChangedAt()}})
	}
	slices.SortFunc(record.Files, ByPath)
	record.Folders = PrivateFolders(found)
	return left
}

// ByPath orders files.
func ByPath(a, b File) int { return strings.Compare(string(a.Path), string(b.Path)) }

// PrivateFolders records the modes around some files, so that a folder such as ~/.ssh comes back private.
func PrivateFolders(files map[tree.Path]tree.File) []Folder {
	const openToOthers fs.FileMode = 0o055
	var folders []Folder
	seen := map[string]bool{}
	for path := range files {
		for dir := range paths.Ancestors(filepath.Dir(string(path))) {
			if seen[dir] {
				break
			}
			seen[dir] = true
			info, err := os.Stat(dir)
			if err == nil && info.Mode()&openToOthers != openToOthers {
				folders = append(folders, Folder{Path: tree.Path(dir), Mode: info.Mode().Perm()})
			}
		}
	}
	return folders
}
