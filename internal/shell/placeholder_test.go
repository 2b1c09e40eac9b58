package shell

import (
	"errors"
	"strings"
	"testing"
)

func TestWithArguments(t *testing.T) {
	for line, want := range map[string]string{
		`lint {files}`:                               `lint "$@"`,
		`lint "{files}"`:                             `lint "$@"`,
		`lint '{files}' --fix`:                       `lint "$@" --fix`,
		`fmt {files} && lint -- {files}`:             `fmt "$@" && lint -- "$@"`,
		`test -z "$(gofmt -l {files})"`:              `test -z "$(gofmt -l "$@")"`,
		"test -z \"`gofmt -l {files}`\"":             "test -z \"`gofmt -l \"$@\"`\"",
		`for f in {files}; do sh -n "$f"; done`:      `for f in "$@"; do sh -n "$f"; done`,
		`files=({files}); lint "${files[@]}"`:        `files=("$@"); lint "${files[@]}"`,
		`sh -c 'lint "$@"' sh {files}`:               `sh -c 'lint "$@"' sh "$@"`,
		`exec lint {files} # {files} are the edited`: `exec lint "$@" # "$@" are the edited`,
		`echo ${files}`:                              `echo ${files}`,
		`npm test`:                                   `npm test`,
	} {
		got, found, err := WithArguments(line, "{files}")
		if got != want || found != (line != want) || err != nil {
			t.Errorf("%s became %s (found %v, %v), want %s", line, got, found, err, want)
		}
	}
}

func TestWithArgumentsRefusesWhereANameCouldRunOrBeJoined(t *testing.T) {
	for _, line := range []string{
		`{files}`, `A=1 {files}`, `eval lint {files}`, `exec {files}`, `sh -c 'lint {files}'`, `sh -c "lint {files}"`,
		`sh -c {files}`, `bash -ec {files}`, `env A=1 {files}`, `timeout 5 {files}`, `command eval lint {files}`,
		`lint --files={files}`, `lint src/{files}`, `x={files}; lint $x`, `lint < {files}`, `f() { lint {files}; }; f`,
		"cat <<END\n{files}\nEND", `lint {files} "also {files}"`,
	} {
		if got, _, err := WithArguments(line, "{files}"); !errors.Is(err, ErrMisplaced) {
			t.Errorf("%s became %s (%v), want it refused", line, got, err)
		}
	}
	if _, _, err := WithArguments(`lint {files} "`, "{files}"); err == nil || errors.Is(err, ErrMisplaced) {
		t.Errorf("an open quote gave %v, want a syntax error", err)
	}
}

func FuzzWithArguments(f *testing.F) {
	seeds := []string{`a {files}`, "a `b '{files}'` # {files}", `for f in "{files}"; do a; done`, `${files}`}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		got, found, err := WithArguments(line, "{files}")
		if err != nil || !found {
			return
		}
		if _, fault := parse(got); fault != nil || !strings.Contains(got, `"$@"`) {
			t.Errorf("%q became %q: %v", line, got, fault)
		}
	})
}
