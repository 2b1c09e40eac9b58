package shell

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"

	"pirules/internal/project"
)

func testSetting() Setting {
	return Setting{Project: &project.Project{Dir: "/repo", Home: "/home/u", Env: func(name string) (string, bool) {
		value, ok := map[string]string{"IN_ENV": "x"}[name]
		return value, ok
	}}}
}

// lines shows the commands named "t": "&" marks the background, "!" a time limit, and "∅" an unset variable.
func lines(script *Script) string {
	var found []string
	for _, c := range script.Commands {
		if c.Name() != "t" {
			continue
		}
		line := Word{strings.ReplaceAll(Join(c.Args, "|").text, unset, "∅")}.String()
		if c.Background {
			line += "&"
		}
		if c.Bounded {
			line += "!"
		}
		found = append(found, line)
	}
	return strings.Join(found, " ")
}

func TestCommands(t *testing.T) {
	for line, want := range map[string]string{
		// Wherever a command can run.
		"if t 1; then t 2; elif t 3; then t 4; else t 5; fi":    "t|1 t|3 t|2 t|4 t|5",
		"while t 1; do t 2; done; until t 3; do :; done":        "t|1 t|2 t|3",
		"case $(t 1) in $(t 2)) t 3;; esac":                     "t|1 t|2 t|3",
		"[[ -n $(t 1) ]]; (( $(t 2) + 1 )); let x=$(t 3)":       "t|1 t|2 t|3",
		"for ((i=$(t 1);;)); do t $i; done":                     "t|1 t|…",
		"x=`t 1` y=($(t 2)) z[$(t 3)]=1; declare w=$(t 4)":      "t|1 t|2 t|3 t|4",
		": ${x:-$(t 1)} ${y/a/$(t 2)} ${z:$(t 3)} ${a[$(t 4)]}": "t|1 t|2 t|3 t|4",
		"diff <(t 1) >(t 2) > $(t 3)":                           "t|3 t|1 t|2",
		"cat <<E; t 2\n$(t 1)\nE":                               "t|1 t|2",
		"time t 1; ! t 2; coproc t 3; { t 4; } &":               "t|1 t|2 t|3& t|4&",
		"t 1 & wait; t 2 & kill $!; wait; (t 3 &); wait":        "t|1 t|2& t|3&",
		"echo t 1 > s; chmod +x s; ./s; rm s; ./s":              "t|1",
		"trap 't $a' EXIT; a=1":                                 "t|1",
		"trap 't 1' EXIT":                                       "t|1",
		"$(which t) 2; fd -x t 3":                               "…/t|2 t|3|…",
		// Text that is only data.
		"echo t '$(t)' \"\\$(t)\" # $(t)":      "",
		"cat <<'E'\n$(t)\nE":                   "",
		"f() { t; }; command -v t; sh -n -c t": "",
		"python -c t; sh ./t; sudo -l t":       "",
		// What can be known.
		"a=1; t $a \"$a\"x $IN_ENV $NOWHERE $HOME ~/x $PWD":                           "t|1|1x|…|∅|/home/u|/home/u/x|/repo",
		"a='x y'; t $a \"$a\"; b=(1 '2 3'); t \"${b[@]}\" ${b[0]}":                    "t|x|y|x y t|1|2 3|1",
		"a=1; (a=2); a=3 true; a=4 | true; t $a":                                      "t|1",
		"a=1; if x; then a=2; fi; t $a":                                               "t|…",
		"if x; then a=2; else a=2; fi; t $a":                                          "t|2",
		"a=1; read a; t $a; source f; t $b":                                           "t|… t|…",
		"[ -d $a ] || t $a; t $a; [ -z $b ] && exit; t $b; [ -n $c ] || c=$(x); t $c": "t|… t|∅ t|… t|…",
		"read -d '' a <<< 1; echo 2 > f; t $a $(<f); . venv/bin/activate; t $b":       "t|1|2 t|∅",
		"set -u; t $a": "t|…",
		`a='~'; t \~ '~' $a ~no-such-user {~,b}/c`:                                 "t|~|~|~|~no-such-user|/home/u/c|b/c",
		"die() { exit 1; }; [ -n $a ] || die; if [ -z $b ]; then b=1; fi; t $a $b": "t|…|…",
		"[ -n \"$a\" ] && t $a; t ${b:?} ${c:-d} ${e:+f}":                          "t|… t|…|d",
		"a=x.y; t ${a%.*} ${a/x/z} ${a^^} ${#a}":                                   "t|x|z.y|X.Y|3",
		"f() { local a=$1; shift; t $a \"$@\"; }; a=0; f 1 2; t $a":                "t|1|2 t|0",
		"f() { t; f; }; f":                                   "t",
		"for a in 1 {2,3}; do t $a; done":                    "t|1 t|2 t|3",
		"a=1; export b=2; c=3 sh -c 't $a $b $c $1' _ 4":     "t|∅|2|3|4",
		"cd a/../b; t $PWD; cd $(x); t $PWD; cd; t $(pwd)":   "t|/repo/b t|… t|/home/u",
		"t \"$(printf '%s-%s\\n' a b)\" \"$(echo c | cat)\"": "t|a-b|c",
		// Programs that run their arguments or their input.
		"sudo -u x A=1 env -i -u B C=2 nice -n 5 nohup t 1":           "t|1",
		"timeout -s 9 5 sh -c 't 1 &'; timeout 0 t 2; setsid -f t 3":  "t|1&! t|2 t|3&",
		"echo a b | xargs -n1 t; x | xargs -I% t %.c":                 "t|a|b t|….c",
		"find . -name x -exec t {} \\; -execdir t 2 +":                "t|…/x t|2",
		"echo 't 1' | sh; sh <<< 't 2'; bash <(echo t 3)":             "t|1 t|2 t|3",
		"echo 't $1' > s.sh; sh s.sh 1; ./s.sh 2; . s.sh":             "t|1 t|2 t|∅",
		"eval t '$(t 1)'; env -S 't 2' 3; su x -c 't 4'":              "t|1 t|… t|2|3 t|4",
		"ssh -p 22 host t 1; docker exec -it -u x box t 2":            "t|1 t|2",
		"docker -c prod exec box t 1; docker run --dns 1.1 image t 2": "t|1 t|2",
		"kubectl --as admin --request-timeout 5s exec pod -- t 1":     "t|1",
		"nvm exec 20 t 1; fnm exec --using 20 t 2":                    "t|1 t|2",
		"concurrently -n a,b 't 1' 't 2'":                             "t|1 t|2",
		"volta run --node 20 t 1":                                     "t|1",
		"git submodule foreach 't 1'; git rebase -x 't 2' main":       "t|1 t|2",
		"tmux new -d 't 1'; parallel -j 2 't 2' ::: a":                "t|1& t|2|:::|a",
		"npx -y t@2 1; uv run --with x t 2; python3.12 -m t 3":        "t@2|1 t|2 t|3",
	} {
		script, err := Read(line, testSetting())
		if got := lines(script); got != want || err != nil {
			t.Errorf("%s\n got: %s (%v)\nwant: %s", line, got, err, want)
		}
	}
}

