//go:build realpi

package realpi

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// codeBlocks returns the code blocks of one language in a section of the manual. A page's title stands for all of it.
func codeBlocks(t *testing.T, page, heading, language string) []string {
	text, err := os.ReadFile(filepath.Join(repoRoot, "docs", page))
	if err != nil {
		t.Fatal(err)
	}
	section, isTitle := strings.CutPrefix(string(text), "# "+heading+"\n")
	if !isTitle {
		_, section, _ = strings.Cut(section, "\n## "+heading+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
	}
	var blocks []string
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)\n```").FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no %s block under %q", page, language, heading)
	}
	return blocks
}
