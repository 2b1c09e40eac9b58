package copies

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pirules/internal/git"
	"pirules/internal/git/gittest"
	"pirules/internal/paths"
	"pirules/internal/unsaved"
)

// bench is a repository, and a store for its copies with a clock that the test moves.
type bench struct {
	gittest.Repo
	store Store
	now   time.Time
}

func newBench(t *testing.T) *bench {
	return &bench{Repo: gittest.New(t), store: Open(t.TempDir()), now: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)}
}

func (b *bench) client() *git.Client { return git.NewClient(gittest.Env, time.Minute) }

func (b *bench) try(work unsaved.Work) (Copy, error) {
	b.now = b.now.Add(time.Second)
	return b.store.Keep(Request{Work: work, Project: b.Dir, Time: b.now, Git: b.client(), Durability: Written})
}

func (b *bench) keep(work unsaved.Work) Copy {
	b.T.Helper()
	kept, err := b.try(work)
	if err != nil {
		b.T.Fatal(err)
	}
	return kept
}

func (b *bench) files(names ...string) unsaved.Work {
	var work unsaved.Work
	for _, name := range names {
		work.Files = append(work.Files, b.Path(name))
	}
	return work
}

func (b *bench) keepText(text string) Copy {
	b.T.Helper()
	b.Write("a.txt", text)
	return b.keep(b.files("a.txt"))
}

func (b *bench) restore(id string) Restored {
	b.T.Helper()
	kept, err := b.store.Find(id)
	if err != nil {
		b.T.Fatal(err)
	}
	b.now = b.now.Add(time.Second)
	restored, err := b.store.Restore(kept, b.client(), b.now)
	if err != nil {
		b.T.Fatal(err)
	}
	return restored
}

func (b *bench) expectCounts(records, contents int) {
	b.T.Helper()
	gotRecords, _ := b.store.names(recordsDir)
	gotContents, _ := b.store.names(contentDir)
	if len(gotRecords) != records || len(gotContents) != contents {
		b.T.Errorf("%d records and %d contents, want %d and %d", len(gotRecords), len(gotContents), records, contents)
	}
}

func (b *bench) collectGarbage() {
	b.Git("reflog", "expire", "--expire=now", "--all")
	b.Git("gc", "--quiet", "--prune=now")
}

func TestFilesComeBackWithModesAndLinks(t *testing.T) {
	b := newBench(t)
	names := []string{"dir/run.sh", "dir/private/key", "dir/\xff\"odd\n", "dir/empty", "dir/" + strings.Repeat("n", 255)}
	for _, name := range names {
		b.Write(name, strings.TrimPrefix(name, "dir/empty"))
	}
	modes := map[string]fs.FileMode{"dir/run.sh": 0o755, "dir/private/key": 0o400, "dir/private": 0o700}
	for name, mode := range modes {
		os.Chmod(b.Path(name), mode)
	}
	os.Symlink("../nowhere", b.Path("dir/link"))
	work := b.files(append(names, "dir/link", "dir/already gone")...)
	work.Folders = []string{b.Path("dir/refs")}
	kept := b.keep(work)
	os.RemoveAll(b.Path("dir"))

	if restored := b.restore(kept.ID); len(restored.Work.Files) != 6 || restored.Undo != "" {
		t.Errorf("got %+v", restored)
	}
	for _, name := range names {
		if got := b.Read(name); got != strings.TrimPrefix(name, "dir/empty") {
			t.Errorf("%q holds %q", name, got)
		}
	}
	for name, mode := range modes {
		if info, _ := os.Stat(b.Path(name)); info.Mode().Perm() != mode {
			t.Errorf("%s has the mode %v, want %v", name, info.Mode(), mode)
		}
	}
	if target, _ := os.Readlink(b.Path("dir/link")); target != "../nowhere" || !paths.IsDir(b.Path("dir/refs")) {
		t.Errorf("the link leads to %q, or the empty folder is missing", target)
	}
	if again := b.restore(kept.ID); !again.Work.IsEmpty() || len(again.Unchanged.Files) != 6 {
		t.Errorf("a second restore gave %+v", again)
	}
}

