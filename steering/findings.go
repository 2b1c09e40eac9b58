package steering

import (
	"fmt"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/shell"
	"pirules/steering/guard"
)

// Finding is what one guard has to say about a call.
type Finding struct {
	Guard
	Answer   guard.Answer `json:"-"`
	Reason   string       `json:"reason"`             // for the model
	Override string       `json:"override,omitempty"` // the reason given for lifting the guard
	Hint     string       `json:"hint,omitempty"`     // how the guard could be lifted
	Subject  string       `json:"-"`                  // the program or path, safe to log

	concern string // Reason, for the user who is asked
}

// Findings are what the guards say about one call, in the order of the guards.
type Findings []Finding

// Where returns the findings that pass a test.
func (f Findings) Where(keep func(*Finding) bool) Findings {
	var kept Findings
	for i := range f {
		if keep(&f[i]) {
			kept = append(kept, f[i])
		}
	}
	return kept
}

// Objections returns the findings that object to the call, overridden or not.
func (f Findings) Objections() Findings {
	return f.Where(func(finding *Finding) bool { return finding.Answer.Objects() })
}

// Standing returns the objections with the given action that no override lifts.
func (f Findings) Standing(action guard.Action) Findings {
	stands := func(finding *Finding) bool { return finding.Action == action && finding.Override == "" }
	return f.Objections().Where(stands)
}

// Overridden returns the objections that the call gives a reason for. Guards of one name count once,
// so that a file of a thousand of them cannot flood the audit log through a single comment.
func (f Findings) Overridden() Findings {
	seen := map[string]bool{}
	return f.Objections().Where(func(finding *Finding) bool {
		isNew := finding.Override != "" && !seen[finding.Name]
		seen[finding.Name] = seen[finding.Name] || isNew
		return isNew
	})
}

// maxQuote is how much of a command or a path a refusal repeats.
const maxQuote = 300

func newFinding(c *guard.Context, g Guard, answer *guard.Answer) Finding {
	subject := diag.Clip(c.Call.Tool, 100)
	var about string // what the reason begins with
	if answer.Path != "" {
		subject = diag.Clip(c.Project.Display(answer.Path), maxQuote)
		about = fmt.Sprintf("`%s`: ", subject)
	}
	if answer.Command != nil {
		about = fmt.Sprintf("`%s`: ", diag.Clip(answer.Command.Source, maxQuote))
		if answer.Path != "" {
			about += subject + ": "
		}
		subject = programOf(answer.Command)
	}
	reason, concern := about+answer.Advice, about+g.concernIn(answer)
	return Finding{Guard: g, Answer: *answer, Subject: subject, Reason: reason, concern: concern}
}

// withSubcommands are programs whose first argument names an action, and so holds no secret.
var withSubcommands = []string{
	"npm", "pnpm", "yarn", "bun", "deno", "cargo", "go", "docker", "podman", "kubectl", "helm", "terraform",
	"aws", "gcloud", "az", "gh", "pip", "uv", "poetry", "dotnet", "systemctl", "pirules", "pi",
}

// programOf names a command for the audit log. Arguments can hold secrets, so that is only
// the program and, for programs known to have them, the subcommand.
func programOf(command *shell.Command) string {
	var subcommand string
	switch {
	case command.Git() != nil:
		subcommand = command.Git().Name
	case slices.Contains(withSubcommands, command.Name()) && len(command.Args) > 1:
		subcommand = command.Args[1].String()
	}
	isWord := strings.Trim(subcommand, "abcdefghijklmnopqrstuvwxyz-") == "" && !strings.HasPrefix(subcommand, "-")
	if !isWord || len(subcommand) > 20 {
		subcommand = ""
	}
	return strings.TrimSpace(diag.Clip(command.Name(), 60) + " " + subcommand)
}
