package checks

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pirules/internal/diag"
	"pirules/internal/jsonc"
)

func read(t testing.TB, dir, entries string) ([]Check, []*diag.Diagnostic) {
	t.Helper()
	source, fault := jsonc.Parse("steering.json", `{"checks": `+entries+`}`)
	if fault != nil {
		t.Fatal(fault.Message)
	}
	return Read(source, dir)
}

func TestTimeouts(t *testing.T) {
	for written, want := range map[string]time.Duration{
		`null`: 2 * time.Minute, `90`: 90 * time.Second, `"90"`: 90 * time.Second, `0.5`: 500 * time.Millisecond,
		`"10m"`: 10 * time.Minute, `"1h 30m"`: 90 * time.Minute,
	} {
		checks, faults := read(t, "/p", `[{"name": "a", "run": "b", "timeout": `+written+`}]`)
		if len(faults) > 0 || checks[0].Timeout != want {
			t.Errorf("%s gave %v and %v, want %v", written, checks, faults, want)
		}
	}
}

func TestABrokenEntryNamesItsPlaceAndLeavesTheOthers(t *testing.T) {
	for _, c := range []struct{ entry, at, says string }{
		{`{"run": "b"}`, `{"run"`, `"name" is missing`},
		{`{"name": "a\nb", "run": "b"}`, `"a\nb"`, `not one line`},
		{`{"name": "a", "command": "b"}`, `{"name"`, `"run" is missing`},
		{`{"name": "a", "run": ["b"]}`, `["b"]`, `"run" has the wrong type`},
		{`{"name": "a", "run": "` + strings.Repeat("x", 2001) + `"}`, `"xx`, `longer than 2000`},
		{`{"name": "a", "run": "sh -c 'b {files}'"}`, `"sh -c`, `{files} must be an argument of its own`},
		{`{"name": "a", "run": "b {files} '"}`, `"b {`, `not valid shell`},
		{`{"name": "a", "run": "b", "when": "edits"}`, `"edits"`, `did you mean "edit"`},
		{`{"name": "a", "run": "b", "when": "request"}`, `"request"`, `use one of stop, edit`},
		{`{"name": "a", "run": "b", "paths": "{a,b"}`, `"{a,b"`, `glob`},
		{`{"name": "a", "run": "b", "timeout": 120000}`, `120000`, `give seconds`},
		{`{"name": "a", "run": "b", "timeout": 0}`, `0}`, `give seconds`},
		{`{"name": "a", "run": "b", "timeout": "soon"}`, `"soon"`, `give seconds`},
		{`{"name": "a", "run": "b", "timeout": true}`, `true`, `give seconds`},
		{`"npm test"`, `"npm`, `use an object`},
	} {
		checks, faults := read(t, "/p", "[\n"+c.entry+`, {"name": "sound", "run": "true"}]`)
		if len(checks) != 1 || checks[0].Name != "sound" || len(faults) != 1 {
			t.Errorf("%.80s gave %v and %v", c.entry, checks, faults)
			continue
		}
		sentence := faults[0].Sentence(func(path string) string { return path })
		place := fmt.Sprintf("steering.json:2:%d:", strings.Index(c.entry, c.at)+1)
		isError := faults[0].Severity == diag.Error
		if !isError || !strings.HasPrefix(sentence, place) || !strings.Contains(sentence, c.says) {
			t.Errorf("%.80s gave %q, want %s and %q", c.entry, sentence, place, c.says)
		}
	}
}

func TestAVariableInPlaceOfTheFilesIsPointedOut(t *testing.T) {
	for run, warnings := range map[string]int{"gofmt -l ${files}": 1, "gofmt -l {files}": 0, "files=$(ls); b ${files}": 0} {
		checks, faults := read(t, "/p", `[{"name": "a", "run": "`+run+`"}]`)
		if len(checks) != 1 || len(faults) != warnings {
			t.Errorf("%s gave %v and %v", run, checks, faults)
		}
	}
}

func TestChecksMustBeAListOfBoundedLength(t *testing.T) {
	entry := `{"name": "a", "run": "b"}`
	tooMany := "[" + strings.Repeat(entry+",", 101) + "]"
	for text, says := range map[string]string{entry: "not a list", tooMany: "more than 100"} {
		checks, faults := read(t, "/p", text)
		if len(checks) > 0 || len(faults) != 1 || !strings.Contains(faults[0].Message, says) {
			t.Errorf("%.40s gave %d checks and %v", text, len(checks), faults)
		}
	}
}

func TestTrustCoversWhatRunsWhereAndWhen(t *testing.T) {
	id := func(dir, entries string) string {
		checks, _ := read(t, dir, entries)
		return Set{Checks: checks}.ID()
	}
	original := id("/p", `[{"name": "a", "run": "b", "paths": "*.ts"}]`)
	same := `[ // a comment
		{"paths": ["*.ts"], "run": "b", "name": "a", "when": "stop", "timeout": 120},]`
	if id("/p", same) != original {
		t.Error("another spelling of the same checks needs trust again")
	}
	for _, changed := range []string{
		id("/q", `[{"name": "a", "run": "b", "paths": "*.ts"}]`),
		id("/p", `[{"name": "c", "run": "b", "paths": "*.ts"}]`),
		id("/p", `[{"name": "a", "run": "c", "paths": "*.ts"}]`),
		id("/p", `[{"name": "a", "run": "b", "paths": "*"}]`),
		id("/p", `[{"name": "a", "run": "b", "paths": "*.ts", "when": "edit"}]`),
		id("/p", `[{"name": "a", "run": "b", "paths": "*.ts", "timeout": 1}]`),
		id("/p", `[{"name": "a", "run": "b", "paths": "*.ts", "RUN": "c"}]`),
		id("/p", `[{"name": "a", "run": "b", "paths": "*.ts"}, {"name": "c", "run": "d"}]`),
	} {
		if changed == original {
			t.Error("a changed check is still trusted")
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`[{"name": "a", "run": "b {files}", "paths": ["*.ts", "!x"], "when": "edit", "timeout": "9s"}]`)
	f.Add(`[null, 1, {"name": "a", "run": "b", "timeout": 1e999}]`)
	f.Fuzz(func(t *testing.T, entries string) {
		source, fault := jsonc.Parse("steering.json", `{"checks": `+entries+`}`)
		if fault != nil {
			return
		}
		checks, faults := Read(source, "/p")
		for _, check := range checks {
			if check.Name == "" || check.script == "" || check.Timeout <= 0 {
				t.Errorf("%+v cannot run", check)
			}
		}
		for _, fault := range faults {
			if fault.Line == 0 || fault.Fix == "" {
				t.Errorf("%+v has no position or no fix", fault)
			}
		}
	})
}

// The digest is in users' trust records. If it changes, each of them is asked again.
func TestTheDigestIsStable(t *testing.T) {
	checks, _ := read(t, "/p", `[{"name": "a", "run": "b {files}", "paths": "*.ts"}]`)
	if got := (Set{Checks: checks}).ID(); got != "1afb97921de24090efd6244292a2084d91ce72eef4ab58b1dd0bfe61a4249932" {
		t.Errorf("the digest is now %s", got)
	}
}
