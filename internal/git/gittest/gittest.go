// Package gittest makes real git repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Repo is a scratch repository that the user's own git config does not reach.
type Repo struct {
	T   testing.TB
	Dir string
}

// New makes an empty repository on the branch main, in a temp folder.
func New(t testing.TB) Repo {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return Init(t, filepath.Join(dir, "repo"))
}

// Init makes dir an empty repository on the branch main.
func Init(t testing.TB, dir string) Repo {
	t.Helper()
	repo := Repo{T: t, Dir: dir}
	repo.must(os.MkdirAll(dir, 0o755))
	repo.Git("init", "--quiet", "--initial-branch=main", "--template=")
	return repo
}

// Env is an environment that holds only PATH.
func Env(name string) (string, bool) {
	if name == "PATH" {
		return os.LookupEnv(name)
	}
	return "", false
}

// Git runs git, fails the test if git fails, and returns what it printed, trimmed.
func (r Repo) Git(args ...string) string {
	r.T.Helper()
	output, err := r.Try(args...)
	if err != nil {
		r.T.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return output
}

// Try is Git for a command that may fail.
func (r Repo) Try(args ...string) (string, error) {
	settings := []string{
		"-c", "user.name=Test", "-c", "user.email=test@example.com",
		"-c", "protocol.file.allow=always", "-c", "maintenance.auto=false",
	}
	git := exec.Command("git", append(settings, args...)...)
	git.Dir = r.Dir
	git.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	output, err := git.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

// Path returns the absolute path of a name in the repository.
func (r Repo) Path(name string) string {
	return filepath.Join(r.Dir, name)
}

// Write writes a file, and makes its folder.
func (r Repo) Write(name, text string) {
	r.T.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.Path(name)), 0o755))
	r.must(os.WriteFile(r.Path(name), []byte(text), 0o644))
}

// Read returns a file's content.
func (r Repo) Read(name string) string {
	r.T.Helper()
	content, err := os.ReadFile(r.Path(name))
	r.must(err)
	return string(content)
}

// Commit commits everything that is not ignored.
func (r Repo) Commit(subject string) {
	r.T.Helper()
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", subject)
}

func (r Repo) must(err error) {
	r.T.Helper()
	if err != nil {
		r.T.Fatal(err)
	}
}
