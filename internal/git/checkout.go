// Package git tells what a repository holds.
package git

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/textfile"
)

// IsCheckout reports whether dir is the top of a git repository, worktree or submodule.
func IsCheckout(dir string) bool {
	return paths.Exists(filepath.Join(dir, ".git"))
}

// Root returns the nearest checkout at or above dir, or "".
func Root(dir string) string {
	for !IsCheckout(dir) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}

// Branch returns the branch checked out at dir: "" outside a repository or on a detached HEAD.
// It reads git's files, so git need not be installed. The result is false when they do not tell.
func Branch(dir string) (string, bool) {
	root := Root(paths.Real(dir))
	if root == "" {
		return "", true
	}
	gitDir := filepath.Join(root, ".git")
	if link, err := textfile.Read(gitDir); err == nil {
		gitDir = paths.Absolute(root, strings.TrimSpace(strings.TrimPrefix(link, "gitdir:")))
	}
	head, err := textfile.Read(filepath.Join(gitDir, "HEAD"))
	branch, onBranch := strings.CutPrefix(strings.TrimSpace(head), "ref: refs/heads/")
	if !onBranch {
		return "", err == nil
	}
	// A reftable repository keeps this placeholder in HEAD.
	return branch, branch != ".invalid"
}

// NotIgnored returns the files that git does not ignore. Without git, or outside a repository, that is all of them.
func NotIgnored(root string, files []string) []string {
	if len(files) == 0 {
		return nil
	}
	git := exec.Command("git", "-C", root, "-c", "core.fsmonitor=", "check-ignore", "-z", "--stdin")
	git.Stdin = strings.NewReader(strings.Join(files, "\x00"))
	output, _ := git.Output() // it also fails when nothing is ignored
	ignored := strings.Split(string(output), "\x00")
	return slices.DeleteFunc(files, func(path string) bool { return slices.Contains(ignored, path) })
}