func TestRestoreCanBeUndone(t *testing.T) {
	b := newBench(t)
	kept := b.keepText("first")
	b.Write("a.txt", "second")
	undo := b.restore(kept.ID).Undo
	first := b.Read("a.txt")
	b.restore(undo)
	if second := b.Read("a.txt"); first != "first" || second != "second" {
		t.Errorf("got %q, then %q", first, second)
	}
}

func TestRestoreDoesNotWriteThroughALink(t *testing.T) {
	b := newBench(t)
	kept := b.keepText("mine")
	b.Write("other.txt", "other")
	os.Remove(b.Path("a.txt"))
	os.Symlink("other.txt", b.Path("a.txt"))
	b.restore(kept.ID)
	if b.Read("a.txt") != "mine" || b.Read("other.txt") != "other" {
		t.Error("the link was followed")
	}
}

func TestRestoreDoesNotFollowAFolderThatBecameALink(t *testing.T) {
	b := newBench(t)
	b.Write("dir/deep/a.txt", "kept")
	b.Write("../other/deep/a.txt", "other")
	kept := b.keep(b.files("dir/deep/a.txt"))
	os.RemoveAll(b.Path("dir"))
	os.Symlink("../other", b.Path("dir"))
	_, err := b.store.Restore(kept, b.client(), b.now)
	if !strings.Contains(fmt.Sprint(err), "through a link") || b.Read("../other/deep/a.txt") != "other" {
		t.Errorf("got %v, and the other file holds %q", err, b.Read("../other/deep/a.txt"))
	}

	os.Remove(b.Path("dir"))
	os.Rename(b.Dir, b.Dir+"-moved")
	os.Symlink(b.Dir+"-moved", b.Dir)
	b.restore(kept.ID)
	if got := b.Read("dir/deep/a.txt"); got != "kept" {
		t.Errorf("in a project that has moved, the file holds %q", got)
	}
}

func TestRestoreChangesNothingIfPartCannotComeBack(t *testing.T) {
	obstacles := map[string]func(b *bench, kept Copy){
		"is damaged": func(b *bench, kept Copy) {
			os.Truncate(b.store.path(contentDir, string(kept.Files[1].Content)), 0)
		},
		"is now a folder": func(b *bench, _ Copy) { os.Remove(b.Path("b.txt")); b.Write("b.txt/c", "c") },
	}
	for want, obstruct := range obstacles {
		b := newBench(t)
		b.Write("a.txt", "a")
		b.Write("b.txt", "b")
		kept := b.keep(b.files("a.txt", "b.txt"))
		b.Write("a.txt", "newer")
		obstruct(b, kept)
		_, err := b.store.Restore(kept, b.client(), b.now)
		if err == nil || !strings.Contains(err.Error(), want) || b.Read("a.txt") != "newer" {
			t.Errorf("got %v, want %q and no change", err, want)
		}
		if _, err := b.store.Restore(kept.Only([]string{b.Path("a.txt")}), b.client(), b.now); err != nil {
			t.Errorf("the sound part gave %v", err)
		}
	}
}

