package copies

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"pirules/internal/tree"
)

// In format 1 each record is a file, copies/records/<time>-<id>.json, and content lies as it is in
// copies/content/<SHA-256>. A staged version, a tip and a folder have the same fields as today.
type record1 struct {
	Record
	Files []struct {
		Path    tree.Path   `json:"path"`
		Mode    fs.FileMode `json:"mode"`
		Content string      `json:"content"`
		Link    tree.Path   `json:"link"`
	} `json:"files"`
}

// migratedLog holds the records of all projects from format 1. Its name sorts before those of the other logs.
func (s Store) migratedLog() string { return filepath.Join(s.State.CheckpointsDir(), "-1"+logEnding) }

// Migrate moves the copies of format 1, whose content any search could read, into the store. It can be run again.
func (s Store) Migrate() error {
	recordsDir := filepath.Join(s.State.CopiesDir(), "records")
	if _, err := os.Stat(recordsDir); err != nil || s.State.Dir == "" {
		return nil //nolint:nilerr // there is nothing to move
	}
	unlock, err := s.State.Lock(s.migratedLog(), time.Minute)
	if err != nil {
		return err
	}
	defer unlock()
	w, err := s.Write()
	if err != nil {
		return err
	}
	defer w.Close()
	entries, _ := os.ReadDir(recordsDir) // another process may have finished meanwhile
	for _, entry := range entries {
		if err := w.migrate(filepath.Join(recordsDir, entry.Name())); err != nil {
			return fmt.Errorf("the copies that pirules 0.2.0 made cannot be opened: %w", err)
		}
	}
	if err := w.Flush(); err != nil {
		return err
	}
	for _, name := range []string{"records", "content", "usage", "incoming"} {
		err = errors.Join(err, os.RemoveAll(filepath.Join(s.State.CopiesDir(), name)))
	}
	return err
}

func (w *Writer) migrate(path string) error {
	text, err := os.ReadFile(path)
	var old record1
	if err != nil || json.Unmarshal(text, &old) != nil {
		return err // a damaged record could not be restored before either
	}
	record := old.Record
	record.Version, record.Kind, record.Told = Version, Loss, true
	var faults []error
	move := func(write func(io.Writer) error) string {
		sum, err := w.AddOutput(write)
		if errors.Is(err, ErrGone) {
			return "damaged"
		}
		faults = append(faults, err)
		return sum
	}
	for _, file := range old.Files {
		version := tree.Version{Mode: file.Mode}
		if file.Link == "" {
			version.Sum = move(w.content1(file.Content))
		} else {
			version.Mode = fs.ModeSymlink | fs.ModePerm
			version.Sum = move(func(out io.Writer) error {
				_, err := io.WriteString(out, string(file.Link))
				return err
			})
		}
		record.Files = append(record.Files, File{Delta: tree.Delta{Path: file.Path, Before: version, At: record.Time}})
	}
	for i := range record.Staged {
		record.Staged[i].Content = move(w.content1(record.Staged[i].Content))
	}
	for i := range record.Tips {
		record.Tips[i].Content = move(w.content1(record.Tips[i].Content))
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	return w.appendTo(w.store.migratedLog(), &record)
}

// content1 writes out content of format 1. It fails with ErrGone if that is missing or damaged.
func (w *Writer) content1(digest string) func(io.Writer) error {
	return func(out io.Writer) error {
		file, err := os.Open(filepath.Join(w.store.State.CopiesDir(), "content", filepath.Base(digest)))
		if err != nil {
			return ErrGone
		}
		defer file.Close()
		hash := sha256.New()
		_, err = io.Copy(io.MultiWriter(out, hash), file)
		if err == nil && fmt.Sprintf("%x", hash.Sum(nil)) != digest {
			return ErrGone
		}
		return err
	}
}
