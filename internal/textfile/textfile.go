// Package textfile reads the files that users write, within limits and without waiting on special files.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pirules/internal/diag"
)

// MaxSize bounds a rule, skill or config file.
const MaxSize = 1 << 20

// Blanks is white space, with what editors leave unseen: no-break and zero-width spaces, and a second BOM.
const Blanks = " \t\n\u00a0\u200b\ufeff"

// Read reads a user's file as text with "\n" line ends. A BOM selects UTF-8 or UTF-16.
func Read(path string) (string, error) {
	text, _, err := ReadStart(path, MaxSize)
	return text, err
}

// ReadStart is Read for the first size bytes. It also reports whether that was the whole file.
func ReadStart(path string, size int64) (text string, whole bool, err error) {
	data, whole, err := readBytes(path, size, MaxSize)
	if err != nil {
		return "", false, err
	}
	// Unlike transform.Bytes, this makes no copy of a text that needs no change.
	text, _, err = transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	if err != nil {
		return "", false, err
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	if strings.IndexByte(text, 0) >= 0 {
		return "", false, errors.New("not UTF-8 text (it holds NUL bytes)")
	}
	return text, whole, nil
}

// ReadBytes reads a regular file of at most limit bytes, as it is.
func ReadBytes(path string, limit int64) ([]byte, error) {
	data, _, err := readBytes(path, limit, limit)
	return data, err
}

func readBytes(path string, size, limit int64) (data []byte, whole bool, err error) {
	// Without O_NONBLOCK, opening a FIFO waits for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, false, err
	case !info.Mode().IsRegular():
		return nil, false, errors.New("not a regular file")
	case info.Size() > limit:
		return nil, false, fmt.Errorf("larger than the limit of %d MiB", limit>>20)
	}
	data = make([]byte, min(size, info.Size()))
	_, err = io.ReadFull(file, data)
	return data, size >= info.Size(), err
}

// Unreadable words a failure of Read.
func Unreadable(path string, err error) *diag.Diagnostic {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return diag.Position{File: path}.Errorf("unreadable", "cannot be read: %v", err).
		Fixf("make it a readable UTF-8 file of at most %d MiB, or remove it", MaxSize>>20)
}

// Garbled warns about the first character of a file's text that was lost in decoding, or returns nil.
func Garbled(path, text string) *diag.Diagnostic {
	offset := strings.IndexRune(text, utf8.RuneError)
	if offset < 0 {
		return nil
	}
	return diag.At(path, text, offset).Warnf("encoding", "a character here is not valid UTF-8 and reads as \uFFFD").
		Fixf("save the file as UTF-8")
}

// ReadDir lists a folder. Unlike os.ReadDir it does not sort, and a FIFO in the folder's place cannot hold it up.
func ReadDir(path string) ([]fs.DirEntry, error) {
	dir, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.ReadDir(-1)
}