func TestStashAndBranchOutliveGarbageCollection(t *testing.T) {
	b := newBench(t)
	b.Write("a.txt", "base")
	b.Commit("base")
	b.Git("switch", "--quiet", "--create", "idea")
	b.Write("idea.txt", "idea")
	b.Commit("idea")
	b.Git("switch", "--quiet", "main")
	for _, name := range []string{"older", "newer"} {
		b.Write("a.txt", name)
		b.Write("untracked.txt", name)
		b.Git("stash", "push", "--include-untracked", "--message", name)
	}
	stashes := b.Git("stash", "list")
	tips, _ := b.client().Stashes(b.Dir)
	tips = append(tips, git.Tip{Root: b.Dir, Branch: "idea", Commit: b.Git("rev-parse", "idea")})
	for i := range tips {
		tips[i].Safe = []string{b.Git("rev-parse", "main")}
	}
	before := snapshot(b.Dir)
	kept := b.keep(unsaved.Work{Tips: tips})
	if snapshot(b.Dir) != before {
		t.Error("keeping wrote into the project")
	}
	b.Git("stash", "clear")
	b.Git("branch", "-D", "idea")
	b.collectGarbage()

	b.restore(kept.ID)
	if b.Git("stash", "list") != stashes || b.Git("show", "idea:idea.txt") != "idea" {
		t.Errorf("the stashes are\n%s", b.Git("stash", "list"))
	}
	if again := b.restore(kept.ID); !again.Work.IsEmpty() {
		t.Errorf("a second restore added %+v", again.Work)
	}
	b.Git("stash", "pop")
	if b.Read("a.txt") != "newer" || b.Read("untracked.txt") != "newer" {
		t.Error("the stash lost its files")
	}
	b.Git("branch", "--force", "idea", "main")
	b.restore(kept.ID)
	moved := b.Git("rev-parse", "idea") != b.Git("rev-parse", "main")
	if moved || b.Git("show", "idea-restored-"+kept.ID+":idea.txt") != "idea" {
		t.Error("a branch whose name was taken did not come back beside it")
	}
}

// snapshot lists every file below dir, with its size and time.
func snapshot(dir string) string {
	var list strings.Builder
	filepath.Walk(dir, func(path string, info fs.FileInfo, _ error) error {
		fmt.Fprintln(&list, path, info.Size(), info.ModTime())
		return nil
	})
	return list.String()
}

func TestStagedVersionGoesBackIntoTheIndex(t *testing.T) {
	b := newBench(t)
	b.Write("a.txt", "base")
	b.Commit("base")
	b.Write("a.txt", "staged")
	b.Git("add", "a.txt")
	changes, _ := b.client().Status(b.Dir, nil, git.StatusOptions{})
	kept := b.keep(unsaved.Work{Staged: []git.StagedFile{changes[0].StagedFile(b.Dir)}})
	b.Write("a.txt", "staged later")
	b.Git("add", "a.txt")
	b.collectGarbage()
	undo := b.restore(kept.ID).Undo
	if b.Git("show", ":a.txt") != "staged" || b.Read("a.txt") != "staged later" {
		t.Error("the staged version is not back, or the file changed")
	}
	b.restore(undo)
	if b.Git("show", ":a.txt") != "staged later" {
		t.Error("the restore could not be undone")
	}
}

func TestCopiesArePrivateAndShareContent(t *testing.T) {
	b := newBench(t)
	first, second := b.keepText("same"), b.keepText("same")
	b.expectCounts(2, 1)
	filepath.Walk(b.store.path(), func(path string, info fs.FileInfo, _ error) error {
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return nil
	})
	b.store.Forget([]string{first.ID}, b.now)
	b.expectCounts(1, 1)
	b.store.Forget([]string{second.ID}, b.now)
	b.expectCounts(0, 0)
}

func TestDamagedContentIsNotShared(t *testing.T) {
	b := newBench(t)
	first := b.keepText("text")
	os.WriteFile(b.store.path(contentDir, string(first.Files[0].Content)), []byte("txet"), 0o600)
	second := b.keepText("text")
	os.Remove(b.Path("a.txt"))
	b.restore(second.ID)
	if got := b.Read("a.txt"); got != "text" {
		t.Errorf("got %q", got)
	}
}

func TestOldCopiesGo(t *testing.T) {
	b := newBench(t)
	b.keepText("old")
	b.now = b.now.Add(MaxAge - time.Minute)
	b.keepText("young")
	b.expectCounts(2, 2)
	b.store.Prune(b.now.Add(2 * time.Hour))
	b.expectCounts(1, 1)
}

