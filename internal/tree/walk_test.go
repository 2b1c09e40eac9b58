package tree_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pirules/internal/tree"
)

// plant makes a folder with the named files, each of which holds the start of a compiled program.
func plant(t *testing.T, names ...string) string {
	t.Helper()
	root := t.TempDir()
	for _, name := range names {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("\x7fELF"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestWalk(t *testing.T) {
	root := plant(t, "a/deep/x", "a/y", "skipped/z", "top")
	if err := os.Symlink("a", filepath.Join(root, "link")); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		limit int
		want  []string
		err   error
	}{
		{0, []string{"a", "link", "skipped", "top", "deep", "y", "x"}, nil},
		{6, []string{"a", "link", "skipped", "top"}, tree.ErrTooMany},
	} {
		var met []string
		walker := tree.Walker{Limit: c.limit}
		err := walker.Walk(root, func(_ string, entry fs.DirEntry) error {
			met = append(met, entry.Name())
			if entry.Name() == "skipped" {
				return fs.SkipDir
			}
			return nil
		})
		if !slices.Equal(met, c.want) || !errors.Is(err, c.err) {
			t.Errorf("limit %d: met %q with %v, want %q with %v", c.limit, met, err, c.want, c.err)
		}
	}
}

func TestWhatHoldsWork(t *testing.T) {
	root := plant(t, "node_modules/a.js", "env/pyvenv.cfg", "build/release.sh", "build/dev.db", "docs/build/a.md",
		"docs/cache/a.md", "web/package.json", "web/dist/a.js", "uploads/a.png", "server", "run.log", ".env", "build-notes.md")
	if err := os.Chmod(filepath.Join(root, "server"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name              string
		standing          tree.Standing
		disposable, built bool
	}{
		{"node_modules", tree.NotIgnored, true, false},
		{"env", tree.NoGit, true, false},
		{"build", tree.Ignored, true, false},
		{"build", tree.NotIgnored, false, false},
		{"build", tree.NoGit, false, false},
		{"build/release.sh", tree.NoGit, false, true},
		{"build/release.sh", tree.NotIgnored, false, false},
		{"build/dev.db", tree.Ignored, false, false},
		{"docs/build/a.md", tree.NoGit, false, false},
		{"docs/build/a.md", tree.Ignored, false, false},
		{"docs/cache/a.md", tree.Ignored, false, true},
		{"web/dist/a.js", tree.NoGit, false, true},
		{"uploads", tree.Ignored, false, false},
		{"uploads/a.png", tree.Ignored, false, false},
		{"server", tree.Ignored, true, false},
		{"server", tree.NotIgnored, false, false},
		{"run.log", tree.NoGit, false, true},
		{".env", tree.Ignored, false, false},
		{"build-notes.md", tree.Ignored, false, false},
	} {
		path := filepath.Join(root, c.name)
		info, err := os.Lstat(path)
		if err != nil {
			t.Fatal(err)
		}
		disposable := tree.Disposable(path, info.Mode(), c.standing)
		built := tree.LooksBuilt(root, path, c.standing)
		if disposable != c.disposable || built != c.built {
			t.Errorf("%+v: disposable %v, looks built %v", c, disposable, built)
		}
	}
}
