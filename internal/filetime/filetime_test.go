package filetime

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

func TestWhichTimesMayBeSinceAMoment(t *testing.T) {
	moment := time.Unix(1001, int64(900*time.Millisecond))
	for name, c := range map[string]struct {
		modified time.Time
		want     bool
	}{
		"later":                       {moment.Add(time.Minute), true},
		"one step of Windows's clock": {moment.Add(-16 * time.Millisecond), true},
		"a tenth of a second earlier": {moment.Add(-100 * time.Millisecond), false},
		"rounded down to a second":    {time.Unix(1001, 0), true},
		"rounded down to two seconds": {time.Unix(1000, 0), true},
		"whole seconds, and too old":  {time.Unix(999, 0), false},
	} {
		if got := MayBeSince(c.modified, moment); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAFileWrittenRightAfterAMomentIsSinceIt(t *testing.T) {
	dir := t.TempDir()
	for i := range 200 {
		path := filepath.Join(dir, strconv.Itoa(i))
		moment := time.Now()
		os.WriteFile(path, nil, 0o644)
		info, err := os.Stat(path)
		if err != nil {
			t.Fatal(err)
		}
		if !MayBeSince(info.ModTime(), moment) {
			t.Fatalf("a file written after %v bears %v, and counts as older", moment, info.ModTime())
		}
	}
}
