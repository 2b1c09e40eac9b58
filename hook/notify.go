package hook

import (
	"context"
	"fmt"
	"strings"
	"time"

	"pirules/goal"
	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/proc"
	"pirules/internal/project"
	"pirules/state"
)

// This file runs the user's "notify" command, which is the terminal's bell for somebody who is out of earshot.

const notifyTimeout = 10 * time.Second

// notifyFormat holds how the command last failed, or "" if it has passed since. No verdict can say so: it has been sent.
var notifyFormat = state.Format[string]{Version: 1}

func notifyPath(p *project.Project) string { return paths.Join(p.StateDir(), "notify.json") }

// NotifyFault returns a sentence on the failure of the last notification, or "" if there was none.
func NotifyFault(p *project.Project) string { return notifyFormat.Peek(notifyPath(p)) }

// relayBell gives what a verdict that rings the bell says to the user's command.
func (w *worker) relayBell(verdict Verdict) {
	command := w.config.Policy().Notify()
	isSubagent := w.facts.ParentSession != "" // its parent goes on, and calls the user if need be
	if command == "" || isSubagent {
		return
	}
	p := w.config.Project
	// It does not run in the project, whose files must not decide what a global command means.
	job := proc.Job{Shell: w.facts.Shell, Dir: p.InHome(), Command: command, Timeout: notifyTimeout}
	job.Input = goal.Redact(notification(verdict)) + "\nFolder: " + diag.OneLine(p.Dir) + "\n"
	result := proc.Run(context.Background(), job)

	doc, err := notifyFormat.Load(notifyPath(p))
	if err != nil {
		return // the user is told elsewhere that state cannot be saved
	}
	doc.Data = ""
	if !result.Passed() {
		output := diag.Clip(diag.OneLine(goal.Redact(result.Output)), 200)
		doc.Data = strings.TrimSpace(fmt.Sprintf(`When it last ran, your "notify" command %s. %s`, result.Cause, output))
	}
	_ = doc.Save()
}

// notification is the verdict's question, and its notices but for the standing faults.
func notification(verdict Verdict) string {
	var parts []string
	if verdict.Decision == Ask {
		parts = append(parts, "pirules needs an answer.", verdict.Reason)
	}
	for _, notice := range verdict.Notices {
		if !notice.Once {
			parts = append(parts, notice.Text)
		}
	}
	return strings.Join(parts, "\n")
}
