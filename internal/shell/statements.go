package shell

import (
	"iter"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// The methods here follow the shell's grammar. Each returns the last command that must have
// succeeded if the construct did: f.after when it proves nothing new.

func (r *reader) block(stmts []*syntax.Stmt, f frame) *Command {
	return r.sequence(slices.Values(stmts), f)
}

// sequence follows statements that are parted by ";" or newlines.
func (r *reader) sequence(stmts iter.Seq[*syntax.Stmt], f frame) *Command {
	proved, stops := f.after, false
	failedBefore := r.on(failedCd)
	settle := func() {
		if !failedBefore {
			r.settleFailedCd(!stops)
		}
	}
	r.nested(func() {
		for stmt := range stmts {
			settle()
			before, first := r.vars, len(r.script.Commands)
			proved = r.statement(stmt, f)
			r.settleVouched(stmt, before, r.script.Commands[first:])

			stops = r.stopsOnFailure(stmt)
			if stops {
				f.after = proved
			}
		}
	})
	// What tests the last statement decides whether the script goes on after its failure.
	if !f.tested {
		settle()
	}
	return proved
}

// stopsOnFailure reports a statement after which the script goes on only if it has succeeded.
func (r *reader) stopsOnFailure(stmt *syntax.Stmt) bool {
	chain, isChain := stmt.Cmd.(*syntax.BinaryCmd)
	switch {
	case isChain && chain.Op == syntax.OrStmt && exits(chain.Y):
		return true
	case isChain && chain.Op == syntax.AndStmt:
		return false // "set -e" does not stop for a failure on the left of &&
	}
	return r.on(errexit)
}

// exits reports a statement that ends the script with a failure, such as "exit 1" or "{ echo failed; exit 1; }".
func exits(stmt *syntax.Stmt) bool {
	args := lastCall(stmt)
	return len(args) > 0 && args[0].Lit() == "exit" && args[len(args)-1].Lit() != "0"
}

// leaves reports a statement after which the statements beside it do not run.
func leaves(stmt *syntax.Stmt) bool {
	args := lastCall(stmt)
	return len(args) > 0 && leavingBuiltins.has(args[0].Lit())
}

var leavingBuiltins = names{"exit", "return", "continue", "break"}

// lastCall returns the words of a simple command, or of the one that ends a group.
func lastCall(stmt *syntax.Stmt) []*syntax.Word {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return cmd.Args
	case *syntax.Block:
		if len(cmd.Stmts) > 0 {
			return lastCall(cmd.Stmts[len(cmd.Stmts)-1])
		}
	}
	return nil
}

func (r *reader) statement(stmt *syntax.Stmt, f frame) *Command {
	r.spend(stepWork)
	if stmt.Background {
		r.startJob(stmt, f)
		return f.after
	}
	proved := r.redirected(stmt, f)
	if stmt.Negated {
		return f.after
	}
	return proved
}

// startJob follows a statement that ends in "&". A later "wait" brings its commands back to the foreground.
func (r *reader) startJob(stmt *syntax.Stmt, f frame) {
	first := len(r.script.Commands)
	r.isolated(func() { r.redirected(stmt, f) })
	for _, command := range r.script.Commands[first:] {
		if !command.Background {
			command.Background = true
			r.jobs = append(r.jobs, command)
		}
	}
}

// compound follows a statement whose redirections are in place.
func (r *reader) compound(cmd syntax.Command, f frame) *Command {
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
		r.ifClause(cmd, f)
	case *syntax.CaseClause:
		r.caseClause(cmd, f)
	case *syntax.WhileClause:
		r.whileClause(cmd, f)
	case *syntax.ForClause:
		r.forClause(cmd, f)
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
func (r *reader) chain(cmd *syntax.BinaryCmd, f frame) *Command {
	all := links(cmd)
	failedBefore := r.on(failedCd)
	left := f
	left.tested = true
	proved := r.statement(all[0].X, left)
	for _, link := range all {
		if link.Op == syntax.AndStmt {
			right := f
			right.after = proved
			proved = r.statement(link.Y, right)
			continue
		}
		if !failedBefore {
			r.settleFailedCd(!leaves(link.Y))
		}
		branch := r.branch([]*syntax.Stmt{link.Y}, f)
		if exits(link.Y) {
			r.isolated(branch)
		} else {
			r.perhaps(branch)
			proved = f.after
		}
	}
	return proved
}

func (r *reader) pipeline(cmd *syntax.BinaryCmd, f frame) *Command {
	all := links(cmd)
	if f.step == noStep {
		f.step = len(r.script.Commands)
	}
	stage := all[0].X
	var proved *Command
	for _, link := range all {
		writer := f.writingTo(Output{Kind: Piped})
		r.isolated(func() { proved = r.statement(stage, writer) })
		if r.on(pipefail) {
			f.after = proved
		}
		f.stdin, f.input = writer.printed(), writer.output
		stage = link.Y
	}
	r.isolated(func() { proved = r.statement(stage, f) })
	return proved
}
