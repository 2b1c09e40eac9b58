package git

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pirules/internal/git/gittest"
	"pirules/internal/paths"
)

func patientClient() *Client { return NewClient(gittest.Env, time.Minute) }

// standIn puts a shell script on PATH in git's place.
func standIn(t *testing.T, script string) {
	dir := t.TempDir()
	os.WriteFile(filepath.Join(dir, "git"), []byte("#!/bin/sh\n"+script+"\n"), 0o755)
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// touchLater makes git read a file again, since its time is no longer the one in the index.
func touchLater(path string) {
	later := time.Now().Add(time.Hour)
	os.Chtimes(path, later, later)
}

func TestStatus(t *testing.T) {
	repo := gittest.New(t)
	for _, name := range []string{"src/changed a.js", "src/staged.js", "src/same.js", "gone.js"} {
		repo.Write(name, name)
	}
	repo.Write(".gitignore", "dist/\n*.db\n")
	repo.Commit("first")
	repo.Write("src/staged.js", "staged")
	repo.Git("add", ".")
	for _, name := range []string{"src/changed a.js", "src/new/[id].js", "dist/a/b.js", "dev.db"} {
		repo.Write(name, "new")
	}
	os.Remove(repo.Path("gone.js"))

	tests := []struct {
		dir       string
		pathspecs []string
		options   StatusOptions
		want      string
	}{
		{"", nil, StatusOptions{}, "gone.js .D|src/changed a.js .M|src/staged.js M."},
		{"src", []string{Literal("new/[id].js")}, StatusOptions{Untracked: true}, "src/new/[id].js ?"},
		{"", []string{"dist", "dev.db"}, StatusOptions{Ignored: true}, "dev.db !|dist/ !"},
	}
	for _, test := range tests {
		changes, err := patientClient().Status(repo.Path(test.dir), test.pathspecs, test.options)
		var got []string
		for _, change := range changes {
			tracked := string([]byte{change.Staged, change.Unstaged})
			letters := map[Tracking]string{Tracked: tracked, Untracked: "?", Ignored: "!"}
			got = append(got, change.Path+" "+letters[change.Tracking])
		}
		if err != nil || strings.Join(got, "|") != test.want {
			t.Errorf("%v: got %q, %v; want %s", test.pathspecs, got, err, test.want)
		}
	}
}

// Each case shows first that the client runs nothing, and then that plain git would have.
func TestRepositoryConfigRunsNothing(t *testing.T) {
	tests := []struct {
		name     string
		arrange  func(repo gittest.Repo, program string)
		question []string
	}{
		{"fsmonitor", func(r gittest.Repo, p string) { r.Git("config", "core.fsmonitor", p) }, []string{"status"}},
		{"clean filter", func(r gittest.Repo, p string) { r.Git("config", "filter.x.clean", p) }, []string{"status"}},
		{"process filter", func(r gittest.Repo, p string) {
			r.Git("config", "filter.x.process", p)
		}, []string{"status"}},
		{"smudge filter", func(r gittest.Repo, p string) {
			r.Git("config", "filter.x.smudge", p)
		}, []string{"cat-file", "--filters", "HEAD:a.txt"}},
		{"included filter", func(r gittest.Repo, p string) {
			r.Write(".git/more", "[FILTER \"x\"]\nclean = "+p+"\nrequired = true\n")
			r.Git("config", "include.path", "more")
		}, []string{"status"}},
		{"worktree's filter", func(r gittest.Repo, p string) {
			r.Git("config", "extensions.worktreeConfig", "true")
			r.Git("config", "--worktree", "filter.x.clean", p)
		}, []string{"status"}},
		{"hook", func(r gittest.Repo, p string) {
			os.Mkdir(r.Path(".git/hooks"), 0o755)
			os.Symlink(p, r.Path(".git/hooks/reference-transaction"))
		}, []string{"update-ref", "refs/heads/other", "HEAD"}},
		{"textconv", func(r gittest.Repo, p string) { r.Git("config", "diff.x.textconv", p) }, []string{"show"}},
		{"external diff", func(r gittest.Repo, p string) {
			r.Write("a.txt", "changed")
			r.Git("config", "diff.external", p)
		}, []string{"diff"}},
		{"gpg", func(r gittest.Repo, p string) {
			signature := "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n"
			r.Write(".git/signed", strings.Replace(r.Git("cat-file", "commit", "HEAD"), "\n\n", signature, 1))
			r.Git("update-ref", "HEAD", r.Git("hash-object", "-w", "-t", "commit", ".git/signed"))
			r.Git("config", "gpg.openpgp.program", p)
			r.Git("config", "format.pretty", "%G?")
			r.Git("config", "log.showSignature", "true")
		}, []string{"log"}},
		{"submodule's filter", func(r gittest.Repo, p string) {
			inner := gittest.Init(r.T, r.Path("inner"))
			inner.Write(".gitattributes", "* filter=y\n")
			inner.Commit("first")
			r.Commit("add inner")
			inner.Git("config", "filter.y.clean", p)
			touchLater(inner.Path(".gitattributes"))
		}, []string{"status"}},
		{"lazy fetch", func(r gittest.Repo, p string) {
			r.Git("config", "remote.origin.url", r.Dir)
			r.Git("config", "remote.origin.promisor", "true")
			r.Git("config", "remote.origin.uploadpack", p)
		}, []string{"cat-file", "-t", strings.Repeat("1", 40)}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			repo := gittest.New(t)
			repo.Write("a.txt", "a")
			repo.Write(".gitattributes", "*.txt filter=x diff=x\n")
			repo.Commit("first")
			program := repo.Path(".git/program")
			os.WriteFile(program, []byte("#!/bin/sh\n: > "+program+".ran\n"), 0o755)
			test.arrange(repo, program)
			touchLater(repo.Path("a.txt"))

			_, err := patientClient().Output(repo.Dir, test.question...)
			if paths.Exists(program + ".ran") {
				t.Fatal("the client ran the repository's program")
			}
			if err != nil && test.question[0] == "status" {
				t.Error(err)
			}
			repo.Try(test.question...)
			if !paths.Exists(program + ".ran") {
				t.Error("plain git does not run the program either, so this case proves nothing")
			}
		})
	}
}

