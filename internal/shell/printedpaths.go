package shell

import (
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
)

// pathPrintedBy returns the one path that a program such as pwd or dirname prints.
func (r *reader) pathPrintedBy(name string, args []Word, f frame) Word {
	switch name {
	case "pwd":
		return r.dir()
	case "mktemp":
		return r.freshPath(Options("d|directory p= t= suffix=").Parse(args).Has("directory"))
	case "git":
		return r.repositoryRoot(f.command.Git())
	case "which", "command": // only "command -v" gets this far
		return Word{unknown + "/" + plainOptions.Parse(args).Operand(0).text}
	case "dirname":
		return dirname(plainOptions.Parse(args))
	case "basename":
		return basename(plainOptions.Parse(args))
	case "realpath", "readlink":
		return r.realpath(name, plainOptions.Parse(args))
	}
	if printsCacheFolder(name, args) {
		return r.freshPath(true) // like a temp folder, it holds no work
	}
	return Unknown()
}

func printsCacheFolder(name string, args []Word) bool {
	questions := names{
		"go env GOCACHE", "go env GOMODCACHE", "npm config get cache", "pnpm store path", "yarn cache dir",
		"bun pm cache", "pip cache dir", "pip3 cache dir", "uv cache dir", "brew --cache",
	}
	return len(args) <= 3 && questions.has(name+" "+Join(args, " ").text)
}

func (r *reader) freshPath(isFolder bool) Word {
	r.tempPaths++
	made := Word{fresh + encode(strconv.Itoa(r.tempPaths))}
	r.disk.setFolder(made, isFolder)
	return made
}

// repositoryRoot follows "git rev-parse --show-toplevel".
func (r *reader) repositoryRoot(command *Git) Word {
	if command == nil || command.Name != "rev-parse" || !Join(command.Args, " ").Is("--show-toplevel") {
		return Unknown()
	}
	return r.rootOf(command.Dir)
}

// rootOf returns the root of the repository that a folder is in.
func (r *reader) rootOf(dir Word) Word {
	folder, ok := r.toAsk(dir)
	if !ok || !paths.IsDir(folder) || !r.spend(diskWork*strings.Count(dir.opened(), "/")) {
		return Unknown()
	}
	root := git.Root(paths.Real(folder))
	if root == "" {
		return Unknown()
	}
	return pathFrom(dir, root)
}

func (r *reader) realpath(name string, parsed Parsed) Word {
	follows := name == "realpath" || parsed.Has("f", "e", "m", "canonicalize")
	if !follows || len(parsed.Operands) != 1 || parsed.Has("relative-to", "relative-base") {
		return Unknown()
	}
	given := r.resolve(parsed.Operands[0])
	if given.IsFresh() {
		return given
	}
	file, ok := r.toAsk(given)
	depth := strings.Count(given.opened(), "/")
	if !ok || !r.spend(diskWork*depth*depth) {
		return Unknown()
	}
	return pathFrom(given, paths.Real(file))
}

// pathFrom returns a path that was worked out from origin. It is not shown if that may not be.
func pathFrom(origin Word, file string) Word {
	word := Text(filepath.ToSlash(file))
	if hasMark(origin.text) {
		return Word{hidden + encode(word.text)}
	}
	return word
}

func dirname(parsed Parsed) Word {
	operand := parsed.Operand(0)
	text, known := operand.Reveal().Literal()
	if !known || len(parsed.Operands) != 1 {
		return Unknown()
	}
	if text != "/" {
		text = strings.TrimSuffix(text, "/")
	}
	return pathFrom(operand, path.Dir(text))
}

func basename(parsed Parsed) Word {
	operand := parsed.Operand(0)
	text, known := operand.Reveal().Literal()
	suffix, suffixKnown := parsed.Operand(1).Literal()
	if !known || !suffixKnown || text == "" || len(parsed.Flags) > 0 {
		return Unknown()
	}
	name := path.Base(text)
	if name != suffix {
		name = strings.TrimSuffix(name, suffix)
	}
	return pathFrom(operand, name)
}
