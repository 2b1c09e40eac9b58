package checkpoint

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pirules/internal/tree"
	"pirules/state/copies"
)

func TestWhatATurnChangesAndLoses(t *testing.T) {
	const edited = "echo mine > a.txt"
	const side = "git checkout -qb idea; echo i > i.txt; git add i.txt; git commit -qm i; git checkout -q main"
	const submodule = "git init -q ../lib; echo l > ../lib/l.txt; git -C ../lib add .; git -C ../lib commit -qm l; " +
		"git submodule -q add ../lib lib; git commit -qm lib"
	for _, c := range []struct{ name, setUp, script, changes, losses string }{
		{"nothing", edited, "touch a.txt src/b.txt", "", ""},
		{"an edit", edited, "echo new > a.txt; echo c > src/b.txt", "a.txt: mine>new; src/b.txt: b>c", ""},
		{"a committed file goes", "", "rm a.txt", "a.txt: a>-", ""},
		{"an untracked file goes", "echo n > n.txt", "rm n.txt", "n.txt: n>-", "n.txt"},
		{"an ignored file is emptied", "echo k > .env", ": > .env", ".env: k>", ".env"},
		{"an ignored folder goes", "mkdir -p data/x; echo d > data/x/d", "rm -r data", "data/x/d: d>-", "data/x/d"},
		{"output goes", "mkdir dist node_modules; echo o > dist/o; echo m > node_modules/m", "rm -r dist node_modules", "", ""},
		{"a revert", edited, "git checkout -q .", "a.txt: mine>a", "a.txt"},
		{"a commit", edited, "git commit -qam x", "", ""},
		{"an edit and a commit", edited, "echo new > a.txt; git commit -qam x", "a.txt: mine>new", ""},
		{"a stash", edited + "; echo n > n.txt", "git stash -q -u", "a.txt: mine>a; n.txt: n>-", ""},
		{"a move", "echo n > n.txt", "mv n.txt m.txt", "m.txt: ->n; n.txt: n>-", ""},
		{"a folder moves", "", "mv src lib", "lib/b.txt: ->b; src/b.txt: b>-", ""},
		{"a file becomes a folder", edited, "rm a.txt; mkdir a.txt; echo x > a.txt/x", "a.txt: mine>-; a.txt/x: ->x", "a.txt"},
		{"a mode", "", "chmod +x a.txt", "a.txt: a>a", ""},
		{"a link", "ln -s a.txt l", "ln -sf src l", "l: a.txt>src", ""},
		{"a name that is not UTF-8", `echo n > "$(printf 'n\377')"`, "rm n*", "n\xff: n>-", "n\xff"},
		{"an assume-unchanged edit", "git update-index --assume-unchanged a.txt; " + edited, "echo a > a.txt", "a.txt: mine>a", "a.txt"},
		{
			"what a filter has dropped", "git config filter.f.clean 'head -n 1'; echo '*.nb filter=f' > .gitattributes; " +
				"printf 'code\\noutput\\n' > n.nb; git add .; git commit -qm n", "rm n.nb", "n.nb: code+output>-", "n.nb",
		},
		{
			"an old commit tracks .env", "echo old > .env; git add -f .env; git commit -qm e; git tag old; " +
				"git rm -q .env; git commit -qm f; echo k > .env", "git checkout -q old; git checkout -q main", ".env: k>-", ".env",
		},
		{"a staged version", "echo s > a.txt; git add a.txt; " + edited, "git reset -q", "", "the staged version of a.txt"},
		{"a staged version is committed", "echo s > a.txt; git add a.txt; " + edited, "git commit -qm s", "", ""},
		{"a dropped stash", edited + "; git stash push -qm idea", "git stash drop -q", "", `the stash "On main: idea"`},
		{"a popped stash", edited + "; git stash -q", "git stash pop -q", "a.txt: a>mine", ""},
		{"a deleted branch", side, "git branch -qD idea", "", "the branch idea"},
		{"a merged branch", side, "git merge -q idea; git branch -qd idea", "i.txt: ->i", ""},
		{"a reset", edited + "; git commit -qam x", "git reset -q --hard HEAD~", "a.txt: mine>a", "the branch main"},
		{"a soft reset", edited + "; git commit -qam x", "git reset -q --soft HEAD~", "", ""},
		{"an amend", "", "git commit -q --amend -m other", "", ""},
		{"a submodule", submodule + "; echo mine > lib/l.txt", "git -C lib checkout -q .", "lib/l.txt: mine>l", "lib/l.txt"},
		{"a clone", "", "git clone -q . copy", "", ""},
		{"a new repository", "", "git init -q n; cd n; echo x > x; git add x; git commit -qm x", "n/x: ->x", ""},
		{"output comes into sight", "mkdir dist; echo o > dist/o", ": > .gitignore", ".gitignore: .env+data/+dist/>", ""},
		{"no git", "rm -rf .git; mkdir build; echo r > build/release.sh", "rm -r a.txt build", "a.txt: a>-; build/release.sh: r>-", "a.txt"},
		{"git init", "rm -rf .git", "git init -q; git add .; git commit -qm x", "", ""},
		{
			"a database", "mkdir data; echo d > data/x.db; echo w > data/x.db-wal", "rm data/x.db",
			"data/x.db: d>-", "data/x.db; data/x.db-wal",
		},
		{"a journal", "mkdir data; echo d > data/x.db; echo w > data/x.db-wal", "rm data/x.db-wal", "data/x.db-wal: w>-", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newScene(t, c.setUp)
			s.message()
			s.turn("s", c.script)
			s.expect("changes", s.changes(), c.changes)
			s.expect("losses", s.losses(), c.losses)
			s.expect("losses, a second time", s.losses(), "")
		})
	}
}

