package find

import (
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/shell/wildcard"
	"pirules/internal/textfile"
	"pirules/internal/tree"
)

// Search says which of the files at or below a start are selected.
type Search struct {
	Name     string // what they are all called, if a test such as "-name .env" says so
	Narrowed bool   // something other than depth and type leaves files out

	test  test
	route *route
}

// route is how find walks. Its options count wherever they stand, so all the searches of a call share it.
type route struct {
	minDepth, maxDepth int
	pruned             test // find does not look below what certainly passes this
	ignoresPrune       bool
	hasUnknownTest     bool
}

// Exact reports a search all of whose tests are known.
func (s Search) Exact() bool { return !s.route.hasUnknownTest }

const unlimited = math.MaxInt

// Starts returns the search that selects its starts, and nothing below them.
func Starts() Search { return Search{test: always(yes), route: &route{pruned: always(no)}} }

// Lacking returns the search for what "rsync --delete" removes: all that the source folder does not have.
// A source that cannot be looked into is "".
// Of the patterns that it spares, one that starts with a slash counts from the top, and any other from any folder.
func Lacking(source string, spared []string) Search {
	isSpared := always(no)
	for _, glob := range spared {
		if !strings.HasPrefix(glob, "/") {
			glob = "*/" + glob
		}
		matches := matcher(strings.TrimSuffix(glob, "/"), false)
		isSpared = or(isSpared, func(at entry) truth { return matches("/" + at.below) })
	}
	isLacking := func(at entry) truth { return truthOf(source == "" || !paths.Exists(filepath.Join(source, at.below))) }
	route := &route{minDepth: 1, maxDepth: unlimited, pruned: isSpared, hasUnknownTest: source == ""}
	return Search{Narrowed: true, test: and(not(isSpared), isLacking), route: route}
}

// Start is where a search starts.
type Start struct {
	Path    string // absolute
	Written string // as find was given it, which -path sees
}

// entry is a file as find meets it.
type entry struct {
	path    string // absolute
	printed string // as find would print it
	below   string // the path below the start, with slashes
	depth   int
	kind    string // as -type names it, or "" if that is not known
}

// entry returns the start itself, or the file at a path below it.
func (s Start) entry(below string, kind string) entry {
	if below == "." {
		return entry{path: s.Path, printed: s.Written, kind: kind}
	}
	return entry{
		path:    filepath.Join(s.Path, below),
		printed: strings.TrimSuffix(s.Written, "/") + "/" + below,
		below:   below,
		depth:   1 + strings.Count(below, "/"),
		kind:    kind,
	}
}

func kindOf(mode fs.FileMode) string {
	switch mode.Type() {
	case 0:
		return "f"
	case fs.ModeDir:
		return "d"
	case fs.ModeSymlink:
		return "l"
	}
	return ""
}

func kindOnDisk(path string) string {
	info, err := os.Lstat(path)
	if err != nil {
		return ""
	}
	return kindOf(info.Mode())
}

// judge reports whether a file may be selected, and whether find may look below it.
func (s Search) judge(at entry) (selected, descends bool) {
	descends = at.depth < s.route.maxDepth
	if at.depth < s.route.minDepth {
		return false, descends
	}
	isPruned := !s.route.ignoresPrune && s.route.pruned(at) == yes
	return s.test(at) != no, descends && !isPruned
}

// Selects reports whether an absolute path may be selected or, if deep, lie below a selected folder.
// It lists no folder.
func (s Search) Selects(start Start, path string, deep bool) bool {
	below, inside := paths.Within(start.Path, path)
	if !inside {
		return false
	}
	for _, folder := range slices.Backward(slices.Collect(paths.Ancestors(below))[1:]) {
		selected, descends := s.judge(start.entry(filepath.ToSlash(folder), "d"))
		if selected && deep {
			return true
		}
		if !descends {
			return false
		}
	}
	selected, _ := s.judge(start.entry(below, kindOnDisk(path)))
	return selected
}

// List returns the selected paths. If deep, it leaves out what lies below a selected folder.
func (s Search) List(start Start, deep bool, disk *tree.Walker) ([]string, error) {
	var selection []string
	visit := func(at entry) error {
		selected, descends := s.judge(at)
		if selected {
			selection = append(selection, at.path)
		}
		if !descends || selected && deep {
			return fs.SkipDir
		}
		return nil
	}
	if !paths.Exists(start.Path) {
		return nil, nil
	}
	descends := visit(start.entry(".", kindOnDisk(paths.Real(start.Path)))) == nil
	if !descends {
		return selection, nil
	}
	err := disk.Walk(start.Path, func(path string, child fs.DirEntry) error {
		below, _ := paths.Within(start.Path, path)
		return visit(start.entry(below, kindOf(child.Type())))
	})
	return selection, err
}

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

type test func(entry) truth

func always(outcome truth) test { return func(entry) truth { return outcome } }

func not(t test) test { return func(at entry) truth { return yes - t(at) } }

func or(a, b test) test { return not(and(not(a), not(b))) }

func and(a, b test) test {
	return func(at entry) truth {
		first := a(at)
		if first == no {
			return no
		}
		return min(first, b(at))
	}
}

// testOf returns one of find's tests, or nil if it is not known.
func testOf(name, value string) test {
	switch name {
	case "-name", "-iname":
		matches := matcher(value, name == "-iname")
		return func(at entry) truth { return matches(path.Base(at.printed)) }
	case "-path", "-ipath", "-wholename", "-iwholename":
		matches := matcher(value, strings.HasPrefix(name, "-i"))
		return func(at entry) truth { return matches(at.printed) }
	case "-type":
		return func(at entry) truth {
			if at.kind == "" {
				return maybe
			}
			return truthOf(strings.Contains(value, at.kind)) // the value may be a list, such as "f,l"
		}
	case "-empty":
		return isEmpty
	}
	return nil
}

func matcher(glob string, ignoresCase bool) func(text string) truth {
	if ignoresCase {
		matches := matcher(strings.ToLower(glob), false)
		return func(text string) truth { return matches(strings.ToLower(text)) }
	}
	pattern := wildcard.Compile(glob)
	return func(text string) truth { return truthOf(pattern.Matches(text)) }
}

func isEmpty(at entry) truth {
	info, err := os.Lstat(at.path)
	if err != nil {
		return maybe
	}
	if !info.IsDir() {
		return truthOf(info.Size() == 0)
	}
	entries, _ := textfile.ReadDir(at.path)
	return truthOf(len(entries) == 0)
}
