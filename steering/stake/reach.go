package stake

import (
	"os"
	"path/filepath"
	"slices"

	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/internal/unsaved"
)

// mostOperands is how many of a command's arguments are looked for on disk.
const mostOperands = 100

// Reached is what a call may change, as far as its words tell.
type Reached struct {
	// Writes is false only if the call surely changes no file.
	Writes bool
	// Blind says that it may change files that it does not name.
	Blind bool
	// Files are those that it names and may change, whether or not they exist. The paths are absolute and have their
	// links followed, unless the link itself is what changes. Temp folders and those of tools are left out.
	Files []string
	// Dirs are the folders in which its commands run, with their links followed.
	Dirs []string
}

// Reach returns what a call may change. Every call pays for it, so it starts no git and walks no folder.
func Reach(call *toolcall.Call, p *project.Project) Reached {
	r := Reached{Blind: isOpaque(call)}
	for _, file := range call.Files {
		if file.Use.Changes() {
			r.Writes = true
			r.addChanged(p, file)
		}
	}
	if path, isGiven := call.Input["path"].(string); isGiven && r.Blind {
		r.addExisting(p, p.Abs(path))
	}
	for _, command := range call.Script.Commands {
		if !command.Remote && !IsTransparent(command) {
			r.Blind = true
			r.addOperands(p, command)
		}
	}
	r.Writes = r.Writes || r.Blind
	if !r.Writes {
		return r
	}
	for _, command := range call.Script.Commands {
		dir, known := folderOf(command).Literal()
		if known && !command.Remote {
			r.Dirs = append(r.Dirs, p.RealFolder(filepath.FromSlash(dir)))
		}
	}
	r.Files = slices.DeleteFunc(distinct(r.Files), placesOf(p).holdsNoWork)
	r.Dirs = distinct(r.Dirs)
	return r
}

// isOpaque reports a call of which the reader cannot say what it does.
func isOpaque(call *toolcall.Call) bool {
	switch call.Kind {
	case toolcall.Read, toolcall.Search:
		return false
	case toolcall.Other:
		return !slices.Contains(viewingTools, call.Tool)
	}
	namesNothing := len(call.Files)+len(call.Script.Commands) == 0
	return call.Guessed || call.Unparsed != nil || namesNothing
}

// addChanged adds a file that the reader knows to change. Of a delete by wildcard, Of finds the part that is work.
func (r *Reached) addChanged(p *project.Project, file shell.File) {
	_, isLiteral := file.Path.Literal()
	if file.Selection != nil || file.Use == shell.Removes && !isLiteral {
		r.Blind = true
		return
	}
	found, err := file.Expand()
	if err != nil || len(found) > unsaved.MaxFiles {
		r.Blind = true
		return
	}
	for _, path := range found {
		if isFolder(path) {
			r.Blind = true
		} else {
			r.Files = append(r.Files, changedBy(p, file, path))
		}
	}
	// A copy of a folder makes files that are not listed.
	source, _ := file.From.Literal()
	r.Blind = r.Blind || paths.IsDir(source)
}

// changedBy returns what a use of a path changes. Most writes go through a link, but mv and ln replace the link itself.
func changedBy(p *project.Project, file shell.File, path string) string {
	replaces := file.Command != nil && slices.Contains([]string{"mv", "gmv", "ln"}, file.Command.Name())
	if replaces || file.Use.TakesAway() {
		return unlinked(p, path)
	}
	return p.Real(path)
}

// addOperands adds the files among the arguments of a program that may do anything to them.
func (r *Reached) addOperands(p *project.Project, command *shell.Command) {
	args := command.Args[1:min(len(command.Args), 1+mostOperands)]
	skipsScript := slices.Contains(interpreters, command.Name())
	for _, arg := range args {
		if _, value, isOption := arg.Cut("="); isOption {
			arg = value
		}
		path, known := shell.Resolve(folderOf(command), arg).Literal()
		if !known || len(path) > paths.MaxLength {
			continue
		}
		path = filepath.FromSlash(path)
		if skipsScript && paths.Exists(path) {
			skipsScript = false
			continue
		}
		r.addExisting(p, path)
	}
}

func (r *Reached) addExisting(p *project.Project, path string) {
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() {
		r.Files = append(r.Files, p.Real(path))
	}
}

// folderOf returns the folder from which a command's paths count.
func folderOf(command *shell.Command) shell.Word {
	if g := command.Git(); g != nil {
		return g.Dir
	}
	return command.Dir
}

func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