func TestOlderWorkIsFollowed(t *testing.T) {
	for _, c := range []struct {
		turns []string
		path  string
		older bool
	}{
		{nil, "n.txt", true},
		{[]string{"echo more >> n.txt"}, "n.txt", true},
		{[]string{"mv n.txt m.txt", "echo more >> m.txt"}, "m.txt", true},
		{[]string{"git stash -q -u", "git stash pop -q"}, "n.txt", true},
		{[]string{"git add .; git commit -qm n", "echo more >> n.txt"}, "n.txt", false},
		{[]string{"echo own > own.txt"}, "own.txt", false},
		{[]string{"echo more >> a.txt"}, "a.txt", false},
	} {
		t.Run(fmt.Sprint(c.turns), func(t *testing.T) {
			s := newScene(t, "echo n > n.txt")
			s.message()
			for _, script := range c.turns {
				s.turn("s", script)
			}
			s.expect("older", s.session("s").Older(s.since)(s.Path(c.path)), c.older)
			s.turn("s", "rm "+c.path)
			s.expect("told", s.losses() == c.path, c.older)
		})
	}
}

func TestAuthors(t *testing.T) {
	t.Run("the user saves while the model thinks", func(t *testing.T) {
		s := newScene(t, "")
		s.message()
		s.sh("echo user > a.txt; echo user > src/b.txt; echo u > u.txt")
		s.turn("s", "echo agent >> a.txt", "a.txt")
		s.turn("s", "echo x > x.txt")
		s.expect("changes", s.changes(), "a.txt: user>user+agent; src/b.txt: b>user (nobody); u.txt: ->u (nobody); x.txt: ->x")
	})
	t.Run("the user writes between two turns", func(t *testing.T) {
		s := newScene(t, "")
		s.message()
		s.turn("s", "echo 1 >> a.txt")
		s.sh("echo user >> a.txt")
		s.turn("s", "echo 2 >> a.txt", "a.txt")
		s.expect("changes", s.changes(), "a.txt: a>a+1+user+2 (unsure)")
	})
	t.Run("two sessions", func(t *testing.T) {
		s := newScene(t, "")
		s.message()
		s.begin(s.session("s"))
		s.turn("other", "echo other > a.txt", "a.txt")
		s.turn("other", "echo either > e.txt")
		s.sh("echo own > own.txt")
		s.end(s.session("s"))
		s.expect("changes", s.changes(), "a.txt: a>other (another); e.txt: ->either (unsure); own.txt: ->own")
	})
	t.Run("a subagent, in a worktree that it makes", func(t *testing.T) {
		s := newScene(t, "")
		s.message()
		child := s.session("child").For(s.session("s").Ref())
		s.begin(child)
		s.sh("git worktree add -qb f .worktrees/f; cd .worktrees/f; echo c > a.txt; git commit -qam c; echo n > n.txt")
		s.end(child, s.Path(".worktrees/f"))
		s.expect("changes", s.changes(), ".worktrees/f/a.txt: a>c; .worktrees/f/n.txt: ->n")
		worktree := s.work().Checkouts[1]
		s.expect("commits", []string{worktree.Base, worktree.Head}, []string{s.Git("rev-parse", "main"), s.Git("rev-parse", "f")})
	})
	t.Run("a host that has died", func(t *testing.T) {
		s := newScene(t, "")
		s.message()
		call := s.session("s").NewRecord(copies.Call, time.Now())
		call.Blind, call.Host = true, 1<<22+1 // more than Linux gives out
		s.must(s.session("s").Note(call))
		s.sh("echo x > x.txt")
		s.take(s.Dir)
		s.sh("echo y > y.txt")
		s.expect("changes", s.changes(), "x.txt: ->x (unsure); y.txt: ->y (nobody)")
	})
	t.Run("a file outside the project", func(t *testing.T) {
		s := newScene(t, "echo o > ../o.txt")
		s.message()
		s.turn("s", "rm ../o.txt", "../o.txt")
		s.expect("changes", s.changes(), "../o.txt: o>-")
		s.expect("losses", s.losses(), "../o.txt")
	})
}

