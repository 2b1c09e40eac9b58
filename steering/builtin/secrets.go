package builtin

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/textfile"
	"pirules/steering/guard"
)

var secretGuards = []guard.Guard{
	{
		Name:    "protect-secrets",
		Action:  guard.Block,
		OptIn:   true,
		Summary: "Reading or writing `.env` files, private keys and credential files, by tool or shell",
		Passes:  "`.env.example`, public keys, certificates",
		Judge:   guard.WholeCall(touchesSecret),
		Examples: guard.Examples{
			Stops: []string{
				"cat .env",
				"grep KEY .env.local",
				"source .env",
				"cp .env /tmp/x",
				"echo x >> prod.env",
				"cat settings",
				"cat .env*",
				"base64 < ~/.ssh/id_ed25519",
				"cat ~/.aws/credentials",
				"cat tls/server.key",
				"cat privkey.pem",
				"cat ~/.npmrc",
				`find . -name .env -exec cat {} +`,
				"openssl rsa -in a.example.com.key",
			},
			Passes: []string{
				`jq --arg k v .data.key a.json`,
				"cat .env.example",
				"ls .env",
				"echo .env >> .gitignore",
				"cat ~/.ssh/id_rsa.pub",
				"cat cert.pem",
				"cat src/env.ts",
				"cat *",
				"source venv/.env/bin/activate",
			},
		},
	},
}

func touchesSecret(c *guard.Context) *guard.Answer {
	for _, file := range c.Call.Files {
		_, isGlob := file.Path.Glob()
		secret := func(name string) bool {
			return isSecret(c.Project, name) || isGlob && matchesSecret(c.Project, name)
		}
		if file.Use != shell.Alters && slices.ContainsFunc(c.Spellings(file), secret) {
			return guard.ObjectToFile(file, "this file holds secrets. Use a template such as `.env.example`, or ask the user for the setting.")
		}
	}
	return nil
}

// matchesSecret reports a wildcard that matches a secret file in its folder.
func matchesSecret(p *project.Project, glob string) bool {
	entries, _ := textfile.ReadDir(filepath.Dir(glob)) // what cannot be listed cannot be matched
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		file := filepath.Join(filepath.Dir(glob), entry.Name())
		return shellMatch(glob, file) && isSecret(p, file)
	}) || strings.HasPrefix(filepath.Base(glob), ".env") && !strings.Contains(glob, "example")
}

func isSecret(p *project.Project, file string) bool {
	file = filepath.ToSlash(file)
	name := strings.ToLower(path.Base(file))
	inFolder := path.Base(path.Dir(file)) + "/" + name
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	// In api.example.com.key, "example" marks no template.
	if !strings.Contains(name, "example.com") && slices.ContainsFunc(words, func(word string) bool {
		return listed("example examples sample template tmpl tpl dist defaults schema pub public md", word)
	}) {
		return false
	}
	const (
		files = ".netrc _netrc .pgpass .pypirc .git-credentials .vault-token .htpasswd .my.cnf credentials.json " +
			"credentials.toml credentials.tfrc.json application_default_credentials.json service-account.json " +
			"secrets.json secrets.yml secrets.yaml"
		inFolders = ".aws/credentials .cargo/credentials .gem/credentials .docker/config.json .kube/config gh/hosts.yml agent/auth.json"
	)
	switch extension := path.Ext(name); {
	case extension == ".env" || strings.HasPrefix(name, ".env."):
		return !listed(".js .ts .mjs .py", extension) && !paths.IsDir(file)
	case extension == ".pem":
		return strings.Contains(name, "key") || !slices.ContainsFunc(words, func(word string) bool {
			return listed("cert certificate cacert ca chain fullchain crt bundle", word)
		})
	case strings.HasPrefix(inFolder, ".ssh/"):
		return !listed("config known_hosts authorized_keys", name)
	case name == ".npmrc":
		return path.Dir(file) == filepath.ToSlash(p.Home)
	default:
		isKey := len(words) > 1 && words[0] == "id" && listed("rsa dsa ecdsa ed25519", words[1]) && extension == ""
		return isKey || listed(".key .p12 .pfx .jks .keystore .ppk", extension) || listed(files, name) || listed(inFolders, inFolder)
	}
}
