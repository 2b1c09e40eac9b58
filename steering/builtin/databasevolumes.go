package builtin

import (
	"slices"

	"pirules/internal/shell"
)

// This file tells which commands take a container's volumes with them.

// skipsBackup reports "supabase stop --no-backup", which deletes the local volumes.
func skipsBackup(r run) bool {
	return slices.Contains(r.args, shell.Text("--no-backup"))
}
