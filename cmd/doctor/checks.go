package doctor

import (
	"strings"

	"pirules/hook"
	"pirules/internal/diag"
	"pirules/internal/project"
)

// checkChecks shows the checks of each config file in full, and whether they are trusted.
func checkChecks(p *project.Project) []Result {
	all, _ := hook.LoadChecks(p) // the answer on the guards names a broken file
	var answers []Result
	for _, set := range all.Sets {
		text := strings.Replace(set.Standing(p.Display), "The", "the", 1)
		answer := Result{Name: "checks", Status: OK, Text: text}
		if !set.IsTrusted() {
			answer.Status = Warning
			answer.Text += ", so they do not run"
			answer.Fix = "pirules trust"
		}
		for _, check := range set.Checks {
			answer.More = append(answer.More, check.Name+": "+check.Run)
		}
		answers = append(answers, answer)
	}
	for _, fault := range all.Faults {
		answer := Result{Name: "checks", Status: Warning, Text: fault.Sentence(p.Display)}
		if fault.Severity == diag.Error {
			answer.Status = Fault
		}
		answers = append(answers, answer)
	}
	return answers
}
