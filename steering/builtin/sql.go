package builtin

import (
	"cmp"
	"slices"
	"strings"
)

// This file reads SQL just far enough to tell which statements destroy data.

// harmInSQL says what the first destructive statement of a text does, or returns "".
func harmInSQL(text string) string { return harmFromDatabase(text, false) }

// harmBeyondTestDatabase is harmInSQL for a client that starts in a test's database.
func harmBeyondTestDatabase(text string) string { return harmFromDatabase(text, true) }

func harmFromDatabase(text string, inTestDatabase bool) string {
	harm := ""
	isUndoable := false          // all the harm so far is in the open transaction
	created := map[string]bool{} // the tables that the text itself makes
	for _, words := range sqlStatements(strings.ToLower(text)) {
		switch words[0] {
		case "create":
			// After IF NOT EXISTS, the table may be an old one.
			if at := slices.Index(words, "table") + 1; at > 0 && at < len(words) && words[at] != "if" {
				created[words[at]] = true
			}
		case "drop", "truncate", "delete":
			isOnOneTable := (words[0] != "drop" || startsWith(words, "drop table")) && !slices.Contains(words, ",")
			if isOnOneTable && created[words[len(words)-1]] {
				continue
			}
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

// sqlStatements splits a text into statements, each a list of at least one word. It leaves out what is in brackets.
func sqlStatements(text string) [][]string {
	var statements [][]string
	var words []string
	depth := 0
	for text != "" {
		var token string
		token, text = nextSQLToken(text, words == nil)
		switch {
		case token == "", token[0] == '$', token == "do" && words == nil: // the body of a DO block runs at once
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

// sqlAsides open and close what is only text: comments, strings and the bodies of functions.
var sqlAsides = [][2]string{{"--", "\n"}, {"/*", "*/"}, {"'", "'"}, {"as $$", "$$"}, {"as\n$$", "$$"}}

// nextSQLToken cuts a token off a text that is not empty. The token is "" for a space or an aside.
func nextSQLToken(text string, startsStatement bool) (token, rest string) {
	for _, aside := range sqlAsides {
		if inside, opens := strings.CutPrefix(text, aside[0]); opens {
			_, rest, _ = strings.Cut(inside, aside[1])
			return "", rest
		}
	}
	switch first := text[:1]; {
	case startsStatement && first == "#":
		_, rest, _ = strings.Cut(text, "\n")
		return "", rest
	case startsStatement && (first == `\` || first == "."):
		// A client's own command, such as \c or .mode, ends with its line.
		rest = strings.TrimLeftFunc(text, func(r rune) bool { return r != '\n' && r != ';' })
	case first == `"` || first == "`":
		_, rest, _ = strings.Cut(text[1:], first)
	default:
		isInName := func(r rune) bool { return isNameRune(r) || strings.ContainsRune(".$"+unknownText, r) }
		rest = strings.TrimLeftFunc(text, isInName)
	}
	length := max(len(text)-len(rest), 1)
	return strings.TrimSpace(text[:length]), text[length:]
}
