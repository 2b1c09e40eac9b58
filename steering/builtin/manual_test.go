package builtin

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

var update = flag.Bool("update", false, "rewrite the table of the manual")

const manualPage = "../../docs/guards.md"

func readManual(t *testing.T) string {
	page, err := os.ReadFile(manualPage)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// TestManual checks that the manual's table is what the guards' entries give. "make generate" rewrites it.
func TestManual(t *testing.T) {
	page := readManual(t)
	const opening = "<!-- guards: written by make generate -->\n"
	before, rest, opens := strings.Cut(page, opening)
	_, after, closes := strings.Cut(rest, "<!-- end -->")
	if !opens || !closes {
		t.Fatalf("%s has no place for the table", manualPage)
	}
	want := before + opening + "\n" + guardTable() + "\n<!-- end -->" + after
	if *update {
		os.WriteFile(manualPage, []byte(want), 0o644)
	} else if page != want {
		t.Errorf("%s is out of date: run make generate", manualPage)
	}
}

func guardTable() string {
	var table strings.Builder
	table.WriteString("| Guard | Default | What it stops | What passes |\n|---|---|---|---|\n")
	for _, g := range All() {
		fmt.Fprintf(&table, "| `%s` | %s | %s | %s |\n", g.Name, defaultOf(g), g.Summary, g.Passes)
	}
	return table.String()
}

func defaultOf(g guard.Guard) string {
	switch {
	case g.OptIn:
		return "Off"
	case g.Action == guard.Ask:
		return "Asks"
	case g.NoOverride:
		return "Blocks, with no override"
	}
	return "Blocks"
}

// A way on that a guard or the manual names must not be stopped in its turn.
func TestAdviceAboutSecretsAndKillsPasses(t *testing.T) {
	p := exampleProject(t)
	_, section, _ := strings.Cut(readManual(t), "| To | The model can run |")
	section, _, _ = strings.Cut(section, "\n\n")
	kill := killsBroadly(guard.NewContext(toolcall.OfCommand("pkill node", p), p))
	for _, text := range []string{section, toModel, kill.Advice} {
		offered := regexp.MustCompile("`([^`]*)`").FindAllStringSubmatch(text, -1)
		if len(offered) == 0 {
			t.Errorf("nothing is offered in %q", text)
		}
		for _, match := range offered {
			if got := objectors(p, toolcall.OfCommand(match[1], p)); got != nil {
				t.Errorf("%s: stopped by %v", match[1], got)
			}
		}
	}
}
