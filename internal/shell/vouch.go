package shell

import "mvdan.cc/sh/v3/syntax"

// In [ -n "$DIR" ] && rm -rf "$DIR"/*, the author has seen to it that DIR is set. So a variable that a test
// names is unknown, not unset, for the rest of that statement, and after it if the statement can end the script.

// vouch is a variable that a test has named, as it was before and after.
type vouch struct {
	name          string
	before, after *variable
}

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
			name := param.Param.Value
			vouched := &variable{values: []Word{Unknown()}, shell: r.shell, machine: r.machine}
			r.vouched = append(r.vouched, vouch{name, r.vars[name], vouched})
			r.store(name, vouched)
		}
		_, isCommand := node.(*syntax.CmdSubst)
		return !isCommand
	})
}

// settleVouched ends what the tests in a statement have vouched for since start, unless they guard what follows.
func (r *reader) settleVouched(stmt *syntax.Stmt, start int) {
	if len(r.vouched) == start || isTest(stmt.Cmd) {
		return
	}
	guardsRest := r.mayLeave(stmt)
	for _, v := range r.vouched[start:] {
		if !guardsRest && r.vars[v.name] == v.after {
			r.store(v.name, v.before)
		}
	}
	r.vouched = r.vouched[:start]
}

// mayLeave reports a statement that holds an exit or its like, or calls a function that might.
func (r *reader) mayLeave(stmt *syntax.Stmt) bool {
	may := false
	descend(stmt, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.CallExpr)
		if isCall && len(call.Args) > 0 {
			name := call.Args[0].Lit()
			may = may || leavingBuiltins.has(name) || r.funcs[name] != nil
		}
		return !may && r.spend(1)
	})
	return may
}
