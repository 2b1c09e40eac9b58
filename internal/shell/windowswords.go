package shell

import "strings"

// windowsStatement is a simple command of PowerShell or cmd, with its variables expanded.
type windowsStatement struct {
	source    string
	variable  string // what it assigns to, without the "$"
	words     []Word
	isValue   bool // it starts with quoted text or a variable, which PowerShell does not run
	redirects []File
	end       string // the operator or bracket that follows it
}

// windowsScanner cuts a script into statements, one at a time since each may set a variable for the next.
type windowsScanner struct {
	*variables
	dialect Dialect
	rest    string
}

// take passes over a prefix, if it is next.
func (s *windowsScanner) take(prefix string) bool {
	rest, ok := strings.CutPrefix(s.rest, prefix)
	s.rest = rest
	return ok
}

// takeUntil returns the text up to a closing text, and passes over both.
func (s *windowsScanner) takeUntil(closing string) string {
	text, rest, _ := strings.Cut(s.rest, closing)
	s.rest = rest
	return text
}

func (s *windowsScanner) takeByte() string {
	text := s.rest[:min(1, len(s.rest))]
	s.rest = s.rest[len(text):]
	return text
}

// escape returns the character that quotes the next one.
func (s *windowsScanner) escape() string {
	if s.dialect == Cmd {
		return "^"
	}
	return "`"
}

// skipBlanks passes over spaces, comments and continued lines.
func (s *windowsScanner) skipBlanks() {
	for {
		s.rest = strings.TrimLeft(s.rest, " \t\r")
		switch {
		case s.take(s.escape() + "\n"), s.take(s.escape() + "\r\n"):
		case s.dialect == Cmd:
			return
		case s.take(","):
		case s.take("<#"):
			s.takeUntil("#>")
		case s.take("#"):
			comment, _, _ := strings.Cut(s.rest, "\n")
			s.rest = s.rest[len(comment):]
		default:
			return
		}
	}
}

func (s *windowsScanner) statement() windowsStatement {
	s.skipBlanks()
	start := s.rest
	var statement windowsStatement
	if s.dialect == PowerShell {
		statement.variable = s.takeAssignment()
		isCalled := !strings.HasPrefix(s.rest, "&&") && s.take("&")
		statement.isValue = !isCalled && startsWithAny(s.rest, `'"$@[`)
	}
	for s.spend(wordWork) {
		length := len(start) - len(s.rest)
		s.skipBlanks()
		if end, ok := s.takeEnd(); ok {
			statement.source, statement.end = Word{start[:length]}.String(), end
			break
		}
		if redirect, ok := s.takeRedirect(); ok {
			statement.redirects = append(statement.redirects, redirect)
		} else {
			statement.words = append(statement.words, s.word())
		}
	}
	return statement
}

// takeAssignment passes over "$name =", and returns the name.
func (s *windowsScanner) takeAssignment() string {
	start := s.rest
	if s.take("$") {
		name := s.takeName()
		s.skipBlanks()
		if s.take("=") || s.take("+=") {
			s.skipBlanks()
			return name
		}
	}
	s.rest = start
	return ""
}

// takeEnd passes over what ends a statement, if that is next.
func (s *windowsScanner) takeEnd() (string, bool) {
	ends := []string{"&&", "||", "|", "&", "\n", ";", "{", "}"}
	if s.dialect == Cmd {
		ends = []string{"&&", "||", "|", "&", "\n", "(", ")"}
	}
	for _, end := range ends {
		if s.take(end) {
			return end, true
		}
	}
	return "", s.rest == ""
}

// takeRedirect passes over a redirection such as "> file" or "2>&1", if that is next.
func (s *windowsScanner) takeRedirect() (File, bool) {
	start := s.rest
	if startsWithAny(s.rest, "123456*") {
		s.takeByte()
	}
	use := Overwrites
	switch {
	case s.take(">&"):
		s.takeByte()
		return File{}, true
	case s.take(">>"):
		use = Appends
	case !s.take(">"):
		s.rest = start
		return File{}, false
	}
	s.skipBlanks()
	return newFile(s.word(), use), true
}

func (s *windowsScanner) word() Word {
	ends := " \t\r\n|&>;,{}"
	if s.dialect == Cmd {
		ends = " \t\r\n|&>()"
	}
	var text strings.Builder
	for s.rest != "" && !startsWithAny(s.rest, ends) && s.err == nil {
		switch {
		case s.take(s.escape()):
			text.WriteString(s.takeByte())
		case s.take(`"`):
			text.WriteString(s.doubleQuoted())
		case s.dialect == Cmd:
			text.WriteString(s.expandOne())
		case s.take("@'"):
			text.WriteString(strings.TrimSpace(s.takeUntil("\n'@")))
		case s.take(`@"`):
			text.WriteString(strings.ReplaceAll(strings.TrimSpace(s.takeUntil("\n\"@")), "$", unknown))
		case s.take("'"):
			text.WriteString(s.takeUntil("'"))
			if strings.HasPrefix(s.rest, "'") {
				text.WriteString("'") // two quotes in a row stand for one
			}
		case s.take("("), s.take("@("), s.take("@{"):
			text.WriteString(s.skipGroup())
		case text.Len() == 0 && strings.HasPrefix(s.rest, "$"):
			text.WriteString(s.variableOrProperty())
		default:
			text.WriteString(s.expandOne())
		}
	}
	return Word{text.String()}
}

// variableOrProperty reads the variable that starts a word. With a property, as in $_.FullName, its value is unknown.
func (s *windowsScanner) variableOrProperty() string {
	value := s.expandOne()
	for s.take(".") {
		s.takeName()
		value = unknown
	}
	return value
}

func (s *windowsScanner) doubleQuoted() string {
	var text strings.Builder
	for s.rest != "" && s.err == nil && !s.take(`"`) {
		switch {
		case s.dialect == PowerShell && s.take("`n"):
			text.WriteString("\n")
		case s.dialect == PowerShell && s.take("`"):
			text.WriteString(s.takeByte())
		default:
			text.WriteString(s.expandOne())
		}
	}
	return text.String()
}

// skipGroup passes over an expression whose opening bracket has been taken. Its value is unknown.
func (s *windowsScanner) skipGroup() string {
	for depth := 1; depth > 0 && s.rest != ""; {
		switch c := s.takeByte(); c {
		case "(", "{":
			depth++
		case ")", "}":
			depth--
		case "'", `"`:
			s.takeUntil(c)
		}
	}
	return unknown
}
