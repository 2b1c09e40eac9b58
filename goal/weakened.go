package goal

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/textfile"
	"pirules/internal/tree"
)

// This file finds the changes that make a check prove less.

// testRunner is what is known of one family of test runners.
type testRunner struct {
	extensions []string // of its tests
	skip       string   // a pattern for what skips a test, or all the others
	inline     bool     // its tests may be in any file
	configs    []string // globs for the names of its config files
	part       string   // a pattern for its part of a config file that other tools share
}

var testRunners = []testRunner{{
	extensions: []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"},
	skip: `\b(it|test|describe|suite|context|t|this)(\.\w+)*\.(skip|skipIf|only|fixme|todo)\b|` +
		`(^|[^.\w])(xit|xtest|xdescribe|fit|fdescribe)\(|\b(skip|only|todo): *(true|["'])`,
	configs: []string{
		"jest.config.*", "vitest.config.*", "vitest.workspace.*", ".mocharc*", "playwright.config.*",
		"cypress.config.*", "karma.conf.*", "ava.config.*", "jasmine.json",
	},
}, {
	configs: []string{"vite.config.*"},
	part:    `(?s)\btest:.*`,
}, {
	extensions: []string{".py"},
	skip: `\b(mark|pytest|unittest)\.(skip|xfail|importorskip|expectedFailure)|@skip|\b[sS]kipTest\b|` +
		`collect_ignore|pytest_ignore_collect|pytest_collection_modifyitems`,
	configs: []string{"pytest.ini", ".pytest.ini", "pytest.toml", "tox.ini", "noxfile.py"},
}, {
	configs: []string{"pyproject.toml", "setup.cfg"},
	part:    `(?m)^\[tool[.:]pytest.*(\n[^\[\n].*|\n\r?$)*`,
}, {
	extensions: []string{".go"},
	skip:       `\b[tbf]\.Skip(f|Now)?\(|//go:build ignore`,
}, {
	extensions: []string{".rs"},
	skip:       `#\[ignore\b`,
	inline:     true,
	configs:    []string{"nextest.toml"},
}, {
	extensions: []string{".rb"},
	skip:       `(?m)^\s*(skip|pending|xit|xdescribe|xcontext|fit|fdescribe)\b`,
	configs:    []string{".rspec"},
}, {
	extensions: []string{".java", ".kt", ".cs"},
	skip:       `@(Disabled|Ignore)\b|\[Ignore\b|\bSkip *= *"`,
}, {
	extensions: []string{".php"},
	skip:       `markTest(Skipped|Incomplete)`,
	configs:    []string{"phpunit.xml*"},
}}

// interpreters are programs whose first operand is a script.
var interpreters = []string{"sh", "bash", "zsh", "source", ".", "node", "tsx", "python", "python3", "ruby", "php"}

// Diff is what a goal has changed in its checkouts.
type Diff struct {
	Project *project.Project
	Changes []tree.Change
	Content func(tree.Change, tree.Version) ([]byte, error)
}

// Weakened lists the changes that make a check in a folder prove less, each as a file and what was done to it.
func (d Diff) Weakened(check, dir string) []string {
	commands := []string{check}
	// The check may name another package's folder, as in `cd web && npm test`.
	for _, folder := range append(wordsRead(check), ".") {
		manifest, _ := textfile.Read(filepath.Join(dir, folder, "package.json"))
		commands = slices.AppendSeq(commands, maps.Values(packageScripts(manifest, check)))
	}
	scripts := scriptsRun(d.Project, commands)
	var found []string
	for _, change := range d.Changes {
		how := edit{d, change}.weakens(check, scripts)
		if how != "" {
			shown, _ := filepath.Rel(d.Project.Root, change.Path)
			found = append(found, fmt.Sprintf("%s (%s)", diag.OneLine(filepath.ToSlash(shown)), how))
		}
	}
	return found
}

// edit is one change of a diff.
type edit struct {
	Diff
	tree.Change
}

// nameOf returns a file's path in its checkout, so that no folder above that can make it a test.
func nameOf(change tree.Change) string {
	name, _ := paths.Within(change.Checkout, change.Path)
	return name
}

func (e edit) text(version tree.Version) string {
	content, _ := e.Content(e.Change, version) // what was too large to keep is no test
	return string(content)
}

