package custom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"pirules/internal/diag"
	"pirules/internal/shell"
	"pirules/internal/tree"
	"pirules/steering/guard"
)

// Budget is the time and the work that all custom guards share while they judge one call. The zero value is full.
type Budget struct {
	patternTime time.Duration
	stalled     string    // the pattern of the present trial that has run out of time, or ""
	dueBy       time.Time // zero until the first file is looked at
	walker      tree.Walker
	tracker     *branchTracker // nil until a guard asks

	regexps    memo[string, *regexp2.Regexp]
	expansions memo[shell.File, []string]
	listings   memo[string, []string] // by folder
	checkouts  memo[string, bool]     // by folder, whether it is another checkout
}

// memo holds the results of a function, by its argument.
type memo[K comparable, V any] map[K]outcome[V]

type outcome[V any] struct {
	value V
	err   error
}

// remember calls a function only once for each argument.
func remember[K comparable, V any](known *memo[K, V], key K, workOut func(K) (V, error)) (V, error) {
	if *known == nil {
		*known = memo[K, V]{}
	}
	result, isKnown := (*known)[key]
	if !isKnown {
		result.value, result.err = workOut(key)
		(*known)[key] = result
	}
	return result.value, result.err
}

// suspect is a part of a call that the guard's patterns and paths have picked.
type suspect struct {
	command *shell.Command // nil for a file tool
	path    string         // absolute, or "" when no file is involved
	doubt   string         // what could not be found out about it, or ""
}

// trial is one guard judging one call.
type trial struct {
	*Guard
	*Budget
	context *guard.Context
	// example is the one that lint tries, or nil. What it states stands in for the disk and for git.
	example *Example

	isLate  bool           // the files have taken too long
	excuse  string         // why the nearest miss did not fire
	changes *changingSteps // nil until "after" asks
}

// DependsOnText is why a guard on text does not object to an edit of its files that brings none, as explain's does.
const DependsOnText = "depending on the text that is written"

// Check returns what the guard has to say about a call, or nil.
// An answer that does not object says why the guard, which nearly fired, did not.
func (g *Guard) Check(c *guard.Context, budget *Budget) *guard.Answer {
	t := &trial{Guard: g, Budget: budget, context: c}
	return t.run()
}

func (t *trial) run() *guard.Answer {
	if !t.concerns(t.context.Call) {
		return nil
	}
	if fault := t.compile(t.Budget); fault != nil {
		return &guard.Answer{Fault: fault}
	}
	t.stalled = ""
	var answer *guard.Answer
	for _, s := range t.heldByRef(t.suspects()) {
		if answer == nil && t.hasTime() {
			answer = t.objection(s)
		}
	}
	switch fault := t.timeout(); {
	case fault != nil:
		return &guard.Answer{Fault: fault}
	case answer != nil && t.testsText() && lacksText(t.context.Call):
		return &guard.Answer{Why: DependsOnText}
	case answer == nil && t.excuse != "":
		return &guard.Answer{Why: t.excuse}
	}
	return answer
}

// fileBudget is how long the guards may take over a call's files, from the first on. The work grows with the number
// of guards times the number of files, and must end well before the bridge gives up on the hook.
const fileBudget = 4 * time.Second

// hasTime reports whether another file or command may be looked at. Once it is too late, the trial fails.
func (t *trial) hasTime() bool {
	if t.dueBy.IsZero() {
		t.dueBy = time.Now().Add(fileBudget)
	}
	t.isLate = time.Now().After(t.dueBy)
	return !t.isLate && t.stalled == ""
}

// timeout returns the limit that the trial has run into, or nil.
func (t *trial) timeout() *diag.Diagnostic {
	if t.isLate {
		return t.At().Errorf("limit", "this call reaches more files than the guards can check in %v", fileBudget).
			Fixf("split it into calls that each reach fewer files")
	}
	if t.stalled == "" {
		return nil
	}
	all := t.patterns()
	p := all[slices.IndexFunc(all, func(p pattern) bool { return p.text == t.stalled })]
	return t.at(p.key).Errorf("pattern", "%s ran past the limit of %v or of its backtracking", t.nameOf(p), patternBudget).
		Fixf("simplify it; nested repeats such as (a+)+ are the usual cause")
}

// objection puts a suspect to the conditions. It returns nil if one of them excuses it.
func (t *trial) objection(s suspect) *guard.Answer {
	advice := []string{t.Explanation()}
	if t.Entry != "" && t.Action == guard.Block {
		advice = append(advice, "Do not try another way to the same end. If it is needed, tell the user.")
	}
	var why []string
	for _, condition := range []func(suspect) result{t.asPicked, t.inFolder, t.withEnv, t.onBranch, t.outOfOrder} {
		switch r := condition(s); {
		case r.excused:
			t.excuse = r.why
			return nil
		case r.advice != "":
			advice = append(advice, r.advice)
		case r.why != "":
			why = append(why, r.why)
		}
	}
	return &guard.Answer{Advice: strings.Join(advice, " "), Command: s.command, Path: s.path, Why: strings.Join(why, "; ")}
}

// maxReasonLength bounds the user's own words in a refusal.
const maxReasonLength = 2000

// Explanation returns the guard's reason, or else what it objects to.
func (g *Guard) Explanation() string {
	objectsTo := fmt.Sprintf("this matches the pattern %s.", g.Pattern)
	if g.Pattern == "" {
		objectsTo = fmt.Sprintf("this file is guarded, as one of %s.", strings.Join(g.Paths, ", "))
	}
	return diag.Clip(cmp.Or(g.Reason, objectsTo), maxReasonLength)
}

// asPicked tells what the guard's paths, field and existsOn have found, or could not.
func (t *trial) asPicked(s suspect) result {
	if s.doubt != "" {
		return cannotTell(s.doubt)
	}
	var why []string
	if len(t.Paths) > 0 && t.Entry == "" {
		why = append(why, `"paths" covers the file`)
	}
	if t.ExistsOn != "" {
		why = append(why, t.ExistsOn+" holds the file")
	}
	if t.Field == fieldAdded {
		why = append(why, "the line is new")
	}
	return result{why: strings.Join(why, "; ")}
}

// fires reports whether the guard's patterns object to a value, which is given in all its spellings.
func (t *trial) fires(spellings ...string) bool {
	switch {
	case !t.matches(t.Pattern, spellings...):
	case !t.matches(t.Requires, spellings...):
		t.excuse = fmt.Sprintf(`"requires" (%s) does not match`, t.Requires)
	case t.Unless != "" && t.matches(t.Unless, spellings...):
		t.excuse = fmt.Sprintf(`"unless" (%s) matches`, t.Unless)
	default:
		return true
	}
	return false
}
