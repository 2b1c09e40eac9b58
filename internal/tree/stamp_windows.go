package tree

import (
	"io/fs"
	"os"
)

// lstat describes a file without following a link.
func lstat(path string) (mode fs.FileMode, size int64, stamp Stamp, err error) {
	info, err := os.Lstat(path)
	if err != nil {
		return 0, 0, Stamp{}, err
	}
	modified := info.ModTime().UnixNano()
	return info.Mode(), info.Size(), Stamp{Modified: modified, Changed: modified}, nil
}
