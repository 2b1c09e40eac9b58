package builtin

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pirules/internal/shell"
)

// This file follows a secret from the command that reads it, through pipes, to where it ends up.

// format is how a secret is written.
type format int

const (
	opaque   format = iota // a key, a token, or JSON
	settings               // lines of NAME=value, whose names may be shown
)

func formatOf(file string) format {
	name := strings.ToLower(path.Base(file))
	likeDotenv := []string{".envrc", ".dev.vars", ".flaskenv", ".npmrc", ".pypirc", "credentials"}
	if isDotenvName(name) || slices.Contains(likeDotenv, name) {
		return settings
	}
	return opaque
}

// textFilters print what they are given, or a part of it. Any other program is taken to use a secret, not to show it.
var textFilters = []string{
	"cat", "tac", "less", "more", "bat", "batcat", "nl", "view", "head", "tail", "tee", "echo", "printf", "xargs",
	"sort", "uniq", "cut", "tr", "rev", "column", "fold", "paste", "comm", "diff", "colordiff", "grep", "egrep",
	"fgrep", "zgrep", "rg", "ag", "ack", "sed", "gsed", "awk", "gawk", "mawk", "perl", "jq", "yq", "strings", "xxd",
	"od", "hexdump", "base64", "zcat", "gzip", "dd", "envsubst", "git", "openssl", "gunzip", "get-content", "gc",
	"type", "json.tool",
}

// senders pass what they are given to another machine.
var senders = []usage{
	{
		programs: []string{
			"curl", "wget", "http", "https", "xh", "nc", "ncat", "netcat", "socat", "telnet", "mail", "mailx",
			"sendmail",
		},
	},
	{programs: forgePrograms, verbs: []string{"gist", "snippet", "issue", "pr", "mr", "release", "api"}},
	{
		programs: []string{"aws", "gcloud", "az"},
		options:  "f|file=",
		tasks:    []string{"s3 cp", "s3 mv", "storage cp", "blob upload"},
		also:     isUpload,
	},
	{programs: []string{"gsutil", "rclone"}, verbs: []string{"cp", "copy", "copyto"}, also: isUpload},
}

// isUpload tells a copy to a bucket from one out of it.
func isUpload(r run) bool { return r.Has("file") || syncsToBucket(r) }

// follow returns where a secret that a command is given ends up.
func (t *secretTracker) follow(first *shell.Command, kind format) leak {
	// A longer pipeline is taken to show what it is given, which keeps this linear.
	const maxFilters = 16

	command := first
	for range maxFilters {
		crossesToServer := !first.Remote && command.OverSSH()
		if runs(command, senders...) || crossesToServer {
			return toNetwork
		}
		if !slices.Contains(textFilters, command.Name()) || hidesValues(command, kind) {
			return ""
		}
		next, found := t.afterOutput(command, command == first && kind == settings)
		if next == nil {
			return found
		}
		command = next
	}
	return toModel
}

// afterOutput returns the command that gets a secret which another prints, or else where the secret ends up.
func (t *secretTracker) afterOutput(command *shell.Command, isWholeFile bool) (*shell.Command, leak) {
	output := command.Output()
	switch output.Kind {
	case shell.Shown:
		return nil, toModel
	case shell.Saved:
		return nil, t.leakOfSaving(output.File)
	case shell.Piped:
		return output.To, ""
	case shell.Captured:
		// One value in an argument, as in curl -H "Authorization: $(...)", is used as it is meant to be.
		printers := []string{"echo", "printf", "cat", "diff", "comm"}
		isPrinted := output.To != nil && slices.Contains(printers, output.To.Name())
		passesAll := isWholeFile && command.Name() == "cat"
		if isPrinted || passesAll {
			return output.To, ""
		}
	}
	return nil, ""
}

