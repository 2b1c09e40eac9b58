package shell

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
)

// This file cuts PowerShell and cmd into statements and words.

// windowsSyntax is how one of the two is spelt. In each pattern the first alternative that matches counts, and the
// name of its group says what it is.
type windowsSyntax struct {
	token     *regexp.Regexp // what a script starts with
	expansion *regexp.Regexp // what is replaced in a token of the kind "text"
}

// \x60 is the backtick, which is PowerShell's backslash.
var powerShellSyntax = sync.OnceValue(func() windowsSyntax {
	const token = `(?P<blank>[ \t\r]+|\x60\r?\n|<#.*?(?:#>|$)|#[^\n]*)` +
		`|(?P<end>&&|\|\||[|&;{}\n]|$)` +
		`|(?P<redirect>[1-6*]?>(?:>|&\d)?)` +
		`|(?P<assignment>\$[\w:]+) *\+?=` +
		`|(?P<property>\$\w+(?:\.\w+)+)` +
		`|(?P<group>[$@]?\(|@\{)` +
		`|(?P<verbatim>,)\s*` +
		`|'(?P<verbatim>(?:''|[^'])*)'?` +
		`|@'\s*(?P<verbatim>.*?)(?:\r?\n'@|$)` +
		`|"(?P<text>(?:\x60.|[^"])*)"?` +
		`|@"\s*(?P<text>.*?)(?:\r?\n"@|$)` +
		`|(?P<text>(?:\x60.|[$@]\{[\w:]*\}|[^ \t\r\n|&;{}>(,'"])+)`
	const expansion = `\x60(?P<newline>n)|\x60(?P<escaped>.)|\$\{?(?P<variable>(?i:env:)?\w+)\}?|\$(?:\([^)]*\)?)?`
	return newWindowsSyntax(token, expansion)
})

var cmdSyntax = sync.OnceValue(func() windowsSyntax {
	const token = `(?P<blank>[ \t\r]+|\^\r?\n)` +
		`|(?P<end>&&|\|\||[|&()\n]|$)` +
		`|(?P<prefix>@)` +
		`|(?P<condition>(?i:if +(?:not +)?exist) +(?:"[^"]*"|\S+))` +
		`|(?P<redirect>[12]?>(?:>|&\d)?)` +
		`|\^(?P<verbatim>.?)` +
		`|"(?P<text>[^"]*)"?` +
		`|(?P<text>[^ \t\r\n|&()>^"]+)`
	// With no second percent sign, it is the variable of a "for" loop.
	return newWindowsSyntax(token, `%(?P<environment>\w+)%|%\w*`)
})

func newWindowsSyntax(token, expansion string) windowsSyntax {
	return windowsSyntax{regexp.MustCompile(`(?s)^(?:` + token + `)`), regexp.MustCompile(`(?s)` + expansion)}
}

// firstGroup returns the name and the text of the group that a match has, and the match's length.
func firstGroup(pattern *regexp.Regexp, text string) (name, inner string, length int) {
	bounds := pattern.FindStringSubmatchIndex(text)
	for i, name := range pattern.SubexpNames() {
		if name != "" && bounds[2*i] >= 0 {
			return name, text[bounds[2*i]:bounds[2*i+1]], bounds[1]
		}
	}
	return "", "", bounds[1]
}

// windowsStatement is a simple command of PowerShell or cmd, with its variables expanded.
type windowsStatement struct {
	source    string
	variable  string // what it assigns to, as in "$name"
	words     []Word
	isValue   bool // it starts with quoted text or a variable, which PowerShell does not run
	isGuarded bool // it follows cmd's "if exist name"
	redirects []File
	end       string // the operator or bracket that follows it
}

// peek returns the kind of the next token, its text without quotes, and its length.
func (w *windowsShell) peek() (kind, text string, length int) { return firstGroup(w.token, w.rest) }

// takeStatement passes over the next statement. They are read one at a time, since each may set a variable.
func (w *windowsShell) takeStatement() windowsStatement {
	var statement windowsStatement
	start := w.rest
	runsAnyWord := w.dialect == Cmd
	var redirection Use // of the next word
	for {
		w.spend(partWork)
		kind, text, length := w.peek()
		isFirst := len(statement.words) == 0
		switch {
		case kind == "blank", kind == "prefix" && isFirst:
		case kind == "condition" && isFirst:
			statement.isGuarded = true
		case kind == "assignment" && isFirst:
			statement.variable = text
		case kind == "end" && text == "&" && isFirst:
			runsAnyWord = true // PowerShell's call operator
		case kind == "end":
			statement.source = Word{strings.TrimSpace(start[:len(start)-len(w.rest)])}.String()
			statement.end, w.rest = text, w.rest[length:]
			return statement
		case kind == "redirect" && strings.HasSuffix(text, ">>"):
			redirection = Appends
		case kind == "redirect" && strings.HasSuffix(text, ">"):
			redirection = Overwrites
		case kind == "redirect": // 2>&1
		case redirection != 0:
			statement.redirects = append(statement.redirects, newFile(w.path(w.takeWord()), redirection))
			redirection = 0
			continue
		default:
			if isFirst {
				statement.isValue = !runsAnyWord && startsWithAny(w.rest, `'"$@[`)
			}
			statement.words = append(statement.words, w.takeWord())
			continue
		}
		w.rest = w.rest[length:]
	}
}

// takeWord passes over a word. A list, as in "a, b", is one word with commas.
func (w *windowsShell) takeWord() Word {
	var word strings.Builder
	for {
		w.spend(partWork)
		kind, text, length := w.peek()
		if kind == "blank" || kind == "end" || kind == "redirect" {
			break
		}
		w.rest = w.rest[length:]
		switch kind {
		case "verbatim", "prefix":
			word.WriteString(strings.ReplaceAll(text, "''", "'"))
		case "text":
			word.WriteString(w.expansion.ReplaceAllStringFunc(text, w.expand))
		case "group":
			w.skipGroup()
			word.WriteString(unknown)
		default:
			word.WriteString(unknown)
		}
	}
	return Word{word.String()}
}

// skipGroup passes over an expression whose opening bracket has been taken.
func (w *windowsShell) skipGroup() {
	for depth := 1; depth > 0 && w.rest != ""; {
		next := w.rest[:1]
		w.rest = w.rest[1:]
		switch next {
		case "(", "{":
			depth++
		case ")", "}":
			depth--
		case "'", `"`:
			_, w.rest, _ = strings.Cut(w.rest, next)
		}
	}
}

// expand returns what a variable or an escaped character stands for.
func (w *windowsShell) expand(written string) string {
	value := Unknown()
	switch kind, text, _ := firstGroup(w.expansion, written); kind {
	case "newline":
		return "\n"
	case "escaped":
		return text
	case "environment":
		value = w.variable("$env:" + text)
	case "variable":
		value = w.variable("$" + text)
	}
	w.spendCopy(len(value.text))
	return value.text
}

// variable looks up "$name" or "$env:NAME", in any letter case.
func (w *windowsShell) variable(written string) Word {
	name := strings.ToLower(written)
	switch name {
	case "$home", "$env:userprofile":
		return w.value("HOME")
	case "$pwd", "$env:cd":
		return w.dir()
	case "$null":
		return Text("/dev/null")
	case "$true", "$false":
		return Text(name[1:])
	}
	if _, inEnvironment, ok := strings.Cut(written, ":"); ok {
		return w.first(inEnvironment, w.value(strings.ToUpper(inEnvironment)))
	}
	values, _ := w.own(name)
	return cmp.Or(Join(values, ""), Unknown()) // a loop or the user's profile may have set it
}
