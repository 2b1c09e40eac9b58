package copies

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"pirules/internal/textfile"
	"pirules/state"
)

// sweepEvery bounds how long a copy outlives MaxAge, while pirules is in use.
const sweepEvery = time.Hour

// usage is what the store held when it was last written to. The zero value means that nobody knows.
type usage struct {
	bytes int64
	swept int64 // when it was last counted, in Unix seconds
}

// usageFormat has a fixed width, so that the file is overwritten in place and needs no new room on a full disk.
const usageFormat = "%20d %20d\n"

func (s Store) readUsage() usage {
	var current usage
	text, _ := textfile.ReadBytes(s.path(usageFile), 100)
	if _, err := fmt.Sscan(string(text), &current.bytes, &current.swept); err != nil {
		return usage{}
	}
	return current
}

func (s Store) writeUsage(current usage) error {
	file, err := os.OpenFile(s.path(usageFile), os.O_RDWR|os.O_CREATE, state.FileMode)
	if err != nil {
		return err
	}
	size, err := fmt.Fprintf(file, usageFormat, current.bytes, current.swept)
	return cmp.Or(err, file.Truncate(int64(size)), file.Close())
}

func (s Store) sweepIsDue(now time.Time) bool {
	current := s.readUsage()
	return current.bytes > s.maxBytes || now.Sub(time.Unix(current.swept, 0)).Abs() > sweepEvery
}

func (s Store) sweepIfDue(now time.Time) {
	if s.sweepIsDue(now) {
		_ = s.sweep(now) // it stays due, and a fault in the folder shows when a copy is next kept
	}
}

// Prune removes the copies that are too old. Keep does so too, but a user may go for weeks with nothing to keep.
func (s Store) Prune(now time.Time) {
	if !s.exists() || !s.sweepIsDue(now) {
		return
	}
	unlock, err := s.state.LockCopies()
	if err != nil {
		return
	}
	defer unlock()
	s.sweepIfDue(now)
}

// Forget deletes copies, and the content that no other copy shares. A copy that cannot be read can be forgotten too.
func (s Store) Forget(ids []string, now time.Time) error {
	if len(ids) == 0 {
		return nil
	}
	unlock, err := s.state.LockCopies()
	if err != nil {
		return err
	}
	defer unlock()
	names, err := s.names(recordsDir)
	if err != nil {
		return err
	}
	doomed := map[string]bool{}
	for _, id := range ids {
		doomed[id] = true
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		_, id := parseRecordName(name)
		return !doomed[id]
	})
	if len(names) == 0 {
		return ErrNotFound
	}
	return cmp.Or(s.remove(recordsDir, names), s.sweep(now))
}

// sweep keeps the newest copies that fit, and removes all else. The caller holds the lock.
func (s Store) sweep(now time.Time) error {
	records, err := s.names(recordsDir)
	if err != nil {
		return err
	}
	sizes, err := s.contentSizes()
	if err != nil {
		return err
	}
	// A full store makes some room to spare, so that the next calls need not sweep again.
	room := s.maxBytes
	if s.readUsage().bytes > s.maxBytes {
		room -= room / 20
	}

	needed := map[string]bool{}
	var total int64
	doomed := len(records) // the records before this one go
	for ; doomed > 0; doomed-- {
		name := records[doomed-1]
		kept, _ := parseRecordName(name)
		if now.Sub(kept) > MaxAge {
			break
		}
		contents, size, err := s.footprint(name, sizes, needed)
		if err != nil {
			return err
		}
		isNewest := doomed == len(records)
		if total+size > room && !isNewest {
			break
		}
		total += size
		for _, content := range contents {
			needed[content] = true
		}
	}

	var unneeded []string
	for content := range sizes {
		if !needed[content] {
			unneeded = append(unneeded, content)
		}
	}
	// Records go first, so that a kill leaves none without its content.
	if err := s.remove(recordsDir, records[:doomed]); err != nil {
		return err
	}
	if err := cmp.Or(s.remove(contentDir, unneeded), s.remove("", []string{incomingFile})); err != nil {
		return err
	}
	return s.writeUsage(usage{bytes: total, swept: now.Unix()})
}

func (s Store) contentSizes() (map[string]int64, error) {
	names, err := s.names(contentDir)
	sizes := make(map[string]int64, len(names))
	for _, name := range names {
		if info, err := os.Lstat(s.path(contentDir, name)); err == nil {
			sizes[name] = onDisk(info.Size())
		}
	}
	return sizes, err
}

// footprint returns the content that a record needs beyond what is counted, and the size of both together.
// It looks for digests in the record's text, so that a damaged record, or a newer version's, keeps its content too.
func (s Store) footprint(record string, sizes map[string]int64, counted map[string]bool) ([]string, int64, error) {
	text, err := textfile.ReadBytes(s.path(recordsDir, record), maxRecordSize)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, 0, err // its content is unknown, so none may go
	}
	var contents []string
	for word := range strings.SplitSeq(string(text), `"`) {
		if sizes[word] > 0 && !counted[word] {
			contents = append(contents, strings.Clone(word))
		}
	}
	slices.Sort(contents)
	contents = slices.Compact(contents)
	size := onDisk(int64(len(text)))
	for _, content := range contents {
		size += sizes[content]
	}
	return contents, size, nil
}

func (s Store) remove(folder string, names []string) error {
	for _, name := range names {
		if err := os.RemoveAll(s.path(folder, name)); err != nil {
			return err
		}
	}
	return nil
}
