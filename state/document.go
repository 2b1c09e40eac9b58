package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// Format describes one kind of JSON file, whose content is a T.
type Format[T any] struct {
	Version int
	// Migrate reads the data of an older version. It is nil while there has been only one.
	Migrate func(version int, data json.RawMessage) (T, error)
}

// envelope is how every file is stored.
type envelope[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

// Document is a file that has been loaded in order to change it.
type Document[T any] struct {
	Data T
	// SetAside is where a corrupt file was moved before Data started afresh, or "".
	SetAside string

	path    string
	version int
	stored  []byte // nil when there is no file
}

var (
	errCorrupt = errors.New("corrupt")
	errNewer   = errors.New("from a newer pirules")
)

// Load reads a file whose lock the caller holds. A missing file gives the zero value. So does a corrupt one,
// which is set aside. A file from a newer release is an error, and is left as it is.
func (f Format[T]) Load(path string) (*Document[T], error) {
	doc := &Document[T]{path: path, version: f.Version}
	stored, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return doc, nil
	}
	if err != nil {
		return nil, err
	}
	data, err := f.decode(stored)
	switch {
	case errors.Is(err, errNewer):
		return nil, fmt.Errorf("%s is %w; upgrade pirules, or start a new session", path, err)
	case err != nil:
		doc.SetAside = path + ".corrupt"
		return doc, os.Rename(path, doc.SetAside)
	}
	doc.Data, doc.stored = data, stored
	return doc, nil
}

// Change changes a file under a lock. If the old one was corrupt, it returns where that is set aside.
func (f Format[T]) Change(s Store, path, lock string, wait time.Duration, change func(*T)) (string, error) {
	unlock, err := s.Lock(lock, wait)
	if err != nil {
		return "", err
	}
	defer unlock()
	doc, err := f.Load(path)
	if err != nil {
		return "", err
	}
	change(&doc.Data)
	return doc.SetAside, doc.Save()
}

// Peek returns a file's content as last saved, without its lock. What cannot be read is the zero value.
func (f Format[T]) Peek(path string) T {
	var nothing T
	stored, err := os.ReadFile(path)
	if err != nil {
		return nothing
	}
	data, err := f.decode(stored)
	if err != nil {
		return nothing
	}
	return data
}

func (f Format[T]) decode(stored []byte) (data T, err error) {
	var current envelope[T]
	err = json.Unmarshal(stored, &current)
	switch {
	case current.Version > f.Version:
		return data, fmt.Errorf("%w (state format %d)", errNewer, current.Version)
	case current.Version == f.Version:
		return current.Data, err
	case current.Version < 1 || f.Migrate == nil:
		return data, errCorrupt
	}
	var older envelope[json.RawMessage]
	if err := json.Unmarshal(stored, &older); err != nil {
		return data, err
	}
	return f.Migrate(older.Version, older.Data)
}

// Save writes the file if its content has changed.
func (d *Document[T]) Save() error {
	updated, err := json.Marshal(envelope[T]{d.version, d.Data})
	if err != nil {
		return err
	}
	before := d.stored
	if before == nil {
		// A missing file stands for the zero value, which is therefore not worth writing.
		before, _ = json.Marshal(envelope[T]{Version: d.version})
	}
	if bytes.Equal(before, updated) {
		return nil
	}
	return Replace(d.path, updated, FileMode)
}
