package shell

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func nameOf(command *Command) string {
	if command == nil {
		return ""
	}
	return command.Name()
}

// lastT returns the last command named "t" in a line.
func lastT(t *testing.T, line string, setting Setting) *Command {
	t.Helper()
	script, _ := Read(line, setting)
	for _, command := range slices.Backward(script.Commands) {
		if command.Name() == "t" {
			return command
		}
	}
	t.Fatalf("%s: t is not found", line)
	return nil
}

func TestNoSpellingHidesACommand(t *testing.T) {
	for _, line := range []string{
		"T", "T.EXE", "t.cmd", `'C:\Program Files\x\t.exe'`, `$SHELL -c t`, `"${SHELL:-sh}" -lc t`, "devbox run t",
		"devbox run -- t", "env a.b=1 t", `echo t | xargs -d '\n' env`, "SUDO t", "npx.cmd t", "pwsh -NoProfile -c t",
		"powershell.exe -ExecutionPolicy Bypass t", "cmd //c t", `cmd.exe /d /s /c "call t.bat"`,
	} {
		lastT(t, line, testSetting())
	}
}

func TestEnv(t *testing.T) {
	for line, want := range map[string]string{
		"A=1 t": "1", "export A=1; t": "1", "A=1; export A; t": "1", "set -a; A=1; t": "1", "env A=1 sudo t": "1",
		"cross-env A=1 t": "1", "A=1 sh -c 't'": "1", "export A=$(x); t": "…", "export A=1; unset A; t": "",
		"A=1 env -u A t": "", "docker run -e A=1 image t": "1", "A=1 docker exec -e A box t": "1", "ssh host A=1 t": "1",
		"export A=1; A=2 x; t": "1", `export "A=1"; t`: "1", "export A=1; if x; then A=2; fi; t": "…",

		"t": "none", "A=1; t": "none", "A=1 x; t": "none", "(export A=1; x); t": "none", "t; export A=1; x": "none",
		"A=1 ssh host t": "none", "A=1 docker run image t": "none",
	} {
		value, isSet := lastT(t, line, testSetting()).Env("A")
		got := value.String()
		if !isSet {
			got = "none"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestOutput(t *testing.T) {
	for line, want := range map[string]Output{
		"t":                         {Kind: Shown},
		"t >&2":                     {Kind: Shown},
		"t 2>/dev/null":             {Kind: Shown},
		"x | t":                     {Kind: Shown},
		"x=$(t >&2)":                {Kind: Shown},
		"t >/dev/null 2>&1":         {Kind: Discarded},
		"t &>/dev/null | x":         {Kind: Discarded},
		"{ a && t; } >> f":          {Kind: Saved, File: Text("/repo/f")},
		"ssh host t > f":            {Kind: Saved, File: Text("/repo/f")},
		"v=$(t); a":                 {Kind: Captured},
		"v=$(t) a":                  {Kind: Captured},
		"for i in $(t); do a; done": {Kind: Captured},
	} {
		if got := lastT(t, line, testSetting()).Output(); got != want {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
	for line, want := range map[string]OutputKind{
		"t | reader | b": Piped, "sudo t | sudo reader $(a)": Piped, "t | ssh host 'reader; b'": Piped,
		"if a; then t; fi | reader": Piped, `env reader "$(t)"`: Captured, "reader <(t)": Captured,
		"reader <<< $(t)": Captured,
	} {
		if got := lastT(t, line, testSetting()).Output(); got.Kind != want || nameOf(got.To) != "reader" {
			t.Errorf("%s: got %v to %q", line, got.Kind, nameOf(got.To))
		}
	}
}

func TestInput(t *testing.T) {
	for _, c := range [][3]string{
		{"yes | npx t", "yes", "…"},
		{"echo a | docker exec -i box t", "echo", "a\n"},
		{"ssh host t <<< a", "", "a\n"},
		{"kubectl exec -i pod -- t <<E\na\nE", "", "a\n"},
		{"echo a | t < f", "", "…"},
		{"echo a | xargs t", "", "…"},
		{"a; t", "", "…"},
	} {
		command := lastT(t, c[0], testSetting())
		if nameOf(command.PipedFrom) != c[1] || command.Stdin().String() != c[2] {
			t.Errorf("%s: got %q from %q", c[0], command.Stdin(), nameOf(command.PipedFrom))
		}
	}
}

func TestWrappers(t *testing.T) {
	command := lastT(t, "nice a; ssh host 'sudo t'", testSetting())
	if !command.Remote || nameOf(command.Wrapper) != "sudo" || !command.Under("ssh") || command.Under("nice") {
		t.Errorf("got %+v", command)
	}
}

func TestGitDir(t *testing.T) {
	for line, want := range map[string]string{
		"git -C a -C ../b x": "/repo/b", "git -C a -C /b -C c x": "/b/c", "git -C '' -C a x": "/repo/a",
		"git --work-tree=/b x": "/b", "git -C a --work-tree=.. x": "/repo/a", "GIT_WORK_TREE=/b git x": "/b",
	} {
		script, _ := Read(line, testSetting())
		if got := script.Commands[0].Git().Dir; !got.Is(want) {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestSetting(t *testing.T) {
	setting := testSetting()
	setting.Dir, setting.Prefix = "a", "export OUT=dist; cd b; f() { t $1; }; cat > log"
	script, err := Read("f $OUT", setting)
	if err != nil || len(script.Commands) != 1 || len(script.Files) != 0 {
		t.Fatalf("got %+v (%v)", script, err)
	}
	command := script.Commands[0]
	exported, _ := command.Env("OUT")
	if !command.Args[1].Is("dist") || !command.Dir.Is("/repo/a/b") || !exported.Is("dist") {
		t.Errorf("got %+v", command)
	}

	// A prefix that cannot be read may set anything, and is not the line's fault.
	setting.Prefix = "if"
	if script, err := Read("t $A", setting); err != nil || lines(script) != "t|…" {
		t.Errorf("got %s (%v)", lines(script), err)
	}
}

func TestBackticks(t *testing.T) {
	for line, want := range map[string]string{
		"git commit -m \"rename `a` to `b c`.\"": "git:rename [a] to `b c`. git:rename `a` to [b c].",
		"cat <<E\none\nrun `a` now\ntwo\nE":      "cat:run [a] now<<",
		"x=\"`pwd`/a\"":                          ":[pwd]/a",
		"sh -c 'echo \"`a`\"'":                   "echo:[a]",
		"echo `a` '`b`' \"\\`c\\`\" \"$(d)\"":    "",
		"cat <<'E'\n`a`\nE":                      "",
	} {
		script, _ := Read(line, testSetting())
		var got []string
		for _, b := range script.Backticks {
			shown := fmt.Sprintf("%s:%s[%s]%s", nameOf(b.Command), b.Before, b.Text, b.After)
			if b.InDocument {
				shown += "<<"
			}
			got = append(got, shown)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\n got: %q\nwant: %s", line, got, want)
		}
	}
	for line, want := range map[string]bool{
		"t \"use `f(x) {`\"": true, "t \"a ` b\"": true, "sh -c 't \"`(`\"'": true, "t `a`; if": false, "t \"": false,
	} {
		if _, err := Read(line, testSetting()); err == nil || err.Backticks != want {
			t.Errorf("%s: got %+v", line, err)
		}
	}
}

func TestSpellings(t *testing.T) {
	script, _ := Read("nice /bin/Rscript.EXE a", testSetting())
	const want = "[[/bin/Rscript.EXE a] [rscript a] [Rscript a] [nice /bin/Rscript.EXE a]]"
	if got := fmt.Sprint(script.Commands[1].Spellings()); got != want {
		t.Errorf("got %s", got)
	}
}

func TestUnseenEnv(t *testing.T) {
	for line, want := range map[string]bool{
		"source .env; t": true, "dotenv -e a t": true, "op run -- sh -c t": true, "direnv exec . t": true,
		"t": false, "dotenv a; t": false, ". .venv/bin/activate; t": false,
	} {
		if got := lastT(t, line, testSetting()).UnseenEnv; got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestACommandIsSeenThoughItsBackticksDoNotParse(t *testing.T) {
	script, err := Read("t 1; t --body \"Run `t 2`, then `save()`\" 3", testSetting())
	const want = "t|1 t|--body|Run …t 2…, then …save()…|3 t|2"
	if got := lines(script); got != want || err == nil || !err.Backticks {
		t.Errorf("got %s (%+v)", got, err)
	}
}

func TestGrep(t *testing.T) {
	for line, want := range map[string]string{
		"grep -rl -A 2 x a b":              "[x] [a b] /repo recursive files-with-matches after-context",
		"egrep -e x -e y --silent a":       "[x y] [a] /repo regexp regexp quiet",
		"grep -Lf list a":                  "[] [a] /repo files-without-match file",
		"rg -L -r y -g '*.c' x":            "[x] [] /repo L replace glob",
		"rg --files a":                     "[] [a] /repo files",
		"git -C a grep --name-only x -- b": "[x] [b] /repo/a files-with-matches",
		"git log --grep x":                 "none",
	} {
		script, _ := Read(line, testSetting())
		got := "none"
		if grep := script.Commands[0].Grep(); grep != nil {
			got = fmt.Sprint(grep.Patterns, grep.Files, grep.Dir)
			for _, flag := range grep.Flags {
				got += " " + flag.Name
			}
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestSleeps(t *testing.T) {
	script, _ := Read("sleep 0.5; sleep 1m 2; sleep 9 & sleep $(x); echo 7", testSetting())
	if got := script.Sleeps().Seconds(); got != 62.5 {
		t.Errorf("got %v", got)
	}
}
