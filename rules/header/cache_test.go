package header

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestCacheServesOnlyUnchangedFiles(t *testing.T) {
	old, now := time.Now().Add(-time.Hour), time.Now()
	for name, c := range map[string]struct {
		first, second time.Time
		text, want    string
	}{
		// Only a test can change a file and leave no trace, which shows that the cache is used.
		"no trace of a change":   {old, old, "b", "a"},
		"a new time":             {old, now, "b", "b"},
		"a new size":             {old, old, "bb", "bb"},
		"too young to be cached": {now, now, "b", "b"},
	} {
		path := filepath.Join(t.TempDir(), "rule.md")
		cache := &Cache{}
		read := func(glob string, modified time.Time) string {
			os.WriteFile(path, []byte("---\npaths: "+glob+"\n---\nText.\n"), 0o644)
			os.Chtimes(path, modified, modified)
			header, _ := cache.Read(path, Rule)
			return header.Globs.Texts()[0]
		}
		read("a", c.first)
		if got := read(c.text, c.second); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
