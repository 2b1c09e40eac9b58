package goal

import (
	"fmt"
	"strings"
	"testing"

	"pirules/internal/tree"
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
		if got := Redact(text); strings.Contains(got, "SECRET1") || Redact(got) != got {
			t.Errorf("%q became %q, and then %q", text, got, Redact(got))
		}
	}
	for _, text := range []string{
		"go test ./... -run TestSessionTokenIsRefreshedAfter401Errors", "fix the token parser", "which password should I use?",
		"docker run -p 80:80 app", "PWD=/srv make", "use two-pass h264", "fix login and run find -print", "pytest -p no:cacheprovider",
		"revert 3f5a1c9e7b2d4f6a8c0e1b3d5f7a9c2e4b6d8f01", "429 rate limit: 30000 tokens per minute", "curl http://localhost:3000/a@b",
	} {
		if got := Redact(text); got != text {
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
	report := Report{Place: Place{Project: "/shop"}}
	var work Work
	var found tree.Work
	g := &Goal{Objective: "x", Status: Active}
	work.Guards = append(work.Guards, GuardEvent{Guard: "early", Decision: "override", Reason: "the first reason"})
	for i := range 1000 {
		report.Add(News{&Machine{Goal: g}, Event{Kind: EventKind(Waiting)}})
		report.Add(News{&Machine{Goal: g}, Event{Kind: Checked}})
		found.Changes = append(found.Changes, changed(fmt.Sprint(i, "_test.go"), tree.Session))
		found.Losses = append(found.Losses, tree.Loss{Name: "stash", Copy: "c1"})
		work.Commits = append(work.Commits, Commit{})
		work.Guards = append(work.Guards, GuardEvent{Decision: "block"})
	}
	for i := range 7 {
		found.Changes = append(found.Changes, tree.Change{Path: fmt.Sprint("/shop/z", i, "_test.go"), Checkout: "/shop", Author: tree.Session})
	}
	report.SetWork(found, work)

	text := report.Text(Full, true)
	for _, want := range []string{
		"1000 waits", "0 of 1000 runs failed", "1000 commits, 1007 files changed", "Lost 800 more",
		"Tests were changed: z0_test.go (deleted)", "z6_test.go (deleted), and more",
		"1000 blocks, 1 override", "Override of early: the first reason", "(800 more are not listed)",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing", want)
		}
	}
	if lines := strings.Count(text, "\n"); lines > 1100 {
		t.Errorf("it has %d lines", lines)
	}
}

func changed(name string, author tree.Author) tree.Change {
	return tree.Change{Path: "/shop/" + name, Checkout: "/shop", After: tree.Version{Sum: "1"}, Author: author}
}

func TestWhatNeedsTheUserComesFirst(t *testing.T) {
	s := newScene(t, "x")
	s.Goal.Unchecked = []string{"lint is not trusted."}
	s.Goal.Weakened = []string{"a_test.go (deleted)"}
	report := s.report()
	report.Project = "/shop"
	report.Add(News{s.snapshot(), Event{Kind: Checked, Check: "eslint .", CheckName: "lint"}})
	report.SetWork(tree.Work{
		Checkouts: []tree.Checkout{{Root: "/shop", Base: "0123456789abcdef"}},
		Changes: []tree.Change{
			changed("b_test.go", tree.Nobody),
			{Path: "/tests/d.go", Checkout: "/tests", After: tree.Version{Sum: "1"}, Author: tree.Session},
		},
		Losses:    []tree.Loss{{Name: "/shop/my plan's.md", Copy: "c1"}, {Name: "the branch side", Copy: "c2"}},
		Committed: []string{"/shop/tax.js"},
	}, Work{Lines: Lines{3, 1}, Commits: []Commit{{ID: "1"}, {ID: "2", Aside: true}}})
	want := `Lost my plan's.md: pirules restore c1 '/shop/my plan'\''s.md'
Lost the branch side: pirules restore c2
Your own uncommitted work was committed: tax.js
Not checked: lint is not trusted.
Tests were weakened: a_test.go (deleted)
The model's reason: it gave none
Objective: x
Spent: 0/500 turns, 0 tokens, 0s
Check: lint (passed)
Work: 2 commits (1 not on the current branch), 2 files changed, +3 -1 lines
In other checkouts: /tests
Commit before the goal: 0123456789ab
Tests were changed: b_test.go (between the agent's calls)`
	if got := report.Text(Brief, false); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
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
