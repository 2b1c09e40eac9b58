// Package find works out which files a call of find may select, without running it.
//
// It knows the tests of name, path, type and emptiness. Any other test, such as one of size or age, may hold for
// any file, so a search errs towards too many.
package find

import (
	"slices"
	"strconv"
	"strings"
)

// Action is what find does with the files that reach one place in its expression.
type Action struct {
	Name   string   // such as "-print" or "-delete"
	Args   []string // for -exec and its like, the command
	Search Search
}

// Parse returns the places where find starts, and its actions.
// literal returns the text that find gets for an argument, if that is known.
func Parse(args []string, literal func(arg string) (string, bool)) (starts []string, actions []Action) {
	for len(args) > 0 && isAny(args[0], "-H", "-L", "-P", "-E", "-x", "-s", "-O2", "-O3", "--") {
		args = args[1:]
	}
	for len(args) > 0 && !strings.HasPrefix(args[0], "-") && !isAny(args[0], "(", "!") {
		starts, args = append(starts, args[0]), args[1:]
	}
	if starts == nil {
		starts = []string{"."}
	}

	everything := Search{route: &route{maxDepth: unlimited, pruned: always(no)}, test: always(yes)}
	p := parser{terms: withAnAction(bounded(splitTerms(args))), literal: literal}
	p.alternatives(everything)
	for p.skip(",", ")") {
		// A list, or a malformed expression: any file may get to the rest.
		everything.test, everything.route.hasUnknownTest = always(maybe), true
		p.alternatives(everything)
	}
	return starts, p.actions
}

func isAny(text string, choices ...string) bool { return slices.Contains(choices, text) }

// term is one operator, option, test or action, with its arguments.
type term struct {
	name string
	args []string
}

func (t term) runsCommand() bool { return isAny(t.name, "-exec", "-execdir", "-ok", "-okdir") }

func (t term) isAction() bool {
	return t.runsCommand() || isAny(t.name, "-print", "-print0", "-printf", "-ls", "-delete")
}

func (t term) takesValue() bool {
	return strings.HasPrefix(t.name, "-newer") || isAny(t.name,
		"-name", "-iname", "-path", "-ipath", "-wholename", "-iwholename", "-lname", "-ilname", "-regex", "-iregex",
		"-regextype", "-type", "-xtype", "-maxdepth", "-mindepth", "-mtime", "-mmin", "-atime", "-amin", "-ctime",
		"-cmin", "-anewer", "-cnewer", "-size", "-perm", "-user", "-group", "-uid", "-gid", "-links", "-inum",
		"-samefile", "-fstype", "-used", "-printf", "-fprint", "-fprint0", "-fls")
}

// holdsForAll reports a term that lets every file pass.
func (t term) holdsForAll() bool {
	return isAny(t.name, "-a", "-and", "-true", "-maxdepth", "-mindepth", "-depth", "-prune", "-xdev", "-mount",
		"-noleaf", "-regextype", "-ignore_readdir_race")
}

func splitTerms(args []string) []term {
	var terms []term
	for len(args) > 0 {
		next := term{name: args[0]}
		args = args[1:]
		switch {
		case next.runsCommand():
			end := slices.IndexFunc(args, func(arg string) bool { return isAny(arg, ";", "+") })
			if end < 0 {
				end = len(args)
			}
			next.args, args = args[:end], args[min(end+1, len(args)):]
		case next.takesValue() && len(args) > 0:
			next.args, args = args[:1], args[1:]
		}
		terms = append(terms, next)
	}
	return terms
}

// bounded cuts an expression that is too long to try on each file down to its actions, which any file may reach.
func bounded(terms []term) []term {
	const mostTerms = 500
	if len(terms) <= mostTerms {
		return terms
	}
	actions := slices.DeleteFunc(terms, func(t term) bool { return !t.isAction() })
	return append([]term{{name: "any test"}}, actions...)
}

// withAnAction makes an expression that has no action print what it matches, as find does.
func withAnAction(terms []term) []term {
	if slices.ContainsFunc(terms, term.isAction) {
		return terms
	}
	if slices.ContainsFunc(terms, func(t term) bool { return isAny(t.name, "-o", "-or") }) {
		terms = slices.Concat([]term{{name: "("}}, terms, []term{{name: ")"}})
	}
	return append(terms, term{name: "-print"})
}

// parser reads an expression. Each method is given the files that get as far as its part, and returns the part's test.
type parser struct {
	terms   []term // those that are left
	literal func(string) (string, bool)
	actions []Action
}

// at reports whether the next term is one of the operators.
func (p *parser) at(operators ...string) bool {
	return len(p.terms) > 0 && isAny(p.terms[0].name, operators...)
}

// skip passes over the next term if it is one of the operators.
func (p *parser) skip(operators ...string) bool {
	if !p.at(operators...) {
		return false
	}
	p.terms = p.terms[1:]
	return true
}

func (p *parser) alternatives(reaching Search) test {
	some := p.conjunction(reaching)
	for p.skip("-o", "-or") {
		others := reaching
		others.test, others.Narrowed = and(reaching.test, not(some)), true
		some = or(some, p.conjunction(others))
	}
	return some
}

func (p *parser) conjunction(reaching Search) test {
	all := always(yes)
	for len(p.terms) > 0 && !p.at("-o", "-or", ")", ",") {
		first := p.terms[0]
		next := p.operand(reaching)
		all, reaching.test = and(all, next), and(reaching.test, next)

		narrows := !first.holdsForAll() && !first.isAction() && first.name != "-type"
		reaching.Narrowed = reaching.Narrowed || narrows
		name, known := p.valueOf(first)
		if first.name == "-name" && known && !strings.ContainsAny(name, `*?[\ `) {
			reaching.Name = name
		}
	}
	return all
}

func (p *parser) operand(reaching Search) test {
	switch {
	case len(p.terms) == 0:
		return always(maybe)
	case p.skip("!", "-not"):
		return not(p.operand(reaching))
	case p.skip("("):
		inner := p.alternatives(reaching)
		p.skip(")")
		return inner
	}
	next := p.terms[0]
	p.terms = p.terms[1:]
	p.apply(next, reaching)

	value, known := p.valueOf(next)
	holds := testOf(next.name, value)
	switch {
	case next.runsCommand():
		return always(maybe)
	case next.holdsForAll(), next.isAction():
		return always(yes)
	case !known || holds == nil:
		reaching.route.hasUnknownTest = true
		return always(maybe)
	}
	return holds
}

// apply notes an action, or a term that changes how find walks.
func (p *parser) apply(t term, reaching Search) {
	value, _ := p.valueOf(t)
	depth, err := strconv.Atoi(value)
	route := reaching.route
	switch {
	case t.name == "-maxdepth" && err == nil:
		route.maxDepth = depth
	case t.name == "-mindepth" && err == nil:
		route.minDepth = depth
	case t.name == "-prune":
		route.pruned = or(route.pruned, reaching.test)
	case t.name == "-depth", t.name == "-delete":
		route.ignoresPrune = true
	}
	if t.isAction() {
		p.actions = append(p.actions, Action{Name: t.name, Args: t.args, Search: reaching})
	}
}

func (p *parser) valueOf(t term) (string, bool) { return p.literal(strings.Join(t.args, " ")) }
