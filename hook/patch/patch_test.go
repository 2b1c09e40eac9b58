package patch

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pirules/internal/tree"
)

// contents stands in for the store.
type contents map[string]string

func (c contents) version(mode fs.FileMode, text string) tree.Version {
	sum, _ := tree.Sum(strings.NewReader(text), int64(len(text)))
	c[sum] = text
	return tree.Version{Mode: mode, Size: int64(len(text)), Sum: sum}
}

func (c contents) read(_ tree.Change, version tree.Version) ([]byte, error) {
	text, found := c[version.Sum]
	if version.Exists() && !found {
		return nil, errors.New("gone")
	}
	return []byte(text), nil
}

func (c contents) draw(t *rapid.T) tree.Version {
	lines := rapid.SampledFrom([]string{
		"a\n", "b\n", "c\n", "d\n", "e\n", "f\r\n", "\n", "no end", "+++ b\n", "-- a\n", "\\ x\n", "\xff\x1b\n", "@@ -1 +1 @@\n",
	})
	switch mode := rapid.SampledFrom([]fs.FileMode{0, 0o644, 0o644, 0o755, fs.ModeSymlink}).Draw(t, "mode"); mode {
	case 0:
		return tree.Version{}
	case fs.ModeSymlink:
		return c.version(mode|fs.ModePerm, rapid.SampledFrom([]string{"here", "../there"}).Draw(t, "target"))
	default:
		return c.version(mode, strings.Join(rapid.SliceOfN(lines, 0, 30).Draw(t, "lines"), ""))
	}
}

func TestGitTakesADiffBack(t *testing.T) {
	names := []string{"plain", "sub/two words", "tab\there", "line\nbreak", `quo"te\`, "größe", "\xff", "-dash", "end "}
	scratch := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		root, _ := os.MkdirTemp(scratch, "")
		os.Mkdir(filepath.Join(root, "sub"), 0o755)
		kept := contents{}
		var changes []tree.Change
		for _, name := range names {
			change := tree.Change{Path: filepath.Join(root, name), Before: kept.draw(t), After: kept.draw(t)}
			if change.After.Mode.Type() == fs.ModeSymlink {
				os.Symlink(kept[change.After.Sum], change.Path)
			} else if change.After.Exists() {
				os.WriteFile(change.Path, []byte(kept[change.After.Sum]), change.After.Mode)
			}
			if !change.Before.Same(change.After) {
				changes = append(changes, change)
			}
		}
		unapplied := []tree.Change{
			{Path: filepath.Join(root, "logo.png"), After: kept.version(0o644, "\x00")},
			{Path: filepath.Join(scratch, "outside"), After: kept.version(0o644, "text\n")},
		}
		text := Text(root, Compare(append(changes, unapplied...), kept.read))
		apply := exec.Command("git", "apply", "-R")
		apply.Dir, apply.Stdin = root, strings.NewReader(text)
		if output, err := apply.CombinedOutput(); err != nil && len(changes) > 0 {
			t.Fatalf("%v: %s\n%s", err, output, text)
		}
		for _, change := range changes {
			if now := tree.Read(change.Path, 1<<20); !now.Same(change.Before) {
				t.Fatalf("%q is %v, want %v\n%s", change.Path, now.Version, change.Before, text)
			}
		}
	})
}

func TestHiddenFilesAreOnlyNamed(t *testing.T) {
	kept := contents{}
	files := Compare([]tree.Change{
		{Path: "/p/.env", Before: kept.version(0o600, "KEY=old\n"), After: kept.version(0o600, "KEY=new\n")},
		{Path: "/p/logo.png", After: kept.version(0o644, "PNG\x00")},
		{Path: "/p/huge", Before: tree.Version{Sum: "~"}},
		{Path: "/p/a.txt", Before: kept.version(0o644, "-1\n2\n"), After: kept.version(0o644, "+1\n2\n3\n")},
	}, kept.read)
	want := "# Not shown: .env (secret)\n# Not shown: logo.png (new, binary)\n# Not shown: huge (deleted, not kept)\n"
	if got := Text("/p", files[:3]); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	if added, removed := Lines(files); added != 2 || removed != 1 {
		t.Errorf("got +%d -%d, want +2 -1", added, removed)
	}
}
