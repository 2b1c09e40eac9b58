package header

import (
	"os"
	"sync"
	"time"

	"pirules/internal/diag"
)

// settleTime is how old a file must be to be cached. A file system's clock is coarse,
// so a younger file could change again and keep its time.
const settleTime = 3 * time.Second

// Cache lets a process that reads the rules twice parse each unchanged header once. A nil Cache remembers nothing.
type Cache struct {
	entries sync.Map // of cached, by path
}

type cached struct {
	file    os.FileInfo
	dialect Dialect
	header  Header
}

func (c cached) stands(file os.FileInfo, dialect Dialect) bool {
	isSameVersion := c.file.Size() == file.Size() && c.file.ModTime().Equal(file.ModTime())
	return c.dialect == dialect && os.SameFile(c.file, file) && isSameVersion
}

// Read is the package's Read, through the cache. It is safe for concurrent use.
func (c *Cache) Read(path string, dialect Dialect) (Header, []*diag.Diagnostic) {
	if c == nil {
		return Read(path, dialect)
	}
	file, err := os.Stat(path)
	if err != nil {
		return Read(path, dialect)
	}
	if entry, ok := c.entries.Load(path); ok && entry.(cached).stands(file, dialect) {
		return entry.(cached).header, nil
	}
	header, diagnostics := Read(path, dialect)
	// Callers reword diagnostics, so those cannot be handed out twice.
	if len(diagnostics) == 0 && time.Since(file.ModTime()) > settleTime {
		c.entries.Store(path, cached{file, dialect, header})
	}
	return header, diagnostics
}
