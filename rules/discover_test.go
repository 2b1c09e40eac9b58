package rules

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSpentTimeSkipsOnlyTheRepositorysRules(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.md")
	if err := os.WriteFile(path, []byte("Text."), 0o600); err != nil {
		t.Fatal(err)
	}
	repos := &Rule{Path: path, folder: &folder{}}
	users := &Rule{Path: path, folder: &folder{isUsers: true}}
	late := &Catalog{headerTime: headerBudget}
	late.readHeaders([]*Rule{repos, users})
	if repos.Skipped == nil || users.Skipped != nil {
		t.Errorf("the repository's rule has %v, and the user's %v", repos.Skipped, users.Skipped)
	}
}

func TestTheSearchEndsAtAMissingFolder(t *testing.T) {
	p := newProject(t, files{".pi/rules/a.md": "Text."})
	c := Open(p, Host{})
	rules := c.governing(p.Abs(strings.Repeat("a/", 1000)))
	if len(rules) != 1 || len(c.places) != 2 {
		t.Errorf("found %d rules in %d places", len(rules), len(c.places))
	}
}
