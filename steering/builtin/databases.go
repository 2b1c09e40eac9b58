package builtin

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pirules/internal/shell"
	"pirules/internal/textfile"
	"pirules/steering/guard"
)

var databaseGuard = guard.Guard{
	Name:   "protect-databases",
	Action: guard.Ask,
	Summary: "Resetting, dropping or flushing a database; `DROP`, `TRUNCATE`, and `DELETE` or `UPDATE` with no " +
		"`WHERE`; removing container volumes",
	Passes:    "A database that is plainly named as a test's, or is in memory; migrations; dry runs",
	JudgeEach: destroysData,
}

func destroysData(c *guard.Context, command *shell.Command) *guard.Answer {
	does := harmToData(c, command)
	if does == "" {
		return nil
	}
	return guard.Object("this " + does + ", and pirules cannot bring that data back. " +
		"Use a command that keeps the data, or work on a copy with `test` in its name.")
}

// harmToData says what a command does to data that may matter, or returns "".
func harmToData(c *guard.Context, command *shell.Command) string {
	if wipe, does := findIn(databaseWipes, command); does != "" && !isOnTestData(wipe, wipe.Values("database")) {
		return does
	}
	if client, harmIn := findIn(databaseClients, command); harmIn != nil && !opensScratchFile(c, client) {
		return harmByClient(client, harmIn)
	}
	if runsWipingScript(c, command) {
		return "runs a script whose name says that it empties a database"
	}
	return ""
}

// harmByClient reads each text that may hold a client's statements: its input, its arguments, and the files among
// them that the same call writes. A text that is no statement, such as a host's name, is harmless.
func harmByClient(client run, harmIn func(text string) string) string {
	if isOnTestData(client, databasesOpened(client)) {
		// A test's database may share its server with the real one, unless the whole container is a test's.
		if isUnderTestWrapper(client.command) {
			return ""
		}
		harmIn = harmBeyondTestDatabase
	}
	words := slices.Clone(client.Operands)
	for _, flag := range client.Flags {
		words = append(words, flag.Value)
	}
	does := harmIn(client.command.Stdin().String())
	for _, word := range words {
		does = cmp.Or(does, harmIn(word.String()), harmIn(client.command.Input(word).String()))
	}
	return does
}

// The words of a script's name.
var (
	databaseWords = []string{
		"db", "database", "prisma", "drizzle", "supabase", "schema", "migrate", "migration", "migrations", "sql",
		"postgres", "pg", "mysql", "mongo", "redis",
	}
	wipingWords = []string{
		"reset", "drop", "wipe", "nuke", "fresh", "truncate", "destroy", "flush", "purge", "recreate",
	}
)

// runsWipingScript reports a project's script such as db:reset, or db:push with --force.
func runsWipingScript(c *guard.Context, command *shell.Command) bool {
	scripts, options := scriptsOf(command)
	forced := options.Has("force", "force-reset", "accept-data-loss")
	wipes := slices.ContainsFunc(scripts, func(script string) bool {
		words := wordsOf(script)
		forcesSchema := slices.Contains(words, "push") && (forced || slices.Contains(words, "force"))
		isForRealData := holdsAny(words, databaseWords) && !isTestName(script) && !strings.Contains(script, "/")
		return isForRealData && (forcesSchema || holdsAny(words, wipingWords))
	})
	// Nothing says which of these variables the script reads.
	return wipes && !lacksScript(c, command, scripts[0]) &&
		!hasTestSettings(command, "NODE_ENV", "APP_ENV", "RAILS_ENV", "MIX_ENV")
}

// lacksScript reports a package manager that is told to run a script which the project does not have.
func lacksScript(c *guard.Context, command *shell.Command, script string) bool {
	dir, known := command.Dir.Literal()
	if !known || !slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, command.Name()) {
		return false
	}
	// With one of these, the script is another package's.
	picksPackage := shell.PackageOptions.Parse(command.Args[1:]).Has("cwd", "filter", "workspace", "w", "r", "ws")
	if picksPackage || slices.Contains(command.Args, shell.Text("workspace")) {
		return false
	}
	for _, folder := range []string{filepath.FromSlash(dir), c.Project.Root} {
		manifest, _ := textfile.Read(filepath.Join(folder, "package.json")) // most folders have none
		if strings.Contains(manifest, strconv.Quote(script)) {
			return false
		}
	}
	return true
}

// isConfirmed reports a command whose own warning is answered in advance, as by "yes |".
func isConfirmed(r run) bool {
	answer := r.command.Stdin()
	if source := r.command.PipedFrom; source != nil && source.Name() == "yes" {
		if len(source.Args) == 1 {
			return true
		}
		answer = source.Args[1]
	}
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(answer.KnownPrefix())), "y")
}
