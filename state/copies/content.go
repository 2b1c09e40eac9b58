package copies

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"pirules/internal/tree"
	"pirules/internal/unsaved"
)

// lockWait is how long a writer waits for a sweep.
const lockWait = 5 * time.Second

// incoming starts the name of content that is being written.
const incoming = "incoming-"

// ErrGone says that a version's content was never kept, or has been swept out.
var ErrGone = errors.New("pirules has no copy of it")

func (s Store) packedDir() string { return filepath.Join(s.State.CopiesDir(), "packed") }

// Has reports whether the store holds some content. A power cut can leave a file with a name and no bytes.
func (s Store) Has(sum string) bool {
	info, err := os.Lstat(filepath.Join(s.packedDir(), sum))
	return isSum(sum) && err == nil && info.Size() > 0
}

func isSum(text string) bool { return len(text) == 40 && strings.Trim(text, "0123456789abcdef") == "" }

// Read returns some content, after checking it against its sum.
func (s Store) Read(sum string) ([]byte, error) {
	if !s.Has(sum) {
		return nil, ErrGone
	}
	packed, err := os.ReadFile(filepath.Join(s.packedDir(), sum))
	if err != nil {
		return nil, err
	}
	invert(packed)
	content, err := io.ReadAll(flate.NewReader(bytes.NewReader(packed)))
	actual, _ := tree.Sum(bytes.NewReader(content), int64(len(content)))
	if err != nil || actual != sum {
		return nil, errors.New("its copy is damaged")
	}
	return content, nil
}

// invert flips every bit. Compression alone leaves short and random texts, such as keys, for a search to find.
func invert(data []byte) {
	for i := range data {
		data[i] = ^data[i]
	}
}

type inverter struct{ file io.Writer }

func (i inverter) Write(data []byte) (int, error) {
	flipped := bytes.Clone(data)
	invert(flipped)
	return i.file.Write(flipped)
}

// Writer adds content and records to the store. No sweep runs until it is closed.
type Writer struct {
	store   Store
	unlock  func()
	packer  *flate.Writer // made on first use, since it is large
	added   int64         // the space that the store has grown by
	written []string      // the files that Flush must see to
}

// Write opens the store for writing.
func (s Store) Write() (*Writer, error) {
	unlock, err := s.State.Share(s.State.CopiesDir(), lockWait)
	return &Writer{store: s, unlock: unlock}, err
}

// Close releases the store.
func (w *Writer) Close() { w.unlock() }

// Add keeps the file at path, which tree.Stat or tree.Read has found to be version, unless the store has its content.
// It returns the version that is kept, which differs if the file has changed meanwhile.
func (w *Writer) Add(path string, version tree.Version) (tree.Version, error) {
	if w.store.Has(version.Sum) {
		return version, nil
	}
	file, err := w.newIncoming()
	if err != nil {
		return version, err
	}
	buffered := bufio.NewWriter(inverter{file})
	if w.packer == nil {
		w.packer, _ = flate.NewWriter(buffered, flate.BestSpeed) // only a wrong level fails
	} else {
		w.packer.Reset(buffered)
	}
	kept, err := version.Copy(path, w.packer)
	err = cmp.Or(err, w.packer.Close(), buffered.Flush(), file.Close())
	name := filepath.Join(w.store.packedDir(), kept.Sum)
	if err == nil {
		err = os.Rename(file.Name(), name)
	}
	if err != nil {
		_ = os.Remove(file.Name())
		return version, withoutIncomingName(err)
	}
	w.added += onDisk(version.Size)
	w.written = append(w.written, name)
	return kept, nil
}

func (w *Writer) newIncoming() (*os.File, error) {
	file, err := create(filepath.Join(w.store.packedDir(), fmt.Sprint(incoming, rand.Uint64())), os.O_EXCL)
	return file, withoutIncomingName(err)
}

// withoutIncomingName keeps each repeat of one fault from looking new.
func withoutIncomingName(err error) error {
	if err != nil && strings.Contains(err.Error(), incoming) {
		return fmt.Errorf("writing a copy: %w", cmp.Or(errors.Unwrap(err), err))
	}
	return err
}

// AddOutput keeps what a function writes, and returns its sum. A sum needs the size first, so it goes through a file.
func (w *Writer) AddOutput(write func(io.Writer) error) (string, error) {
	file, err := w.newIncoming()
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	if err := cmp.Or(write(file), file.Close()); err != nil {
		return "", withoutIncomingName(err)
	}
	found := tree.Stat(file.Name())
	if found.Size > unsaved.MaxBytes {
		return "", unsaved.ErrTooLarge
	}
	kept, err := w.Add(file.Name(), found.Version)
	return kept.Sum, err
}

// Include has Flush see to content that is in the store already.
func (w *Writer) Include(sums []string) {
	for _, sum := range sums {
		if w.store.Has(sum) {
			w.written = append(w.written, filepath.Join(w.store.packedDir(), sum))
		}
	}
}

// Flush waits until the drive has all that was written. Asked for several files at once, it flushes them together.
func (w *Writer) Flush() error {
	const atOnce = 32
	failures := make([]error, atOnce)
	var workers sync.WaitGroup
	for worker := range min(atOnce, len(w.written)) {
		workers.Go(func() {
			for i := worker; i < len(w.written); i += atOnce {
				failures[worker] = cmp.Or(failures[worker], syncFile(w.written[i]))
			}
		})
	}
	workers.Wait()
	return cmp.Or(failures...)
}

func syncFile(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return fmt.Errorf("flushing a copy: %w", err)
	}
	return cmp.Or(file.Sync(), file.Close())
}

// onDisk rounds a size up to whole blocks, so that many small files count for the room that they take.
func onDisk(size int64) int64 {
	const block = 4096
	return (size/block + 1) * block
}
