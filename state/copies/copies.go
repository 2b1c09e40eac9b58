// Package copies keeps copies of work that a call is about to destroy, and puts them back.
//
// The folder, which only the user can read, holds:
//
//	content/<SHA-256>          each content once, whichever copies share it
//	records/<time>-<id>.json   one Copy: where each content belongs
//	usage                      the size of it all, so that keeping need not add it up
//
// A copy exists once its record does. The record is written last, and every file gets its name only when it is
// whole, so a kill or a full disk leaves at most some content that nothing names. The next sweep removes that.
// Whatever writes holds one lock.
package copies

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"pirules/internal/git"
	"pirules/internal/textfile"
	"pirules/internal/unsaved"
	"pirules/state"
)

// Version is the format of a record.
const Version = 1

// Copies go when they are older than MaxAge, and oldest first when together they pass MaxBytes.
const (
	MaxAge   = 14 * 24 * time.Hour
	MaxBytes = 1 << 30
)

// maxRecordSize is more than a record of the most files with the longest paths.
const maxRecordSize = 64 << 20

// Copy is what was kept for one call.
type Copy struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Project Path      `json:"project"`
	Call    string    `json:"call"` // the tool, or the program and its subcommand
	Files   []File    `json:"files,omitempty"`
	Staged  []Staged  `json:"staged,omitempty"`
	Tips    []Tip     `json:"tips,omitempty"`
	Folders []Folder  `json:"folders,omitempty"` // those around Files whose mode is not the usual one
	Empty   []Path    `json:"empty,omitempty"`   // folders to make even if no file is in them
}

// File is a regular file, or a symbolic link.
type File struct {
	Path    Path        `json:"path"`
	Mode    fs.FileMode `json:"mode"`
	Content digest      `json:"content,omitempty"`
	Link    Path        `json:"link,omitempty"` // a link's target
}

// Staged is the version of a file that was in git's index.
type Staged struct {
	Root    Path   `json:"root"`
	Path    Path   `json:"path"` // from Root
	Mode    string `json:"mode"`
	Content digest `json:"content"`
}

// Tip is a stash or a branch. Its content is a git pack of the commits that nothing else held.
type Tip struct {
	Root    Path   `json:"root"`
	Branch  string `json:"branch,omitempty"`
	Message string `json:"message,omitempty"`
	Commit  string `json:"commit"`
	Content digest `json:"content"`
}

// Folder is the mode to give a folder that has to be made again.
type Folder struct {
	Path Path        `json:"path"`
	Mode fs.FileMode `json:"mode"`
}

func (s Staged) inGit() git.StagedFile {
	return git.StagedFile{Root: string(s.Root), Path: string(s.Path), Mode: s.Mode}
}

func (t Tip) inGit() git.Tip {
	return git.Tip{Root: string(t.Root), Branch: t.Branch, Message: t.Message, Commit: t.Commit}
}

// Work describes what the copy holds.
func (c Copy) Work() unsaved.Work {
	var work unsaved.Work
	for _, file := range c.Files {
		work.Files = append(work.Files, string(file.Path))
	}
	for _, staged := range c.Staged {
		work.Staged = append(work.Staged, staged.inGit())
	}
	for _, tip := range c.Tips {
		work.Tips = append(work.Tips, tip.inGit())
	}
	return work
}

// Path is a file name. JSON holds only UTF-8, so any other name is stored as a quoted Go string.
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

// Store is the kept copies of all of a user's projects.
type Store struct {
	state    state.Store
	maxBytes int64
}

// Open returns the copies in a state folder. It touches nothing.
func Open(stateDir string) Store {
	return Store{state: state.Store{Dir: stateDir}, maxBytes: MaxBytes}
}

func (s Store) path(names ...string) string {
	return filepath.Join(s.state.CopiesDir(), filepath.Join(names...))
}

// recordName sorts by time, and gives the time of a record that cannot be read.
func recordName(c Copy) string {
	return fmt.Sprintf("%019d-%s.json", c.Time.UnixNano(), c.ID)
}

