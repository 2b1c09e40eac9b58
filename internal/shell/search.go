package shell

import "slices"

// This file evaluates find's expression for one file, in a logic of three values.

// truth is the outcome of a test. The order matters: "and" takes the least, and "or" the greatest.
type truth int

const (
	no truth = iota
	maybe
	yes
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

type nodeKind int

const (
	testNode nodeKind = iota
	andNode
	orNode
	notNode
	pruneNode
	actionNode // -print, -delete or -exec
)

// node is a part of find's expression.
type node struct {
	kind     nodeKind
	operands []*node
	test     func(*entry) truth // for a testNode
	term     term               // what was written, for a test or an action
}

// search says which files reach one action of an expression.
type search struct {
	root     *node
	action   *node
	minDepth int
	maxDepth int  // negative for no limit
	prunes   bool // -depth and -delete switch -prune off
	filtered bool // a program such as grep has since dropped an unknown part of the files
}

// judge reports whether a file may reach the action, and whether find may look below it.
func (s *search) judge(at *entry) (selected, descends bool) {
	descends = s.maxDepth < 0 || at.depth < s.maxDepth
	if at.depth < s.minDepth {
		return false, descends
	}
	run := evaluation{at: at, action: s.action}
	run.evaluate(s.root, yes)
	if run.pruned && s.prunes {
		descends = false
	}
	return run.reached, descends
}

// conditions returns the nodes that must all hold for a file to reach the action.
// It reports false if the expression is not such a plain list.
func (s *search) conditions() ([]*node, bool) {
	end := slices.Index(s.root.operands, s.action)
	if s.root.kind != andNode || end < 0 {
		return nil, false
	}
	return s.root.operands[:end], true
}

func (s *search) takesAll() bool {
	conditions, plain := s.conditions()
	narrows := func(n *node) bool { return n.term.name != "-type" && n.kind != actionNode }
	return plain && !s.filtered && !slices.ContainsFunc(conditions, narrows)
}

// evaluation is one run of an expression.
type evaluation struct {
	at      *entry
	action  *node
	reached bool // the action may have run
	pruned  bool // -prune has certainly run
}

// evaluate returns a node's outcome. runs says whether find gets as far as the node.
func (e *evaluation) evaluate(n *node, runs truth) truth {
	switch n.kind {
	case andNode:
		all := yes
		for i := 0; i < len(n.operands) && all != no; i++ {
			all = min(all, e.evaluate(n.operands[i], min(runs, all)))
		}
		return all
	case orNode:
		some := no
		for i := 0; i < len(n.operands) && some != yes; i++ {
			some = max(some, e.evaluate(n.operands[i], min(runs, yes-some)))
		}
		return some
	case notNode:
		return yes - e.evaluate(n.operands[0], runs)
	case pruneNode:
		e.pruned = e.pruned || runs == yes
		return yes
	case actionNode:
		e.reached = e.reached || n == e.action
		if n.term.runsCommand() {
			return maybe
		}
		return yes
	}
	return n.test(e.at)
}
