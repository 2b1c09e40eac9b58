package builtin

import (
	"path/filepath"
	"slices"
	"testing"

	"pirules/internal/project"
	"pirules/internal/toolcall"
)

func projectWithRules(t *testing.T) *project.Project {
	return projectWith(t, map[string]string{
		".pi/rules/style.md":              "Use tabs.\n",
		".pi/rules.json":                  "{}",
		".pi/rules/notes.txt":             "",
		".claude/rules/api/errors.md":     "Wrap errors.\n",
		"packages/web/.pi/rules/theme.md": "Use tokens.\n",
		"~/.pi/agent/rules/tone.md":       "Be brief.\n",
		"docs/rules/chess.md":             "Kings move one square.\n",
	})
}

func TestLosingARuleAsks(t *testing.T) {
	expectVerdicts(t, projectWithRules(t), ProtectSteering, verdicts{
		Stops: []string{
			"rm .pi/rules/style.md",
			"rm .pi/rules/*.md",
			"rm -rf .claude",
			"rm -r packages/web/.pi",
			"cd packages/web && git rm .pi/rules/theme.md",
			"rm ~/.pi/agent/rules/tone.md",
			"find . -name '*.md' -delete",
			"mv .pi/rules/style.md /tmp/",
			"mv .pi/rules/style.md .pi/rules/style.md.off",
			"mv .claude/rules .claude/old",
			"trash .pi/rules/style.md",
			"> .pi/rules/style.md",
			": > .pi/rules/style.md",
			"echo > .pi/rules/style.md",
			"truncate -s 0 .pi/rules/style.md",
			"cp /dev/null .pi/rules/style.md",
			"cat /dev/null > .pi/rules/style.md",
			"sed -i d .pi/rules/style.md",
			"rm .pi/rules.json",
			"jq '.enabled = false' .pi/rules.json | sponge .pi/rules.json",
			"echo {} > ~/.pi/agent/rules.json",
		},
		Passes: []string{
			"cat .pi/rules/style.md .pi/rules.json",
			"echo 'Use spaces.' > .pi/rules/style.md",
			"echo >> .pi/rules/style.md",
			"sed -i 's/tabs//' .pi/rules/style.md",
			"touch .pi/rules/new.md",
			"rm .pi/rules/missing.md .pi/rules/notes.txt",
			"mv .pi/rules/style.md .pi/rules/layout.md",
			"git mv .claude/rules/api/errors.md .pi/rules/",
			"rm -r docs/rules",
			"find . -name '*.log' -delete",
			"rm *.md",
		},
	})
}

func TestAFileToolThatEmptiesARuleAsks(t *testing.T) {
	p := projectWithRules(t)
	path := filepath.Join(p.Root, ".pi", "rules", "style.md")
	for _, c := range []struct {
		kind     toolcall.Kind
		old, new string
		asks     bool
	}{
		{toolcall.Write, "", " \n", true},
		{toolcall.Write, "", "Use spaces.", false},
		{toolcall.Edit, "Use tabs.", "", true},
		{toolcall.Edit, " tabs", "", false},
	} {
		call := toolcall.OfFile(c.kind, path)
		call.Changes = []toolcall.Change{{Path: path, Old: c.old, New: c.new}}
		if got := objectors(p, call); slices.Contains(got, ProtectSteering) != c.asks {
			t.Errorf("%s of %q to %q: stopped by %v", c.kind, c.old, c.new, got)
		}
	}
}

func TestTheAgentMayRestoreButNotUndo(t *testing.T) {
	p := exampleProject(t)
	for command, want := range map[string][]string{
		"pirules restore .env":        nil,
		"pirules restore 3f9a":        nil,
		"pirules restore --list .env": nil,
		"pirules diff":                nil,
		"pirules undo":                nil,
		"pirules undo --yes":          {ProtectSteering},
		"yes | pirules undo":          {ProtectSteering},
		"pirules restore --forget 3f": {ProtectSteering},
	} {
		if got := objectors(p, toolcall.OfCommand(command, p)); !slices.Equal(got, want) {
			t.Errorf("%s: stopped by %v", command, got)
		}
	}
}
