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

	p := parser{terms: withAnAction(bounded(splitTerms(args, literal)))}
	p.alternatives(Search{route: &route{maxDepth: unlimited, pruned: always(no)}, test: always(yes)})
	return starts, p.actions
}

func isAny(text string, choices ...string) bool { return slices.Contains(choices, text) }

// term is one operator, option, test or action, with its arguments.
type term struct {
	name    string
	value   string
	known   bool // find gets just that value
	command []string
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

func splitTerms(args []string, literal func(string) (string, bool)) []term {
	var terms []term
	for len(args) > 0 {
		next := term{name: args[0], known: true}
		args = args[1:]
		switch {
		case next.runsCommand():
			end := slices.IndexFunc(args, func(arg string) bool { return isAny(arg, ";", "+") })
			if end < 0 {
				end = len(args)
			}
			next.command, args = args[:end], args[min(end+1, len(args)):]
		case next.takesValue() && len(args) > 0:
			next.value, next.known = literal(args[0])
			args = args[1:]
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
	for len(p.terms) > 0 && !p.at("-o", "-or", ")") {
		first := p.terms[0]
		next := p.operand(reaching)
		all, reaching.test = and(all, next), and(reaching.test, next)

		narrows := !first.holdsForAll() && !first.isAction() && first.name != "-type"
		reaching.Narrowed = reaching.Narrowed || narrows
		if first.name == "-name" && first.known && !strings.ContainsAny(first.value, `*?[\ `) {
			reaching.Name = first.value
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
	if next.isAction() {
		p.actions = append(p.actions, Action{Name: next.name, Args: next.command, Search: reaching})
	}
	reaching.route.apply(next, reaching.test)

	holds := testOf(next.name, next.value)
	switch {
	case next.runsCommand():
		return always(maybe)
	case next.holdsForAll(), next.isAction():
		return always(yes)
	case !next.known || holds == nil:
		reaching.route.hasUnknownTest = true
		return always(maybe)
	}
	return holds
}

// apply notes a term that changes how find walks.
func (r *route) apply(t term, reaching test) {
	depth, err := strconv.Atoi(t.value)
	switch {
	case t.name == "-maxdepth" && err == nil:
		r.maxDepth = depth
	case t.name == "-mindepth" && err == nil:
		r.minDepth = depth
	case t.name == "-prune":
		r.pruned = or(r.pruned, reaching)
	case t.name == "-depth", t.name == "-delete":
		r.ignoresPrune = true
	}
}
