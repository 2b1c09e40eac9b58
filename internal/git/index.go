package git

import (
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"

	"pirules/internal/paths"
	"pirules/internal/textfile"
)

// Past these sizes, reading costs more than it saves.
const (
	maxIndexSize = 8 << 20
	maxBlobSize  = 8 << 20
)

// The layout of the index's file, and of an entry in it.
const (
	header        = "DIRC\x00\x00\x00\x02" // a skip-worktree mark makes it version 3
	firstEntryAt  = len(header) + 4
	modeAt        = 24
	flagsAt       = 60
	nameAt        = 62
	longestName   = 0xffe // the flags' higher bits mark assume-unchanged files and conflicts
	submoduleMode = 0o160000
)

// sizeOf returns the length of an entry's name, and of the whole entry, which one to eight NULs end.
func sizeOf(entry []byte) (name, whole int) {
	name = int(binary.BigEndian.Uint16(entry[flagsAt:]))
	return name, (nameAt + name + 8) &^ 7
}

// Index spares git processes, by reading the file that gitformat-index(5) describes. It knows only the default
// form of that file, and whatever it cannot settle it leaves to git.
type Index struct {
	Root string

	read    bool
	entries []byte // nil unless the index is plain
	staged  bool   // something may have been staged since the last commit
}

// isPlain reports an index in the default form, with no submodule and no file that git is told not to look at.
func (x *Index) isPlain() bool {
	if !x.read {
		x.read = true
		data, _ := textfile.ReadBytes(x.path(), maxIndexSize)
		entries, extensions := splitPlainIndex(data)
		x.entries = entries
		x.staged = !matchesTree(extensions)
	}
	return x.entries != nil
}

func (x *Index) path() string { return filepath.Join(Dir(x.Root), "index") }

// HasCommitted reports whether a file's content is in the tree that the index last matched. That is the last commit's,
// except after such commands as `git reset --soft`. It says no with anything staged since, and for a file whose line
// ends git converts.
func (x *Index) HasCommitted(path string) bool {
	name, inside := paths.Within(x.Root, path)
	file, errFile := os.Stat(path)
	index, errIndex := os.Stat(x.path())
	if !inside || errFile != nil || errIndex != nil || file.ModTime().After(index.ModTime()) {
		return false
	}
	if !x.isPlain() || x.staged {
		return false
	}
	// An entry ends with its blob's id, flags that hold only the name's length, and the name.
	ending := blobID(path)
	if ending == nil {
		return false
	}
	ending = binary.BigEndian.AppendUint16(ending, uint16(len(name)))
	return bytes.Contains(x.entries, append(ending, name+"\x00"...))
}

// TrackedFolders returns, by absolute path, each folder below the top that has a tracked file in or below it.
func (c *Client) TrackedFolders(index *Index) ([]string, error) {
	var folders []string
	seen := map[string]bool{}
	addAbove := func(name []byte) {
		for {
			end := bytes.LastIndexByte(name, '/')
			if end < 0 || seen[string(name[:end])] {
				return
			}
			name = name[:end]
			seen[string(name)] = true
			folders = append(folders, filepath.Join(index.Root, filepath.FromSlash(string(name))))
		}
	}
	if !index.isPlain() {
		output, err := c.Output(index.Root, "ls-files", "-z")
		for name := range bytes.SplitSeq(output, []byte{0}) {
			addAbove(name)
		}
		return folders, err
	}
	for entries := index.entries[firstEntryAt:]; len(entries) > 0; {
		nameLength, size := sizeOf(entries)
		addAbove(entries[nameAt : nameAt+nameLength])
		entries = entries[size:]
	}
	return folders, nil
}

// blobID returns the id that git would give a file's content, or nil.
func blobID(path string) []byte {
	content, err := textfile.ReadBytes(path, maxBlobSize)
	if err != nil {
		return nil
	}
	blob := sha1.New()
	fmt.Fprintf(blob, "blob %d\x00", len(content))
	blob.Write(content)
	return blob.Sum(nil)
}

// splitPlainIndex returns a plain index's entries and what follows them. For any other it returns nil.
func splitPlainIndex(data []byte) (entries, extensions []byte) {
	offset := firstEntryAt
	if len(data) < offset || !bytes.HasPrefix(data, []byte(header)) {
		return nil, nil
	}
	for range binary.BigEndian.Uint32(data[len(header):]) {
		entry := data[offset:]
		if len(entry) < nameAt {
			return nil, nil
		}
		nameLength, size := sizeOf(entry)
		if nameLength > longestName || size > len(entry) || bytes.IndexByte(entry[nameAt:], 0) != nameLength {
			return nil, nil
		}
		if binary.BigEndian.Uint32(entry[modeAt:]) == submoduleMode {
			return nil, nil
		}
		offset += size
	}
	if bytes.HasPrefix(data[offset:], []byte("link")) {
		return nil, nil // most entries are in another file
	}
	return data[:offset], data[offset:]
}

// matchesTree reports whether nothing has been staged since the index was last a commit's tree. The index caches
// that tree, and staging sets the count at the cache's top to -1.
func matchesTree(extensions []byte) bool {
	// After the signature come four bytes of size, and the top folder's empty name.
	const countAt = 9
	return len(extensions) > countAt && bytes.HasPrefix(extensions, []byte("TREE")) && extensions[countAt] != '-'
}
