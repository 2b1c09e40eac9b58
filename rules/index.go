package rules

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/project"
)

// Any rule may list "commands", but to read every header before each shell call would double the cost of the
// most frequent hook. So the hook keeps a short text that lists those commands:
//
//	<digest of the working folder, of what the host says, and of when each watched path last changed>
//	watch <rules folder, or rules.json>
//	command git commit
//
// The digest shows a rule that has been added or removed since. One that is edited in place leaves its folder's time
// alone, so the hook also renews the text at each prompt and each turn's end, when it reads the headers anyway.
const (
	indexFormat = 2
	watchLine   = "watch "
	entryLine   = "command "
)

// CommandIndex tells, without reading any rule, that a command loads none.
type CommandIndex struct {
	project *project.Project
	entries []string
}

// IndexCommands returns the text of the index for the working folder, or "" when the rules are too few to need one.
func (c *Catalog) IndexCommands() string {
	const worthAnIndex = 5
	p := c.project
	if len(c.Rules()) < worthAnIndex {
		return ""
	}
	watched := []string{RepoConfig(p), UserConfig(p)}
	var entries []string
	for _, rule := range c.Rules() {
		watched = append(watched, filepath.Dir(rule.Path))
		if rule.loadsByItself() {
			entries = append(entries, texts(rule.Commands)...)
		}
	}
	for _, dir := range p.Descent(p.RealDir) {
		for _, f := range c.foldersOf(&place{dir: dir, checkout: p.Root}) {
			watched = append(watched, f.path)
		}
	}
	watched = slices.Compact(slices.Sorted(slices.Values(watched)))
	lines := []string{indexDigest(p, c.host, watched)}
	for _, path := range watched {
		lines = append(lines, watchLine+path)
	}
	for _, entry := range entries {
		lines = append(lines, entryLine+entry)
	}
	return strings.Join(lines, "\n")
}

// OpenCommandIndex reads what IndexCommands has returned. It returns nil for a text that is out of date or damaged.
func OpenCommandIndex(p *project.Project, host Host, text string) *CommandIndex {
	digest, rest, _ := strings.Cut(text, "\n")
	index := &CommandIndex{project: p}
	var watched []string
	for line := range strings.SplitSeq(rest, "\n") {
		entry, isCommand := strings.CutPrefix(line, entryLine)
		if isCommand && strings.TrimSpace(entry) != "" {
			index.entries = append(index.entries, entry)
		} else {
			watched = append(watched, strings.TrimPrefix(line, watchLine))
		}
	}
	if digest != indexDigest(p, host, watched) {
		return nil
	}
	return index
}

func indexDigest(p *project.Project, host Host, watched []string) string {
	digest := fnv.New64a()
	fmt.Fprintf(digest, "%d %s %t %s", indexFormat, p.RealDir, host.Untrusted, host.Patches)
	for _, path := range watched {
		fmt.Fprintln(digest, path)
		info, err := os.Stat(path)
		if err == nil {
			fmt.Fprintln(digest, info.ModTime().UnixNano())
		}
	}
	return strconv.FormatUint(digest.Sum64(), 16)
}

// MayLoad reports whether the touches of commands could bring in a rule.
func (i *CommandIndex) MayLoad(touches []Touch) bool {
	seen := map[string]bool{"": true, i.project.Dir: true}
	for _, touch := range touches {
		isListed := firstMatching(i.entries, touch.Command) != ""
		if isListed || !seen[touch.Path] && i.hasRulesOfItsOwn(paths.Real(touch.Path)) {
			return true
		}
		seen[touch.Path] = true
	}
	return false
}

// hasRulesOfItsOwn reports a rules folder that governs dir and not the working folder, and so is not in the index.
func (i *CommandIndex) hasRulesOfItsOwn(dir string) bool {
	for above := range paths.Ancestors(dir) {
		if !paths.Contains(i.project.Root, above) || paths.Contains(above, i.project.RealDir) {
			break
		}
		if slices.ContainsFunc(layouts, func(l layout) bool { return paths.Exists(filepath.Join(above, l.dir)) }) {
			return true
		}
	}
	return false
}
