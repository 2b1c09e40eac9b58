package builtin

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/substring"
	"pirules/internal/textfile"
)

// This file tells which files hold secrets. It goes by their names, and never opens one.

var (
	secretNames = []string{
		".envrc", ".dev.vars", ".flaskenv", ".netrc", "_netrc", ".pgpass", ".pypirc", ".git-credentials",
		".vault-token", ".htpasswd", ".my.cnf", ".s3cfg", ".boto", ".secrets", "credentials.json",
		".credentials.json", "credentials.toml", "credentials.tfrc.json", "application_default_credentials.json",
		"service-account.json", "serviceaccountkey.json", "secrets.json", "secrets.yml", "secrets.yaml",
		"secrets.toml", "secrets.tfvars", "kubeconfig",
	}
	// secretsInFolders are secret only in the folder that is given with them.
	secretsInFolders = []string{
		".aws/credentials", ".cargo/credentials", ".gem/credentials", ".docker/config.json", ".kube/config",
		"gh/hosts.yml", "agent/auth.json", ".codex/auth.json", "opencode/auth.json", ".composer/auth.json",
		"composer/auth.json", ".gemini/oauth_creds.json", "gcloud/credentials.db", ".azure/msal_token_cache.json",
		"rclone/rclone.conf", "age/keys.txt",
	}
	secretExtensions = []string{".key", ".p12", ".p8", ".pfx", ".jks", ".keystore", ".ppk", ".tfstate"}
	secretFolders    = []string{".ssh", ".aws", ".gnupg", ".kube"}

	// backupEndings leave a file as secret as it was.
	backupEndings = []string{".bak", ".backup", ".old", ".orig", ".save", ".copy", ".tmp", "~"}
	// publicWords mark a template, or the public half of a pair of keys.
	publicWords = []string{
		"example", "examples", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema", "pub", "public",
		"md", "enc", "encrypted",
	}
	certificateWords = []string{
		"cert", "certs", "certificate", "certificates", "cacert", "ca", "chain", "fullchain", "crt", "csr",
		"bundle", "dhparam",
	}
	// sampleFolders hold what tests and dependencies bring along.
	sampleFolders = []string{
		"/testdata/", "/fixtures/", "/__fixtures__/", "/node_modules/", "/site-packages/", "/etc/ssl/certs/",
	}
)

// IsSecretName reports whether a file of this name holds secrets.
func IsSecretName(file string) bool {
	file = strings.ToLower(filepath.ToSlash(file))
	name := path.Base(file)
	for _, ending := range backupEndings {
		name = strings.TrimSuffix(name, ending)
	}
	if !looksSecret(path.Base(path.Dir(file)), name) {
		return false
	}
	// In api.example.com.key, "example" marks no template.
	isPublic := holdsAny(wordsOf(name), publicWords) && !strings.Contains(name, "example.com")
	return !isPublic && !isSample(file)
}

func isSample(file string) bool { return substring.Any(filepath.ToSlash(file), sampleFolders...) }

func looksSecret(folder, name string) bool {
	extension := path.Ext(name)
	switch {
	case isDotenvName(name):
		return !slices.Contains([]string{".js", ".cjs", ".mjs", ".ts", ".py", ".go", ".rb"}, extension)
	case extension == ".pem":
		return strings.Contains(name, "key") || !holdsAny(wordsOf(name), certificateWords)
	case folder == ".ssh":
		return !slices.Contains([]string{"config", "known_hosts", "authorized_keys", "allowed_signers"}, name)
	case strings.HasPrefix(name, "id_") && extension == "":
		return holdsAny(wordsOf(name), []string{"rsa", "dsa", "ecdsa", "ed25519"})
	case strings.HasPrefix(name, "client_secret"), strings.Contains(name, "firebase-adminsdk"):
		return extension == ".json"
	}
	return slices.Contains(secretExtensions, extension) ||
		slices.Contains(secretNames, name) ||
		slices.Contains(secretsInFolders, folder+"/"+name)
}

func isDotenvName(name string) bool {
	starts := []string{".env.", ".env-", ".env_", ".env*", ".envrc.", ".dev.vars."}
	hasStart := slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(name, start) })
	return hasStart || path.Ext(name) == ".env"
}

// secretAt returns the name of a secret file that a use reaches, or "".
func (t *secretTracker) secretAt(file shell.File) string {
	if t.copies[file.Path] || t.isInStore(file) {
		return file.Path.String()
	}
	names := t.namesOf(file)
	i := slices.IndexFunc(names, func(name string) bool { return t.isSecret(name, file.Recursive) })
	if i < 0 || file.Path.IsFresh() {
		return ""
	}
	return names[i]
}

// isInStore reports a use that reaches the copies that pirules keeps, whose names say nothing of what they hold.
func (t *secretTracker) isInStore(file shell.File) bool {
	state := t.Project.StateDir()
	for _, name := range t.Spellings(file) {
		below, isBelow := paths.Within(state, name)
		if !isBelow {
			below, isBelow = paths.Within(t.Project.Real(state), name)
		}
		top, _, _ := strings.Cut(below, "/")
		takesAll := (file.Recursive || strings.Contains(below, "/")) && slices.Contains([]string{".", "*", "**"}, top)
		if isBelow && (top == "copies" || top == "checkpoints" || takesAll) {
			return true
		}
	}
	return false
}

