package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/shell/find"
	"pirules/internal/tree"
)

// The files that find selects travel through pipes, variables and xargs as one word with the mark "found".
// When a command uses that word as a file, the list is looked up again.

// fileList is what a word with the mark "found" stands for.
type fileList struct {
	dir    Word
	starts []Word // as written
	search find.Search
}

// listWord returns the word that stands for any file of a list.
func (d *disk) listWord(list fileList) Word {
	word := Word{found + encode(strconv.Itoa(len(d.lists))) + sharedEnding(list.search)}
	d.lists[word] = list
	return word
}

// sharedEnding returns "/name" if all the files that a search selects have one name.
func sharedEnding(search find.Search) string {
	if search.Name == "" {
		return ""
	}
	return "/" + Text(search.Name).text
}

// followFind follows each of find's actions, with the files that reach it.
func (r *reader) followFind(args []Word, f frame) {
	var texts []string
	for _, arg := range args {
		texts = append(texts, arg.text)
		// Each bracket in a pattern is searched for its end.
		r.spend(diskWork * strings.Count(arg.text, "["))
	}
	starts, actions := find.Parse(texts, func(arg string) (string, bool) {
		// An unquoted pattern reaches find as it is, unless the shell finds a match for it.
		return Word{strings.ReplaceAll(arg, wild, "")}.Reveal().Literal()
	})
	for _, action := range actions {
		r.spend(wordWork*len(starts) + len(args))
		files := r.disk.listWord(fileList{dir: r.dir(), starts: wordsOf(starts), search: action.Search})
		switch action.Name {
		case "-delete":
			r.touch(newFile(files, Removes), f)
		case "-print":
			r.print(files.plus("\n"), f)
		case "-print0":
			r.print(files.plus("\x00"), f)
		case "-printf", "-ls":
			r.print(Unknown(), f)
		default:
			r.run(r.replaceAll(wordsOf(action.Args), "{}", files), f)
		}
	}
}

// someOf returns some of the lines of a text. It knows them only if they name files by a list or a wildcard.
func (d *disk) someOf(lines Word) Word {
	if len(lines.text) > paths.MaxLength {
		return Unknown()
	}
	item := Word{strings.TrimRight(lines.text, "\n\x00")}
	list, isList := d.lists[item]
	_, isGlob := item.Reveal().Glob()
	switch {
	case isList:
	case isGlob && !strings.ContainsAny(item.text, " \n"):
		list = fileList{dir: d.shell.dir(), starts: []Word{item}, search: find.Starts()}
	default:
		return Unknown()
	}
	list.search.Narrowed = true
	return d.listWord(list).plus(lines.text[len(item.text):])
}

// Selection is the files that find passes on, or that rsync --delete removes, at or below one start.
// It errs towards too many: a test that the reader does not know may match.
type Selection struct {
	Start Word // where the search starts: absolute, with slashes

	search  find.Search
	written Word         // the start as find was given it
	starts  []find.Start // what Start expands to, once covers has needed it
}

// All reports a selection that no test narrows but by depth or type, as in "find / -type f -delete".
func (s *Selection) All() bool { return !s.search.Narrowed }

// Exact reports a selection all of whose tests are known. One by size or age, for instance, may hold far fewer files.
func (s *Selection) Exact() bool { return s.search.Exact() }

// Selects reports whether an absolute path may be among the selected ones.
func (s *Selection) Selects(file string) bool { return s.covers(file, false) }

// covers is Selects, and if deep it also counts what lies below a selected folder.
func (s *Selection) covers(file string, deep bool) bool {
	if !s.Start.mayName(file, true) {
		return false
	}
	if s.starts == nil {
		starts, err := s.expandStart(new(tree.Walker))
		if err != nil {
			return true
		}
		s.starts = starts
	}
	return slices.ContainsFunc(s.starts, func(start find.Start) bool { return s.search.Selects(start, file, deep) })
}

// list returns the selected paths. If deep, it leaves out what lies below a selected folder.
func (s *Selection) list(walker *tree.Walker, deep bool) ([]string, error) {
	starts, err := s.expandStart(walker)
	var selected []string
	for _, start := range starts {
		listed, err := s.search.List(start, deep, walker)
		if err != nil {
			return nil, err
		}
		selected = append(selected, listed...)
	}
	return selected, err
}

// expandStart returns each place that Start stands for. The folders before a wildcard stay as they were written.
func (s *Selection) expandStart(walker *tree.Walker) ([]find.Start, error) {
	roots, err := s.Start.expand(walker)
	if written, known := s.written.Reveal().Literal(); known && len(roots) == 1 {
		return []find.Start{{Path: roots[0], Written: written}}, nil
	}
	writtenHead, _ := path.Split(beforeMark(s.written.Reveal().opened()))
	resolvedHead, _ := path.Split(beforeMark(s.Start.settled().text))
	starts := []find.Start{}
	for _, root := range roots {
		matched := strings.TrimPrefix(filepath.ToSlash(root), resolvedHead)
		starts = append(starts, find.Start{Path: root, Written: writtenHead + matched})
	}
	return starts, err
}
