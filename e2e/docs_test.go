package e2e

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func pages(t *testing.T) map[string]string {
	names, _ := filepath.Glob("../docs/*.md")
	texts := map[string]string{}
	for _, name := range append(names, "../README.md", "../CHANGELOG.md") {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		texts[name] = string(text)
	}
	return texts
}

func exampleProject(t *testing.T) *sandbox {
	s := newSandbox(t, nil)
	s.must(os.CopyFS(s.repo, os.DirFS("../docs/example")))
	return s
}

func TestExampleProjectPassesLint(t *testing.T) {
	if out, err := exampleProject(t).command(nil, "lint", "--strict").CombinedOutput(); err != nil || !strings.Contains(string(out), "Checked 5 files") {
		t.Errorf("%v\n%s", err, out)
	}
}

// withoutSkillSizes hides the size of a rule with skills, and the total after it. A skill is sent with its folder's
// path, so they vary with the temp folder's name.
func withoutSkillSizes(block string) string {
	sizes := regexp.MustCompile(`(?s)(skills: \S+  ~)\d+( tokens.*?add about )\d+`)
	return sizes.ReplaceAllString(block, "${1}N${2}N")
}

// TestConsoleBlocks runs each console block of the manual in the example project, or, for "go run", in the checkout.
func TestConsoleBlocks(t *testing.T) {
	blocks := regexp.MustCompile("(?s)```console\n.*?```")
	for name, text := range pages(t) {
		actual := blocks.ReplaceAllStringFunc(text, func(block string) string {
			var script strings.Builder
			for line := range strings.Lines(block) {
				if command, ok := strings.CutPrefix(line, "$ "); ok {
					script.WriteString("cat <<'END'\n" + line + "END\n" + command)
				}
			}
			s := exampleProject(t)
			cmd := exec.Command("sh", "-c", script.String())
			cmd.Dir, cmd.Env = s.repo, s.env
			if strings.Contains(block, "go run") {
				cmd.Dir, cmd.Env = "..", append(os.Environ(), "PI_CODING_AGENT_DIR="+s.home)
			}
			out, _ := cmd.Output()
			printed := "```console\n" + string(out) + "```"
			if withoutSkillSizes(printed) == withoutSkillSizes(block) {
				return block
			}
			return printed
		})
		if *update {
			os.WriteFile(name, []byte(actual), 0o644)
		} else if actual != text {
			t.Errorf("%s does not show what its commands print; run make generate. They print:\n%s", name, blocks.FindAllString(actual, -1))
		}
	}
}

func TestRulesInTheManualAreTheExampleProjects(t *testing.T) {
	examples := map[string]bool{}
	filepath.WalkDir("../docs/example", func(path string, _ fs.DirEntry, _ error) error {
		text, _ := os.ReadFile(path)
		examples[string(text)] = true
		return nil
	})
	for name, text := range pages(t) {
		for _, block := range regexp.MustCompile("(?s)```md\n(.*?)```").FindAllStringSubmatch(text, -1) {
			if !examples[block[1]] {
				t.Errorf("%s shows a rule that docs/example lacks:\n%s", name, block[1])
			}
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for name, text := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)(?:#([^)]+))?\)`).FindAllStringSubmatch(text, -1) {
			target := filepath.Join(filepath.Dir(name), link[1])
			page, _ := os.ReadFile(target)
			heading := "# " + strings.ReplaceAll(link[2], "-", " ") + "\n"
			if _, err := os.Stat(target); err != nil || link[2] != "" && !strings.Contains(strings.NewReplacer("-", " ", "'", "").Replace(strings.ToLower(string(page))), heading) {
				t.Errorf("%s: %s leads nowhere", name, link[0])
			}
		}
	}
}