func parseRecordName(name string) (kept time.Time, id string) {
	stamp, id, _ := strings.Cut(strings.TrimSuffix(name, ".json"), "-")
	nanoseconds, _ := strconv.ParseInt(stamp, 10, 64) // a stray file counts as very old
	return time.Unix(0, nanoseconds), id
}

// names lists one of the store's folders, sorted. A folder that is not there yet is empty.
func (s Store) names(folder string) ([]string, error) {
	if s.state.Dir == "" {
		return nil, nil
	}
	entries, err := textfile.ReadDir(s.path(folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	slices.Sort(names)
	return names, nil
}

// List returns the copies of every project, oldest first, and an error for each record that cannot be read.
func (s Store) List() (all []Copy, unreadable []error, err error) {
	names, err := s.names(recordsDir)
	for _, name := range names {
		record, err := s.readRecord(name)
		switch {
		case err == nil:
			all = append(all, record)
		case !errors.Is(err, fs.ErrNotExist): // a sweep may have just removed it
			unreadable = append(unreadable, err)
		}
	}
	return all, unreadable, err
}

// ErrNotFound says that no copy has the id that was asked for.
var ErrNotFound = errors.New("no such copy")

// Find returns the copy with an id, whichever project it is from.
func (s Store) Find(id string) (Copy, error) {
	name, err := s.recordOf(id)
	if err != nil {
		return Copy{}, err
	}
	return s.readRecord(name)
}

func (s Store) recordOf(id string) (string, error) {
	names, err := s.names(recordsDir)
	if err != nil {
		return "", err
	}
	for _, name := range slices.Backward(names) {
		if strings.HasSuffix(name, "-"+id+".json") {
			return name, nil
		}
	}
	return "", ErrNotFound
}

// Unreadable is the error for a copy that is there, but cannot be used.
type Unreadable struct {
	ID    string
	Time  time.Time
	Cause error
}

func (u *Unreadable) Error() string {
	return fmt.Sprintf("the copy %s cannot be read: %v", u.ID, u.Cause)
}

func (u *Unreadable) Unwrap() error { return u.Cause }

func (s Store) readRecord(name string) (Copy, error) {
	kept, id := parseRecordName(name)
	var record Copy
	data, err := textfile.ReadBytes(s.path(recordsDir, name), maxRecordSize)
	if err == nil {
		record, err = parseRecord(id, data)
	}
	if err != nil {
		return Copy{}, &Unreadable{ID: id, Time: kept, Cause: err}
	}
	return record, nil
}

func parseRecord(id string, data []byte) (Copy, error) {
	var record Copy
	err := json.Unmarshal(data, &record)
	if record.Version > Version {
		return Copy{}, fmt.Errorf("it is from a newer pirules (format %d); upgrade to restore it", record.Version)
	}
	if err != nil || record.ID != id || !record.isSound() {
		return Copy{}, fmt.Errorf("it is damaged; `pirules restore --forget %s` removes it", id)
	}
	return record, nil
}

// isSound reports whether the record can be acted on: every path is absolute, and nothing reads as an option to git.
func (c Copy) isSound() bool {
	sound := c.Version == Version
	for _, file := range c.Files {
		hasContent := file.Link != "" || file.Content.isValid()
		sound = sound && hasContent && filepath.IsAbs(string(file.Path))
	}
	for _, folder := range c.Empty {
		sound = sound && filepath.IsAbs(string(folder))
	}
	for _, staged := range c.Staged {
		sound = sound && staged.Content.isValid() && filepath.IsAbs(string(staged.Root))
	}
	for _, tip := range c.Tips {
		sound = sound && tip.Content.isValid() && filepath.IsAbs(string(tip.Root)) && isHex(tip.Commit)
	}
	return sound
}

// exists reports whether anything was ever kept, so that tidying up need not create the folder.
func (s Store) exists() bool {
	_, err := os.Stat(s.path(recordsDir))
	return s.state.Dir != "" && err == nil
}
