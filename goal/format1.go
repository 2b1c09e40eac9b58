package goal

import (
	"encoding/json"
)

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
