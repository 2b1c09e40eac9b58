package builtin

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// This file reads SQL just far enough to tell which statements destroy data.

// unknownText is how shell.Word shows a part that cannot be known.
const unknownText = "…"

// harmInSQL says what the first destructive statement of a text does, or returns "".
func harmInSQL(text string) string {
	var (
		created  = map[string]bool{} // the tables that the text itself makes
		harm     string
		pending  string // the harm of the open transaction, which a ROLLBACK takes back
		isOpen   bool
		onTestDB bool
	)
	for _, words := range sqlStatements(text) {
		switch words[0] {
		case "begin", "start":
			isOpen = true
		case "rollback":
			if !slices.Contains(words, "to") {
				pending, isOpen = "", false
			}
		case "commit", "end":
			harm, isOpen = cmp.Or(harm, pending), false
		case "use", `\c`, `\connect`:
			onTestDB = isTestName(words[len(words)-1])
		case "create":
			if !slices.Contains(words, "exists") {
				created[nameAfter(words, "table")] = true
			}
		}
		does, target := harmOfStatement(words)
		switch {
		case onTestDB && does != dropsDatabase, target != "" && created[target]:
		case isOpen:
			pending = cmp.Or(pending, does)
		default:
			harm = cmp.Or(harm, does)
		}
	}
	return cmp.Or(harm, pending)
}

// holdsNoData are the things that can be dropped, and made again from the schema alone.
var holdsNoData = []string{
	"index", "view", "materialized", "trigger", "policy", "function", "procedure", "routine", "rule", "constraint",
	"default", "not", "foreign", "primary", "key", "check", "identity", "expression", "temporary", "temp",
	"publication", "subscription", "role", "user", "event", "statistics",
}

// harmOfStatement says what a statement does, and to which table if it names just one.
func harmOfStatement(words []string) (does, table string) {
	if words[0] == "with" {
		// The queries in front are in brackets, which sqlStatements leaves out.
		verb := slices.IndexFunc(words, func(word string) bool { return word == "delete" || word == "update" })
		if verb < 0 || slices.Contains(words[:verb], "select") || slices.Contains(words[:verb], "insert") {
			return "", ""
		}
		words = words[verb:]
	}
	if len(words) < 2 {
		return "", ""
	}
	switch words[0] {
	case "drop":
		return harmOfDrop(words)
	case "truncate":
		return "empties a table", onlyName(words[1:])
	case "delete":
		if !isNarrowed(words, 3) {
			return deletesRows, nameAfter(words, "from")
		}
	case "update":
		if slices.Contains(words, "set") && !isNarrowed(words, len(words)) {
			return "changes every row of a table", words[1]
		}
	case "alter":
		if words[1] == "table" && dropsColumn(words) {
			return "drops a column with its values", nameAfter(words, "table")
		}
	}
	return "", ""
}

func harmOfDrop(words []string) (does, table string) {
	kind := words[1]
	name := onlyName(words[2:])
	switch kind {
	case "database", "schema", "keyspace":
		if isTestName(name) {
			return "", ""
		}
		return dropsDatabase, ""
	case "table":
		return "drops a table", name
	case "type", "domain", "extension", "sequence":
		// Without CASCADE, the database refuses while a column needs it.
		if !slices.Contains(words, "cascade") {
			return "", ""
		}
	}
	if slices.Contains(holdsNoData, kind) {
		return "", ""
	}
	return "drops a part of a database", ""
}

// dropsRealDatabase reports a DROP DATABASE whose name is known, and is not a test's.
func dropsRealDatabase(text string) bool {
	return slices.ContainsFunc(sqlStatements(text), func(words []string) bool {
		if !startsWith(words, "drop database *") {
			return false
		}
		name := onlyName(words[2:])
		return !strings.Contains(name, unknownText) && !isTestName(name)
	})
}

func dropsColumn(words []string) bool {
	for i, word := range words[:len(words)-1] {
		if word == "drop" && !slices.Contains(holdsNoData, words[i+1]) {
			return true
		}
	}
	return false
}

