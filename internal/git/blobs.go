package git

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
)

// Blob is a file as git holds it. The zero value is no file.
type Blob struct {
	Mode fs.FileMode
	ID   string
}

// blobOf reads git's octal mode. A submodule, like a missing file, is no blob.
func blobOf(mode, id string) Blob {
	switch mode {
	case "100644":
		return Blob{0o644, id}
	case "100755":
		return Blob{0o755, id}
	case "120000":
		return Blob{fs.ModeSymlink | 0o777, id}
	}
	return Blob{}
}

// Blobs reads the content of many blobs through one git process.
type Blobs struct {
	requests *io.PipeWriter
	replies  *bufio.Reader
}

// Blobs starts that process for a repository. The client must not be used again until Close has been called.
func (c *Client) Blobs(root string) *Blobs {
	asked, requests := io.Pipe()
	replies, replying := io.Pipe()
	go func() {
		err := c.Run(root, asked, replying, "cat-file", "--batch")
		asked.CloseWithError(err)
		replying.CloseWithError(err)
	}()
	return &Blobs{requests, bufio.NewReader(replies)}
}

// Read returns a blob's content, or fs.ErrNotExist.
func (b *Blobs) Read(id string) ([]byte, error) {
	if _, err := fmt.Fprintln(b.requests, id); err != nil {
		return nil, err
	}
	header, err := b.replies.ReadString('\n')
	if err != nil {
		return nil, err
	}
	var size int
	if _, err := fmt.Sscanf(header, id+" blob %d", &size); err != nil {
		return nil, fs.ErrNotExist
	}
	content := make([]byte, size+len("\n"))
	_, err = io.ReadFull(b.replies, content)
	return content[:size], err
}

// Close ends the process, and waits for that.
func (b *Blobs) Close() {
	_ = b.requests.Close()
	_, _ = io.Copy(io.Discard, b.replies)
}

// withoutCleanLFS drops the files of Git LFS that only look changed because its filter is switched off.
func (c *Client) withoutCleanLFS(root string, changes []Change) []Change {
	if len(changes) == 0 || !paths.Exists(filepath.Join(CommonDir(root), "lfs")) {
		return changes
	}
	blobs := c.Blobs(root)
	defer blobs.Close()
	return slices.DeleteFunc(changes, func(change Change) bool {
		if change.Staged != '.' || change.Unstaged != 'M' || change.Submodule {
			return false
		}
		pointer, _ := blobs.Read(change.IndexBlob)
		return isPointerTo(string(pointer), filepath.Join(root, change.Path))
	})
}

func isPointerTo(pointer, path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || !strings.HasSuffix(pointer, fmt.Sprintf("\nsize %d\n", info.Size())) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return err == nil && strings.Contains(pointer, fmt.Sprintf("\noid sha256:%x\n", sum.Sum(nil)))
}
