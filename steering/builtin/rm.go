package builtin

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/steering/guard"
)

var rmGuard = guard.Guard{
	Name:       "no-rm-rf-slash",
	Action:     guard.Block,
	NoOverride: true,
	Summary: "Deleting the root, the home folder or a system folder such as `/usr`, or all that is in one, " +
		"by a recursive `rm` or by `find`. That includes `\"$DIR\"/*` when nothing sets `DIR`.",
	Passes: "`\"${DIR:?}\"/*`, a folder inside a system folder",
	Judge:  removesEverything,
}

// systemFolders are those that the operating system, or every user, cannot do without.
var systemFolders = []string{
	"/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/lib64", "/opt", "/proc", "/root", "/sbin", "/srv", "/sys",
	"/usr", "/usr/bin", "/usr/include", "/usr/lib", "/usr/local", "/usr/sbin", "/usr/share", "/var", "/var/lib",
	"/Applications", "/Library", "/System", "/Users", "/Volumes", "/private", "/private/etc", "/private/var",
}

// driveFolders are the same for Windows, below a drive and in lower case.
var driveFolders = []string{
	"/windows", "/windows/system32", "/users", "/program files", "/program files (x86)", "/programdata",
}

func removesEverything(c *guard.Context) *guard.Answer {
	for _, file := range slices.Concat(c.Call.Files, c.Call.Script.RemoteFiles) {
		top, takesAll := file.Path, file.Recursive
		if file.Selection != nil {
			top, takesAll = file.Selection.Start, file.Selection.All()
		}
		if file.Use != shell.Removes || !takesAll {
			continue
		}
		target := wipes(c.Project, top.WithoutUnset())
		if target == "" {
			continue
		}
		advice := "this would delete " + target + ". Name the one folder to remove, as in `rm -rf ./build`."
		if top != top.WithoutUnset() {
			advice = "a variable here is set neither in this call nor in the environment (variables do not survive " +
				"between calls), so this would delete " + target + ". Set it in the same call, and write it as " +
				"`\"${DIR:?}\"` to stop when it is empty."
		}
		return &guard.Answer{Advice: advice, Command: file.Command}
	}
	return nil
}

const homeFolder = "the home folder"

// wipes names what removing a path would destroy, if that is the root, the home folder or a system folder.
func wipes(p *project.Project, word shell.Word) string {
	target, isLiteral := word.Literal()
	glob, isGlob := word.Glob()
	if !isLiteral && !isGlob {
		return ""
	}
	target = path.Clean(target + glob)
	// Removing all that is in a folder is as bad as removing the folder.
	for isGlob && matchesAll(path.Base(target)) {
		target = path.Dir(target)
	}
	drive, onDrive := cutDrive(target)
	isSystem := slices.Contains(systemFolders, target) ||
		drive != "" && slices.Contains(driveFolders, strings.ToLower(onDrive))
	switch {
	case onDrive == "/" || onDrive == "":
		return "everything under " + drive + "/"
	case target == "/tmp" && filepath.ToSlash(p.Home) != target:
		return "" // a home below it is a scratch home
	case paths.Contains(filepath.FromSlash(target), p.Home):
		return homeFolder
	case isSystem && target != filepath.ToSlash(p.Root):
		return "the system folder " + target
	}
	return ""
}

// cutDrive splits a path such as C:/Users, on any system. Another path has no drive.
func cutDrive(target string) (drive, rest string) {
	if len(target) >= 2 && target[1] == ':' && target[0] != '/' {
		return target[:2], target[2:]
	}
	return "", target
}

func matchesAll(glob string) bool {
	everyName := []string{".*", "?*", ".?*", ".??*", "..?*", ".[!.]*", ".[^.]*"}
	return slices.Contains(everyName, glob) || strings.Trim(glob, "*") == ""
}
