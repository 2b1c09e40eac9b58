package builtin

import (
	"path"
	"slices"

	"pirules/internal/shell"
)

// Terraform applies a saved plan without asking, and "apply FILE" does not show that the plan destroys everything.

var (
	destroyPlanners = []usage{
		{programs: terraformPrograms, verbs: []string{"plan"}, with: []string{"destroy"}},
	}
	planAppliers = []usage{{programs: terraformPrograms, verbs: []string{"apply"}}}
)

// destroyPlansSaved returns the name of the file in which a command saves a plan to destroy, if it does.
func destroyPlansSaved(command *shell.Command) []string {
	plan, ok := findRun(destroyPlanners, command)
	if !ok {
		return nil
	}
	var names []string
	for _, file := range plan.Values("out") {
		names = append(names, path.Base(file.String()))
	}
	return names
}

// appliesDestroyPlan reports an apply of one of the saved plans, or of one whose name says that it destroys.
func appliesDestroyPlan(command *shell.Command, saved []string) bool {
	apply, ok := findRun(planAppliers, command)
	if !ok || len(apply.Operands) < 2 {
		return false
	}
	name := path.Base(apply.Operands[len(apply.Operands)-1].String())
	return slices.Contains(saved, name) || slices.Contains(wordsOf(name), "destroy")
}