func TestTheIDGoesByContent(t *testing.T) {
	s := newScene(t, "echo mine > a.txt; echo n > n.txt; rm src/b.txt")
	s.message()
	id := s.session("s").TreeID()
	for _, c := range []struct {
		script string
		isSame bool
	}{
		{"git add -A", true},
		{"git commit -qm x", true},
		{"echo k > .env; touch a.txt", true},
		{"echo x >> a.txt", false},
		{"git checkout -q a.txt", true},
		{"chmod +x n.txt", false},
	} {
		s.turn("s", c.script)
		s.expect(c.script, s.session("s").TreeID() == id, c.isSame)
		s.expect("the work's ID", s.work().ID, s.session("s").TreeID())
	}
}

func TestCommitsOfTheUsersWorkAreKnown(t *testing.T) {
	s := newScene(t, "echo mine > a.txt")
	s.message()
	s.turn("s", "git checkout -qb side; echo own > own.txt; git add .; git commit -qm x")
	side := s.Git("rev-parse", "HEAD")
	s.turn("s", "git checkout -q main")
	work := s.work()
	s.expect("committed", work.Committed, []string{s.Path("a.txt")})
	s.expect("commits", work.Checkouts[0].Commits, []string{side})
}

func TestWhatDoesNotFitIsNamedOnceAndCostsNoOtherFile(t *testing.T) {
	s := newScene(t, "mkdir -p data/set; echo d > data/dev.db; echo n > n.txt")
	for i := range 10_001 {
		s.Write(fmt.Sprint("data/set/", i), "")
	}
	s.Write("huge.bin", "")
	s.must(os.Truncate(s.Path("huge.bin"), tree.MaxFileSize+1))
	notice := UncoveredNotice(s.take(s.Dir).Uncovered, s.name)
	s.expect("notice", notice, "Checkpoints do not cover data (it is ignored, and holds more than 10,000 files), "+
		"huge.bin (it is larger than 50 MiB).")
	s.expect("named again", s.take(s.Dir).Uncovered, "map[]")

	s.message()
	s.turn("s", "rm data/dev.db n.txt huge.bin")
	s.expect("changes", s.changes(), "data/dev.db: d>-; huge.bin: ?>-; n.txt: n>-")
	loss, _ := s.session("s").TellLosses(s.since, time.Now())
	forUser, _ := s.session("s").LossNotices(loss)
	s.expect("notice", forUser, "Older work is gone, and pirules has no copy of it: huge.bin. "+
		"The agent has removed or reverted older work: data/dev.db, n.txt. To get it back: pirules restore "+loss.ID)
}

func TestTheHomeFolderIsNotLookedAt(t *testing.T) {
	s := newScene(t, "echo n > n.txt; echo m > m.txt")
	s.project.Home = s.Dir
	s.message()
	s.turn("s", "rm n.txt m.txt", "n.txt")
	s.expect("changes", s.changes(), "n.txt: n>-")
}

func TestNoCopiesStillTellsWhatHasChanged(t *testing.T) {
	s := newScene(t, "echo n > n.txt")
	session := s.session("s")
	session.NoCopies = true
	_, err := session.Work(time.Now(), Options{})
	s.must(err)
	s.since = time.Now()
	session.Do([]string{s.Dir}, func() { s.sh("echo m > n.txt") })
	work, err := session.Work(s.since, Options{})
	s.must(err)
	s.expect("changes", len(work.Changes), 1)
	s.expect("author", work.Changes[0].Author, tree.Session)
	kept, _ := filepath.Glob(filepath.Join(s.project.StateDir(), "copies", "*", "*"))
	s.expect("content", kept, "[]")
}

func TestALookWritesNothingIntoTheProjectAndRunsNothing(t *testing.T) {
	s := newScene(t, "echo '* filter=f' > .gitattributes; git add .; git commit -qm f; touch a.txt; "+
		"git config filter.f.clean 'touch ../ran; cat'; git config core.fsmonitor 'touch ../ran'")
	listing := func() (text string) {
		filepath.Walk(filepath.Dir(s.Dir), func(path string, info os.FileInfo, _ error) error {
			if !strings.HasPrefix(path, s.project.Home) && path != filepath.Dir(s.Dir) {
				text += fmt.Sprintln(path, info.ModTime())
			}
			return nil
		})
		return text
	}
	before := listing()
	s.message()
	s.work()
	s.expect("files", listing(), before)
}
