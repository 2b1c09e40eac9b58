package state

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

// counters is a format whose first version stored its number as text.
var counters = Format[int]{Version: 2, Migrate: func(_ int, data json.RawMessage) (int, error) {
	var text string
	json.Unmarshal(data, &text)
	return strconv.Atoi(text)
}}

func TestLoad(t *testing.T) {
	for name, c := range map[string]struct {
		stored   string
		want     int
		setAside bool
		fails    string
	}{
		"current":          {stored: `{"version":2,"data":7}`, want: 7},
		"older":            {stored: `{"version":1,"data":"7"}`, want: 7},
		"older, corrupt":   {stored: `{"version":1,"data":"x"}`, setAside: true},
		"mistyped":         {stored: `{"version":2,"data":"7"}`, setAside: true},
		"cut off":          {stored: `{"version":2,"da`, setAside: true},
		"empty":            {stored: ``, setAside: true},
		"without a number": {stored: `{"data":7}`, setAside: true},
		"newer":            {stored: `{"version":3,"data":[]}`, fails: "newer pirules (state format 3)"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "a.json")
			os.WriteFile(path, []byte(c.stored), 0o600)
			if got := counters.Peek(path); got != c.want {
				t.Errorf("Peek gives %d, want %d", got, c.want)
			}
			doc, err := counters.Load(path)
			if c.fails != "" {
				if err == nil || !strings.Contains(err.Error(), c.fails) {
					t.Fatalf("got the error %v, want %q", err, c.fails)
				}
			} else if err != nil || doc.Data != c.want || (doc.SetAside != "") != c.setAside {
				t.Fatalf("got %+v (%v)", doc, err)
			}
			if c.setAside {
				path = doc.SetAside
			}
			if kept, err := os.ReadFile(path); err != nil || string(kept) != c.stored {
				t.Errorf("loading has changed the stored text to %q (%v)", kept, err)
			}
		})
	}
}

func TestSaveWritesOnlyChanges(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.json")
	save := func(value int) os.FileInfo {
		doc, _ := counters.Load(path)
		doc.Data = value
		if err := doc.Save(); err != nil {
			t.Fatal(err)
		}
		info, _ := os.Stat(path)
		return info
	}
	if save(0) != nil {
		t.Error("the zero value was written")
	}
	if first := save(1); !os.SameFile(first, save(1)) {
		t.Error("an unchanged file was replaced")
	}
	if save(2); counters.Peek(path) != 2 {
		t.Error("a change was not saved")
	}
}

func TestEverythingIsPrivate(t *testing.T) {
	store, key := Store{Dir: filepath.Join(t.TempDir(), "state")}, Key{"s", "p"}
	unlock, err := store.LockSession(key)
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	doc, _ := counters.Load(store.Path(key))
	doc.Data = 1
	doc.Save()
	store.Audit([]Record{{Guard: "a"}})

	seen := 0
	filepath.Walk(store.Dir, func(path string, info os.FileInfo, _ error) error {
		seen++
		if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return nil
	})
	if seen != 7 {
		t.Errorf("found %d entries, want two folders, two files, their locks and a .gitignore", seen)
	}
}
