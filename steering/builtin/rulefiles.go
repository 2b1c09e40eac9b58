package builtin

import (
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
	"pirules/steering/guard"
)

// ruleFolders are where rules are kept, below a project's folders and below the home folder.
var ruleFolders = []string{
	".pi/rules", ".agents/rules", ".claude/rules", ".cursor/rules", ".github/instructions",
}

var ruleExtensions = []string{".md", ".mdc"}

// losesRule reports whether the use of a file deletes a rule, empties it, or moves it out of the rules.
func losesRule(c *guard.Context, file shell.File) bool {
	if !file.Known() {
		return false
	}
	coversRule := false
	for _, folder := range ruleFoldersNear(c.Project, file) {
		// A folder too large to walk is not one of rules, and those found up to then still count.
		_ = new(tree.Walker).Walk(folder, func(path string, _ fs.DirEntry) error {
			coversRule = coversRule || slices.Contains(ruleExtensions, filepath.Ext(path)) && file.MayCover(path)
			return nil
		})
	}
	return coversRule && (takesRuleAway(file) || leavesBlank(c.Call, file))
}

// ruleFoldersNear returns the folders of rules that a file lies in, or may hold.
func ruleFoldersNear(p *project.Project, file shell.File) []string {
	near, isLiteral := file.Path.Literal()
	if !isLiteral {
		near, _ = file.Folder()
	}
	near = filepath.FromSlash(near)
	folders := []string{paths.Join(p.AgentDir, "rules")}
	for _, folder := range ruleFolders {
		folders = append(folders, paths.Join(p.Root, folder), p.InHome(folder))
		// A part of the project may have rules of its own, as in packages/web/.pi/rules.
		top, _, _ := strings.Cut(folder, "/")
		part, _, isBelow := strings.Cut(filepath.ToSlash(near)+"/", "/"+top+"/")
		if isBelow && paths.Contains(p.Root, p.RealFolder(filepath.FromSlash(part))) {
			folders = append(folders, filepath.Join(part, folder))
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool {
		return !paths.Contains(folder, near) && !paths.Contains(near, folder)
	})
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
	extension := filepath.Ext(target.String())
	keepsKind := extension == "" || slices.Contains(ruleExtensions, extension)
	// The last argument of trash is the file itself.
	return !isInRules || !keepsKind || target == file.Path
}

// leavesBlank reports a write or an edit after which a file holds nothing but white space.
func leavesBlank(call *toolcall.Call, file shell.File) bool {
	if call.Kind == toolcall.Shell {
		return file.Use == shell.Overwrites && writesNothing(file)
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

func writesNothing(file shell.File) bool {
	if file.Command == nil {
		return true // "> rule.md"
	}
	switch file.Command.Name() {
	case "truncate", ":", "true":
		return true
	case "sed", "gsed", "perl", "sd":
		// Here Text is only what a match is replaced with.
		return slices.ContainsFunc(file.Command.Args, func(arg shell.Word) bool { return arg.Is("d", "1,$d") })
	}
	text, known := file.Text.Literal()
	return known && strings.TrimSpace(text) == "" || slices.Contains(file.Command.Args, shell.Text("/dev/null"))
}
