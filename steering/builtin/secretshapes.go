package builtin

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"pirules/internal/substring"
)

// This file tells by a variable's name and value whether it is a secret. Only what plainly is one may be masked:
// to mask anything else would corrupt what the model reads.

// The words of a variable's name.
var (
	secretWords = []string{"secret", "token", "password", "passwd", "pgpassword", "apikey", "authtoken", "pat"}
	// secretKeyWords make a secret of a name that ends in "key".
	secretKeyWords = []string{"api", "secret", "private", "access", "master", "encryption", "signing", "service"}
	// shortWords are taken for "password" only at the end of a longer name, as in DB_PASS. PWD is a folder.
	shortWords = []string{"pass", "pw", "pwd", "passphrase"}
	// doubtfulWords also name much that is no secret, as in CACHE_KEY. So do the others in front of a name's last word.
	doubtfulWords = []string{
		"key", "keys", "accountkey", "sharedaccesskey", "salt", "pepper", "auth", "credential", "credentials", "bearer",
	}
	// aboutWords end the name of a setting that only says something about a secret, as in TOKEN_FILE.
	aboutWords = []string{"id", "name", "user", "username", "file", "path", "dir", "sock", "domain", "arn", "algorithm"}
	// plainWords end the name of a setting that is no secret.
	plainWords = []string{"port", "host", "env", "region", "debug", "level", "mode", "provider", "model"}
)

// placeholderWords show that a phrase waits for a secret, or stands in for one.
var placeholderWords = []string{
	"your", "here", "change", "changeme", "replace", "example", "placeholder", "dummy", "test", "dev", "development",
	"local",
}

// isSecretVariable reports a name such as STRIPE_SECRET_KEY or GH_TOKEN. Scripts' own variables are in lower case.
func isSecretVariable(name string) bool {
	words := wordsOf(name)
	if name != strings.ToUpper(name) || slices.Contains(words, "public") {
		return false
	}
	return endsIn(words, secretWords) || endsIn(words, []string{"key"}) && holdsAny(words, secretKeyWords)
}

// mayBeSecretSetting reports any name but one such as DB_HOST.
func mayBeSecretSetting(name string) bool {
	// Unlike a database's or a webhook's, these addresses hold no password. BASE_URL alone would match DATABASE_URL.
	addresses := []string{"_BASE_URL", "API_URL", "APP_URL", "SITE_URL", "PUBLIC_URL", "FRONTEND_URL", "BACKEND_URL"}
	isAddress := slices.ContainsFunc(addresses, func(ending string) bool { return strings.HasSuffix(name, ending) })
	return !isAddress && !endsIn(wordsOf(name), plainWords)
}

func endsIn(words, last []string) bool { return holdsAny(words[max(len(words)-1, 0):], last) }

// secretParts returns what is secret in a variable's value: all of it, a part, or nothing.
func secretParts(name, value string) []string {
	words := wordsOf(name)
	if !isVariableName(name) {
		return nil
	}
	if strings.Contains(value, "PRIVATE KEY-----") {
		// Its lines are masked one by one, since programs print the breaks between them in many ways.
		lines := strings.Fields(strings.ReplaceAll(value, `\n`, "\n"))
		isFrame := func(line string) bool { return !isRandom(line) || strings.Contains(line, "-----") }
		return slices.DeleteFunc(lines, isFrame)
	}
	if strings.Contains(value, ";") && slices.Contains(words, "connection") {
		var parts []string // of a connection string
		for setting := range strings.SplitSeq(value, ";") {
			key, text, _ := strings.Cut(strings.TrimSpace(setting), "=")
			parts = append(parts, secretParts("db_"+key, text)...)
		}
		return parts
	}
	isPassword := isSecretVariable(strings.ToUpper(name)) || endsIn(words, shortWords) && len(words) > 1
	isKey := holdsAny(words, secretWords) || holdsAny(words, doubtfulWords)
	switch _, address, isURL := strings.Cut(value, "://"); {
	case isURL && slices.Contains(words, "webhook"):
		value, isKey = path.Base(address), true
	case isURL:
		login := address[:max(strings.LastIndexByte(address, '@'), 0)]
		_, value, isPassword = strings.Cut(login, ":")
	case endsIn(words, aboutWords), holdsAny(words, []string{"public", "publishable"}):
		return nil
	}
	isUnfilled := substring.Any(strings.ToLower(value), "${", "$(", "xxxx", "****", "...")
	isSecret := isPassword && isUncommon(value) || isKey && isRandom(value)
	if isUnfilled || !isSecret {
		return nil
	}
	return []string{value}
}

func isVariableName(name string) bool { return name != "" && strings.TrimFunc(name, isNameRune) == "" }

func isNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// isRandom reports a value that a program has made up, such as a key.
func isRandom(value string) bool {
	isFile := strings.Contains(value, "/") && strings.Contains(value, ".")
	mayBeCamelCase := len(value) < 24 && !strings.ContainsFunc(value, unicode.IsDigit)
	return len(value) >= 16 && !isPhrase(value) && !isFile && !mayBeCamelCase
}

// isUncommon reports a password that is unlikely to stand in any text for another reason, as "postgres" does.
func isUncommon(value string) bool {
	switch {
	case !isPhrase(value):
		return len(value) >= 8
	case strings.Contains(value, "/"):
		return false // a path
	case strings.ContainsFunc(value, unicode.IsDigit):
		return len(value) >= 12
	}
	return len(value) >= 20 && !holdsAny(wordsOf(strings.Trim(value, "<>")), placeholderWords)
}

// isPhrase reports a value of words and numbers, such as shop_development or Redis6.
func isPhrase(value string) bool {
	const longestWord = 15

	separates := func(r rune) bool { return strings.ContainsRune("-_.:/~,$<> ", r) }
	for word := range strings.FieldsFuncSeq(value, separates) {
		letters := strings.TrimRightFunc(word, unicode.IsDigit)
		isCapitals := strings.TrimFunc(letters, unicode.IsUpper) == ""
		isLowerCase := len(strings.TrimRightFunc(letters, unicode.IsLower)) <= 1 // but for its first letter
		if len(word) > longestWord || !isCapitals && !isLowerCase {
			return false
		}
	}
	return true
}
