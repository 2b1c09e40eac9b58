package shell

import "mvdan.cc/sh/v3/syntax"

// In [ -n "$DIR" ] && rm -rf "$DIR"/*, the author has seen to it that DIR is set. So a variable that a test
// names is unknown, not unset, for the rest of that statement, and after it if the statement can end the script.

func isTest(cmd syntax.Command) bool {
	switch cmd := cmd.(type) {
	case *syntax.BinaryCmd:
		return isTest(cmd.Y.Cmd)
	case *syntax.CallExpr:
		return len(cmd.Args) > 0 && Listed("[ test", cmd.Args[0].Lit())
	}
	_, ok := cmd.(*syntax.TestClause)
	return ok
}

func (r *reader) vouchFor(test syntax.Node) {
	descend(test, func(node syntax.Node) bool {
		if param, ok := node.(*syntax.ParamExp); ok && param.Param != nil && len(r.get(param.Param.Value)) == 0 {
			r.vouched = append(r.vouched, r.current(param.Param.Value))
			r.store(param.Param.Value, variable{values: []string{unknown}, shell: r.shell, vouched: true})
		}
		_, isCommand := node.(*syntax.CmdSubst)
		return !isCommand
	})
}

// settleVouched ends what the tests in a statement have vouched for since mark, unless they guard what follows.
func (r *reader) settleVouched(stmt *syntax.Stmt, mark int) {
	if len(r.vouched) == mark || isTest(stmt.Cmd) {
		return
	}
	leaves := false
	descend(stmt, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			leaves = leaves || Listed("exit return continue break", call.Args[0].Lit()) || r.funcs[call.Args[0].Lit()] != nil
		}
		return !leaves && r.spend(1)
	})
	for _, before := range r.vouched[mark:] {
		if !leaves && r.vars[before.name].vouched {
			r.restore([]change{before})
		}
	}
	r.vouched = r.vouched[:mark]
}
