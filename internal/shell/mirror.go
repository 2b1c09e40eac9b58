package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
)

// deletes reports rsync with --delete or one of its variants.
func (c copyCall) deletes() bool {
	isDelete := func(flag Flag) bool { return flag.Name == "del" || strings.HasPrefix(flag.Name, "delete") }
	return c.contents && slices.ContainsFunc(c.Flags, isDelete) && !c.Has("backup")
}

// mirror notes what rsync --delete removes: in each folder that it copies to, all that the sources lack.
func (r *reader) mirror(call copyCall, sources []Word, f frame) {
	byTarget := map[Word]*Selection{}
	var targets []Word
	for _, operand := range sources {
		source := call.placeOf(operand)
		target := r.resolve(call.targetOf(source.path))
		if byTarget[target] == nil {
			byTarget[target] = &Selection{Start: target, written: target}
			targets = append(targets, target)
		}
		from := Unknown()
		if !source.remote {
			from = Resolve(f.command.Dir, source.path)
		}
		byTarget[target].Sources = append(byTarget[target].Sources, from)
	}
	excluded := call.Values("exclude")
	if call.Has("delete-excluded", "include", "include-from", "filter") {
		excluded = nil // nothing is spared for certain
	}
	for _, target := range targets {
		if !r.spend(diskWork*len(excluded)) || !r.spendCopies(excluded) {
			return
		}
		selection := byTarget[target]
		selection.search = mirrorSearch(selection.Sources, excluded)
		r.touchSelected(File{Use: Removes, Recursive: true, Text: Unknown()}, selection, "", f)
	}
}

// mirrorSearch is the search "excluded -prune -o lacking -delete".
func mirrorSearch(sources, excluded []Word) *search {
	action := &node{kind: actionNode}
	spared := allOf(&node{test: isExcluded(excluded)}, &node{kind: pruneNode})
	removed := allOf(&node{test: isLacking(sources)}, action)
	root := &node{kind: orNode, operands: []*node{spared, removed}}
	return &search{root: root, action: action, minDepth: 1, maxDepth: -1, prunes: true}
}

func isLacking(sources []Word) func(*entry) truth {
	return func(at *entry) truth {
		lacking := yes
		for _, source := range sources {
			dir, known := source.onDisk()
			if !known {
				lacking = maybe
			} else if paths.Exists(filepath.Join(dir, at.below)) {
				return no
			}
		}
		return lacking
	}
}

// isExcluded tests rsync's --exclude patterns. One that starts with a slash counts from the top, and any other
// from any folder.
func isExcluded(patterns []Word) func(*entry) truth {
	var matchers []func(string) bool
	for _, pattern := range patterns {
		glob := strings.TrimSuffix(pattern.String(), "/")
		if !strings.HasPrefix(glob, "/") {
			glob = "*/" + glob
		}
		matchers = append(matchers, findPattern("-path", glob))
	}
	return func(at *entry) truth {
		for _, matches := range matchers {
			if matches("/" + at.below) {
				return yes
			}
		}
		return no
	}
}
