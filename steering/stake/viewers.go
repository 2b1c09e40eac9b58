package stake

import (
	"path"
	"slices"
	"strings"

	"pirules/internal/shell"
	"pirules/internal/substring"
)

// viewingTools are the tools, other than those that read and search, which change no file.
var viewingTools = []string{"ls", "find", "get_goal", "update_goal", "wait_goal"}

// transparentPrograms change no file but those that the shell reader reports, such as the target of `sort -o`.
// Whatever one of them runs is a command of its own.
var transparentPrograms = []string{
	"ls", "cat", "head", "tail", "wc", "nl", "tac", "rev", "cut", "tr", "sort", "uniq", "comm", "paste", "column",
	"fold", "diff", "cmp", "od", "hexdump", "strings", "base64", "jq", "yq", "grep", "egrep", "fgrep", "rg", "ag",
	"fd", "find", "tree", "stat", "file", "du", "df", "basename", "dirname", "realpath", "readlink", "md5sum",
	"sha1sum", "sha256sum", "shasum", "date", "pwd", "which", "whoami", "id", "uname", "hostname", "printenv", "ps",
	"pgrep", "lsof", "seq", "sleep", "echo", "printf", "cd", "pushd", "popd", "set", "unset", "read", "type", "test",
	"[", "true", "false", ":", "exit", "break", "continue", "command", "env", "time", "timeout", "xargs",
	"mkdir", "rm", "unlink", "cp", "mv", "ln", "chmod", "touch", "tee", "truncate", "apply_patch",
}

// interpreters run the first file that they are given, and leave it as it is.
var interpreters = []string{
	"sh", "bash", "dash", "zsh", "source", ".", "python", "py", "node", "tsx", "ts-node", "bun", "deno", "ruby",
	"perl", "php",
}

// IsTransparent reports a command that changes nothing but the files which the shell reader lists for it.
func IsTransparent(command *shell.Command) bool {
	folder, _ := path.Split(command.Args[0].String())
	if !slices.Contains([]string{"", "/bin/", "/usr/bin/"}, folder) {
		return false // such as ./scripts/test
	}
	args := shell.Strings(command.Args[1:])
	switch command.Name() {
	case "git":
		return viewsRepository(command.Git())
	case "gh":
		views := len(args) > 1 && slices.Contains([]string{"view", "list", "diff", "checks", "status", "watch"}, args[1])
		return views || len(args) > 0 && args[0] == "api"
	case "sed":
		return !substring.Any(strings.Join(args, "\n"), "w ")
	case "awk":
		return !substring.Any(strings.Join(args, "\n"), ">", "|", "system")
	}
	return slices.Contains(transparentPrograms, command.Name())
}

// viewsRepository reports a git command that changes neither files, nor the index, nor a branch or a stash.
func viewsRepository(g *shell.Git) bool {
	if g == nil {
		return true // it is asked for help
	}
	switch g.Name {
	case "status", "log", "diff", "show", "blame", "grep", "shortlog", "describe", "ls-files", "ls-tree", "ls-remote",
		"rev-parse", "rev-list", "merge-base", "cat-file", "check-ignore", "for-each-ref", "show-ref", "diff-tree":
		return !g.Has("output")
	case "branch", "tag":
		return len(g.Operands) == 0 || g.Has("l", "list", "contains", "merged")
	case "stash", "worktree":
		return g.Operand(0).Is("list", "show")
	case "reflog", "remote":
		return g.Operand(0).Is("", "show", "get-url")
	}
	return false
}
