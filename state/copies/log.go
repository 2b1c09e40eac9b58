package copies

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/textfile"
	"pirules/internal/tree"
	"pirules/state"
)

// The endings of a checkout's files.
const (
	logEnding      = ".log"
	snapshotEnding = ".json"
)

func (s Store) stem(root string) string {
	digest := fnv.New128a()
	digest.Write([]byte(root))
	return filepath.Join(s.State.CheckpointsDir(), hex.EncodeToString(digest.Sum(nil)))
}

// SnapshotPath returns the file of a checkout's latest snapshot. A sweep keeps the content that it names.
func (s Store) SnapshotPath(root string) string { return s.stem(root) + snapshotEnding }

// Append adds a record to the log of the checkout at root. It gives it an id, unless it has one.
func (w *Writer) Append(root string, record *Record) error {
	record.Version = Version
	record.ID = cmp.Or(record.ID, fmt.Sprintf("%08x", rand.Uint32()))
	record.Project = tree.Path(root)
	return w.appendTo(w.store.stem(root)+logEnding, record)
}

// bareRecord hides a record's content, whose types encoding/json would otherwise study during every ordinary call.
type bareRecord struct {
	*Record
	Files   any `json:"files,omitempty"`
	Staged  any `json:"staged,omitempty"`
	Tips    any `json:"tips,omitempty"`
	Folders any `json:"folders,omitempty"`
}

func (w *Writer) appendTo(path string, record *Record) error {
	var stored any = record
	if len(record.Sums())+len(record.Folders) == 0 {
		stored = bareRecord{Record: record}
	}
	line, err := json.Marshal(stored)
	if err != nil {
		return err
	}
	log, err := create(path, os.O_APPEND)
	if err != nil {
		return err
	}
	w.written = append(w.written, path)
	// The line's break goes first, so that half a line from a killed writer cannot spoil it.
	_, err = log.Write(append([]byte("\n"), line...))
	return cmp.Or(err, log.Close())
}

// create opens a file for writing, and makes its folder if that is missing.
func create(path string, flag int) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, state.FileMode)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(path), state.FolderMode) == nil {
		return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, state.FileMode)
	}
	return file, err
}

// ErrNewer says that a record has a format that this release does not know.
var ErrNewer = errors.New("some copies are from a newer pirules; upgrade to restore them")

func parseRecord(line []byte) (Record, error) {
	var record Record
	err := json.Unmarshal(line, &record)
	if record.Version > Version {
		return record, ErrNewer
	}
	return record, err
}

// Newest yields a checkout's records, newest first. It reads only as much of the log as is asked for.
func (s Store) Newest(root string) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for line := range linesBackward(s.stem(root) + logEnding) {
			record, err := parseRecord(line)
			if err == nil && !yield(record) {
				return
			}
		}
	}
}

// After returns, oldest first, the records of a checkout that follow the newest one for which isMark is true.
func (s Store) After(root string, isMark func(Record) bool) (records []Record, mark Record) {
	for record := range s.Newest(root) {
		if isMark(record) {
			mark = record
			break
		}
		records = append(records, record)
	}
	slices.Reverse(records)
	return records, mark
}

func linesBackward(path string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		log, err := os.Open(path)
		if err != nil {
			return
		}
		defer log.Close()
		end, _ := log.Seek(0, io.SeekEnd)
		var unread []byte
		for size := int64(8 << 10); end > 0; size *= 2 {
			chunk := make([]byte, min(size, end))
			end -= int64(len(chunk))
			if _, err := log.ReadAt(chunk, end); err != nil {
				return
			}
			unread = append(chunk, unread...)
			for cut := bytes.LastIndexByte(unread, '\n'); cut >= 0; cut = bytes.LastIndexByte(unread, '\n') {
				if !yield(unread[cut+1:]) {
					return
				}
				unread = unread[:cut]
			}
		}
	}
}

// filesWith lists the files of all checkouts that have an ending, sorted.
func (s Store) filesWith(ending string) []string {
	entries, _ := textfile.ReadDir(s.State.CheckpointsDir()) // a fault here shows when a copy is next kept
	var found []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ending) {
			found = append(found, filepath.Join(s.State.CheckpointsDir(), entry.Name()))
		}
	}
	slices.Sort(found)
	return found
}

// List returns the records of the checkouts at some roots, or with none of all. Those of one checkout are in the order
// in which they were made, whatever the clock said. With ErrNewer or a failed migration, the rest is still returned.
func (s Store) List(roots ...string) ([]Record, error) {
	fault := s.Migrate()
	logs := []string{s.migratedLog()}
	for _, root := range roots {
		logs = append(logs, s.stem(root)+logEnding)
	}
	if len(roots) == 0 {
		logs = s.filesWith(logEnding)
	}
	var all []Record
	seen := map[string]bool{}
	for _, log := range logs {
		for _, line := range slices.Backward(slices.Collect(linesBackward(log))) {
			record, err := parseRecord(line)
			isWanted := len(roots) == 0 || slices.Contains(roots, string(record.Project))
			if errors.Is(err, ErrNewer) {
				fault = err
			}
			if err == nil && isWanted && !seen[record.ID] {
				seen[record.ID] = true
				all = append(all, record)
			}
		}
	}
	return all, fault
}