func TestProved(t *testing.T) {
	for line, want := range map[string]string{
		"a && b": "b a", "a; b": "b", "a || b": "", "a | b": "b", "! a": "", "a &": "", "(a && b) && c": "c b a",
		"set -o pipefail; a | b": "b a", "set -e; a; b": "b a set", "a || exit 1; b": "b a", "sh -c 'a; b'": "b sh",
	} {
		script, _ := Read(line, testSetting())
		var got []string
		for _, command := range script.Succeeded() {
			got = append(got, command.Name())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s proves %v, want %s", line, got, want)
		}
	}
}

func TestOptions(t *testing.T) {
	const options Options = "~ f|force force-with-lease=? m|message= mirror"
	for args, want := range map[string]string{
		"-fm x y":                "[{force  false} {message x false}] [y]",
		"-m-f -- -f":             "[{message -f false}] [-f]",
		"--mes=x --mir --forc":   "[{message x false} {mirror  false} {forc  false}] []",
		"--force-w x --no-force": "[{force-with-lease  false} {force  true}] [x]",
	} {
		parsed := options.Parse(wordsOf(strings.Fields(args)))
		if got := fmt.Sprint(parsed.Flags, parsed.Operands); got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}

// TestWordsAgreeWithBash has bash itself expand words. It runs only printf.
func TestWordsAgreeWithBash(t *testing.T) {
	pieces := []string{
		"a", "-f", `\ `, `\"`, `\\`, `''`, `""`, `'b c'`, `'$s'`, `"d e"`, `"\$s"`, `"\a"`, `$'\x41\t'`, "$s", `"$s"`, "${e}", `"${e}"`,
		"${e:-x}", "${s:+y}", "${s%q}", `"${l[@]}"`, "${l[1]}", `"${l[*]}"`, `"$(echo $s)"`, "$(printf '%s ' 1 2)", "`echo z`", "/", "=",
	}
	word := rapid.Custom(func(t *rapid.T) string {
		// Braces join what is around them before it expands, so they come first here.
		return rapid.SampledFrom([]string{"", "", "{m,n}", "~/"}).Draw(t, "start") +
			strings.ReplaceAll(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 4).Draw(t, "pieces"), "\x00"), "\x00", `""`)
	})
	rapid.Check(t, func(t *rapid.T) {
		line := `s='p q'; e=; l=(1 '2 3'); printf '[%s]' start ` + strings.Join(rapid.SliceOfN(word, 1, 4).Draw(t, "words"), " ")
		bash := exec.Command("bash", "-c", line)
		bash.Env = []string{"HOME=/home/u"}
		want, err := bash.Output()
		script, fault := Read(line, testSetting())
		if err != nil || fault != nil {
			t.Fatal(err, fault)
		}
		if got := "[" + Join(script.Commands[len(script.Commands)-1].Args[2:], "][").text + "]"; got != string(want) {
			t.Fatalf("%s\n got: %s\nbash: %s", line, got, want)
		}
	})
}