// summaries print something about their input, but no value from it.
var summaries = []usage{
	{programs: []string{"diff"}, with: []string{"q", "brief"}},
	{programs: []string{"head", "cut"}, options: "c|b|bytes|characters= n= d= f=", also: showsOnlyAStart},
	{programs: []string{"jq", "yq"}, options: "arg= argjson=", also: showsOnlyKeys},
	{programs: []string{"openssl"}, options: "- in= out= key= inkey=", also: keepsKeyUnseen},
	{programs: []string{"git"}, also: showsNoContent},
	{programs: []string{"dd"}, also: writesToFile},
}

// nameListings print the names of settings, but not their values.
var nameListings = []usage{
	{
		programs: []string{"cut"},
		options:  "d|delimiter= f|fields= c|b|characters=",
		without:  []string{"complement"},
		also:     cutsNames,
	},
	{programs: []string{"awk", "gawk", "mawk"}, options: "F= v=", also: printsNames},
	{programs: []string{"sed", "gsed", "perl"}, options: "e|expression=", also: masksValues},
}

func hidesValues(command *shell.Command, kind format) bool {
	if grep := command.Grep(); grep != nil {
		summarises := grep.Has("count", "quiet", "files-with-matches", "files-without-match")
		return summarises || kind == settings && (matchesNames(grep) || picksPlainSettings(grep))
	}
	return runs(command, summaries...) || kind == settings && runs(command, nameListings...)
}

// showsOnlyAStart reports "head -c 8" and "cut -c1-8", which tell one key from another and no more.
func showsOnlyAStart(r run) bool {
	const harmlessLength = 12

	return slices.ContainsFunc(r.Values("characters"), func(amount shell.Word) bool {
		length, err := strconv.Atoi(strings.TrimPrefix(amount.String(), "1-"))
		return err == nil && length >= 0 && length <= harmlessLength
	})
}

func showsOnlyKeys(r run) bool {
	filter := r.Operand(0).String()
	last := strings.TrimSpace(filter[strings.LastIndexByte(filter, '|')+1:])
	last, _, _ = strings.Cut(strings.TrimSuffix(last, "[]"), "(")
	return slices.Contains([]string{"keys", "keys_unsorted", "length", "type", "has", "empty", "paths"}, last)
}

func keepsKeyUnseen(r run) bool {
	printsKey := r.Operand(0).Is("rsa", "ec", "dsa", "pkey", "pkcs8", "pkcs12", "base64", "enc")
	if !printsKey || r.Has("pubout", "nokeys", "out") {
		return true
	}
	return r.Has("noout") && !r.Has("text")
}

func showsNoContent(r run) bool {
	git := r.command.Git()
	switch {
	case git == nil:
		return true
	case git.Name == "cat-file":
		return git.Has("e", "s", "t")
	case git.Has("p", "u", "patch", "L"):
		return false
	}
	return git.Name == "log" || git.Has("stat", "numstat", "shortstat", "name-only", "name-status", "quiet", "summary")
}

func writesToFile(r run) bool {
	return slices.ContainsFunc(r.Operands, func(operand shell.Word) bool {
		return strings.HasPrefix(operand.KnownPrefix(), "of=")
	})
}

func cutsNames(r run) bool {
	return shell.Join(r.Values("delimiter"), "").Is("=") && shell.Join(r.Values("fields"), "").Is("1")
}

// printsNames reports an awk that splits at "=", and prints the first field but no other.
func printsNames(r run) bool {
	program := r.Operand(0).String()
	_, printed, _ := strings.Cut(program, "print")
	printed = strings.NewReplacer("length($2)", "", "length($0)", "", "($2", "").Replace(printed)
	splitsAtEquals := shell.Join(r.Values("F"), "").Is("=", "[=]")
	names := strings.Count(printed, "$1")
	return splitsAtEquals && names > 0 && names == strings.Count(printed, "$")
}

