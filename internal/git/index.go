package git

import (
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"

	"pirules/internal/paths"
	"pirules/internal/textfile"
)

// Past these sizes, HasCommitted would cost more than it saves.
const (
	maxIndexSize = 8 << 20
	maxBlobSize  = 8 << 20
)

// Index answers one question about a checkout without starting git, from the file that gitformat-index(5) describes.
type Index struct {
	Root string
	data []byte // nil until it is read, and empty if it is of no use
}

// HasCommitted reports whether a file's content is certainly in the checkout's last commit, by looking for its name
// and checksum. It says no whenever that does not settle it: with anything staged, with converted line ends, and
// with an index in another form than the default.
func (x *Index) HasCommitted(path string) bool {
	name, inside := paths.Within(x.Root, path)
	indexPath := filepath.Join(Dir(x.Root), "index")
	file, errFile := os.Stat(path)
	index, errIndex := os.Stat(indexPath)
	if !inside || errFile != nil || errIndex != nil || file.ModTime().After(index.ModTime()) {
		return false
	}
	if x.data == nil {
		x.data, _ = textfile.ReadBytes(indexPath, maxIndexSize)
		if !matchesTree(x.data) {
			x.data = []byte{}
		}
	}
	content, err := textfile.ReadBytes(path, maxBlobSize)
	return err == nil && bytes.Contains(x.data, indexEntry(name, content))
}

// indexEntry returns how a file's entry ends: its blob's id, flags that hold only the name's length, and the name.
func indexEntry(name string, content []byte) []byte {
	blob := sha1.New()
	fmt.Fprintf(blob, "blob %d\x00", len(content))
	blob.Write(content)
	entry := binary.BigEndian.AppendUint16(blob.Sum(nil), uint16(len(name)))
	return append(entry, name+"\x00"...)
}

// matchesTree reports whether nothing has been staged since the index was last a commit's tree. The index caches
// that tree after its entries, and staging sets the count at the cache's top to -1.
func matchesTree(index []byte) bool {
	// After the signature come four bytes of size, of which the first is zero, and the top folder's empty name.
	const signature, countOffset = "TREE\x00", 9
	start := bytes.LastIndex(index, []byte(signature))
	if start < 0 || start+countOffset >= len(index) {
		return false
	}
	count := index[start+countOffset]
	return index[start+countOffset-1] == 0 && count >= '0' && count <= '9'
}
