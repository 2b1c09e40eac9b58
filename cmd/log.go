package cmd

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/project"
	"pirules/state"
)

type logFlags struct {
	guard  string
	since  string
	here   bool
	last   uint
	asJSON bool
}

func (sys System) logCommand() *cobra.Command {
	var flags logFlags
	command := &cobra.Command{
		Use:   "log",
		Short: "Show the audit log of blocks, overrides and answers, newest last",
		Example: `  pirules log -n 20
  pirules log --here --guard no-force-push --since 7d
  pirules log --since 2027-01-31 --json`,
		Args: cobra.NoArgs,
	}
	command.Flags().StringVar(&flags.guard, "guard", "", "only this guard")
	command.Flags().StringVar(&flags.guard, "rule", "", "another name for --guard")
	command.Flags().StringVar(&flags.since, "since", "", "only since "+sinceForms)
	command.Flags().BoolVar(&flags.here, "here", false, "only this repository")
	command.Flags().UintVarP(&flags.last, "lines", "n", 0, "only the last N entries")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	command.RunE = sys.inProject(func(p *project.Project, _ []string) error {
		if !command.Flags().Changed("lines") {
			flags.last = math.MaxUint
		}
		return sys.showLog(p, flags)
	})
	return command
}

func (sys System) showLog(p *project.Project, flags logFlags) error {
	from, err := parseSince(flags.since, time.Now())
	if err != nil {
		return err
	}
	store := state.Store{Dir: p.StateDir()}
	records, damaged, err := store.ReadAudit()
	if err != nil {
		return failed(err)
	}
	if damaged > 0 {
		fmt.Fprintf(sys.Stderr, "pirules: skipped %s in %s\n",
			diag.Count(damaged, "damaged line"), diag.OneLine(store.AuditPath()))
	}
	var oldest time.Time
	if len(records) > 0 {
		oldest = records[0].Time
	}

	records = slices.DeleteFunc(records, func(record state.Record) bool {
		isOtherGuard := flags.guard != "" && record.Guard != flags.guard
		isElsewhere := flags.here && record.Project != p.Root
		return isOtherGuard || isElsewhere || record.Time.Before(from)
	})
	hasEnough := uint(len(records)) >= flags.last
	if hasEnough {
		records = records[uint(len(records))-flags.last:]
	}
	if store.AuditHasDropped() && from.Before(oldest) && !hasEnough {
		fmt.Fprintf(sys.Stderr, "pirules: the entries before %s have been dropped, to keep the log small\n",
			oldest.Local().Format(time.DateTime))
	}

	if flags.asJSON {
		return sys.printJSON(append([]state.Record{}, records...))
	}
	if len(records) == 0 {
		fmt.Fprintln(sys.Stderr, "No entries.")
	}
	printRecords(sys.printer(p), records)
	return nil
}

func printRecords(out *report.Printer, records []state.Record) {
	tones := map[state.Decision]report.Tone{
		state.Overridden: report.Doubt, state.Approved: report.Doubt, state.SwitchedOff: report.Doubt,
		state.SwitchedOn: report.Good,
	}
	projectWidth, guardWidth := 0, 0
	for _, record := range records {
		projectWidth = max(projectWidth, utf8.RuneCountInString(projectName(record)))
		guardWidth = max(guardWidth, utf8.RuneCountInString(record.Guard))
	}
	for _, record := range records {
		subject := record.Subject
		if record.Reason != "" {
			subject += " — " + record.Reason
		}
		when := record.Time.Local().Format(time.DateTime)
		decision := out.Paint(cmp.Or(tones[record.Decision], report.Bad), fmt.Sprintf("%-9s", record.Decision))
		out.Linef("%s  %-*s  %s %-*s  %s",
			when, projectWidth, projectName(record), decision, guardWidth, record.Guard, subject)
	}
}

// projectName names a record's repository by its folder. JSON gives the whole path.
func projectName(record state.Record) string { return filepath.Base(cmp.Or(record.Project, "-")) }

const sinceForms = "a date (2027-01-31), a time (RFC 3339) or an age (2h, 7d, or 90 for minutes)"

var sinceLayouts = []string{time.RFC3339, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", time.DateOnly}

func parseSince(text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if age, ok := diag.ParseLength(text, time.Minute); ok {
		return now.Add(-age), nil
	}
	for _, layout := range sinceLayouts {
		moment, err := time.ParseInLocation(layout, text, time.Local)
		if err == nil {
			return moment, nil
		}
	}
	return time.Time{}, fmt.Errorf("--since %q is not %s", text, sinceForms)
}
