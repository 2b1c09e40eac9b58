package checks

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"pirules/internal/textfile"
)

// Content is read within these limits. Past them a file is known by its size and its time alone.
const (
	maxHashedFile  = 4 << 20
	maxHashedBytes = 32 << 20
	maxHashedFiles = 2000
)

// Stamp tells one state of a file from another. The zero value is a file that does not exist.
type Stamp struct {
	Exists  bool        `json:"exists,omitempty"`
	Mode    fs.FileMode `json:"mode,omitempty"`
	Size    int64       `json:"size,omitempty"`
	ModTime int64       `json:"time,omitempty"` // in nanoseconds since 1970
	Sum     string      `json:"sum,omitempty"`  // of the content, or "" if it was not read
}

// same goes by content where it can, since formatters and `git stash pop` rewrite files that they do not change.
func (s Stamp) same(other Stamp) bool {
	if s.Sum != "" && other.Sum != "" {
		return s.Sum == other.Sum && s.Mode == other.Mode
	}
	s.Sum, other.Sum = "", ""
	return s == other
}

// isFile reports an ordinary file. Linters refuse links, and a formatter would write to wherever one leads.
func (s Stamp) isFile() bool { return s.Exists && s.Mode.IsRegular() }

// Stamps holds the state of some files, by their paths from the project's root, with slashes.
type Stamps map[string]Stamp

// Names returns the paths in order.
func (s Stamps) Names() []string { return slices.Sorted(maps.Keys(s)) }

// Existing returns the paths of the ordinary files that exist, in order.
func (s Stamps) Existing() []string {
	return slices.DeleteFunc(s.Names(), func(name string) bool { return !s[name].isFile() })
}

func (s Stamps) same(other Stamps) bool { return maps.EqualFunc(s, other, Stamp.same) }

// unlike returns the files that other lacks, or holds in another state.
func (s Stamps) unlike(other Stamps) Stamps {
	differing := Stamps{}
	for name, stamp := range s {
		before, known := other[name]
		if !known || !before.same(stamp) {
			differing[name] = stamp
		}
	}
	return differing
}

// MarshalJSON implements json.Marshaler. It escapes the paths, since JSON would garble one that is not UTF-8.
func (s Stamps) MarshalJSON() ([]byte, error) {
	escaped := make(map[string]Stamp, len(s))
	for name, stamp := range s {
		escaped[url.PathEscape(name)] = stamp
	}
	return json.Marshal(escaped)
}

// UnmarshalJSON implements json.Unmarshaler.
func (s *Stamps) UnmarshalJSON(data []byte) error {
	var escaped map[string]Stamp
	if err := json.Unmarshal(data, &escaped); err != nil {
		return err
	}
	*s = make(Stamps, len(escaped))
	for key, stamp := range escaped {
		name, err := url.PathUnescape(key)
		if err != nil {
			return err
		}
		(*s)[name] = stamp
	}
	return nil
}

// Stamp returns the present state of files below the root. It leaves out folders.
func (s Scanner) Stamp(names []string) Stamps {
	stamps := make(Stamps, len(names))
	var hashedBytes int64
	var hashedFiles int
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		path := filepath.Join(s.Root, name)
		info, err := os.Lstat(path)
		if err != nil {
			stamps[name] = Stamp{}
			continue
		}
		if info.IsDir() {
			continue
		}
		stamp := Stamp{Exists: true, Mode: info.Mode(), Size: info.Size(), ModTime: info.ModTime().UnixNano()}
		affordable := stamp.Size <= maxHashedFile && hashedBytes < maxHashedBytes && hashedFiles < maxHashedFiles
		if stamp.isFile() && affordable {
			stamp.Sum = sumOf(path)
			hashedBytes += stamp.Size
			hashedFiles++
		}
		stamps[name] = stamp
	}
	return stamps
}

func sumOf(path string) string {
	content, err := textfile.ReadBytes(path, maxHashedFile)
	if err != nil {
		return ""
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:12])
}
