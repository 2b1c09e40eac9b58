package shell

import (
	"slices"
	"strconv"
	"strings"
)

// term is one operator, test or action of find, with its arguments.
type term struct {
	name string
	args []Word
}

func (t term) runsCommand() bool { return names{"-exec", "-execdir", "-ok", "-okdir"}.has(t.name) }

func (t term) prints() bool { return t.name == "-print" || t.name == "-print0" }

// findValueTerms take one argument, as do all that start with -newer.
var findValueTerms = names{
	"-name", "-iname", "-path", "-ipath", "-wholename", "-iwholename", "-lname", "-ilname", "-regex", "-iregex",
	"-regextype", "-type", "-xtype", "-maxdepth", "-mindepth", "-mtime", "-mmin", "-atime", "-amin", "-ctime",
	"-cmin", "-anewer", "-cnewer", "-size", "-perm", "-user", "-group", "-uid", "-gid", "-links", "-inum",
	"-samefile", "-fstype", "-used", "-printf", "-fprint", "-fprint0", "-fls",
}

// findOptions change how find walks, wherever they stand.
var findOptions = names{
	"-maxdepth", "-mindepth", "-depth", "-xdev", "-mount", "-noleaf", "-regextype", "-ignore_readdir_race", "-true",
}

// findCall is a call of find, parsed.
type findCall struct {
	starts  []Word
	search  search // with no action chosen
	actions []*node
}

func parseFind(args []Word, dir Word) findCall {
	for len(args) > 0 && args[0].Is("-H", "-L", "-P", "-E", "-x", "-s", "-O2", "-O3", "--") {
		args = args[1:]
	}
	count := slices.IndexFunc(args, func(arg Word) bool { return arg.hasPrefix("-") || arg.Is("(", "!") })
	if count < 0 {
		count = len(args)
	}
	p := findParser{dir: dir, findCall: findCall{starts: args[:count], search: search{maxDepth: -1, prunes: true}}}
	if count == 0 {
		p.starts = []Word{Text(".")}
	}
	p.terms = p.takeOptions(splitTerms(args[count:]))
	p.search.root = p.expression()
	return p.findCall
}

func splitTerms(args []Word) []term {
	var terms []term
	for len(args) > 0 {
		next := term{name: args[0].text}
		args = args[1:]
		switch {
		case next.runsCommand():
			end := slices.IndexFunc(args, func(arg Word) bool { return arg.Is(";", "+") })
			if end < 0 {
				end = len(args)
			}
			next.args, args = args[:end], args[min(end+1, len(args)):]
		case len(args) == 0:
		case findValueTerms.has(next.name), strings.HasPrefix(next.name, "-newer"):
			next.args, args = args[:1], args[1:]
		}
		terms = append(terms, next)
	}
	return terms
}

type findParser struct {
	findCall
	dir   Word
	terms []term // those that are left
}

// takeOptions applies the options, and returns the other terms.
func (p *findParser) takeOptions(terms []term) []term {
	for _, t := range terms {
		depth, err := strconv.Atoi(Join(t.args, "").text)
		switch {
		case t.name == "-maxdepth" && err == nil:
			p.search.maxDepth = depth
		case t.name == "-mindepth" && err == nil:
			p.search.minDepth = depth
		case t.name == "-depth", t.name == "-delete":
			p.search.prunes = false
		}
	}
	return slices.DeleteFunc(terms, func(t term) bool { return findOptions.has(t.name) })
}

// expression parses all the terms. As in find, one without an action prints what it matches.
func (p *findParser) expression() *node {
	const mostTerms = 500 // which also bounds the recursion
	all := p.terms
	var root *node
	if len(all) <= mostTerms {
		root = p.alternatives()
	}
	if len(p.terms) > 0 || root == nil {
		// It is too long or malformed, so any file may reach any of its actions.
		p.actions, root = nil, allOf(&node{test: mayHold})
		for _, t := range all {
			leaf := p.leaf(t)
			if leaf.kind == actionNode {
				root.operands = append(root.operands, leaf)
			}
		}
	}
	if len(p.actions) > 0 {
		return root
	}
	if root.kind != andNode {
		root = allOf(root)
	}
	root.operands = append(root.operands, p.leaf(term{name: "-print"}))
	return root
}

func allOf(operands ...*node) *node { return &node{kind: andNode, operands: operands} }

// at reports whether the next term is one of the operators.
func (p *findParser) at(operators ...string) bool {
	return len(p.terms) > 0 && slices.Contains(operators, p.terms[0].name)
}

// skip passes over the next term if it is one of the operators.
func (p *findParser) skip(operators ...string) bool {
	if !p.at(operators...) {
		return false
	}
	p.terms = p.terms[1:]
	return true
}

func (p *findParser) alternatives() *node {
	either := &node{kind: orNode, operands: []*node{p.conjunction()}}
	for p.skip("-o", "-or") {
		either.operands = append(either.operands, p.conjunction())
	}
	if len(either.operands) == 1 {
		return either.operands[0]
	}
	return either
}

func (p *findParser) conjunction() *node {
	all := allOf()
	for len(p.terms) > 0 && !p.at("-o", "-or", ")", ",") {
		if !p.skip("-a", "-and") {
			all.operands = append(all.operands, p.operand())
		}
	}
	return all
}

func (p *findParser) operand() *node {
	switch {
	case len(p.terms) == 0:
		return &node{test: mayHold}
	case p.skip("!", "-not"):
		return &node{kind: notNode, operands: []*node{p.operand()}}
	case p.skip("("):
		inner := p.alternatives()
		p.skip(")")
		return inner
	}
	next := p.terms[0]
	p.terms = p.terms[1:]
	return p.leaf(next)
}

func (p *findParser) leaf(t term) *node {
	isAction := t.prints() || t.runsCommand() || names{"-delete", "-printf", "-ls"}.has(t.name)
	switch {
	case isAction:
		action := &node{kind: actionNode, term: t}
		p.actions = append(p.actions, action)
		return action
	case t.name == "-prune":
		return &node{kind: pruneNode, term: t}
	}
	return &node{kind: testNode, term: t, test: findTest(t, p.dir)}
}