// namesOf returns the names by which a use may reach a secret: as written, with links followed, or by a wildcard.
func (t *secretTracker) namesOf(file shell.File) []string {
	if file.Selection != nil {
		return secretsSelected(file)
	}
	pattern, isGlob := file.Path.Glob()
	if !isGlob {
		return t.Spellings(file)
	}
	// "cat src/*.ts" needs no listing.
	extension := path.Ext(pattern)
	mayMatch := extension == "" || strings.ContainsAny(extension, "*?[") || IsSecretName(pattern) ||
		slices.Contains([]string{".json", ".yml", ".yaml", ".toml", ".local"}, extension)
	if !mayMatch {
		return nil
	}
	matches, _ := file.Expand() // what cannot be listed cannot be matched
	if len(matches) == 0 && isDotenvName(path.Base(pattern)) {
		return []string{pattern}
	}
	return matches
}

// secretsSelected returns the secrets that a find picks by name. One that picks every file is a recursive search.
func secretsSelected(file shell.File) []string {
	folder, ok := file.Folder()
	if !ok || file.Selection.Selects(filepath.Join(folder, "README")) {
		return nil
	}
	var names []string
	for _, name := range []string{
		".env", ".env.local", ".env.production", "id_rsa", "id_ed25519", "server.key", "key.pem",
	} {
		if file.Selection.Selects(filepath.Join(folder, name)) {
			names = append(names, filepath.Join(folder, name))
		}
	}
	return names
}

// isSecret is IsSecretName for a file of this machine, whose place and kind count too.
func (t *secretTracker) isSecret(name string, recursive bool) bool {
	base := filepath.Base(name)
	switch {
	case base == ".npmrc":
		return filepath.Dir(name) == t.Project.Home // a project's own is committed
	case slices.Contains(secretFolders, base):
		return recursive && filepath.Dir(name) == t.Project.Home
	}
	// A Python environment is often a folder called .env.
	return IsSecretName(name) && !paths.IsDir(name) && !isScratch(t.Project, shell.Text(filepath.ToSlash(name)))
}

// secretsIn returns the secret files that lie directly in a folder.
func (t *secretTracker) secretsIn(folder shell.Word) []string {
	dir, known := folder.Literal()
	if !known {
		return nil
	}
	entries, _ := textfile.ReadDir(filepath.FromSlash(dir)) // it may be a file
	var names []string
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if t.isSecret(name, true) {
			names = append(names, name)
		}
	}
	return names
}

// secretPackedWith returns a secret that an archive of a whole folder would take along, or "".
func (t *secretTracker) secretPackedWith(folder shell.File) string {
	for _, name := range t.secretsIn(folder.Path) {
		// The folder does not name the secret, so an argument that does is there to exclude it.
		args := shell.Join(folder.Command.Args, " ").String()
		base := filepath.Base(name)
		isExcluded := substring.Any(args, base, path.Ext(base), "--exclude-from", "--exclude-vcs-ignores")
		isExcludedByStart := strings.HasPrefix(base, ".env") && strings.Contains(args, ".env")
		if !isExcluded && !isExcludedByStart {
			return name
		}
	}
	return ""
}

// stagedSecret returns a secret file that "git add", or "git commit" with paths, would put into the next commit, or "".
func (t *secretTracker) stagedSecret(command *shell.Git) string {
	if command == nil {
		return ""
	}
	adds := command.Name == "add" && !command.Has("n", "dry-run", "u", "update")
	pathspecs := command.Operands
	if len(pathspecs) == 0 && command.Has("A", "all") {
		pathspecs = []shell.Word{shell.Text(".")}
	}
	if !adds && !command.Commits() || slices.ContainsFunc(pathspecs, mayExclude) {
		return ""
	}
	for _, pathspec := range pathspecs {
		if pathspec.Is(":/") {
			pathspec = shell.Text(t.Project.Root)
		}
		path := shell.Resolve(command.Dir, pathspec)
		if name := t.secretAt(shell.File{Path: path}); name != "" {
			return name
		}
		for _, name := range t.secretsIn(path) {
			if adds && t.isNewToGit(name, command.Has("f", "force")) {
				return name
			}
		}
	}
	return ""
}

func mayExclude(pathspec shell.Word) bool {
	return strings.HasPrefix(pathspec.KnownPrefix(), ":") && !pathspec.Is(":/")
}

// isNewToGit reports whether adding a folder would start to track a file in it.
func (t *secretTracker) isNewToGit(name string, forced bool) bool {
	tracking := t.trackingOf(name)
	if forced {
		return tracking == git.Untracked || tracking == git.Ignored
	}
	return tracking == git.Untracked && !t.changesIgnored
}

// trackingOf asks git about a file, once for a call. Unless git says otherwise, the file counts as tracked.
func (t *secretTracker) trackingOf(name string) git.Tracking {
	if _, isKnown := t.tracking[name]; !isKnown {
		t.tracking[name] = git.Tracked
		pathspecs := []string{git.Literal(filepath.Base(name))}
		changes, err := t.Git.Status(filepath.Dir(name), pathspecs, git.StatusOptions{Untracked: true, Ignored: true})
		if err == nil && len(changes) > 0 {
			t.tracking[name] = changes[0].Tracking
		}
	}
	return t.tracking[name]
}

// writesGitignore reports the first file of "echo .env >> .gitignore && git add -A".
func writesGitignore(file shell.File) bool {
	return file.Use.Writes() && strings.HasSuffix(file.Path.String(), "/.gitignore")
}
