package tree

import (
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"pirules/internal/git"
	"pirules/internal/paths"
)

// Path is an absolute path in a stored file. JSON holds only UTF-8, so any other is stored as a quoted Go string.
type Path string

// MarshalText quotes a name that would not otherwise come back the same.
func (p Path) MarshalText() ([]byte, error) {
	name := string(p)
	if !utf8.ValidString(name) || strings.HasPrefix(name, `"`) {
		name = strconv.Quote(name)
	}
	return []byte(name), nil
}

// UnmarshalText undoes MarshalText.
func (p *Path) UnmarshalText(text []byte) (err error) {
	name := string(text)
	if strings.HasPrefix(name, `"`) {
		name, err = strconv.Unquote(name)
	}
	*p = Path(name)
	return err
}

// ByPath is a map with paths for keys, which encoding/json would write without asking MarshalText.
type ByPath[V any] map[Path]V

// MarshalJSON implements json.Marshaler.
func (b ByPath[V]) MarshalJSON() ([]byte, error) {
	quoted := make(map[string]V, len(b))
	for path, value := range b {
		key, _ := path.MarshalText()
		quoted[string(key)] = value
	}
	return json.Marshal(quoted)
}

const (
	// unread starts the stand-in for the sum of a file that was not read.
	unread = "~"
	// emptySum is the sum of no bytes.
	emptySum = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
)

func versionOf(blob git.Blob) Version { return Version{Mode: blob.Mode, Sum: blob.ID} }

// WasRead reports whether Sum is that of real content.
func (v Version) WasRead() bool { return v.Exists() && !strings.HasPrefix(v.Sum, unread) }

// IsEmpty reports a file that is missing or holds nothing.
func (v Version) IsEmpty() bool { return !v.Exists() || v.Sum == emptySum }

// Same compares what git would: the content, the kind, and whether it can be run.
func (v Version) Same(other Version) bool {
	const compared = fs.ModeType | 0o100
	return v.Sum == other.Sum && v.Mode&compared == other.Mode&compared
}

// Stamp changes whenever a file does. Its times are in nanoseconds since 1970.
type Stamp struct {
	Modified int64  `json:"m,omitempty"`
	Changed  int64  `json:"c,omitempty"`
	Inode    uint64 `json:"i,omitempty"`
}

// File is what a look finds at one path.
type File struct {
	Version
	Stamp
	Base     Version  `json:"base,omitzero"` // what HEAD holds
	Standing Standing `json:"standing,omitempty"`
	// Saved says that git has the file's work, though it may not have its very bytes.
	Saved bool `json:"saved,omitempty"`
	// Kept is for the store, to note that it has the content.
	Kept bool `json:"kept,omitempty"`
}

// Stat looks at a path without reading it. Only a regular file or a link exists. Where there is none, Changed is the
// latest time at which one can have gone.
func Stat(path string) File {
	mode, size, stamp, err := lstat(path)
	if err == nil && (mode.IsRegular() || mode.Type() == fs.ModeSymlink) {
		standIn := fmt.Sprint(unread, size, "-", stamp.Modified)
		return File{Version: Version{Mode: mode, Size: size, Sum: standIn}, Stamp: stamp}
	}
	for dir := range paths.Ancestors(filepath.Dir(path)) {
		if _, _, around, err := lstat(dir); err == nil {
			return File{Stamp: Stamp{Changed: around.Changed}}
		}
	}
	return File{}
}

// ChangedAt returns when the file last changed.
func (s Stamp) ChangedAt() time.Time { return time.Unix(0, s.Changed) }

// Read returns the version that is at a path now. A file of more than limit bytes is not read.
func Read(path string, limit int64) File {
	file := Stat(path)
	if file.Exists() && file.Size <= limit {
		file.Version, _ = file.Copy(path, io.Discard)
	}
	return file
}

// Copy writes out the file at path, which Stat has found to be v, and returns v with its sum.
// The content of a link is its target. On an error, v comes back as it was.
func (v Version) Copy(path string, out io.Writer) (Version, error) {
	content, err := v.open(path)
	if err != nil {
		return v, err
	}
	defer content.Close()
	sum, err := Sum(io.TeeReader(content, out), v.Size)
	if err == nil {
		v.Sum = sum
	}
	return v, err
}

func (v Version) open(path string) (io.ReadCloser, error) {
	if v.Mode.Type() == fs.ModeSymlink {
		target, err := os.Readlink(path)
		return io.NopCloser(strings.NewReader(target)), err
	}
	// Without O_NONBLOCK, a FIFO that has taken the file's place would hold the look up.
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// Sum reads size bytes, and returns the id that git would give them.
func Sum(content io.Reader, size int64) (string, error) {
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", size)
	_, err := io.CopyN(hash, content, size)
	if errors.Is(err, io.EOF) {
		err = errors.New("it changed while it was read")
	}
	return hex.EncodeToString(hash.Sum(nil)), err
}

// SmallFirst returns the paths of some files in the order in which they get their share of a limit.
// Those that git can give back, such as the files of Git LFS, come after all others.
func SmallFirst(files map[Path]File) []Path {
	type ranked struct {
		path Path
		rank int64
	}
	all := make([]ranked, 0, len(files))
	for path, file := range files {
		rank := file.Size
		if file.Saved {
			rank += maxBytes
		}
		all = append(all, ranked{path, rank})
	}
	slices.SortFunc(all, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.path, b.path)) })
	ordered := make([]Path, len(all))
	for i, file := range all {
		ordered[i] = file.path
	}
	return ordered
}

// journals are the endings of the files in which SQLite keeps a part of a database.
var journals = []string{"-wal", "-shm", "-journal"}

// Database returns the file whose journal a path would be, or else the path itself.
func Database(path string) string {
	for _, ending := range journals {
		if database, isJournal := strings.CutSuffix(path, ending); isJournal {
			return database
		}
	}
	return path
}

// Companions returns the paths that go together with one, if it is a part of a SQLite database: that comes first.
func Companions(path string) []string {
	database := Database(path)
	companions := []string{database}
	for _, ending := range journals {
		companions = append(companions, database+ending)
	}
	return companions
}
