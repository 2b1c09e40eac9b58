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
			cause := fmt.Sprintf("rules that load together may import only %d files", maxImports)
			co.report(importWarning(it.path, name, cause).Fixf("join some of those files"))
			return
		}
		path, warning := co.resolveImport(it, name)
		co.report(warning)
		if path == "" {
			continue
		}
		if depth == maxImportDepth {
			cause := fmt.Sprintf("imports go only %d files deep", maxImportDepth)
			co.report(importWarning(it.path, name, cause).Fixf("import it from the rule itself"))
			continue
		}
		display := co.project.Display
		imported := item{key: co.keyOfFile(path), tag: "rule", path: path, match: it.match}
		imported.attributes = []attribute{{"source", display(path)}, {"imported-by", display(it.path)}}
		co.addWithImports(imported, depth+1)
	}
}

// importsIn returns the paths of the lines that are only "@path", outside blocks of code and comments.
func importsIn(body string) []string {
	if !strings.Contains(body, "@") {
		return nil
	}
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

// resolveImport returns the file that a line imports. It returns "" for a line that imports nothing, and a warning
// if it was meant to: @Override and @angular/core are only text.
func (c *Catalog) resolveImport(from item, name string) (string, *diag.Diagnostic) {
	written, _, _ := strings.Cut(strings.ReplaceAll(name, `\ `, " "), "#")
	path, found := c.findImport(from, written)
	isConfined := !from.match.folder.isUsers || c.belongsToRepo(from.path)
	target := paths.Real(path)
	looksLikeFile := isText(written) || strings.IndexAny(written, ".~/") == 0
	switch {
	case !found && !looksLikeFile:
		return "", nil
	case isConfined && !paths.Contains(c.project.Root, target):
		return "", importWarning(from.path, name, "it is outside the repository").
			Fixf("copy that file into the repository, or import it from a rule in one of your own folders")
	case !found:
		return "", importWarning(from.path, name, "there is no such file").
			Fixf("correct the path, which starts from this file's folder, or remove the line")
	case !isText(path) || !isText(target) || paths.IsDir(path):
		return "", importWarning(from.path, name, "it is not a Markdown or text file").
			Fixf("name it in a sentence instead, so that the model reads it when it needs to")
	}
	return path, nil
}

// findImport looks beside the importing file, as Claude Code does, and then in the folder that a repository's rule
// governs, as Cursor does. When it finds nothing, it returns the first place that it tried.
func (c *Catalog) findImport(from item, written string) (path string, found bool) {
	if strings.HasPrefix(written, "~/") {
		path = c.project.Abs(written)
		return path, paths.Exists(path)
	}
	dirs := []string{filepath.Dir(from.path), filepath.Dir(paths.Real(from.path))}
	if !from.match.folder.isUsers {
		dirs = append(dirs, from.match.Base)
	}
	for _, dir := range dirs {
		path = paths.Absolute(dir, written)
		if paths.Exists(path) {
			return path, true
		}
	}
	return paths.Absolute(dirs[0], written), false
}

func isText(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	suffix := filepath.Ext(name)
	return slices.Contains(markdownSuffixes, suffix) || suffix == ".txt" || suffix == ".text" || name == "readme"
}

// importWarning says why the line "@name" of a file brings nothing in.
func importWarning(file, name, cause string) *diag.Diagnostic {
	at := diag.Position{File: file}
	// Only the position is at stake, so a failure does not matter, and a huge file is not read again for each line.
	text, _, _ := textfile.ReadStart(file, 64<<10)
	offset := strings.Index(text, "@"+name)
	if offset >= 0 {
		at = diag.At(file, text, offset)
	}
	return at.Warnf("import", "@%s is not brought in: %s", diag.Clip(name, 200), cause)
}