// masksValues reports a substitution such as s/=.*/=***/, which replaces all that follows each "=".
func masksValues(r run) bool {
	scripts := r.Values("expression")
	if len(scripts) == 0 {
		scripts = []shell.Word{r.Operand(0)}
	}
	isNarrowed := r.command.PipedFrom != nil && r.command.PipedFrom.Grep() != nil
	for script := range strings.SplitSeq(shell.Join(scripts, ";").String(), ";") {
		script = strings.TrimSpace(script)
		if len(script) < 2 || script[0] != 's' {
			continue
		}
		pattern, replacement, _ := strings.Cut(script[2:], script[1:2])
		name, masks := cutValuePattern(pattern)
		// s/KEY=.*// leaves the other lines as they are, unless a grep or -n drops them.
		coversAll := !hasLiteralLetter(name) || isNarrowed || r.Has("n")
		if masks && coversAll && !strings.Contains(replacement, "&") {
			return true
		}
	}
	return false
}

// cutValuePattern returns what a regular expression has before an ending that matches "=" and the whole value,
// without capturing the value.
func cutValuePattern(pattern string) (name string, found bool) {
	pattern = strings.TrimSuffix(pattern, "$")
	for _, value := range []string{`[^ ]*`, `..*`, `.*`, `.+`, `.\+`} {
		rest, ok := strings.CutSuffix(pattern, value)
		if ok {
			return strings.CutSuffix(strings.TrimRight(rest, `\)`), "=")
		}
	}
	return "", false
}

// hasLiteralLetter reports a capital letter that a regular expression has outside its brackets.
func hasLiteralLetter(pattern string) bool {
	for part := range strings.SplitSeq(pattern, "]") {
		outside, _, _ := strings.Cut(part, "[")
		if strings.ContainsFunc(outside, unicode.IsUpper) {
			return true
		}
	}
	return false
}

// matchesNames reports a "grep -o" whose matches end at the "=", or before it.
func matchesNames(grep *shell.Grep) bool {
	if !grep.Has("only-matching") {
		return false
	}
	pattern := shell.Join(grep.Patterns, "|").String()
	pattern = strings.NewReplacer("[^=]", "A", "[^#=]", "A", "[^=#]", "A", "(?==)", "=").Replace(pattern)
	_, value, reachesEquals := strings.Cut(pattern, "=")
	if reachesEquals {
		return value == ""
	}
	return !strings.Contains(pattern, ".") && !strings.Contains(pattern, "[^") && !strings.Contains(pattern, `\S`)
}

// plainSettingWords end the name of a setting that is no secret, such as DB_HOST.
var plainSettingWords = []string{"port", "host", "env", "region", "debug", "level", "mode", "provider", "model"}

// picksPlainSettings reports a grep for nothing but such settings, as in grep '^PORT=' .env.
func picksPlainSettings(grep *shell.Grep) bool {
	showsOthers := grep.Has("invert-match", "after-context", "before-context", "context")
	mayBeSecret := func(name string) bool { return !isPlainSetting(name) }
	return !showsOthers && !slices.ContainsFunc(alternativesOf(grep), mayBeSecret)
}

func isPlainSetting(name string) bool {
	// Unlike a database's or a webhook's, these addresses hold no password. BASE_URL alone would match DATABASE_URL.
	addresses := []string{"_BASE_URL", "API_URL", "APP_URL", "SITE_URL", "PUBLIC_URL", "FRONTEND_URL", "BACKEND_URL"}
	if slices.ContainsFunc(addresses, func(ending string) bool { return strings.HasSuffix(name, ending) }) {
		return true
	}
	words := wordsOf(name)
	return len(words) > 0 && slices.Contains(plainSettingWords, words[len(words)-1])
}

// alternativesOf returns the names in a pattern such as ^(PORT|HOST)=.
func alternativesOf(grep *shell.Grep) []string {
	names := strings.Split(shell.Join(grep.Patterns, "|").String(), "|")
	for i, name := range names {
		names[i] = strings.Trim(name, `^$()=\`)
	}
	return names
}
