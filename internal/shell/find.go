package shell

import (
	"slices"
	"strconv"
	"strings"
)

// The files that find selects travel through pipes, variables and xargs as one word with the mark "found".
// When a command uses that word as a file, the reader looks the list up again.

// fileList is what a word with the mark "found" stands for.
type fileList struct {
	dir    Word
	starts []Word // as written
	search *search
	suffix string // "/name" if all the files have one name
}

// listWord returns the word that stands for any file of a list.
func (r *reader) listWord(list fileList) Word {
	if r.lists == nil {
		r.lists = map[Word]fileList{}
	}
	word := Word{found + encode(strconv.Itoa(len(r.lists))) + list.suffix}
	r.lists[word] = list
	return word
}

// followFind follows each of find's actions, with the files that reach it.
func (r *reader) followFind(args []Word, f frame) {
	for _, arg := range args {
		// Each bracket in a pattern is searched for its end.
		if !r.spend(diskWork * strings.Count(arg.text, "[")) {
			return
		}
	}
	call := parseFind(args, r.dir())
	for _, action := range call.actions {
		if !r.spend(wordWork*len(call.starts) + len(call.search.root.operands)) {
			return
		}
		search := call.search
		search.action = action
		list := fileList{dir: r.dir(), starts: call.starts, search: &search, suffix: sharedName(&search)}
		switch t := action.term; {
		case t.name == "-delete":
			r.touch(newFile(r.listWord(list), Removes), f)
		case t.runsCommand():
			for _, item := range append(wholeStarts(list), r.listWord(list)) {
				r.run(r.replaceAll(t.args, "{}", item), f)
			}
		case t.name == "-print":
			r.print(r.listWord(list).plus("\n"), f)
		case t.name == "-print0":
			r.print(r.listWord(list).plus("\x00"), f)
		default:
			r.print(Unknown(), f)
		}
	}
}

// sharedName returns "/name" for a search with a test such as "-name .env", and otherwise "".
func sharedName(s *search) string {
	conditions, _ := s.conditions()
	for _, condition := range conditions {
		if condition.term.name != "-name" {
			continue
		}
		name, known := Join(condition.term.args, "").Literal()
		if known && !strings.ContainsAny(name, `*?[\ `) {
			return "/" + name
		}
	}
	return ""
}

// wholeStarts returns what a search with no test passes on for certain: its starts, or all that is in them.
func wholeStarts(list fileList) []Word {
	conditions, plain := list.search.conditions()
	if !plain || len(conditions) > 0 || list.search.minDepth > 1 {
		return nil
	}
	starts := slices.Clone(list.starts)
	for i := range starts {
		if list.search.minDepth == 1 {
			starts[i] = starts[i].plus("/" + wild + "*")
		}
	}
	return starts
}

// filterList follows a program such as grep or head, which passes on some of the lines that it is given.
// If those name files by a list or a wildcard, it returns a word for some of the same files.
func (r *reader) filterList(input Word) Word {
	item := Word{strings.TrimRight(input.text, "\n\x00")}
	list, isList := r.lists[item]
	_, isGlob := item.Reveal().Glob()
	switch {
	case isList:
		narrowed := *list.search
		list.search = &narrowed
	case isGlob && !strings.ContainsAny(item.text, " \n"):
		action := &node{kind: actionNode}
		list = fileList{dir: r.dir(), starts: []Word{item}, search: &search{root: allOf(action), action: action}}
	default:
		return Unknown()
	}
	list.search.filtered = true
	return r.listWord(list).plus(input.text[len(item.text):])
}
