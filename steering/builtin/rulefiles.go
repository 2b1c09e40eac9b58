package builtin

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/textfile"
	"pirules/internal/toolcall"
	"pirules/internal/tree"
)

// ruleFolders are where rules are kept, below a project's folders and below the home folder.
var ruleFolders = []string{
	".pi/rules", ".agents/rules", ".claude/rules", ".cursor/rules", ".github/instructions",
}

// ruleFinder lists each folder of rules once for a call, and only if the call comes near it.
type ruleFinder struct {
	project *project.Project
	walker  tree.Walker
	listed  map[string][]string
}

// losesRule reports whether the use of a file deletes a rule, empties it, or moves it out of the rules.
func (f *ruleFinder) losesRule(call *toolcall.Call, file shell.File) bool {
	mayLose := file.Use.TakesAway() || file.Use == shell.Overwrites || file.Use == shell.Edits
	if !mayLose || !file.Known() {
		return false
	}
	for _, folder := range f.foldersNear(file) {
		if slices.ContainsFunc(f.rulesIn(folder), file.MayCover) {
			return takesRuleAway(file) || leavesBlank(call, file)
		}
	}
	return false
}

// foldersNear returns the folders of rules that a file lies in, or may hold.
func (f *ruleFinder) foldersNear(file shell.File) []string {
	parent, ok := file.Folder()
	if !ok {
		return nil
	}
	p := f.project
	name, isLiteral := file.Path.Literal()
	folders := []string{paths.Join(p.AgentDir, "rules")}
	for _, folder := range ruleFolders {
		folders = append(folders, paths.Join(p.Root, folder), p.InHome(folder))
		// A part of the project may have rules of its own, as in packages/web/.pi/rules.
		top, _, _ := strings.Cut(folder, "/")
		part, _, isBelow := strings.Cut(cmp.Or(name, filepath.ToSlash(parent))+"/", "/"+top+"/")
		if isBelow && paths.Contains(p.Root, p.RealFolder(filepath.FromSlash(part))) {
			folders = append(folders, filepath.Join(part, folder))
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool {
		if isLiteral {
			return !paths.Contains(folder, parent) && !paths.Contains(filepath.FromSlash(name), folder)
		}
		return !paths.Contains(folder, parent) && !paths.Contains(parent, folder)
	})
}

func (f *ruleFinder) rulesIn(folder string) []string {
	rules, isListed := f.listed[folder]
	if isListed {
		return rules
	}
	// A folder too large to walk is not one of rules, and those found up to then still count.
	_ = f.walker.Walk(folder, func(path string, _ fs.DirEntry) error {
		extension := filepath.Ext(path)
		if extension == ".md" || extension == ".mdc" {
			rules = append(rules, path)
		}
		return nil
	})
	f.listed[folder] = rules
	return rules
}

// takesRuleAway reports a removal, or a move to where the file is no longer a rule.
func takesRuleAway(file shell.File) bool {
	if file.Use != shell.Moves || file.Command == nil {
		return file.Use.TakesAway()
	}
	command := file.Command
	target := shell.Resolve(command.Dir, command.Args[len(command.Args)-1])
	isInRules := slices.ContainsFunc(ruleFolders, func(folder string) bool {
		return strings.Contains(target.String()+"/", "/"+folder+"/")
	})
	keepsKind := slices.Contains([]string{"", ".md", ".mdc"}, filepath.Ext(target.String()))
	// The last argument of trash is the file itself.
	return !isInRules || !keepsKind || target == file.Path
}

// leavesBlank reports a write or an edit after which a file holds nothing but white space.
func leavesBlank(call *toolcall.Call, file shell.File) bool {
	if call.Kind == toolcall.Shell {
		return emptiesByShell(file)
	}
	name, _ := file.Path.Literal()
	name = filepath.FromSlash(name)
	text := ""
	if file.Use == shell.Edits {
		text, _ = textfile.Read(name) // an edit of a file that cannot be read fails
	}
	isChanged := false
	for _, change := range call.Changes {
		if change.Path == name {
			text = strings.Replace(text, change.Old, change.New, 1)
			isChanged = true
		}
	}
	return isChanged && strings.TrimSpace(text) == ""
}

func emptiesByShell(file shell.File) bool {
	if file.Use != shell.Overwrites {
		return false
	}
	if file.Command == nil {
		return true // "> rule.md"
	}
	args := file.Command.Args
	switch file.Command.Name() {
	case "truncate", ":", "true":
		return true
	case "sed", "gsed", "perl", "sd":
		// Here Text is only what a match is replaced with.
		return slices.ContainsFunc(args, func(arg shell.Word) bool { return arg.Is("d", "1,$d", "/.*/d", "s/.*//") })
	}
	text, known := file.Text.Literal()
	isBlank := known && strings.TrimSpace(text) == ""
	copiesNothing := len(args) > 1 && args[1].Is("/dev/null")
	return isBlank || copiesNothing
}
