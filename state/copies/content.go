package copies

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"

	"pirules/internal/unsaved"
	"pirules/state"
)

// The names in the store's folder.
const (
	contentDir   = "content"
	recordsDir   = "records"
	usageFile    = "usage"
	incomingFile = "incoming" // what is being written; the lock makes one name enough
)

// digest is a content's SHA-256 in hexadecimal, and the name of its file.
type digest string

func (d digest) isValid() bool {
	return len(d) == 2*sha256.Size && isHex(string(d))
}

func isHex(text string) bool {
	return text != "" && strings.Trim(text, "0123456789abcdef") == ""
}

// source writes out some content.
type source func(io.Writer) error

// writer adds the files of one copy to the store. Its user holds the lock.
type writer struct {
	store   Store
	copied  int64    // the size of the content so far, whether or not the store had it
	added   int64    // the space that the store has grown by
	written []string // the files that the copy needs
	buffer  []byte
}

// fromFile reads a regular file.
func (w *writer) fromFile(path string) source {
	return func(out io.Writer) error {
		// Without O_NONBLOCK, a FIFO that has taken the file's place would hold the call up.
		file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.CopyBuffer(out, io.LimitReader(file, unsaved.MaxBytes+1), w.buffer)
		return err
	}
}

// add stores content, unless the store holds it already.
func (w *writer) add(content source) (digest, error) {
	hash := sha256.New()
	before := w.copied
	err := w.receive(func(file io.Writer) error {
		return content(io.MultiWriter(w, hash, file))
	})
	if w.copied > unsaved.MaxBytes {
		return "", unsaved.ErrTooLarge // git, when cut off, reports only a broken pipe
	}
	if err != nil {
		return "", err
	}
	sum := digest(hex.EncodeToString(hash.Sum(nil)))
	path := w.store.path(contentDir, string(sum))
	if w.verify(sum) == nil {
		w.written = append(w.written, path)
		return sum, nil
	}
	return sum, w.publish(path, w.copied-before)
}

// Write counts content against the limit for one call.
func (w *writer) Write(data []byte) (int, error) {
	w.copied += int64(len(data))
	if w.copied > unsaved.MaxBytes {
		return 0, unsaved.ErrTooLarge
	}
	return len(data), nil
}

// receive writes the incoming file.
func (w *writer) receive(content source) error {
	w.discardIncoming()
	file, err := os.OpenFile(w.store.path(incomingFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, state.FileMode)
	if err != nil {
		return err
	}
	return cmp.Or(content(file), file.Close())
}

func (w *writer) discardIncoming() {
	_ = os.Remove(w.store.path(incomingFile)) // it is seldom there
}

// publish gives the incoming file, which is now whole, its name.
func (w *writer) publish(path string, size int64) error {
	w.added += onDisk(size)
	w.written = append(w.written, path)
	return os.Rename(w.store.path(incomingFile), path)
}

// verify reads stored content through. Its name alone proves nothing after a power cut or a disk fault.
func (w *writer) verify(content digest) error {
	hash := sha256.New()
	if err := w.fromFile(w.store.path(contentDir, string(content)))(hash); err != nil {
		return err
	}
	if digest(hex.EncodeToString(hash.Sum(nil))) != content {
		return errors.New("its content has changed since it was kept")
	}
	return nil
}

// sync waits until the drive has the files. Asked for several at once, a file system flushes them together.
func (w *writer) sync() error {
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
