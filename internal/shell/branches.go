package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// branch prepares statements that may not run, so that what they print is not known.
func (r *reader) branch(stmts []*syntax.Stmt, f frame) func() {
	r.print(Unknown(), f)
	f.stdout, f.conditional, f.tested = nil, true, false
	return func() { r.block(stmts, f) }
}

// condition follows the statements that decide an "if" or a "while".
func (r *reader) condition(stmts []*syntax.Stmt, f frame) *Command {
	f.tested = true
	return r.block(stmts, f)
}

func (r *reader) ifClause(clause *syntax.IfClause, f frame) {
	var branches []func()
	otherwise := []func(){doNothing}
	for ; clause != nil; clause = clause.Else {
		then := f
		then.after = r.condition(clause.Cond, f)
		branches = append(branches, r.branch(clause.Then, then))
		if len(clause.Cond) == 0 {
			otherwise = nil // this is the "else"
		}
	}
	r.either(append(branches, otherwise...)...)
}

func (r *reader) caseClause(clause *syntax.CaseClause, f frame) {
	r.literal(clause.Word, f)
	branches := []func(){doNothing}
	for _, item := range clause.Items {
		for _, pattern := range item.Patterns {
			r.literal(pattern, f)
		}
		branches = append(branches, r.branch(item.Stmts, f))
	}
	r.either(branches...)
}

// whileClause follows the body once.
func (r *reader) whileClause(clause *syntax.WhileClause, f frame) {
	r.condition(clause.Cond, f)
	r.perhaps(r.branch(clause.Do, f))
}

// forClause follows the body once for each word of its list. A wildcard or an unknown list is one word.
func (r *reader) forClause(clause *syntax.ForClause, f frame) {
	list, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		r.substitutions(clause.Loop, f)
		r.perhaps(r.branch(clause.Do, f))
		return
	}
	items := r.get(positional)
	if list.InPos.IsValid() {
		items = r.fields(list.Items, f)
	}
	for _, item := range items {
		if !r.spend(wordWork) {
			return
		}
		if item.text == unset {
			item = Unknown()
		}
		r.set(list.Name.Value, item)
		r.block(clause.Do, f)
	}
}

func doNothing() {}

// perhaps runs a branch that may not run at all.
func (v *variables) perhaps(branch func()) { v.either(branch, doNothing) }

// either runs branches of which one will really run.
// Afterwards a variable is known only if all the values that it may have been given agree.
func (v *variables) either(branches ...func()) {
	before := v.snapshot()
	outcomes := map[string][]*variable{}
	for _, branch := range branches {
		v.undoing(func() {
			branch()
			v.spendCopy(variableSize * len(v.vars))
			for name, value := range v.vars {
				if value != nil && value != before[name] && name != failedCd {
					outcomes[name] = append(outcomes[name], value)
				}
			}
		})
	}
	for name, possible := range outcomes {
		if before[name] != nil && len(possible) < len(branches) {
			possible = append(possible, before[name])
		}
		merged := *possible[0]
		differs := func(other *variable) bool { return !slices.Equal(other.values, merged.values) }
		if slices.ContainsFunc(possible, differs) {
			merged.values = []Word{Unknown()}
		}
		v.store(name, &merged)
	}
}
