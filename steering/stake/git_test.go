package stake

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Git itself is the judge here: each command really runs, in a scratch repository, and whatever content is then
// gone must have been found at stake.
func TestNothingThatGitDestroysIsMissed(t *testing.T) {
	for _, command := range []string{
		"checkout .", "checkout HEAD .", "checkout other -- .", "checkout other -- dir", "checkout -f",
		"checkout -f other", "checkout -f -b new other", "checkout -f --detach other",
		"checkout gone.txt changed.txt", "-C dir checkout -- ..",
		"switch -f other", "restore .", "restore -s other .", "restore -SW .", "restore -SW -s other .",
		"reset --hard", "reset --hard other", "rm -rf .", "rm -f both.txt", "clean -f", "clean -fd", "clean -fdx",
		"read-tree -u --reset HEAD", "read-tree -u --reset other", "checkout-index -fa",
		"clean -fX", "-C dir clean -fdx ..", "clean -fdx -e !.env",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			s := everyKindOfChange(t)
			before := s.contents()
			lost := s.stake("git " + command)
			s.Git(strings.Fields(command)...)
			if lost == nil {
				t.Fatal("nothing is at stake")
			}
			names := lost.Work.Names(func(path string) string { return path })
			after := s.contents()
			for content, name := range before {
				if after[content] == "" && !slices.Contains(names, name) {
					t.Errorf("%s is gone, and was not at stake", name)
				}
			}
		})
	}
}

func everyKindOfChange(t *testing.T) scene {
	s := newScene(t,
		"changed.txt", "staged.txt", "both.txt", "gone.txt", "uncached.txt", "dir/changed.txt", "moved.txt")
	s.Git("switch", "--create", "other")
	s.write("clash.txt", "dir/clash.txt", "uploads/clash.txt", "folder-there/a.txt", "file-there")
	s.Git("add", "--force", ".")
	s.Commit("other")
	s.Git("switch", "main")
	s.write("staged.txt", "both.txt", "added.txt", "added-and-changed.txt", "added-and-gone.txt", "intended.txt")
	s.Git("add", "staged.txt", "both.txt", "added*")
	s.Git("add", "--intent-to-add", "intended.txt")
	s.Git("rm", "--cached", "uncached.txt")
	s.Git("mv", "moved.txt", "renamed.txt")
	s.write("changed.txt", "dir/changed.txt", "both.txt", "added-and-changed.txt", "uncached.txt", "renamed.txt")
	s.write("clash.txt", "dir/clash.txt", "uploads/clash.txt", "folder-there", "file-there/a.txt", "new/a.txt", ".env")
	os.Remove(s.Path("gone.txt"))
	os.Remove(s.Path("added-and-gone.txt"))
	return s
}

// contents returns where each content is: in a commit, else in a file, else in the index.
// Each file that a scene writes is one line that no other file has.
func (s scene) contents() map[string]string {
	places := map[string]string{}
	staged, _ := s.Try("grep", "--cached", "--null", "-e", "")
	for line := range strings.SplitSeq(staged, "\n") {
		name, content, _ := strings.Cut(line, "\x00")
		places[content] = "the staged version of " + s.Path(name)
	}
	filepath.WalkDir(s.Dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry.Name() == ".git" {
			return fs.SkipDir
		}
		content, _ := os.ReadFile(path)
		places[strings.TrimSpace(string(content))] = path
		return nil
	})
	for content := range strings.SplitSeq(s.Git("grep", "-h", "-e", "", "main", "other"), "\n") {
		places[content] = "a commit"
	}
	delete(places, strings.TrimSpace(ignoreRules))
	return places
}
