package copies

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pirules/internal/tree"
	"pirules/internal/unsaved"
)

// shelf is a store with small limits, and a clock that the test moves.
type shelf struct {
	*testing.T
	Store
	dir string
	now time.Time
}

const kb = 1 << 10

func newShelf(t *testing.T) *shelf {
	s := &shelf{T: t, Store: Open(t.TempDir()), dir: t.TempDir(), now: time.Now()}
	s.limits = limits{total: 400 * kb, churn: 200 * kb, large: 20 * kb}
	return s
}

func (s *shelf) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func random(size int) []byte {
	content := make([]byte, size)
	rand.Read(content)
	return content
}

// log adds a record that holds one version of a file, and returns it.
func (s *shelf) log(project string, record Record, content []byte) Record {
	s.Helper()
	s.now = s.now.Add(time.Second)
	record.Time = s.now
	w, err := s.Write()
	s.must(err)
	defer w.Close()
	if content != nil {
		path := filepath.Join(s.dir, "file")
		s.must(os.WriteFile(path, content, 0o644))
		for _, err := range w.Keep(&record, Find([]string{path}), unsaved.MaxBytes) {
			s.Fatal(err)
		}
		record.Files[0].At = s.now
	}
	s.must(w.Append(project, &record))
	return record
}

func (s *shelf) expectKept(want string, records ...Record) {
	s.Helper()
	s.Prune(s.now, true)
	got := ""
	for _, record := range records {
		got += map[bool]string{true: "+", false: "-"}[s.Has(record.Sums()[0])]
	}
	if got != want {
		s.Errorf("kept %s, want %s", got, want)
	}
}

func TestASearchFindsNoContent(t *testing.T) {
	s := newShelf(t)
	secret := []byte("K=" + rand.Text())
	for _, content := range [][]byte{secret, slices.Concat(random(70*kb), secret)} {
		kept := s.log("/p", Record{Kind: Call}, content)
		back, err := s.Read(kept.Sums()[0])
		if !bytes.Equal(back, content) {
			t.Errorf("the content has not come back: %v", err)
		}
	}
	filepath.WalkDir(s.State.Dir, func(path string, entry fs.DirEntry, _ error) error {
		text, _ := os.ReadFile(path)
		info, _ := entry.Info()
		if bytes.Contains(text, secret[:12]) || path != s.State.Dir && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s can be read", path)
		}
		return nil
	})
	if ignored, _ := os.ReadFile(filepath.Join(s.State.Dir, ".gitignore")); string(ignored) != "*\n" {
		t.Errorf("a repository around the folder would pick it up: %q", ignored)
	}
}

func TestDamagedContentIsRefused(t *testing.T) {
	s := newShelf(t)
	sum := s.log("/p", Record{Kind: Call}, random(kb)).Sums()[0]
	other := s.log("/p", Record{Kind: Call}, random(kb)).Sums()[0]
	s.must(os.Rename(filepath.Join(s.packedDir(), other), filepath.Join(s.packedDir(), sum)))
	if _, err := s.Read(sum); err == nil || errors.Is(err, ErrGone) {
		t.Errorf("got %v", err)
	}
}

func TestSmallFilesAreKeptBesideOneThatIsTooLarge(t *testing.T) {
	s := newShelf(t)
	small, large := filepath.Join(s.dir, "small"), filepath.Join(s.dir, "large")
	s.must(errors.Join(os.WriteFile(small, []byte("x"), 0o644), os.WriteFile(large, nil, 0o644), os.Truncate(large, 250<<20)))
	w, _ := s.Write()
	defer w.Close()
	var record Record
	left := w.Keep(&record, Find([]string{large, small}), unsaved.MaxBytes)
	if len(left) != 1 || !errors.Is(left[large], unsaved.ErrTooLarge) || !s.Has(record.Sums()[1]) {
		t.Errorf("left out: %v", left)
	}
}

func TestChurnGoesFirst(t *testing.T) {
	s := newShelf(t)
	announced := s.log("/p", Record{Kind: Call, Told: true}, random(60*kb))
	s.log("/p", Record{Kind: Message}, nil)
	records := []Record{announced, s.log("/p", Record{Kind: Look}, random(60*kb)), s.log("/p", Record{Kind: Look}, random(kb))}
	for range 5 {
		records = append(records, s.log("/p", Record{Kind: Look}, random(60*kb)))
	}
	// The announced one, the one from the message, the small one, and the newest that fit.
	s.expectKept("+++---++", records...)
}

