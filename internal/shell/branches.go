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
	r.aside(func() { r.literal(clause.Word, f) })
	branches := []func(){doNothing}
	for _, item := range clause.Items {
		for _, pattern := range item.Patterns {
			r.aside(func() { r.literal(pattern, f) })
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
		r.aside(func() { r.substitutions(clause.Loop, f) })
		r.perhaps(r.branch(clause.Do, f))
		return
	}
	items := r.get(positional)
	if list.InPos.IsValid() {
		r.aside(func() { items = r.fields(list.Items, f) })
	}
	for _, item := range items {
		r.spend(wordWork)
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
	merged := scope{}
	for _, branch := range branches {
		v.undoing(func() {
			branch()
			v.spendCopy(variableSize * len(v.vars))
			for name, value := range v.vars {
				merged[name] = v.oneOf(merged[name], value)
			}
		})
	}
	v.vars = merged
}

// oneOf returns a variable that stands for both of two, of which the first may be nil.
func (v *variables) oneOf(a, b *variable) *variable {
	if a == nil || a == b {
		return b
	}
	both := &variable{values: a.values, exported: a.exported || b.exported, shell: v.shell}
	if !slices.Equal(a.values, b.values) {
		both.values = []Word{Unknown()}
	}
	return both
}

// In [ -n "$DIR" ] && rm -rf "$DIR"/*, the author has seen to it that DIR is set. So a variable that a test
// names is unknown, not unset, for the rest of that statement, and after it if the statement can end the script.

func isTest(cmd syntax.Command) bool {
	switch cmd := cmd.(type) {
	case *syntax.BinaryCmd:
		return isTest(cmd.Y.Cmd)
	case *syntax.CallExpr:
		return len(cmd.Args) > 0 && names{"[", "test"}.has(cmd.Args[0].Lit())
	case *syntax.TestClause:
		return true
	}
	return false
}

// vouchFor makes the unset variables that a test names unknown.
func (r *reader) vouchFor(test syntax.Node) {
	descend(test, func(node syntax.Node) bool {
		param, isParam := node.(*syntax.ParamExp)
		if isParam && param.Param != nil && len(r.get(param.Param.Value)) == 0 {
			r.store(param.Param.Value, &variable{values: []Word{Unknown()}, shell: r.shell, vouched: true})
		}
		_, isCommand := node.(*syntax.CmdSubst)
		return !isCommand
	})
}

// settleVouched ends what the tests in a statement have vouched for, unless they guard what follows.
// It is given the variables as they were before the statement, and the commands that it ran.
func (r *reader) settleVouched(stmt *syntax.Stmt, before scope, ran []*Command) {
	isLeaving := func(command *Command) bool { return leavingBuiltins.has(command.Args[0].text) }
	if isTest(stmt.Cmd) || slices.ContainsFunc(ran, isLeaving) {
		return
	}
	r.spendCopy(len(r.vars))
	for name, value := range r.vars {
		if value.vouched {
			r.store(name, before[name])
		}
	}
}
