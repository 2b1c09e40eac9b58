package shell

import (
	"slices"
	"strings"
)

const gitGlobals Options = "C= c= git-dir= work-tree= namespace= config-env= super-prefix= attr-source= " +
	"exec-path=? h|help v|version"

// gitSubcommands gives the options of the subcommands that guards read. Each list holds the options that
// matter, those that take a value, and those that make an abbreviation of either ambiguous.
var gitSubcommands = []struct {
	names   string
	options Options
}{
	{"push", "~ f|force force-with-lease=? force-if-includes follow-tags mirror n|dry-run d|delete " +
		"o|push-option= repo= receive-pack|exec= recurse-submodules= signed=?"},
	{"reset", "~ hard soft mixed merge keep pathspec-from-file="},
	{"commit", "~ m|message= F|file= C|reuse-message= c|reedit-message= t|template= fixup= squash= author= date= " +
		"cleanup= trailer= pathspec-from-file= dry-run short porcelain long z|null S|gpg-sign=? u|untracked-files=?"},
	{"clean", "~ f|force n|dry-run i|interactive e|exclude="},
	{"checkout", "~ f|force b= B= orphan= p|patch conflict= pathspec-from-file="},
	{"switch", "~ f|force|discard-changes c|create= C|force-create= orphan= conflict="},
	{"restore", "~ S|staged W|worktree s|source= p|patch conflict= pathspec-from-file="},
	{"branch", "~ d|delete f|force format= u|set-upstream-to= sort= points-at="},
	{"stash", "~ m|message="},
	{"rebase", "~ x|exec= onto= s|strategy= X|strategy-option="},
	{"rm mv", "~ n|dry-run cached"},
}

// Git is a git command with its global options set apart.
type Git struct {
	Parsed        // the subcommand's options and operands
	Name   string // the subcommand
	Dir    Word   // where it runs, after -C
	Config []Word // the values of -c
	rest   []Word // the subcommand's arguments as given
	script string // the shell text of an alias that starts with "!"
}

// Git reads the command as git would. It returns nil for another program, and for git asked only for help.
func (c *Command) Git() *Git {
	if c.git == nil && c.Name() == "git" {
		c.git = parseGit(c.Args[1:], c.Dir)
	}
	return c.git
}

func parseGit(args []Word, dir Word) *Git {
	global := gitGlobals.ParseLeading(args)
	if len(global.Operands) == 0 || global.Has("help", "version") {
		return nil
	}
	git := &Git{Dir: dir, Config: global.Values("c")}
	for _, next := range global.Values("C") {
		git.Dir = Resolve(git.Dir, next)
	}
	words := global.Operands
	for _, setting := range slices.Backward(git.Config) {
		alias, ok := strings.CutPrefix(setting.text, "alias."+words[0].text+"=")
		if script, isScript := strings.CutPrefix(alias, "!"); ok && isScript {
			git.script = script
		} else if fields := strings.Fields(alias); ok && len(fields) > 0 {
			words = append(asWordList(fields), words[1:]...)
		}
	}
	git.Name, git.rest = words[0].String(), words[1:]
	var options Options
	for _, row := range gitSubcommands {
		if Listed(row.names, git.Name) {
			options = row.options
		}
	}
	if git.Parsed = options.Parse(git.rest); options != "" && git.Has("h", "help") {
		return nil
	}
	return git
}

// Commits reports a "git commit" that is not a dry run.
func (g *Git) Commits() bool {
	return g != nil && g.Name == "commit" && !g.Has("dry-run", "short", "porcelain", "long", "null")
}

// followGit follows the commands that git itself runs, and the files that it is told to change.
func (r *reader) followGit(git *Git, f frame) {
	if git == nil {
		return
	}
	r.isolated(func() {
		r.export("PWD", git.Dir.text)
		switch {
		case git.script != "":
			r.textWithArgs(git.script, asTextList(git.rest), f)
		case git.Name == "rebase":
			for _, script := range git.Values("exec") {
				r.subshell(script.text, nil, false, f)
			}
		case git.Name == "bisect" && git.Operand(0).Is("run"):
			r.nested(func() { r.run(asTextList(git.rest[1:]), f) })
		case git.Name == "submodule" && git.Operand(0).Is("foreach"):
			words := asTextList(Options("").ParseLeading(git.rest[slices.Index(git.rest, Text("foreach"))+1:]).Operands)
			r.export("PWD", unknown)
			if r.set(sourced, "on"); len(words) > 0 {
				r.textWithArgs(words[0], words[1:], f)
			}
		case git.Has("dry-run", "cached", "staged"):
		case git.Name == "apply" && !git.Has("check", "stat"):
			r.touch(unknown, Writes, f)
		case Listed("rm mv grep", git.Name):
			r.touchOperands(git.Name, asTextList(git.rest), f)
		case Listed("restore checkout", git.Name):
			for _, operand := range git.Operands {
				r.touch(operand.text, Alters, f)
			}
		}
	})
}