// However a command is wrapped it is found, and however it is only mentioned it is not.
func TestWrappingKeepsACommandAndQuotingHidesIt(t *testing.T) {
	quote := func(text string) string {
		quoted, _ := syntax.Quote(text, syntax.LangBash)
		return quoted
	}
	running := []string{"( %s\n)", "{ %s\n}", "a && { %s\n} | b", "if a; then %s\nfi", "x=$( %s\n)", "for i in 1; do %s\ndone", "case a in a) %s\n;; esac"}
	passing := []string{"sh -c %s", "eval %s", "sudo timeout 5 bash -ec %s", "printf %%s %s | sh", "sh <<< %s", "ssh host %s"}
	mentioning := []string{"echo %s", "grep %s file", "x=%s", "cat <<< %s", "git log --grep %s"}
	rapid.Check(t, func(t *rapid.T) {
		line, want := "t 'a b' c", "t|a b|c"
		for range rapid.IntRange(1, 5).Draw(t, "layers") {
			switch form := rapid.SampledFrom(slices.Concat(running, passing, mentioning[:2+len(line)%4])).Draw(t, "form"); {
			case slices.Contains(running, form):
				line = fmt.Sprintf(form, line)
			case slices.Contains(passing, form):
				line = fmt.Sprintf(form, quote(line))
			default:
				line, want = fmt.Sprintf(form, quote(line)), ""
			}
		}
		script, err := Read(line, testSetting())
		if got := strings.TrimSuffix(lines(script), "!"); got != want || err != nil {
			t.Fatalf("%s\ngot %q (%v), want %q", line, got, err, want)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"a=(1 2); f() { local x=${1:-y}; eval \"$x\" \"${a[@]:1}\"; }; f ${a/1/2} ${!a} ${#a} ~x {1..3}",
		"cat <<-E | sudo -u x sh -s -- a >f 2>&1\n\t$(git -c alias.x=!t x)\n\tE\n./f; printf -v v '%s%b' a '\\n'",
		"find . -exec xargs -I{} env -S 't {}' \\; ; for i in *; do case $i in a) cp $i d/;; esac; done & wait",
		"[[ $a =~ (x) ]] || ((b += c[1])); echo -e $'\\x41' | tee f | parallel t ::: <(pwd); pushd a; popd; set -- a; shift",
		`find a \( -name '[!a]*' -o ! -newer b \) -prune -o -print0 | sort | xargs -0 sed -i 's/a/&/;2a b'`,
		`d=$(mktemp -d); mv a "$d"; rsync -a --delete --exclude x $IN_ENV/ h:b; cd c || rm -r "$d"/[ab]*`,
		"git apply <<E\n--- a/f\n+++ b/f\n@@\n+\"`x`\"\nE\ngit show a:b :1:c; tar cf a b; prettier -w '{a,b}'",
		`rimraf -g "{a,b{1..3}}/**/[c]*" "$(d)/e"; ln -sfn f g`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		script, _ := Read(line, testSetting())
		Comments(line)
		checkWellFormed(t, script)
	})
}

// checkWellFormed checks what callers rely on, and that no mark gets out of the package.
func checkWellFormed(t *testing.T, script *Script) {
	for i, command := range script.Commands {
		inOrder := command.Step == i && (command.After == nil || command.After.Step < i)
		shown := strings.Join(slices.Concat(command.Spellings()...), " ") + " " + command.Source
		if !inOrder || hasMark(shown) {
			t.Fatalf("command %d is malformed: %+v", i, command)
		}
	}
	for _, file := range slices.Concat(script.Files, script.RemoteFiles) {
		if file.Step < 0 || file.Step > len(script.Commands) {
			t.Fatalf("a file belongs to no command: %+v", file)
		}
		file.MayCover("/repo/a/b")
		file.Folder()
	}
}
