package rules

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/project"
)

// Any rule may list "commands", but to read every header before each shell call would double the cost of the
// most frequent hook. So the hook keeps a short text of three paragraphs:
//
//	<digest of the working folder, of what the host says, of the rest, and of when each watched path last changed>
//	<the watched paths, which are rules folders and rules.json, one to a line>
//	<the commands, one to a line>
//
// The digest shows a rule that has been added or removed since. One that is edited in place leaves its folder's time
// alone, so the hook also renews the text at each prompt and each turn's end, when it reads the headers anyway.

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
			entries = append(entries, rule.Commands...)
		}
	}
	for _, dir := range p.Descent(p.RealDir) {
		watched = append(watched, c.dirsAt(dir)...)
	}
	slices.Sort(watched)
	lists := strings.Join(slices.Compact(watched), "\n") + "\n\n" + strings.Join(entries, "\n")
	return indexDigest(p, c.host, lists) + "\n\n" + lists
}

func indexDigest(p *project.Project, host Host, lists string) string {
	digest := fnv.New64a()
	fmt.Fprintf(digest, "%s %t %s %s", p.RealDir, host.Untrusted, host.Patches, lists)
	watched, _, _ := strings.Cut(lists, "\n\n")
	for path := range strings.SplitSeq(watched, "\n") {
		info, err := os.Stat(path)
		if err == nil {
			fmt.Fprintln(digest, path, info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%x", digest.Sum64())
}

// LoadsNone tells from what IndexCommands has returned, and without reading any rule, that the touches of commands
// bring in none. It is false for an index that is out of date or damaged.
func LoadsNone(p *project.Project, host Host, index string, touches []Touch) bool {
	digest, lists, _ := strings.Cut(index, "\n\n")
	if digest != indexDigest(p, host, lists) {
		return false
	}
	_, commands, _ := strings.Cut(lists, "\n\n")
	entries := slices.Collect(strings.Lines(commands))
	seen := map[string]bool{"": true, p.Dir: true}
	for _, touch := range touches {
		isListed := firstMatching(entries, touch.Command) != ""
		if isListed || !seen[touch.Path] && hasRulesOfItsOwn(p, paths.Real(touch.Path)) {
			return false
		}
		seen[touch.Path] = true
	}
	return true
}

// hasRulesOfItsOwn reports a rules folder that governs dir and not the working folder, and so is not in the index.
func hasRulesOfItsOwn(p *project.Project, dir string) bool {
	return slices.ContainsFunc(p.Descent(dir), func(above string) bool {
		hasFolder := func(l layout) bool { return paths.Exists(filepath.Join(above, l.dir)) }
		return !paths.Contains(above, p.RealDir) && slices.ContainsFunc(layouts, hasFolder)
	})
}
