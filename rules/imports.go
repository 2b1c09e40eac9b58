package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/textfile"
	"pirules/rules/header"
)

// The limits on "@path" lines.
const (
	maxImportDepth = 5
	maxImports     = 500 // for one message
)

// addWithImports adds a rule or an imported file, and after it the files that it imports.
// Each has a key of its own, so a file that is imported twice, or is a rule too, is sent once.
func (co *collector) addWithImports(it item, depth int) {
	for _, name := range importsIn(co.add(it)) {
		co.imports++
		if co.imports > maxImports {
			co.refuseImport(it, name, fmt.Sprintf("rules that load together may import only %d files", maxImports),
				"join some of those files")
			return
		}
		written, _, _ := strings.Cut(strings.ReplaceAll(name, `\ `, " "), "#")
		path := co.findImport(it, written)
		target := paths.Real(path)
		isConfined := !it.match.folder.isUsers || co.belongsToRepo(it.path)
		looksLikeFile := isText(written) || strings.IndexAny(written, ".~/") == 0
		switch found := paths.Exists(path); {
		case !found && !looksLikeFile:
			// @Override and @angular/core are only text.
		case isConfined && !paths.Contains(co.project.Root, target):
			co.refuseImport(it, name, "it is outside the repository",
				"copy that file into the repository, or import it from a rule in one of your own folders")
		case !found:
			co.refuseImport(it, name, "there is no such file",
				"correct the path, which starts from this file's folder, or remove the line")
		case !isText(path) || !isText(target) || paths.IsDir(path):
			co.refuseImport(it, name, "it is not a Markdown or text file",
				"name it in a sentence instead, so that the model reads it when it needs to")
		case depth == maxImportDepth:
			co.refuseImport(it, name, fmt.Sprintf("imports go only %d files deep", maxImportDepth),
				"import it from the rule itself")
		default:
			attributes := attribute("source", co.project.Display(path)) + attribute("imported-by", co.project.Display(it.path))
			co.addWithImports(item{key: co.keyOfFile(path), path: path, attributes: attributes, match: it.match}, depth+1)
		}
	}
}

// importsIn returns the paths of the lines that are only "@path", outside blocks of code and comments.
func importsIn(body string) []string {
	var names []string
	var openFence string
	inComment := false
	for line := range strings.Lines(body) {
		line = strings.Trim(line, textfile.Blanks)
		switch {
		case openFence != "":
			if strings.HasPrefix(line, openFence) && strings.Trim(line, openFence[:1]) == "" {
				openFence = ""
			}
		case inComment || strings.HasPrefix(line, "<!--"):
			inComment = !strings.Contains(line, "-->")
		case header.IsCodeFence(line):
			openFence = line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
		case isImport(line):
			names = append(names, line[1:])
		}
	}
	return names
}

// isImport reports "@" and one word, in which a space may stand after a backslash.
func isImport(line string) bool {
	word, hasAt := strings.CutPrefix(strings.ReplaceAll(line, `\ `, "_"), "@")
	return hasAt && word != "" && len(word) <= paths.MaxLength && !strings.ContainsAny(word, " \t")
}

// findImport looks beside the importing file, as Claude Code does, and then in the folder that a repository's rule
// governs, as Cursor does. When it finds nothing, it returns the first place that it tried.
func (c *Catalog) findImport(from item, written string) string {
	if strings.HasPrefix(written, "~/") {
		return c.project.Abs(written)
	}
	dirs := []string{filepath.Dir(from.path), filepath.Dir(paths.Real(from.path))}
	if !from.match.folder.isUsers {
		dirs = append(dirs, from.match.Base)
	}
	holdsIt := func(dir string) bool { return paths.Exists(paths.Absolute(dir, written)) }
	return paths.Absolute(dirs[max(slices.IndexFunc(dirs, holdsIt), 0)], written)
}

func isText(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	suffix := filepath.Ext(name)
	return slices.Contains(markdownSuffixes, suffix) || suffix == ".txt" || suffix == ".text" || name == "readme"
}

// refuseImport says why the line "@name" of a file brings nothing in.
func (c *Catalog) refuseImport(from item, name, cause, fix string) {
	at := diag.Position{File: from.path}
	// Only the position is at stake, so a failure does not matter, and a huge file is not read again for each line.
	text, _, _ := textfile.ReadStart(from.path, 64<<10)
	if offset := strings.Index(text, "@"+name); offset >= 0 {
		at = diag.At(from.path, text, offset)
	}
	c.report(at.Warnf("import", "@%s is not brought in: %s", diag.Clip(name, 200), cause).Fixf("%s", fix))
}
