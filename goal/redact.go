package goal

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

const (
	redacted = "[redacted]"
	// secretName is the end of the name of a variable, a field or a flag that holds a secret.
	secretName  = `(?:password|passwd|passphrase|secret|token|api[_-]?key|[_-]key|credentials?)`
	secretValue = `(?:"[^"]*"|'[^']*'|[^\s"',;&]+)`
)

// secretPatterns each match what leads up to a secret, as their first group, and then the secret.
var secretPatterns = []string{
	`()-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*-----|$)`,
	`(://[^\s/:@]*:)[^\s/@]+(@)`,
	`(?i)(authorization["']?\s*[:=]\s*["']?(?:basic |bearer |token )?)[^\s"']+`,
	`(?i)(\bbearer )[\w.~+/=-]*\d[\w.~+/=-]*`,
	`(?i)((?:` + secretName + `|[_-](?:pass|pwd|pw|auth|pat))=)` + secretValue,
	`(?i)(` + secretName + `"\s*:\s*)"[^"]*"`,
	`(?i)(--[\w-]*` + secretName + ` +)` + secretValue,
	`(?i)(` + secretName + `(?::| is)? +)[^\s"',;]*[a-z][^\s"',;]*\d[^\s"',;]*`,
	`(\b(?:mysql\w*|mariadb) [^;|&]*?-p|\bsshpass -p *|\bcurl [^;|&]*?(?:-u|--user) *["']?[^\s:]+:)[^\s"']+`,
	`(\bredis-cli\b[^;|&]*? (?:-a|--pass) +|\bsqlcmd\b[^;|&]*? -P *)` + secretValue,
	`(\b(?:(?:docker|podman|registry|az|oc|cf) login|mongo(?:sh|dump|restore)?)\b[^;|&]*? -p[ =]?)` + secretValue,
	`()\b(?:[sr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|AKIA|ASIA|AIza|eyJ)[\w.*-]{16,}`,
}

// compiled holds the patterns from their first use on. Most hooks never need them.
var compiled = sync.OnceValues(func() (secrets []*regexp.Regexp, longWord *regexp.Regexp) {
	for _, pattern := range secretPatterns {
		secrets = append(secrets, regexp.MustCompile(pattern))
	}
	return secrets, regexp.MustCompile(`[A-Za-z0-9+_-]{24,}`)
})

// Redact removes what looks like a secret from text that is kept or sent on. A provider's error may quote a key,
// and a check's command may set one.
func Redact(text string) string {
	if text == "" {
		return ""
	}
	secrets, longWord := compiled()
	for _, pattern := range secrets {
		text = pattern.ReplaceAllString(text, "${1}"+redacted+"${2}")
	}
	return longWord.ReplaceAllStringFunc(text, func(word string) string {
		if looksRandom(word) {
			return redacted
		}
		return word
	})
}

// looksRandom tells a generated key from a long name or a commit's id, by how often it changes between digits,
// small letters and capitals.
func looksRandom(word string) bool {
	mixed := strings.ContainsFunc(word, unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsDigit)
	const runOfOneKind = `[0-9]+|[A-Z]+|[^0-9A-Z]+`
	return mixed && 2*len(regexp.MustCompile(runOfOneKind).FindAllString(word, -1)) >= len(word)
}
