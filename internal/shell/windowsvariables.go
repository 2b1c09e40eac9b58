package shell

import (
	"strings"
	"unicode"
)

// expandOne returns the value of the variable that is next, or else the next byte.
func (s *windowsScanner) expandOne() string {
	var value Word
	switch {
	case s.dialect == Cmd && s.take("%"):
		value = s.cmdVariable()
	case s.dialect == Cmd:
		return s.takeByte()
	case s.take("$("):
		return s.skipGroup()
	case s.take("${"):
		value = s.powerShellVariable(s.takeUntil("}"))
	case s.take("$"):
		value = s.powerShellVariable(s.takeName())
	default:
		return s.takeByte()
	}
	s.spendCopy(len(value.text))
	return value.text
}

// takeName passes over a variable's name, such as "dir" or "env:TEMP".
func (s *windowsScanner) takeName() string {
	start := s.rest
	if _, ok := environmentName(s.rest); ok {
		s.rest = s.rest[len("env:"):]
	}
	s.rest = strings.TrimLeftFunc(s.rest, func(c rune) bool {
		return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c)
	})
	return start[:len(start)-len(s.rest)]
}

// environmentName returns the NAME of PowerShell's env:NAME.
func environmentName(name string) (string, bool) {
	const prefix = "env:"
	if len(name) <= len(prefix) || !strings.EqualFold(name[:len(prefix)], prefix) {
		return "", false
	}
	return name[len(prefix):], true
}

func (s *windowsScanner) powerShellVariable(name string) Word {
	if inEnvironment, ok := environmentName(name); ok {
		return s.environmentValue(inEnvironment)
	}
	name = strings.ToLower(name)
	switch name {
	case "":
		return Text("$")
	case "home":
		return s.value("HOME")
	case "pwd":
		return s.dir()
	case "null":
		return Text("/dev/null")
	case "true", "false":
		return Text(name)
	}
	values, _ := s.own("$" + name)
	if len(values) == 0 {
		return Unknown() // a loop or the user's profile may have set it
	}
	return values[0]
}

// cmdVariable reads %NAME% after its first percent sign.
func (s *windowsScanner) cmdVariable() Word {
	name := s.takeName()
	if name == "" || !s.take("%") {
		return Unknown() // the variable of a "for" loop
	}
	if strings.EqualFold(name, "cd") {
		return s.dir()
	}
	return s.environmentValue(name)
}

// environmentValue looks a variable up as Windows does, in any letter case.
func (s *windowsScanner) environmentValue(name string) Word {
	upper := strings.ToUpper(name)
	switch {
	case upper == "USERPROFILE":
		return s.value("HOME")
	case len(s.get(name)) > 0:
		return s.value(name)
	}
	return s.value(upper)
}
