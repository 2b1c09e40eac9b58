package shell

import (
	"iter"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The methods here follow the shell's grammar. Each returns the last command that must have
// succeeded if the construct did: f.after when it proves nothing new.

func (r *reader) block(stmts []*syntax.Stmt, f frame) int {
	return r.sequence(slices.Values(stmts), f)
}

func (r *reader) sequence(stmts iter.Seq[*syntax.Stmt], f frame) int {
	proved := f.after
	r.nested(func() {
		for stmt := range stmts {
			mark := len(r.vouched)
			proved = r.statement(stmt, f)
			r.settleVouched(stmt, mark)
			// "set -e" does not stop for a failure on the left of &&.
			chain, _ := stmt.Cmd.(*syntax.BinaryCmd)
			if chain != nil && chain.Op == syntax.OrStmt && exits(chain.Y) ||
				r.on(errexit) && (chain == nil || chain.Op != syntax.AndStmt) {
				f.after = proved
			}
		}
	})
	return proved
}

// exits reports a statement such as "exit 1" or "{ echo failed; exit 1; }".
func exits(stmt *syntax.Stmt) bool {
	if group, ok := stmt.Cmd.(*syntax.Block); ok && len(group.Stmts) > 0 {
		return exits(group.Stmts[len(group.Stmts)-1])
	}
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == "exit" && call.Args[len(call.Args)-1].Lit() != "0"
}

func (r *reader) statement(stmt *syntax.Stmt, f frame) int {
	if !r.spend(1) {
		return f.after
	}
	if stmt.Background || stmt.Coprocess {
		first := len(r.script.Commands)
		r.isolated(func() { r.redirected(stmt, f) })
		for _, command := range r.script.Commands[first:] {
			if !command.Background {
				command.Background, r.jobs = true, append(r.jobs, command)
			}
		}
		return f.after
	}
	if proved := r.redirected(stmt, f); !stmt.Negated {
		return proved
	}
	return f.after
}

func (r *reader) compound(cmd syntax.Command, f frame) int {
	proved := f.after
	switch cmd := cmd.(type) {
	case *syntax.CallExpr:
		proved = r.call(cmd, f)
	case *syntax.BinaryCmd:
		if isPipe(cmd) {
			return r.pipeline(cmd, f)
		}
		proved = r.chain(cmd, f)
	case *syntax.Block:
		proved = r.block(cmd.Stmts, f)
	case *syntax.Subshell:
		r.isolated(func() { proved = r.block(cmd.Stmts, f) })
	case *syntax.IfClause:
		r.conditional(cmd, f)
	case *syntax.CaseClause:
		r.literal(cmd.Word, f)
		branches := []func(){nil}
		for _, item := range cmd.Items {
			r.fields(item.Patterns, f)
			branches = append(branches, r.branch(item.Stmts, f))
		}
		r.either(branches...)
	case *syntax.WhileClause:
		r.block(cmd.Cond, f)
		r.either(r.branch(cmd.Do, f), nil)
	case *syntax.ForClause:
		r.loop(cmd, f)
	case *syntax.FuncDecl:
		r.define(cmd, f)
	case *syntax.DeclClause:
		r.declare(cmd, f)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			proved = r.statement(cmd.Stmt, f)
		}
	case *syntax.CoprocClause:
		f.background = true
		r.isolated(func() { r.statement(cmd.Stmt, f) })
	case *syntax.TestClause:
		r.vouchFor(cmd)
		r.substitutions(cmd, f)
	case nil:
	default:
		r.substitutions(cmd, f)
	}
	return proved
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// links flattens a chain or a pipeline, which the parser nests to the left.
func links(last *syntax.BinaryCmd) []*syntax.BinaryCmd {
	all := []*syntax.BinaryCmd{last}
	for {
		left := all[len(all)-1].X
		link, ok := left.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(link) != isPipe(last) || left.Negated || len(left.Redirs) > 0 {
			slices.Reverse(all)
			return all
		}
		all = append(all, link)
	}
}

// chain follows && as if its left side succeeded, and || as a branch.
func (r *reader) chain(cmd *syntax.BinaryCmd, f frame) int {
	all := links(cmd)
	proved := r.statement(all[0].X, f)
	for _, link := range all {
		next := f
		switch {
		case link.Op == syntax.AndStmt:
			next.after = proved
			proved = r.statement(link.Y, next)
		case exits(link.Y):
			r.isolated(r.branch([]*syntax.Stmt{link.Y}, f))
		default:
			r.either(r.branch([]*syntax.Stmt{link.Y}, f), nil)
			proved = f.after
		}
	}
	return proved
}

func (r *reader) pipeline(cmd *syntax.BinaryCmd, f frame) int {
	all := links(cmd)
	if f.step == none {
		f.step = len(r.script.Commands)
	}
	stage := all[0].X
	var proved int
	for _, link := range all {
		writer := f
		writer.stdout = new(strings.Builder)
		r.isolated(func() { proved = r.statement(stage, writer) })
		if f.stdin, stage = writer.stdout.String(), link.Y; r.on(pipefail) {
			f.after = proved
		}
	}
	r.isolated(func() { proved = r.statement(stage, f) })
	return proved
}

// branch prepares statements that may not run, so that what they print is not known.
func (r *reader) branch(stmts []*syntax.Stmt, f frame) func() {
	f.print(unknown)
	f.stdout, f.conditional = nil, true
	return func() { r.block(stmts, f) }
}

func (r *reader) conditional(clause *syntax.IfClause, f frame) {
	var branches []func()
	hasElse := false
	for ; clause != nil; clause = clause.Else {
		then := f
		then.after = r.block(clause.Cond, f)
		branches = append(branches, r.branch(clause.Then, then))
		hasElse = len(clause.Cond) == 0
	}
	if !hasElse {
		branches = append(branches, nil)
	}
	r.either(branches...)
}

func (r *reader) loop(clause *syntax.ForClause, f frame) {
	list, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		r.substitutions(clause.Loop, f)
		r.either(r.branch(clause.Do, f), nil)
		return
	}
	items := r.get(positional)
	if list.InPos.IsValid() {
		items = r.fields(list.Items, f)
	}
	for _, item := range items {
		// When work runs short, one last pass with an unknown value stands for all the rest.
		last := r.work < baseWork/2
		if last || item == unset {
			item = unknown
		}
		r.set(list.Name.Value, item)
		if r.block(clause.Do, f); last {
			break
		}
	}
}

// substitutions follows the commands inside a test or an arithmetic expression.
// The variables that such an expression names may be assigned by it.
func (r *reader) substitutions(expr syntax.Node, f frame) {
	visit := func(node syntax.Node) bool {
		if sum, ok := node.(*syntax.BinaryArithm); ok && sum.Op == syntax.Assgn {
			if name, ok := sum.X.(*syntax.Word); ok && syntax.ValidName(name.Lit()) {
				r.set(name.Lit(), unknown)
			}
		}
		word, ok := node.(*syntax.Word)
		if ok {
			r.literal(word, f)
		}
		return !ok && r.spend(1)
	}
	if visit(expr) {
		descend(expr, visit)
	}
}
