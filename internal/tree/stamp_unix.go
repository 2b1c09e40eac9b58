//go:build unix

package tree

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// lstat describes a file without following a link. Package os has no portable name for the time of its last change.
func lstat(path string) (mode fs.FileMode, size int64, stamp Stamp, err error) {
	var info unix.Stat_t
	if err := unix.Lstat(path, &info); err != nil {
		return 0, 0, Stamp{}, err
	}
	mode = fs.FileMode(info.Mode).Perm()
	switch info.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFLNK:
		mode = fs.ModeSymlink | fs.ModePerm
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	default:
		mode |= fs.ModeIrregular
	}
	return mode, info.Size, Stamp{Modified: info.Mtim.Nano(), Changed: info.Ctim.Nano(), Inode: info.Ino}, nil
}
