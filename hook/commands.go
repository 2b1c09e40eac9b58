package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"pirules/goal"
	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/rules"
)

// command answers /goal and /rules.
func (x *exchange) command() error {
	var text string
	if x.Args != nil && json.Unmarshal(x.Args, &text) != nil {
		return fmt.Errorf("the payload's %q must be a string", "args")
	}
	switch strings.TrimPrefix(x.Name, "/") {
	case "goal":
		x.withSession(func(s *session) { x.goalCommand(s, text) })
	case "rules":
		x.withSession(func(s *session) { x.rulesCommand(s, strings.TrimSpace(text)) })
	default:
		return fmt.Errorf("unknown command %q: use goal or rules", x.Name)
	}
	return nil
}

func (x *exchange) goalCommand(s *session, text string) {
	in := goal.Situation{Now: x.host.Now(), Busy: x.Busy, CanAsk: x.HasUI, Answer: x.Answer, Obstacle: s.unsaved, Tasks: x.tasks(s)}
	for _, name := range slices.Sorted(maps.Keys(x.GoalTools)) {
		switch x.GoalTools[name] {
		case "foreign":
			in.Obstacle = fmt.Sprintf("another extension owns the tool %s. Remove that extension, then /reload", name)
		case "inactive":
			in.Obstacle = fmt.Sprintf("the tool %s is not active, so the model could not finish. If you use --tools, add get_goal and update_goal; else /reload", name)
		}
	}
	step := s.Goal.Command(text, in)
	if x.carryOut(step); step.Level == diag.Error && !x.HasUI {
		x.verdict.ExitCode = new(1)
	}
}

func (x *exchange) rulesCommand(s *session, path string) {
	var text strings.Builder
	printer := report.NewPrinter(&text, x.project.Display, false)
	policy := x.policy()
	if path == "" {
		printer.Session(report.Session{Loaded: rules.Labels(s.Rules.Loaded), Guards: policy.Guards, Changes: policy.Changes})
	} else {
		// Pi's editor offers files after an @.
		if !paths.Exists(x.project.Abs(path)) {
			path = strings.Trim(strings.TrimPrefix(path, "@"), `"'`)
		}
		printer.Path(Inspector{x}.Path(path, rules.Tools()), false)
	}
	x.carryOut(goal.Step{Level: diag.Info, Notice: strings.TrimSpace(text.String())})
}

// tool answers get_goal and update_goal.
func (x *exchange) tool() error {
	var args struct {
		Status string `json:"status"`
	}
	if x.Args != nil && json.Unmarshal(x.Args, &args) != nil {
		return fmt.Errorf("the payload's %q must be an object such as {\"status\":\"complete\"}", "args")
	}
	switch x.Name {
	case "get_goal":
		x.withSession(func(s *session) { x.verdict.Result = new(s.Goal.Get(x.host.Now())) })
	case "update_goal":
		x.updateGoal(args.Status)
	default:
		return fmt.Errorf("unknown tool %q: use get_goal or update_goal", x.Name)
	}
	return nil
}

// updateGoal applies the gate, runs the checks with no lock held, and completes the goal if it is still the same one.
func (x *exchange) updateGoal(status string) {
	var checked goal.Goal
	x.withSession(func(s *session) {
		if x.verdict.Result = s.Goal.Gate(status, x.tasks(s)()); x.verdict.Result == nil {
			checked = *s.Goal.Goal
		}
	})
	if x.verdict.Result != nil {
		return
	}
	ctx, stop := untilHostLeaves()
	failure := goal.RunChecks(ctx, x.project.Dir, checked.Checks, goal.CheckTimeout)
	stop()

	x.OtherUsage = nil // billed above
	x.withSession(func(s *session) {
		result, step := s.Goal.Finish(&checked, x.tasks(s)(), failure, x.host.Now())
		x.verdict.Result = &result
		x.carryOut(step)
	})
}

// untilHostLeaves returns a context that ends when the host asks this process to stop, or dies without asking.
func untilHostLeaves() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	parent := os.Getppid()
	go func() {
		for ctx.Err() == nil && os.Getppid() == parent {
			time.Sleep(250 * time.Millisecond)
		}
		stop()
	}()
	return ctx, stop
}
