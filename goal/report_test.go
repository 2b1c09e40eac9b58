package goal

import (
	"fmt"
	"strings"
	"testing"
)

func TestRedaction(t *testing.T) {
	for _, text := range []string{
		"API_KEY=SECRET1 make test", `DB_PASSWORD="a SECRET1" make`, "psql postgres://app:SECRET1@db/shop",
		"curl -H 'Authorization: Bearer SECRET1' x", "deploy --token SECRET1", "deploy --api-key=SECRET1",
		`{"client_secret": "SECRET1"}`, "the password is SECRET1", "mysql -u root -pSECRET1", "curl -u me:SECRET1 x",
		"DB_PASS=SECRET1 make", "MYSQL_PWD=SECRET1 mysql", "REDISCLI_AUTH=SECRET1 make", "redis-cli -h db -a SECRET1 ping",
		"docker login -u me -p SECRET1 registry", "mongosh -u me -p 'a SECRET1'", "sqlcmd -U sa -P SECRET1",
		"Incorrect API key provided: sk-SECRET1aaaaaaaaaaaaaaaa", "use ghp_SECRET1aaaaaaaaaaaaaaaaaa",
		"-----BEGIN RSA PRIVATE KEY-----\nSECRET1", "with x9Kq2LmZ7SECRET1vB4nT8wE3rY6uJ1",
	} {
		if got := redact(text); strings.Contains(got, "SECRET1") || redact(got) != got {
			t.Errorf("%q became %q, and then %q", text, got, redact(got))
		}
	}
	for _, text := range []string{
		"go test ./... -run TestSessionTokenIsRefreshedAfter401Errors", "fix the token parser", "which password should I use?",
		"docker run -p 80:80 app", "PWD=/srv make", "pytest -p no:cacheprovider",
		"revert 3f5a1c9e7b2d4f6a8c0e1b3d5f7a9c2e4b6d8f01", "429 rate limit: 30000 tokens per minute", "curl http://localhost:3000/a@b",
	} {
		if got := redact(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestWhatIsATest(t *testing.T) {
	for path, want := range map[string]bool{
		"cart_test.go": true, "src/cart.test.ts": true, "src/cart.spec.js": true, "test_cart.py": true, "tests/data.json": true,
		"src/CartTest.java": true, "a/__snapshots__/x.snap": true, "conftest.py": true,
		"src/latest.go": false, "docs/spec.md": false, "contest/main.go": false,
	} {
		if IsTest(path) != want {
			t.Errorf("%s is a test: %v", path, !want)
		}
	}
}

func TestAReportIsBounded(t *testing.T) {
	var report Report
	var work Work
	g := &Goal{Objective: "x", Status: Active}
	work.Guards = append(work.Guards, GuardEvent{Guard: "early", Decision: "override", Reason: "the first reason"})
	for i := range 1000 {
		report.Add(News{Snapshot{Goal: g}, Event{Kind: EventKind(Waiting)}})
		report.Add(News{Snapshot{Goal: g}, Event{Kind: Checked}})
		work.Files = append(work.Files, File{Path: fmt.Sprint(i)})
		work.Commits = append(work.Commits, Commit{})
		work.Guards = append(work.Guards, GuardEvent{Decision: "block"})
	}
	work.Files = append(work.Files, File{Path: "z_test.go", Role: Test, Deleted: true})
	report.SetWork(work)

	text := report.Text(Full)
	for _, want := range []string{
		"1000 waits", "0 of 1000 runs failed", "1000 commits, 1001 files changed", "Tests were changed: z_test.go (deleted)",
		"1000 blocks, 1 override", "Override of early: the first reason", "(800 more are not listed)",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing", want)
		}
	}
	if lines := strings.Count(text, "\n"); lines > 900 {
		t.Errorf("it has %d lines", lines)
	}
}

func TestEntries(t *testing.T) {
	s := newScene(t, "a long objective")
	first := s.Goal.Copy()
	_, whole := EntryFor(nil, first)
	s.do(s.look())
	customType, spend := EntryFor(first, s.Goal)
	if customType != SpendEntryType || strings.Contains(asJSON(spend), "objective") {
		t.Errorf("a turn is recorded as %s %s", customType, asJSON(spend))
	}
	restored, err := ParseEntry([]byte(asJSON(whole)), []byte(asJSON(spend)))
	if changed, _ := EntryFor(restored, s.Goal); changed != "" || err != nil {
		t.Errorf("the goal came back as %+v (%v)", restored, err)
	}
	s.Adopt(first)
	if s.Goal.TokensUsed != 100 {
		t.Errorf("an older entry took the spend back to %v", s.Goal.TokensUsed)
	}
}
