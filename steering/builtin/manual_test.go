package builtin

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

var update = flag.Bool("update", false, "rewrite the tables of the manual")

const manualPage = "../../docs/guards.md"

func readManual(t *testing.T) string {
	page, err := os.ReadFile(manualPage)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// TestManual checks that the manual's tables are what the guards' entries give. "make generate" rewrites them.
func TestManual(t *testing.T) {
	page := readManual(t)
	want := page
	for name, table := range map[string]string{"guards": guardTable(), "programs": programTable()} {
		before, rest, opens := strings.Cut(want, "<!-- "+name+": written by make generate -->\n")
		_, after, closes := strings.Cut(rest, "<!-- end -->")
		if !opens || !closes {
			t.Fatalf("%s has no place for the table of %s", manualPage, name)
		}
		want = fmt.Sprintf("%s<!-- %s: written by make generate -->\n\n%s\n<!-- end -->%s", before, name, table, after)
	}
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

func programTable() string {
	var table strings.Builder
	table.WriteString("| Guard | Programs |\n|---|---|\n")
	row := func(name string, tables ...[]usage) {
		var programs []string
		for _, use := range slices.Concat(tables...) {
			programs = append(programs, use.programs...)
		}
		slices.Sort(programs)
		fmt.Fprintf(&table, "| `%s` | %s |\n", name, strings.Join(slices.Compact(programs), ", "))
	}
	row("protect-databases", databaseWipes, databaseClients)
	row("protect-infrastructure", teardowns, diskWipes)
	row("no-unasked-publishing", publishers)
	row("no-broad-kill", broadKills)
	return table.String()
}

// A way on that a guard or the manual names must not be stopped in its turn.
func TestAdviceAboutSecretsAndKillsPasses(t *testing.T) {
	p := exampleProject(t)
	_, section, _ := strings.Cut(readManual(t), "| To | The model can run |")
	section, _, _ = strings.Cut(section, "\n\n")
	kill := killsBroadly(guard.NewContext(toolcall.OfCommand("pkill node", p), p))
	for _, text := range []string{section, toModel.advice(), kill.Advice} {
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