// isNarrowed reports a DELETE or an UPDATE that picks its rows. From the word at an index on, unknown text may do so.
func isNarrowed(words []string, unknownFrom int) bool {
	where := slices.Index(words, "where")
	if where < 0 {
		tail := words[min(unknownFrom, len(words)):]
		return holdsAny(words, []string{"limit", "top", "join"}) || slices.Contains(tail, unknownText)
	}
	condition := strings.Join(words[where+1:], "")
	return condition != "1=1" && condition != "true" && condition != "1"
}

// nameAfter returns the word that follows a keyword, or "".
func nameAfter(words []string, keyword string) string {
	i := slices.Index(words, keyword)
	if i < 0 || i+1 == len(words) {
		return ""
	}
	return words[i+1]
}

// onlyName returns the name in "IF EXISTS name CASCADE", or "" for a list of several.
func onlyName(words []string) string {
	if slices.Contains(words, ",") {
		return ""
	}
	for _, word := range words {
		if !slices.Contains([]string{"if", "exists", "table", "only"}, word) {
			return word
		}
	}
	return ""
}

// sqlStatements splits a text into statements, each a list of at least one token, in lower case.
// It leaves out comments and what is in brackets, and shows a string as "'".
func sqlStatements(text string) [][]string {
	var statements [][]string
	var words []string
	depth := 0
	for text != "" {
		var token string
		token, text = nextSQLToken(text, len(words) == 0)
		// In a DO block or a batch, a statement may follow one of these words with no ";" between.
		destroys := slices.Contains([]string{"drop", "truncate", "delete", "update"}, token)
		opensBlock := destroys && slices.Equal(words, []string{"begin"})
		if opensBlock || token == "loop" {
			words = nil
		}
		switch {
		case token == "(":
			depth++
		case token == ")":
			depth = max(depth-1, 0)
		case token == ";" || token == "go":
			if len(words) > 0 {
				statements = append(statements, words)
			}
			words, depth = nil, 0
		case token != "" && token != "loop" && token != "do" && depth == 0:
			words = append(words, token)
		}
		// A client's own command, such as \c or .mode, ends with its line.
		isClientCommand := len(words) > 0 && strings.ContainsAny(words[0][:1], `\.`)
		if isClientCommand && strings.HasPrefix(strings.TrimLeft(text[:min(len(text), 8)], " \r"), "\n") {
			statements = append(statements, words)
			words = nil
		}
	}
	if len(words) > 0 {
		statements = append(statements, words)
	}
	return statements
}

// nextSQLToken cuts a token off a text that is not empty. The token is "" for a space or a comment.
func nextSQLToken(text string, startsStatement bool) (token, rest string) {
	switch first := text[0]; {
	case first <= ' ':
		return "", text[1:]
	case strings.HasPrefix(text, "--"), first == '#' && startsStatement:
		_, rest, _ = strings.Cut(text, "\n")
		return "", rest
	case strings.HasPrefix(text, "/*"):
		_, rest, _ = strings.Cut(text[2:], "*/")
		return "", rest
	case strings.HasPrefix(text, "$$"):
		// The body of a DO block runs at once. That of a function is only text.
		if startsStatement {
			return "", text[2:]
		}
		_, rest, _ = strings.Cut(text[2:], "$$")
		return "'", rest
	case first == '\'':
		_, rest, _ = strings.Cut(text[1:], "'")
		return "'", rest
	case first == '"' || first == '`':
		// The space keeps a quoted name, such as "where", from reading as a keyword.
		token, rest, _ = strings.Cut(text[1:], text[:1])
		return " " + strings.ToLower(token), rest
	}
	rest = strings.TrimLeftFunc(text, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(`_.\`+unknownText, r)
	})
	if len(rest) == len(text) {
		rest = text[1:]
	}
	return strings.ToLower(text[:len(text)-len(rest)]), rest
}
