package builtin

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"pirules/internal/shell"
	"pirules/internal/substring"
)

// This file follows a secret from the command that reads it, through pipes, to where it ends up. Which filters hide
// the values of a .env file is judged roughly, since masking stands behind it.

// holdsSettings reports a file of NAME=value lines, whose names may be shown.
func holdsSettings(file string) bool {
	name := strings.ToLower(path.Base(file))
	likeDotenv := []string{".envrc", ".dev.vars", ".flaskenv", ".npmrc", ".pypirc", "credentials"}
	return isDotenvName(name) || slices.Contains(likeDotenv, name)
}

// textFilters print what they are given, or a part of it. Any other program is taken to use a secret, not to show it.
var textFilters = []string{
	"cat", "tac", "less", "more", "bat", "batcat", "nl", "view", "head", "tail", "tee", "echo", "printf", "xargs",
	"sort", "uniq", "cut", "tr", "rev", "column", "fold", "paste", "comm", "diff", "colordiff", "grep", "egrep",
	"fgrep", "zgrep", "rg", "ag", "ack", "sed", "gsed", "awk", "gawk", "mawk", "perl", "jq", "yq", "strings", "xxd",
	"od", "hexdump", "base64", "zcat", "gzip", "envsubst", "git", "openssl", "gunzip", "get-content", "gc", "type",
	"json.tool", "dd",
}

// senders pass what they are given to another machine.
var senders = []usage{
	{programs: []string{"curl", "wget", "http", "https", "xh", "nc", "ncat", "netcat", "socat", "telnet"}},
	{programs: []string{"mail", "mailx", "sendmail"}},
	{programs: forgePrograms, verbs: []string{"gist", "snippet", "issue", "pr", "mr", "release", "api"}},
	{programs: []string{"aws", "gcloud"}, tasks: []string{"s3 cp", "s3 mv", "storage cp"}, also: syncsToBucket},
	{programs: []string{"az"}, tasks: []string{"blob upload"}},
	{programs: []string{"gsutil", "rclone"}, verbs: []string{"cp", "copy", "copyto"}, also: syncsToBucket},
}

// follow returns where a secret that a command is given ends up.
func (t *secretTracker) follow(first *shell.Command, isSettings bool) leak {
	// A longer pipeline is taken to show what it is given, which keeps this linear.
	const maxFilters = 16

	command := first
	for range maxFilters {
		crossesToServer := !first.Remote && command.OverSSH()
		if runs(command, senders...) || crossesToServer {
			return toNetwork
		}
		if !slices.Contains(textFilters, command.Name()) || summarises(command) || isSettings && listsNames(command) {
			return ""
		}
		next, found := t.afterOutput(command, command == first && isSettings)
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
	// Up to twelve characters tell one key from another, and no more.
	{programs: []string{"head"}, options: "c|bytes=", with: []string{"bytes=[0-9]", "bytes=1[0-2]"}},
	{programs: []string{"cut"}, options: "b|c=", with: []string{"c=1-[0-9]", "c=1-1[0-2]"}},
	{programs: []string{"jq", "yq"}, options: "arg= argjson=", also: showsOnlyKeys},
	{programs: []string{"openssl"}, except: []string{"rsa", "ec", "dsa", "pkey", "pkcs8", "pkcs12", "base64", "enc"}},
	{programs: []string{"openssl"}, options: "-", with: []string{"pubout", "nokeys", "out"}},
	{programs: []string{"openssl"}, options: "-", with: []string{"noout"}, without: []string{"text"}},
	{programs: []string{"git"}, also: showsNoContent},
	{programs: []string{"dd"}, also: func(r run) bool { return strings.Contains(r.command.Source, " of=") }},
}

func summarises(command *shell.Command) bool {
	if grep := command.Grep(); grep != nil {
		return grep.Has("count", "quiet", "files-with-matches", "files-without-match")
	}
	return runs(command, summaries...)
}

func showsOnlyKeys(r run) bool {
	filter := r.Operand(0).String()
	last := strings.TrimSpace(filter[strings.LastIndexByte(filter, '|')+1:])
	last, _, _ = strings.Cut(strings.TrimSuffix(last, "[]"), "(")
	return slices.Contains([]string{"keys", "keys_unsorted", "length", "type", "has", "empty", "paths"}, last)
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

// nameListings print the names of settings, but not their values.
var nameListings = []usage{
	{programs: []string{"cut"}, options: "d|delimiter= f|fields=", with: []string{"delimiter=="}, also: cutsFirstField},
	{programs: []string{"awk", "gawk", "mawk"}, options: "F= v=", with: []string{"F==", "F=?=?"}, also: printsFirstField},
	{programs: []string{"sed", "gsed", "perl"}, also: replacesValues},
}

func listsNames(command *shell.Command) bool {
	if grep := command.Grep(); grep != nil {
		return matchesNames(grep) || picksPlainSettings(grep)
	}
	return runs(command, nameListings...)
}

func cutsFirstField(r run) bool { return r.isGiven("fields=1") && !r.Has("complement") }

func printsFirstField(r run) bool {
	_, printed, _ := strings.Cut(r.Operand(0).String(), "print")
	// A field behind a bracket, as in length($2), is only measured or tested.
	return strings.Contains(printed, "$1") && !substring.Any(strings.ReplaceAll(printed, "($", ""), "$0", "$2", "$NF")
}

// replacesValues reports a substitution such as s/=.*/=***/, which matches all that follows each "=".
func replacesValues(r run) bool {
	script := strings.NewReplacer(`\`, "", ")", "").Replace(shell.Join(r.args, " ").String())
	// s/KEY=.*// leaves the other lines as they are, unless a grep or -n drops them.
	isNarrowed := r.Has("n") || r.command.PipedFrom != nil && r.command.PipedFrom.Grep() != nil
	return slices.ContainsFunc([]string{"=.*", "=.+", "=..*", "=[^ ]*"}, func(value string) bool {
		name, replacement, found := strings.Cut(script, value)
		replaces := found && substring.Any(name, "s/", "s|", "s#") && !strings.Contains(replacement, "&")
		return replaces && (isNarrowed || strings.TrimRightFunc(name, unicode.IsUpper) == name)
	})
}

// matchesNames reports a "grep -o" whose matches end at the "=", or before it.
func matchesNames(grep *shell.Grep) bool {
	pattern := shell.Join(grep.Patterns, "|").String()
	pattern = strings.NewReplacer("[^=]", "A", "[^#=]", "A", "[^=#]", "A", "(?==)", "=").Replace(pattern)
	name, value, reachesEquals := strings.Cut(pattern, "=")
	staysInName := reachesEquals || !substring.Any(name, ".", "[^", `\S`)
	return grep.Has("only-matching") && staysInName && value == ""
}

// picksPlainSettings reports a grep for nothing but settings that are no secret, as in grep '^PORT=' .env.
func picksPlainSettings(grep *shell.Grep) bool {
	showsOthers := grep.Has("invert-match", "after-context", "before-context", "context")
	return !showsOthers && !slices.ContainsFunc(alternativesOf(grep), mayBeSecretSetting)
}

// alternativesOf returns the names in a pattern such as ^(PORT|HOST)=.
func alternativesOf(grep *shell.Grep) []string {
	names := strings.Split(shell.Join(grep.Patterns, "|").String(), "|")
	for i, name := range names {
		names[i] = strings.Trim(name, `^$()=\`)
	}
	return names
}
