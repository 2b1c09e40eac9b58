package glob

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"pirules/internal/substring"
)

// The limits on one glob. Within them, matching takes no noticeable time.
const (
	maxLength       = 1024
	maxAlternatives = 256
)

// problem is why a glob cannot be used. Its cause completes the sentence "the glob ...".
type problem struct{ cause, fix string }

func malformed(cause string) *problem {
	return &problem{cause, "balance its brackets and braces, or write it as several simple globs"}
}

// unsupported finds syntax that doublestar would take literally, and so never match.
// The text is the glob as written, without a leading "!".
func unsupported(written, text string) *problem {
	switch {
	case len(text) > maxLength:
		return &problem{fmt.Sprintf("is longer than the limit of %d bytes", maxLength), "split it into several globs"}
	case strings.TrimSpace(text) == "":
		return &problem{"is empty", `write the exclusion in quotes, as "!dist/**"`}
	case strings.ContainsRune(text, unicode.ReplacementChar):
		return &problem{"has a character that is not valid UTF-8", "save the file as UTF-8"}
	case strings.ContainsAny(text, "\"“”`") || text[0] == '\'':
		return &problem{"has a stray quote", "put each glob in one pair of straight quotes"}
	case hasPlaceholder(text):
		return &problem{"holds a template's placeholder", "replace it with the files that are meant, as in src/**"}
	case hasForeignSyntax(written, text):
		return &problem{
			"uses extglob, POSIX class, regular expression or variable syntax, which is not supported",
			"use braces, as in *.{ts,tsx}, and a separate !glob to exclude",
		}
	case leavesBase(text):
		return &problem{"points outside the folder that it applies to", "start it from that folder, as in src/**"}
	case hasBackslashSeparator(text):
		return &problem{"has a backslash", "separate folders with /"}
	}
	return nil
}

// hasPlaceholder reports {{PATTERNS}}, <your-glob> and the like. A template's repository really has folders such as
// {{cookiecutter.name}} and {{project}}, so a name in double braces counts only in capitals or as the whole glob.
func hasPlaceholder(text string) bool {
	_, closingAngle := FirstPair(text, '<', '>')
	if closingAngle >= 0 || strings.Contains(text, "{%") {
		return true
	}
	before, rest, opened := strings.Cut(text, "{{")
	name, after, closed := strings.Cut(rest, "}}")
	if !opened || !closed || substring.Any(name, "cookiecutter", ",") {
		return false
	}
	isWholeGlob := before == "" && after == ""
	return isWholeGlob || name == strings.ToUpper(name)
}

func hasForeignSyntax(written, text string) bool {
	isExtglob := substring.Any(written, "|", "+(", "?(", "/*(", ".*(", "@(", "!(")
	isUnbalanced := strings.Count(text, "(") != strings.Count(text, ")")
	endsLikeRegexp := strings.HasSuffix(text, "$") && strings.Contains(text, ".")
	return isExtglob || isUnbalanced || endsLikeRegexp || text[0] == '^' || substring.Any(text, "[[:", "${")
}

func leavesBase(text string) bool {
	hasDrive := len(text) > 2 && text[1] == ':'
	goesUp := strings.HasPrefix(text, "../") || strings.Contains(text, "/../")
	return hasDrive || goesUp || strings.HasPrefix(text, "~/")
}

// runTogether reports a semicolon in a glob without braces, or a space after what ends a glob: a slash, ** or an
// extension. Any other space is part of a name.
func runTogether(text string) bool {
	endsGlob := func(word string) bool {
		hasExtension := strings.IndexFunc(path.Ext(word), unicode.IsLetter) == 1
		return hasExtension || strings.HasSuffix(word, "/") || strings.HasSuffix(word, "**")
	}
	words := strings.Split(text, " ")
	return strings.Contains(text, ";") || slices.ContainsFunc(words[:len(words)-1], endsGlob)
}

// hasBackslashSeparator reports a backslash that escapes nothing special, as in src\api.
func hasBackslashSeparator(text string) bool {
	escapesNothing := func(after string) bool { return strings.IndexAny(after, "[](){}!, ") != 0 }
	return strings.Contains(text, `\`) && slices.ContainsFunc(strings.Split(text, `\`)[1:], escapesNothing)
}