func TestOldestGoFirstWhenTheStoreIsFull(t *testing.T) {
	b := newBench(t)
	b.store.maxBytes = 100 << 10
	var ids []string
	for i := range 50 {
		ids = append(ids, b.keepText(strings.Repeat(fmt.Sprintf("%10d", i), 1000)).ID)
		if used := b.store.readUsage().bytes; used > b.store.maxBytes {
			t.Fatalf("the store holds %d bytes", used)
		}
	}
	left, _, _ := b.store.List()
	if len(left) < 5 || len(left) > 6 {
		t.Fatalf("%d copies of 16 KiB are left in 100 KiB", len(left))
	}
	b.expectCounts(len(left), len(left))
	if oldest := left[0]; oldest.ID != ids[len(ids)-len(left)] {
		t.Error("a newer copy went before an older")
	}
	// The copy of what it replaces pushes the oldest out, but only once that is back in place.
	b.Write("a.txt", strings.Repeat("x", 50<<10))
	b.restore(left[0].ID)
}

// Two weeks of heavy use leave about a thousand copies.
func TestTenTimesTheUsualNumberOfCopies(t *testing.T) {
	t.Parallel()
	const n = 10_000
	b := newBench(t)
	first := b.keepText("first")
	b.Write("a.txt", "again")
	for range n {
		b.keep(b.files("a.txt"))
	}
	if all, unreadable, err := b.store.List(); len(all) != n+1 || len(unreadable) > 0 || err != nil {
		t.Fatalf("%d copies, %v, %v", len(all), unreadable, err)
	}
	b.restore(first.ID)
	if got := b.Read("a.txt"); got != "first" {
		t.Errorf("got %q", got)
	}
	b.store.Prune(b.now.Add(2 * MaxAge))
	b.expectCounts(0, 0)
}

func TestLimitsLeaveNothingBehind(t *testing.T) {
	b := newBench(t)
	b.Write("small", "small")
	b.Write("huge", "")
	os.Truncate(b.Path("huge"), unsaved.MaxBytes)
	if _, err := b.try(b.files("small", "huge")); !errors.Is(err, unsaved.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	if _, err := b.try(unsaved.Work{Files: make([]string, unsaved.MaxFiles+1)}); !errors.Is(err, unsaved.ErrTooMany) {
		t.Errorf("got %v", err)
	}
	b.expectCounts(0, 0)
}

func TestUnreadableRecordsKeepTheirContent(t *testing.T) {
	b := newBench(t)
	edits := [][2]string{{`"version":1`, `"version":2`}, {`}]`, `}`}}
	for i, edit := range edits {
		path := b.store.path(recordsDir, recordName(b.keepText(fmt.Sprint(i))))
		record, _ := os.ReadFile(path)
		os.WriteFile(path, []byte(strings.Replace(string(record), edit[0], edit[1], 1)), 0o600)
	}
	os.WriteFile(b.store.path(usageFile), []byte("\x00garbage"), 0o600)
	b.keepText("sound")
	b.expectCounts(3, 3)
	all, unreadable, _ := b.store.List()
	got := fmt.Sprint(unreadable)
	if len(all) != 1 || !strings.Contains(got, "newer pirules") || !strings.Contains(got, "damaged") {
		t.Errorf("%d copies, and %s", len(all), got)
	}
}

func TestFormat1Opens(t *testing.T) {
	data, _ := os.ReadFile("testdata/format1.json")
	record, err := parseRecord("3f9a1c07", data)
	got := strings.Join(record.Work().Names(filepath.Base), "|")
	want := `cart.js|link|the staged version of tax.js|the stash "On main: idea"|the branch idea`
	if err != nil || got != want || record.Files[0].Mode != 0o755 || record.Folders[0].Mode != 0o700 {
		t.Errorf("got %s, %v", got, err)
	}
}

func FuzzParseRecord(f *testing.F) {
	data, _ := os.ReadFile("testdata/format1.json")
	f.Add(data)
	f.Add([]byte(`{"version":1,"id":"3f9a1c07","files":[{"path":"\"/a\\xff\"","content":"../../x"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		record, _ := parseRecord("3f9a1c07", data)
		for _, file := range record.Files {
			if file.Link == "" && strings.ContainsAny(string(file.Content), "./") {
				t.Errorf("content outside the store: %q", file.Content)
			}
		}
	})
}
