package steering

import (
	"path/filepath"
	"slices"
	"strings"
)

// This file knows how languages write comments, for the overrides that written text can carry.

// commentStyle is what stands before and after a comment.
type commentStyle struct{ opener, closer string }

var (
	hashComment = commentStyle{opener: "#"}
	noComments  = commentStyle{}
)

// commentStyles lists file name endings. Any other file is taken to have # comments.
var commentStyles = []struct {
	style      commentStyle
	extensions []string
}{
	{commentStyle{opener: "//"}, []string{
		".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".jsonc", ".json5", ".go", ".mod", ".rs", ".zig",
		".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".m", ".mm", ".cs", ".fs", ".java", ".kt", ".kts", ".scala",
		".groovy", ".gradle", ".swift", ".dart", ".php", ".proto", ".prisma", ".sol", ".scss", ".sass", ".less",
	}},
	{commentStyle{"/*", "*/"}, []string{".css"}},
	{commentStyle{"<!--", "-->"}, []string{
		".html", ".htm", ".xml", ".svg", ".md", ".vue", ".svelte", ".astro", ".csproj", ".plist", ".xaml",
	}},
	{commentStyle{"{/*", "*/}"}, []string{".mdx"}},
	{commentStyle{opener: "--"}, []string{".sql", ".lua", ".hs", ".elm"}},
	{commentStyle{opener: ";"}, []string{".ini", ".clj", ".cljs", ".edn", ".el", ".lisp", ".scm", ".asm"}},
	{commentStyle{opener: "%"}, []string{".tex", ".erl"}},
	{commentStyle{"(*", "*)"}, []string{".ml", ".mli"}},
	{commentStyle{"{#", "#}"}, []string{".j2", ".jinja", ".twig", ".njk"}},
	{commentStyle{"{{!", "}}"}, []string{".hbs", ".mustache"}},
	{commentStyle{"<%#", "%>"}, []string{".erb", ".ejs"}},
	{commentStyle{opener: "REM"}, []string{".bat", ".cmd"}},
	{commentStyle{opener: ".."}, []string{".rst"}},
	{commentStyle{opener: "'"}, []string{".vb"}},
	{noComments, []string{".json", ".jsonl", ".ipynb", ".csv", ".tsv"}},
}

func commentStyleOf(path string) commentStyle {
	extension := strings.ToLower(filepath.Ext(path))
	for _, row := range commentStyles {
		if slices.Contains(row.extensions, extension) {
			return row.style
		}
	}
	return hashComment
}

func (s commentStyle) around(text string) string {
	return strings.TrimSpace(s.opener + " " + text + " " + s.closer)
}

// The comment marks that an override may have, in any file.
var (
	// lineOpeners open a comment only at the start of a line.
	lineOpeners    = []string{"*", "'", `"`, `"""`, "!", "::", "..", "REM", "rem"}
	commentOpeners = []string{"#", "//", "/*", "/**", "//!", "/*!", "--", ";", "%", "(*", "{-", "{{!"}
	commentClosers = []string{"*/}", "*/", "-->", "#}", "*)", "-}", "}}", "%>"}
)

// opensComment reports whether a line, up to the marker, ends with what opens a comment in some language.
func opensComment(before string) bool {
	before = strings.TrimSpace(before)
	endsWith := func(opener string) bool { return strings.HasSuffix(before, opener) }
	return slices.Contains(lineOpeners, before) || slices.ContainsFunc(commentOpeners, endsWith)
}
