package state

import (
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAWaiterThatGivesUpLeavesTheLockFree(t *testing.T) {
	store := Store{Dir: t.TempDir()}
	path := filepath.Join(store.Dir, "a")
	unlock, err := store.Lock(path, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := store.Lock(path, time.Millisecond); err == nil || !strings.Contains(err.Error(), "has held it for 1ms") {
		t.Fatalf("a second lock gave %v", err)
	}
	unlock()
	for range 20 {
		unlock, err := store.Lock(path, 10*time.Second)
		if err != nil {
			t.Fatal(err)
		}
		unlock()
	}
}
