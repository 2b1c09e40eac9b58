package copies

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pirules/internal/textfile"
	"pirules/internal/tree"
	"pirules/state"
)

// Records go when they are older than MaxAge. Content goes with them, or sooner if the store passes MaxBytes.
const (
	MaxAge   = 14 * 24 * time.Hour
	MaxBytes = 1 << 30
	// sweepEvery bounds how long a copy outlives MaxAge, while pirules is in use.
	sweepEvery = time.Hour
)

func (s Store) sweptPath() string { return filepath.Join(s.State.CheckpointsDir(), "swept") }

// HasGrown reports whether the writer has added so much that a sweep should follow.
func (w *Writer) HasGrown() bool { return w.added >= w.store.limits.large }

// Prune sweeps the store if it has grown, or has not been swept for a while. It does not wait for writers.
func (s Store) Prune(now time.Time, hasGrown bool) {
	_ = s.Migrate() // `pirules restore` tries again, and says why it fails
	swept, err := os.Stat(s.sweptPath())
	isDue := hasGrown || err != nil || now.Sub(swept.ModTime()).Abs() > sweepEvery
	if isDue && len(s.filesWith(logEnding)) > 0 {
		_ = s.sweep(now, 0, nil) // it stays due, and a fault in the folder shows when a copy is next kept
	}
}

// Forget deletes the copies with some ids, and their content unless a file or another copy from before a call has it.
func (s Store) Forget(ids []string, now time.Time) error { return s.sweep(now, lockWait, ids) }

// ForgetAll deletes all that is kept of the checkout at root.
func (s Store) ForgetAll(root string, now time.Time) error {
	records, _ := s.List(root)
	var ids []string
	for _, record := range records {
		ids = append(ids, record.ID)
	}
	if err := os.RemoveAll(s.SnapshotPath(root)); err != nil {
		return err
	}
	return s.Forget(ids, now)
}

// sweep removes old and forgotten records, and the content that nothing needs or that does not fit.
func (s Store) sweep(now time.Time, wait time.Duration, forgotten []string) error {
	unlock, err := s.State.Lock(s.State.CopiesDir(), wait)
	if err != nil {
		return err
	}
	defer unlock()
	stock := s.takeStock()
	doomed := map[string]bool{}
	for _, id := range forgotten {
		doomed[id] = true
	}
	// Records go first, so that a kill leaves none that has been forgotten.
	for _, log := range s.filesWith(logEnding) {
		if err := stock.readLog(log, now, doomed); err != nil {
			return err
		}
	}
	for _, path := range s.filesWith(snapshotEnding) {
		if err := stock.readSnapshot(path, now); err != nil {
			return err
		}
	}
	for _, sum := range stock.surplus(s.limits) {
		err = cmp.Or(err, os.RemoveAll(filepath.Join(s.packedDir(), sum)))
	}
	return cmp.Or(err, state.Replace(s.sweptPath(), nil, state.FileMode), os.Chtimes(s.sweptPath(), now, now))
}

func (s Store) takeStock() stock {
	entries, _ := textfile.ReadDir(s.packedDir())
	found := stock{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			found[entry.Name()] = &item{sum: entry.Name(), size: onDisk(info.Size())}
		}
	}
	return found
}

// readLog notes what a log's records need, and rewrites it without those that must go.
func (s stock) readLog(path string, now time.Time, doomed map[string]bool) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	ranker := ranker{stock: s, checkout: checkoutOf(path), changed: map[tree.Path]bool{}, newest: map[tree.Path]string{}}
	var kept bytes.Buffer
	for line := range bytes.SplitSeq(text, []byte("\n")) {
		record, err := parseRecord(line)
		switch {
		case errors.Is(err, ErrNewer):
			s.needAllIn(line, claim{ranker.checkout, announced, now})
		case err != nil, now.Sub(record.Time) > MaxAge:
			continue
		case doomed[record.ID]:
			s.forget(record)
			continue
		default:
			ranker.note(record)
		}
		kept.WriteByte('\n')
		kept.Write(line)
	}
	ranker.finish()
	switch kept.Len() {
	case 0:
		return os.Remove(path)
	case len(text):
		return nil
	}
	return state.Replace(path, kept.Bytes(), state.FileMode)
}

func (s stock) readSnapshot(path string, now time.Time) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if now.Sub(info.ModTime()) > MaxAge {
		return os.Remove(path)
	}
	text, err := os.ReadFile(path)
	s.needAllIn(text, claim{checkoutOf(path), current, info.ModTime()})
	return err
}

func checkoutOf(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// needAllIn looks for sums in a text, so that a newer release's format keeps its content too.
func (s stock) needAllIn(text []byte, by claim) {
	for word := range bytes.SplitSeq(text, []byte(`"`)) {
		s.need(string(word), by)
	}
}

// Sums returns the content that a record can put back.
func (r Record) Sums() []string {
	var sums []string
	for _, file := range r.Files {
		sums = append(sums, file.Before.Sum)
	}
	for _, staged := range r.Staged {
		sums = append(sums, staged.Content)
	}
	for _, tip := range r.Tips {
		sums = append(sums, tip.Content)
	}
	return sums
}
