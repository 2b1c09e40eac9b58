package goal

import (
	"encoding/json"
)

// FromFormat1 reads the "goal" object of a state file of format 1, whose run has flags in place of a phase.
// They are left out, as the restore that follows an upgrade would drop them. An active goal joins the next run.
func FromFormat1(data json.RawMessage) (m Machine, err error) {
	err = json.Unmarshal(data, &m)
	return m, err
}

// ReportFromFormat1 reads a report from before checkpoints. Until it had seen the work, it listed the calls' edits.
func ReportFromFormat1(_ int, data json.RawMessage) (Report, error) {
	var old struct {
		Report
		Edited []string `json:"edited"`
	}
	err := json.Unmarshal(data, &old)
	report := old.Report
	report.BeforeCheckpoints = true
	report.Stopped = report.Updated
	if report.Work.Seen.IsZero() {
		report.Work.Unknown = beforeCheckpoints
		report.Work.FileCount = len(old.Edited)
		for _, path := range old.Edited {
			report.Work.Files = append(report.Work.Files, File{Path: report.name(path)})
		}
	}
	return report, err
}
