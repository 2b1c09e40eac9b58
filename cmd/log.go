package cmd

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/project"
	"pirules/state"
)

func (sys System) logCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "log",
		Short:   "Show the audit log of blocks, overrides and answers, newest last",
		Example: "  pirules log -n 20\n  pirules log --rule no-force-push --since 7d\n  pirules log --since 2027-01-31 --json",
		Args:    cobra.NoArgs,
	}
	rule := command.Flags().String("rule", "", "only this guard")
	since := command.Flags().String("since", "", "only since a date (2027-01-31), a time (RFC 3339) or an age (90m, 7d)")
	count := command.Flags().IntP("lines", "n", 0, "only the last N entries")
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = sys.inProject(func(p *project.Project, _ []string) error {
		from, err := parseSince(*since, time.Now())
		if err != nil {
			return err
		}
		if *count < 0 {
			return errors.New("-n cannot be negative")
		}
		store := state.Store{Dir: p.StateDir()}
		records, damaged, err := store.ReadAudit()
		if err != nil {
			return failed(err)
		}
		if damaged > 0 {
			fmt.Fprintf(sys.Stderr, "pirules: skipped %s in %s\n", diag.Count(damaged, "damaged line"), diag.OneLine(store.AuditPath()))
		}
		records = slices.DeleteFunc(records, func(r state.Record) bool { return *rule != "" && r.Rule != *rule || r.Time.Before(from) })
		if command.Flags().Changed("lines") {
			records = records[max(0, len(records)-*count):]
		}
		if *asJSON {
			return sys.printJSON(append([]state.Record{}, records...))
		}
		if len(records) == 0 {
			fmt.Fprintln(sys.Stderr, "No entries.")
		}
		printRecords(sys.printer(p), records)
		return nil
	})
	return command
}

func printRecords(out *report.Printer, records []state.Record) {
	width := 0
	for _, record := range records {
		width = max(width, len(record.Rule))
	}
	for _, record := range records {
		tone, reason := report.Bad, ""
		if record.Decision == "override" || record.Decision == "approved" {
			tone = report.Doubt
		}
		if record.Reason != "" {
			reason = " — " + record.Reason
		}
		out.Linef("%s  %s  %-*s  %s%s", record.Time.Local().Format(time.DateTime), out.Paint(tone, fmt.Sprintf("%-8s", record.Decision)),
			width, record.Rule, record.Subject, reason)
	}
}

func parseSince(text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if days, err := strconv.Atoi(strings.TrimSuffix(text, "d")); err == nil && days >= 0 && strings.HasSuffix(text, "d") {
		return now.AddDate(0, 0, -days), nil
	}
	if age, err := time.ParseDuration(text); err == nil && age > 0 {
		return now.Add(-age), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", time.DateOnly} {
		if moment, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return moment, nil
		}
	}
	return time.Time{}, fmt.Errorf("--since %q is not a date (2027-01-31), a time (RFC 3339) or an age (90m, 7d)", text)
}