func TestOneProjectCannotPushOutAnothersSmallFiles(t *testing.T) {
	s := newShelf(t)
	small := s.log("/p", Record{Kind: Call}, random(kb))
	records := []Record{small}
	for range 4 {
		records = append(records, s.log("/other", Record{Kind: Call, Told: true}, random(180*kb)))
	}
	s.expectKept("+--++", records...)
	first := s.log("/other", Record{Kind: Call}, random(10*kb))
	var last Record
	for range 50 {
		last = s.log("/other", Record{Kind: Call}, random(10*kb))
	}
	s.expectKept("+-+", small, first, last)
}

func TestOldRecordsGo(t *testing.T) {
	s := newShelf(t)
	old := s.log("/p", Record{Kind: Call, Told: true}, random(kb))
	current := s.log("/p", Record{Kind: Call}, random(kb))
	s.now = s.now.Add(MaxAge)
	fresh := s.log("/p", Record{Kind: Call}, random(kb))
	s.must(os.WriteFile(s.SnapshotPath("/p"), fmt.Appendf(nil, `{"sum":%q}`, current.Sums()[0]), 0o600))
	s.must(os.Chtimes(s.SnapshotPath("/p"), s.now, s.now))
	s.expectKept("-++", old, current, fresh)
	if all, _ := s.List("/p"); len(all) != 1 {
		t.Errorf("%d records", len(all))
	}
}

func TestForgettingRemovesContentThatOnlyLooksShare(t *testing.T) {
	s := newShelf(t)
	alone, shared := random(kb), random(kb)
	first, second := s.log("/p", Record{Kind: Loss}, alone), s.log("/p", Record{Kind: Loss}, shared)
	s.log("/p", Record{Kind: Look}, alone)
	s.log("/other", Record{Kind: Call}, shared)
	s.must(s.Forget([]string{first.ID, second.ID}, s.now))
	s.expectKept("-+", first, second)
}

func TestALogSurvivesHalfALineAClockAndANewerRelease(t *testing.T) {
	s := newShelf(t)
	var want []string
	for i := range 300 {
		s.now = s.now.Add(-time.Minute)
		want = append(want, s.log("/p", Record{Kind: Message, Call: strings.Repeat("x", i*i)}, nil).ID)
	}
	newer := s.log("/other", Record{Kind: Call}, random(kb))
	s.must(os.Remove(s.stem("/other") + logEnding))
	log, _ := os.OpenFile(s.stem("/p")+logEnding, os.O_APPEND|os.O_WRONLY, 0)
	fmt.Fprintf(log, "\n{\"version\":3,\"blobs\":[%q]}\n{\"version\":2,\"id\":\"torn", newer.Sums()[0])
	log.Close()
	want = append(want, s.log("/p", Record{Kind: End}, nil).ID)
	s.expectKept("+", newer)

	all, err := s.List("/p")
	var got []string
	for _, record := range all {
		got = append(got, record.ID)
	}
	if !slices.Equal(got, want) || !errors.Is(err, ErrNewer) {
		t.Errorf("%d of %d records, and %v", len(got), len(want), err)
	}
}

func TestFormat1IsMovedOver(t *testing.T) {
	s := newShelf(t)
	record, _ := os.ReadFile("testdata/format1.json")
	for name, content := range map[string][]byte{
		"records/1799060400000000000-3f9a1c07.json":                                record,
		"records/1799060400000000001-damaged.json":                                 []byte("{"),
		"content/87428fc522803d31065e7bce3cf03fe475096631e5e07bbd7a0fde60c4cf25c7": []byte("a\n"),
	} {
		path := filepath.Join(s.State.CopiesDir(), name)
		s.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)))
	}
	all, err := s.List("/shop")
	if err != nil || len(all) != 1 {
		t.Fatalf("%v, %v", all, err)
	}
	kept := all[0]
	var contents []string
	for _, sum := range kept.Sums() {
		content, _ := s.Read(sum)
		contents = append(contents, string(content))
	}
	got := fmt.Sprintf("%s %s %q %q %v %v %v %v", kept.ID, kept.Call, kept.Work().Names(filepath.Base), contents,
		kept.Files[0].Before.Mode, kept.Files[1].Before.Mode, kept.Folders, kept.Empty)
	want := `3f9a1c07 git reset ["cart.js" "link" "the staged version of tax.js" "the stash \"On main: idea\"" "the branch idea"] ` +
		`["a\n" "cart.js" "a\n" "a\n" "a\n"] -rwxr-xr-x Lrwxrwxrwx [{/shop/src -rwx------}] [/shop/src/refs]`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if tree.Stat(filepath.Join(s.State.CopiesDir(), "content", "87428fc522803d31065e7bce3cf03fe475096631e5e07bbd7a0fde60c4cf25c7")).Exists() {
		t.Error("the plain content is still there")
	}
}
