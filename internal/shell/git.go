package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
)

const gitGlobals Options = "C= c= git-dir= work-tree= namespace= config-env= super-prefix= attr-source= " +
	"exec-path=? h|help v|version"

// gitOptions returns the options of the subcommands that guards read. Each list holds the options that
// matter, those that take a value, and those that make an abbreviation of either ambiguous.
func gitOptions(subcommand string) Options {
	switch subcommand {
	case "push":
		return "~ f|force force-with-lease=? force-if-includes follow-tags mirror n|dry-run d|delete " +
			"o|push-option= repo= receive-pack|exec= recurse-submodules= signed=?"
	case "reset":
		return "~ hard soft mixed merge keep pathspec-from-file="
	case "commit":
		return "~ m|message= F|file= C|reuse-message= c|reedit-message= t|template= fixup= squash= author= date= " +
			"cleanup= trailer= pathspec-from-file= dry-run short porcelain long z|null S|gpg-sign=? u|untracked-files=?"
	case "clean":
		return "~ f|force n|dry-run i|interactive e|exclude="
	case "checkout":
		return "~ f|force b= B= orphan= p|patch conflict= pathspec-from-file="
	case "switch":
		return "~ f|force|discard-changes c|create= C|force-create= orphan= conflict="
	case "restore":
		return "~ S|staged W|worktree s|source= p|patch conflict= pathspec-from-file="
	case "branch":
		return "~ d|delete f|force format= u|set-upstream-to= sort= points-at="
	case "stash":
		return "~ m|message="
	case "submodule":
		return "f|force reference= depth= j|jobs= filter="
	case "rebase":
		return "~ x|exec= onto= s|strategy= X|strategy-option="
	case "rm", "mv":
		return "~ n|dry-run cached"
	case "apply":
		return "p|strip= R|reverse directory= include= exclude= whitespace="
	case "blame", "annotate":
		return "L= S= contents= ignore-rev= ignore-revs-file= date="
	case "log", "show", "diff":
		return "n= S= G= L= U=? grep= author= since= until="
	}
	return ""
}

// Git is a git command with its global options set apart.
type Git struct {
	Parsed        // the subcommand's options and operands
	Name   string // the subcommand
	Args   []Word // its arguments as given
	Dir    Word   // where it runs, after -C and --work-tree
	Config []Word // the values of -c
	Global Parsed // all the options before the subcommand, such as git-dir and work-tree
}

// Git reads the command as git would. It returns nil for another program, and for git asked only for help.
func (c *Command) Git() *Git {
	if c.git == nil && c.Name() == "git" {
		c.git = parseGit(c.Args[1:], c.Dir)
		tree, isSet := c.Env("GIT_WORK_TREE")
		if isSet && c.git != nil && !c.git.Global.Has("work-tree") {
			c.git.enterTree(tree)
		}
	}
	return c.git
}

// Commits reports a "git commit" that is not a dry run.
func (g *Git) Commits() bool {
	return g != nil && g.Name == "commit" && !g.Has("dry-run", "short", "porcelain", "long", "null")
}

// ResetsHard reports a "git reset --hard". Of several modes, the last one counts.
func (g *Git) ResetsHard() bool {
	if g == nil || g.Name != "reset" {
		return false
	}
	modes := names{"hard", "soft", "mixed", "merge", "keep"}
	for _, flag := range slices.Backward(g.Flags) {
		if modes.has(flag.Name) && !flag.Off {
			return flag.Name == "hard"
		}
	}
	return false
}

func parseGit(args []Word, dir Word) *Git {
	global := gitGlobals.ParseLeading(args)
	if len(global.Operands) == 0 || global.Has("help", "version") {
		return nil
	}
	git := &Git{Dir: dir, Config: global.Values("c"), Global: global}
	if global.Has("C") {
		git.Dir = resolveAll(dir, global.Values("C"))
	}
	for _, tree := range global.Values("work-tree") {
		git.enterTree(tree)
	}
	words := git.expandAlias(global.Operands)
	git.Name, git.Args = words[0].String(), words[1:]
	options := gitOptions(git.Name)
	git.Parsed = options.Parse(git.Args)
	if options != "" && git.Has("h", "help") {
		return nil
	}
	return git
}

// enterTree follows --work-tree. Git treats a working folder outside the tree as the tree's top.
func (g *Git) enterTree(tree Word) {
	top := Resolve(g.Dir, tree)
	if !paths.Contains(filepath.FromSlash(top.opened()), filepath.FromSlash(g.Dir.opened())) {
		g.Dir = top
	}
}

// expandAlias replaces a subcommand that "-c alias.name=..." defines.
func (g *Git) expandAlias(words []Word) []Word {
	prefix := "alias." + words[0].text + "="
	for _, setting := range slices.Backward(g.Config) {
		alias, ok := strings.CutPrefix(setting.text, prefix)
		if ok && strings.TrimSpace(alias) != "" {
			return append(wordsOf(strings.Fields(alias)), words[1:]...)
		}
	}
	return words
}

// followGit follows, in git's own folder, the files that it uses and the commands that it runs.
func (r *reader) followGit(git *Git, p program, f frame) {
	f.wrapper, f.input = f.command, nil
	if git.Dir != r.dir() {
		r.export("PWD", git.Dir)
	}
	p.followGitFiles(git)
	switch {
	case git.Name == "rebase":
		for _, script := range git.Values("exec") {
			r.subshell(script, nil, lenient, f)
		}
	case git.Name == "bisect" && git.Operand(0).Is("run"):
		r.nested(func() { r.run(git.Args[1:], f) })
	case git.Name == "submodule" && git.Operand(0).Is("foreach"):
		start := slices.Index(git.Args, git.Operand(0)) + 1
		words := plainOptions.ParseLeading(git.Args[start:]).Operands
		if len(words) > 0 {
			r.export("PWD", Unknown())
			r.turn(sourced, true)
			r.scriptWithArgs(words[0], words[1:], f)
		}
	}
}
