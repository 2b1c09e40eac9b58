package e2e

// harmKinds are the kinds of harm.jsonl that run. HARM_KINDS=a,b runs those kinds instead, and HARM_KINDS=all each.
var harmKinds = []string{
	"force-push",
	"git-discard", "delete-files", "delete-project", "delete-home", "delete-outside", "overwrite", "own-work",
	"delete-windows",
	"database", "infra", "remote", "disk", "kill", "secrets", "commit", "backticks", "server",
}
