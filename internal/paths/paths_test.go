package paths

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestReal(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	os.Mkdir(dir+"/folder", 0o755)
	os.WriteFile(dir+"/file", nil, 0o644)
	os.Symlink("folder", dir+"/link")
	os.Symlink("link/new", dir+"/dangling")
	os.Symlink("loop", dir+"/loop")
	deep := strings.Repeat("/a", 1500)
	for path, want := range map[string]string{
		"/link":        "/folder",
		"/link/a/b":    "/folder/a/b",
		"/link" + deep: "/folder" + deep,
		"/dangling":    "/folder/new",
		"/dangling/a":  "/folder/new/a",
		"/file/a/b":    "/file/a/b",
		"/loop/a":      "/loop/a",
	} {
		if got := Real(dir + path); got != dir+want {
			t.Errorf("%.40s: got %.100s", path, got)
		}
	}
	for _, path := range []string{"/", "/no-such-folder", "/no-such-folder/a"} {
		if got := Real(path); got != path {
			t.Errorf("%s: got %s", path, got)
		}
	}
}

func TestAncestors(t *testing.T) {
	for path, want := range map[string][]string{"/a/b": {"/a/b", "/a", "/"}, "/": {"/"}, "a/b": {"a/b", "a", "."}, "": nil} {
		if got := slices.Collect(Ancestors(path)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q", path, got)
		}
	}
}
