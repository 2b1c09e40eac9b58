package builtin

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pirules/internal/substring"
)

// This file reads SQL just far enough to tell which statements destroy data.

// harmInSQL says what the first destructive statement of a text does, or returns "".
func harmInSQL(text string) string { return harmFromDatabase(text, false) }

// harmBeyondTestDatabase is harmInSQL for a client that starts in a test's database.
func harmBeyondTestDatabase(text string) string { return harmFromDatabase(text, true) }

func harmFromDatabase(text string, inTestDatabase bool) string {
	text = strings.ToLower(text)
	if !substring.Any(text, "drop", "truncate", "delete", "update") {
		return ""
	}
	harm := ""
	isUndoable := false // all the harm so far is in the open transaction
	for _, words := range sqlStatements(text) {
		switch words[0] {
		case "begin", "start":
			isUndoable = harm == ""
		case "rollback", "commit", "end":
			if isUndoable && words[0] == "rollback" && !slices.Contains(words, "to") {
				harm = ""
			}
			isUndoable = false
		case "use", `\c`, `\connect`:
			inTestDatabase = endsInTestName(words)
		}
		if !inTestDatabase || startsWith(words, "drop database") {
			harm = cmp.Or(harm, harmOfStatement(words))
		}
	}
	return harm
}

func harmOfStatement(words []string) string {
	if words[0] == "with" {
		// The queries in front are in brackets, which sqlStatements leaves out.
		isVerb := func(word string) bool { return slices.Contains([]string{"select", "insert", "update", "delete"}, word) }
		words = words[max(slices.IndexFunc(words, isVerb), 0):]
	}
	switch {
	case startsWithPhrase(words, []string{"drop database", "drop schema", "drop keyspace"}):
		if !endsInTestName(words) {
			return dropsDatabase
		}
	case startsWith(words, "drop table"):
		return "drops a table"
	case startsWithPhrase(words, []string{"drop", "alter table"}) && dropsData(words):
		return "drops a column, or another part of a database that holds data"
	case startsWith(words, "truncate *"), startsWith(words, "delete *") && !picksRows(words):
		return deletesRows
	case words[0] == "update" && slices.Contains(words, "set") && !picksRows(words):
		return "changes every row of a table"
	}
	return ""
}

// endsInTestName reports a statement that names one database, which is a test's.
func endsInTestName(words []string) bool {
	isOption := func(word string) bool { return word == "cascade" || word == "restrict" || word == "with" }
	words = slices.DeleteFunc(slices.Clone(words), isOption)
	return !slices.Contains(words, ",") && isTestName(strings.Trim(words[len(words)-1], "\"`"))
}

// holdsNoData are the things that can be dropped, and made again from the schema alone.
var holdsNoData = []string{
	"index", "view", "materialized", "trigger", "policy", "function", "procedure", "routine", "rule", "constraint",
	"default", "not", "foreign", "primary", "key", "check", "identity", "expression", "temporary", "temp",
	"publication", "subscription", "role", "user", "event", "statistics",
}

func dropsData(words []string) bool {
	// Without CASCADE, the database refuses to drop one of these while a column needs it.
	if startsWithPhrase(words, []string{"drop type", "drop domain", "drop extension", "drop sequence"}) {
		return slices.Contains(words, "cascade")
	}
	for i, next := range words[1:] {
		if words[i] == "drop" && !slices.Contains(holdsNoData, next) {
			return true
		}
	}
	return false
}

// picksRows reports a DELETE or an UPDATE that is not for all rows.
func picksRows(words []string) bool {
	where := slices.Index(words, "where")
	if where < 0 {
		return holdsAny(words, []string{"limit", "top", "join"})
	}
	return !slices.Contains([]string{"1=1", "true", "1"}, strings.Join(words[where+1:], ""))
}

// sqlToken matches the next piece of SQL in lower case. Its group is empty for a piece that says nothing.
var sqlToken = sync.OnceValue(func() *regexp.Regexp {
	const (
		comment       = `--.*|# .*|^#.*|/\*[\s\S]*?(?:\*/|\z)`
		text          = `'[^']*'|as\s+\$\$[\s\S]*?(?:\$\$|\z)` // a function's body is only text
		blockStart    = `do\s+\$\w*\$`                         // whereas that of a DO block runs at once
		clientCommand = `(?:\\|^[ \t]*\.)[^;\n]*`              // such as \c or .mode, which ends with its line
		name          = "\"[^\"]*\"|`[^`]*`|" + `[\pL\d_.` + unknownText + `]+`
	)
	return regexp.MustCompile(fmt.Sprintf(`(?m)%s|%s|%s|(%s|%s|[(),;=])`, comment, text, blockStart, clientCommand, name))
})

// sqlStatements splits a text into statements, each a list of at least one word. It leaves out what is in brackets.
func sqlStatements(text string) [][]string {
	var statements [][]string
	var words []string
	depth := 0
	for _, match := range sqlToken().FindAllStringSubmatch(text, -1) {
		switch token := strings.TrimSpace(match[1]); {
		case token == "":
		case token == "(":
			depth++
		case token == ")":
			depth = max(depth-1, 0)
		case token == ";", token == "go", token == "loop":
			statements = append(statements, words)
			words, depth = nil, 0
		case token == "begin", token[0] == '\\', token[0] == '.' && words == nil:
			// A statement may follow these with no ";" between.
			statements = append(statements, strings.Fields(token))
		case depth == 0:
			words = append(words, token)
		}
	}
	return slices.DeleteFunc(append(statements, words), func(words []string) bool { return words == nil })
}