func TestIndexIsLeftAlone(t *testing.T) {
	repo := gittest.New(t)
	repo.Write("a.txt", "a")
	repo.Commit("first")
	touchLater(repo.Path("a.txt"))
	before := repo.Read(".git/index")
	for _, question := range []string{"status", "diff"} {
		_, err := patientClient().Output(repo.Dir, question)
		if err != nil || repo.Read(".git/index") != before {
			t.Errorf("git %s failed (%v), or rewrote the index", question, err)
		}
	}
	repo.Git("status")
	if repo.Read(".git/index") == before {
		t.Error("plain git does not rewrite the index either, so this proves nothing")
	}
}

func TestVariablesCannotPointElsewhere(t *testing.T) {
	repo, other := gittest.New(t), gittest.New(t)
	repo.Write("a.txt", "a")
	repo.Commit("first")
	other.Write("b.txt", "b")
	t.Setenv("GIT_DIR", other.Path(".git"))
	t.Setenv("GIT_WORK_TREE", other.Dir)
	t.Setenv("GIT_INDEX_FILE", other.Path("index"))
	changes, err := NewClient(os.LookupEnv, time.Minute).Status(repo.Dir, nil, StatusOptions{Untracked: true})
	if err != nil || len(changes) > 0 {
		t.Errorf("got %v, %v; want no changes", changes, err)
	}
}

func TestErrors(t *testing.T) {
	repo := gittest.New(t)
	_, err := patientClient().Output(repo.Dir, "rev-parse", "--verify", "nothing")
	if ExitCode(err) != 128 || !strings.Contains(err.Error(), "git rev-parse failed: Needed a single revision") {
		t.Errorf("a failure gave %v", err)
	}
	if _, err := patientClient().Output(t.TempDir(), "status"); !errors.Is(err, ErrNoRepository) {
		t.Errorf("outside a repository, got %v", err)
	}
	repo.Write("damaged/.git/HEAD", "")
	if _, err := patientClient().Output(repo.Path("damaged"), "status"); ExitCode(err) != 128 {
		t.Errorf("in a damaged repository, got %v", err)
	}
	t.Setenv("PATH", t.TempDir())
	if _, err := patientClient().Output(repo.Dir, "status"); !errors.Is(err, ErrNotInstalled) {
		t.Errorf("with no git, got %v", err)
	}
}

func TestQuestionsShareTheBudget(t *testing.T) {
	repo := gittest.New(t)
	standIn(t, "exec sleep 60")
	client := NewClient(gittest.Env, 20*time.Millisecond)
	if _, err := client.Output(repo.Dir, "status"); !errors.Is(err, ErrTimeout) {
		t.Errorf("a slow git gave %v", err)
	}
	standIn(t, "exit 0")
	if _, err := client.Output(repo.Dir, "status"); !errors.Is(err, ErrTimeout) {
		t.Errorf("with the budget spent, got %v", err)
	}
}

func TestStatusIsOneProcess(t *testing.T) {
	repo := gittest.New(t)
	standIn(t, fmt.Sprintf("echo started >> '%s'", repo.Path("log")))
	patientClient().Status(repo.Dir, nil, StatusOptions{Ignored: true})
	if got := repo.Read("log"); got != "started\n" {
		t.Errorf("got %q", got)
	}
}

func FuzzParseStatus(f *testing.F) {
	f.Add("# stash 1\x001 .M N... 100644 100644 100644 aa bb a b.js\x00? new\x00! dist/\x00")
	f.Add("u UU N... 100644 100644 100644 100644 aa bb cc a.js\x00")
	f.Add("1 M\x00")
	f.Fuzz(func(t *testing.T, output string) {
		changes, _ := parseStatus(output)
		if slices.ContainsFunc(changes, func(c Change) bool { return c.Path == "" }) {
			t.Errorf("a change with no path in %q", output)
		}
	})
}
