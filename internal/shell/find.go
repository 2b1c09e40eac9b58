package shell

import (
	"strconv"
	"strings"

	"pirules/internal/shell/find"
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
		if !r.spend(diskWork * strings.Count(arg.text, "[")) {
			return
		}
	}
	starts, actions := find.Parse(texts, func(arg string) (string, bool) {
		// An unquoted pattern reaches find as it is, unless the shell finds a match for it.
		return Word{strings.ReplaceAll(arg, wild, "")}.Reveal().Literal()
	})
	for _, action := range actions {
		if !r.spend(wordWork*len(starts) + len(args)) {
			return
		}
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
