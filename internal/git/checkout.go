// Package git tells what a repository holds.
package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pirules/internal/paths"
	"pirules/internal/textfile"
)

// IsCheckout reports whether dir is the top of a git repository, worktree or submodule.
func IsCheckout(dir string) bool {
	return paths.Exists(filepath.Join(dir, ".git"))
}

// Root returns the nearest checkout at or above dir, or "".
func Root(dir string) string {
	for dir := range paths.Ancestors(dir) {
		if IsCheckout(dir) {
			return dir
		}
	}
	return ""
}

// Dir returns the folder that holds a checkout's HEAD and index. In a worktree or a submodule, .git is a file
// that names this folder.
func Dir(root string) string {
	gitDir := filepath.Join(root, ".git")
	link, err := textfile.Read(gitDir)
	if err != nil {
		return gitDir
	}
	return paths.Absolute(root, strings.TrimSpace(strings.TrimPrefix(link, "gitdir:")))
}

// CommonDir returns the folder that holds a checkout's commits and config. All worktrees of a repository share it.
func CommonDir(root string) string {
	gitDir := Dir(root)
	link, err := textfile.Read(filepath.Join(gitDir, "commondir"))
	if err != nil {
		return gitDir
	}
	return paths.Absolute(gitDir, strings.TrimSpace(link))
}

// AreWorktrees reports whether two checkouts belong to one repository.
func AreWorktrees(a, b string) bool { return paths.Real(CommonDir(a)) == paths.Real(CommonDir(b)) }

// Branch returns the branch checked out at dir: "" outside a repository or on a detached HEAD.
// It reads git's files, so git need not be installed. The result is false when they do not tell.
func Branch(dir string) (string, bool) {
	root := Root(paths.Real(dir))
	if root == "" {
		return "", true
	}
	head, err := textfile.Read(filepath.Join(Dir(root), "HEAD"))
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
	var output strings.Builder
	input := strings.NewReader(strings.Join(files, "\x00"))
	// It also fails when nothing is ignored.
	_ = NewClient(os.LookupEnv, time.Minute).Run(root, input, &output, "check-ignore", "-z", "--stdin")
	ignored := map[string]bool{}
	for path := range strings.SplitSeq(output.String(), "\x00") {
		ignored[path] = true
	}
	return slices.DeleteFunc(files, func(path string) bool { return ignored[path] })
}
