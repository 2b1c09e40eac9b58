package state

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pirules/internal/paths"
)

// MaxReports is how many reports of goals are kept.
const MaxReports = 100

func (s Store) reports() string { return paths.Join(s.Dir, "goals") }

// ReportPath returns the file of the report of a session's goal. The names sort by the goals' starts.
func (s Store) ReportPath(session string, started time.Time) string {
	stamp := strings.ReplaceAll(started.UTC().Format("20060102T150405.000000000"), ".", "")
	return paths.Join(s.reports(), stamp+"-"+filepath.Base(s.Path(Key{Session: session})))
}

// ReportsLock names the one lock that guards all reports.
func (s Store) ReportsLock() string { return paths.Join(s.reports(), "all") }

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

// MakeRoomForReport removes the oldest reports, and what killed writers have left. The caller holds the lock.
func (s Store) MakeRoomForReport() {
	entries, _ := os.ReadDir(s.reports()) // a fault here shows when the report is written
	kept := 1
	for _, entry := range slices.Backward(entries) {
		isTemporary := strings.HasPrefix(entry.Name(), ".")
		switch {
		case filepath.Ext(entry.Name()) == lockSuffix:
		case !isTemporary && kept < MaxReports:
			kept++
		default:
			_ = os.Remove(filepath.Join(s.reports(), entry.Name()))
		}
	}
}