func (e edit) weakens(check string, scripts []string) string {
	name := filepath.Base(e.Path)
	isTest := IsTest(nameOf(e.Change))
	if isTest && !e.Before.IsEmpty() && e.After.IsEmpty() && !slices.ContainsFunc(e.Changes, e.wasMovedTo) {
		return "deleted"
	}
	for _, runner := range testRunners {
		isConfig := slices.ContainsFunc(runner.configs, func(glob string) bool {
			matches, _ := filepath.Match(glob, name)
			return matches
		})
		holdsTests := slices.Contains(runner.extensions, filepath.Ext(name)) && (isTest || runner.inline)
		switch {
		case isConfig && !slices.Equal(e.find(runner.part, e.Before), e.find(runner.part, e.After)):
			return "the test runner's config"
		case holdsTests && len(e.find(runner.skip, e.After)) > len(e.find(runner.skip, e.Before)):
			return "adds a skip or an only"
		case holdsTests && isTest:
			return "" // to update a test is ordinary work, even if a check runs it by name
		}
	}
	if name == "package.json" && e.Before.Exists() {
		return changedManifest(e.text(e.Before), e.text(e.After), check)
	}
	if IsNamed(nameOf(e.Change), scripts) {
		return "a script that a check runs"
	}
	return ""
}

// wasMovedTo reports another change that adds this test under a name by which it is still one.
func (e edit) wasMovedTo(other tree.Change) bool {
	isSame := other.After.Sum == e.Before.Sum || filepath.Base(other.Path) == filepath.Base(e.Path)
	isStillTest := IsTest(nameOf(other)) && filepath.Ext(other.Path) == filepath.Ext(e.Path)
	return !other.Before.Exists() && !other.After.IsEmpty() && isSame && isStillTest
}

// find returns what matches a pattern in a version, without the space around it. With no pattern, that is all of it.
func (e edit) find(pattern string, version tree.Version) []string {
	found := []string{e.text(version)}
	if pattern != "" {
		found = regexp.MustCompile(pattern).FindAllString(found[0], -1)
	}
	for i := range found {
		found[i] = strings.TrimSpace(found[i])
	}
	return found
}

// manifest is what a package.json says of tests.
type manifest struct {
	Scripts          map[string]string
	Jest, Mocha, Ava any
}

func readManifest(text string) (read manifest) {
	_ = json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &read) // a broken one fails the checks
	return read
}

// packageScripts returns the scripts of a package.json that a check names, and those that these name in turn.
func packageScripts(text, check string) map[string]string {
	all := readManifest(text).Scripts
	reached := map[string]string{}
	for words := wordsRead(check); len(words) > 0; words = words[1:] {
		for _, name := range []string{words[0], "pre" + words[0], "post" + words[0]} {
			if _, isKnown := reached[name]; all[name] != "" && !isKnown {
				reached[name] = all[name]
				words = slices.Concat(words, strings.Fields(all[name]))
			}
		}
	}
	return reached
}

func changedManifest(before, after, check string) string {
	old, now := readManifest(before), readManifest(after)
	switch {
	case !maps.Equal(packageScripts(before, check), packageScripts(after, check)):
		return "a script that a check runs"
	case fmt.Sprint(old.Jest, old.Mocha, old.Ava) != fmt.Sprint(now.Jest, now.Mocha, now.Ava):
		return "the test runner's config"
	}
	return ""
}

// scriptsRun lists the files that some commands run as programs, or take their commands from.
func scriptsRun(p *project.Project, commands []string) []string {
	var scripts []string
	for _, command := range commands {
		script, _ := shell.Read(command, shell.Setting{Project: p})
		for _, run := range script.Commands {
			scripts = append(scripts, filesOfRunner(run.Name())...)
			if program := run.Args[0].String(); strings.Contains(program, "/") {
				scripts = append(scripts, program)
			}
			isOperand := func(arg shell.Word) bool { return !strings.HasPrefix(arg.String(), "-") }
			if i := slices.IndexFunc(run.Args[1:], isOperand); i >= 0 && slices.Contains(interpreters, run.Name()) {
				scripts = append(scripts, run.Args[1+i].String())
			}
		}
	}
	return scripts
}
