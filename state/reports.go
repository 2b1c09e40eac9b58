package state

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pirules/internal/paths"
)

const (
	// MaxReports is how many reports of goals are kept.
	MaxReports     = 100
	reportLockWait = 2 * time.Second
)

func (s Store) reports() string { return paths.Join(s.Dir, "goals") }

// ReportPath returns the file of the report of a session's goal. The names sort by the goals' starts.
func (s Store) ReportPath(session string, started time.Time) string {
	stamp := strings.ReplaceAll(started.UTC().Format("20060102T150405.000000000"), ".", "")
	return paths.Join(s.reports(), stamp+"-"+filepath.Base(s.Path(Key{Session: session})))
}

// LockReports takes the one lock that guards all reports.
func (s Store) LockReports() (unlock func(), err error) {
	return s.Lock(paths.Join(s.reports(), "all"), reportLockWait)
}

// ReportPaths lists the files of the reports, the latest goal first.
func (s Store) ReportPaths() []string {
	entries, _ := os.ReadDir(s.reports()) // with no folder there are none
	var found []string
	for _, entry := range slices.Backward(entries) {
		if filepath.Ext(entry.Name()) == ".json" {
			found = append(found, filepath.Join(s.reports(), entry.Name()))
		}
	}
	return found
}

// PruneReports removes all but the latest MaxReports, and what killed writers have left. The caller holds the lock.
func (s Store) PruneReports() {
	entries, _ := os.ReadDir(s.reports()) // a fault here shows when a report is next written
	kept := 0
	for _, entry := range slices.Backward(entries) {
		name := entry.Name()
		isTemporary := strings.HasPrefix(name, ".")
		if filepath.Ext(name) == lockSuffix {
			continue
		}
		if !isTemporary && kept < MaxReports {
			kept++
			continue
		}
		_ = os.Remove(filepath.Join(s.reports(), name))
	}
}
