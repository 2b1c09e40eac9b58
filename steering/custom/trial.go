package custom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

// suspect is a part of a call that the guard's patterns and paths have picked.
type suspect struct {
	command *shell.Command // nil for a file tool
	path    string         // absolute, or "" when no file is involved
	// doubt says what could not be found out about it, or is "".
	doubt string
}

// trial is one guard judging one call.
type trial struct {
	*Guard
	context *guard.Context
	budget  *Budget
	given   premises

	timeout *diag.Diagnostic // once it is set, the trial has failed
	excuse  string           // why the nearest miss did not fire
	proofs  map[*pattern][]int
	changes *changingSteps // nil until "after" asks
}

// premises stand in for what a trial would otherwise look up, for examples and for explain.
type premises struct {
	anyBranch bool
	branch    string // the branch that is checked out, or ""
	exists    *bool  // whether existsOn holds every file
	anyPath   bool   // the call names no real file
	anyText   bool   // the call would write text that the patterns match
	noDisk    bool   // a file's old text is only what the call says that it replaces
}

// Check returns what the guard has to say about a call, or nil.
// An answer that does not object says why the guard, which nearly fired, did not.
func (g *Guard) Check(c *guard.Context, budget *Budget) *guard.Answer {
	t := &trial{Guard: g, context: c, budget: budget}
	return t.run()
}

// CheckAnyText is Check for a call whose text is not known. It returns nil for a guard that does not test text.
func (g *Guard) CheckAnyText(c *guard.Context) *guard.Answer {
	if !g.testsText() || len(c.Call.Changes) == 0 {
		return nil
	}
	t := &trial{Guard: g, context: c, budget: &Budget{}, given: premises{anyText: true}}
	return t.run()
}

func (t *trial) run() *guard.Answer {
	if !t.concerns(t.context.Call) {
		return nil
	}
	fault := t.compile(t.budget)
	if fault != nil {
		return &guard.Answer{Fault: fault}
	}
	var answer *guard.Answer
	for _, s := range t.heldByRef(t.suspects()) {
		if answer = t.objection(s); answer != nil {
			break
		}
	}
	switch {
	case t.timeout != nil:
		return &guard.Answer{Fault: t.timeout}
	case answer == nil && t.excuse != "":
		return &guard.Answer{Why: t.excuse}
	}
	return answer
}

// concerns reports whether a call is any business of the guard's. A guard whose tools are unknown concerns all.
func (t *trial) concerns(call *toolcall.Call) bool {
	if len(t.Tool) == 0 || t.covers(call) {
		return true
	}
	isCovered := func(file shell.File) bool { return t.coversUse(file.Use) }
	return call.Kind == toolcall.Shell && slices.ContainsFunc(call.Files, isCovered)
}

// objection puts a suspect to the conditions. It returns nil if one of them excuses it.
func (t *trial) objection(s suspect) *guard.Answer {
	advice, why := []string{t.Explanation()}, t.whyPicked(s)
	if s.doubt != "" {
		advice = append(advice, cannotTell(s.doubt).advice)
	}
	if t.Entry != "" && t.Action == guard.Block {
		advice = append(advice, "Do not try another way to the same end. If it is needed, tell the user.")
	}
	for _, condition := range []func(suspect) result{t.inFolder, t.withEnv, t.onBranch, t.outOfOrder} {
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

// whyPicked tells explain what the guard's paths and existsOn have found.
func (t *trial) whyPicked(s suspect) []string {
	var why []string
	if len(t.Paths) > 0 && t.Entry == "" {
		why = append(why, `"paths" covers the file`)
	}
	if t.ExistsOn != "" && s.doubt == "" {
		why = append(why, t.ExistsOn+" holds the file")
	}
	if t.Field == fieldAdded && !t.given.anyText {
		why = append(why, "the line is new")
	}
	return why
}

// fires reports whether the guard's patterns object to a value, which is given in all its spellings.
func (t *trial) fires(spellings ...string) bool {
	m := t.matcher
	switch {
	case m.pattern != nil && !t.matches(m.pattern, spellings...):
		return false
	case m.requires != nil && !t.matches(m.requires, spellings...):
		t.excuse = fmt.Sprintf(`"requires" (%s) does not match`, m.requires.written)
		return false
	case m.unless != nil && t.matches(m.unless, spellings...):
		t.excuse = fmt.Sprintf(`"unless" (%s) matches`, m.unless.written)
		return false
	}
	return true
}

// matches reports whether a pattern matches any of the texts.
func (t *trial) matches(p *pattern, texts ...string) bool {
	matched, err := t.budget.match(p, texts...)
	if err != nil && t.timeout == nil {
		// The error is not shown, because it quotes the text.
		t.timeout = t.at(p.key).
			Errorf("pattern", "%s ran past the limit of %v or of its backtracking", t.nameOfKey(p.key), patternBudget).
			Fixf("simplify it; nested repeats such as (a+)+ are the usual cause")
	}
	return matched
}
