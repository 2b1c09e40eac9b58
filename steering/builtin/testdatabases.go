package builtin

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"pirules/internal/shell"
	"pirules/steering/guard"
)

// This file tells whether a command plainly works on a test's database, which may be destroyed without asking.

// testWords mark a database, an environment or a file of settings as disposable.
var testWords = []string{
	"test", "tests", "testing", "testdb", "e2e", "scratch", "tmp", "temp", "shadow", "memory",
}

// databaseVariables name a database, or the settings that do.
var databaseVariables = []string{
	"DATABASE_URL", "DB_URL", "DB_NAME", "DB_DATABASE", "DJANGO_SETTINGS_MODULE", "FLYWAY_URL", "GOOSE_DBSTRING",
	"COMPOSE_PROJECT_NAME", "COMPOSE_FILE",
}

// environmentVariable returns the variable with which a program picks its database. Any other does not count:
// under NODE_ENV=test, Prisma still resets the database that .env names.
func environmentVariable(program string) string {
	return map[string]string{
		"rails": "RAILS_ENV", "rake": "RAILS_ENV", "hanami": "HANAMI_ENV", "mix": "MIX_ENV",
		"artisan": "APP_ENV", "art": "APP_ENV", "console": "APP_ENV",
		"knex": "NODE_ENV", "sequelize": "NODE_ENV", "sequelize-cli": "NODE_ENV", "ace": "NODE_ENV",
		"dotnet": "ASPNETCORE_ENVIRONMENT", "dotnet-ef": "ASPNETCORE_ENVIRONMENT",
		"psql": "PGDATABASE", "pgcli": "PGDATABASE",
	}[program]
}

// isOnTestData reports whether a run is on a test's database: by those that it names or, if it names none outright,
// by its settings.
func isOnTestData(r run, named []shell.Word) bool {
	if len(named) > 0 {
		return countTestNames(named, r.command) == len(named)
	}
	hasTestOption := slices.ContainsFunc(shell.Strings(r.Values("env", "config")), isTestName)
	return hasTestOption || hasTestSettings(r.command, environmentVariable(r.program))
}

// databasesOpened returns the databases that a client names by an option, or by its first operand.
func databasesOpened(r run) []shell.Word {
	named := r.Values("database")
	// The first operand of redis-cli and its like is a statement.
	takesOperand := r.row.verbs == nil && !slices.Contains(redisPrograms, r.program)
	if len(named) == 0 && takesOperand && len(r.Operands) > 0 {
		return r.Operands[:1]
	}
	return named
}

// namesRealData reports a run none of whose operands is the name of a test's database.
func namesRealData(r run) bool {
	return countTestNames(r.Operands, r.command) == 0
}

// namesRealDataBehindVerb is namesRealData for a client whose other operands are statements, as in "d1 execute NAME".
func namesRealDataBehindVerb(r run) bool {
	return countTestNames([]shell.Word{r.Operand(2)}, r.command) == 0
}

// namesRealVolume reports "volume rm" with any volume that is not a test's.
func namesRealVolume(r run) bool {
	return slices.ContainsFunc(r.Operands[2:], func(name shell.Word) bool { return !isTestName(name.String()) })
}

// opensScratchFile reports a client such as sqlite3 with a file in a temp folder or among the tests, or with none.
func opensScratchFile(c *guard.Context, client run) bool {
	if !slices.Contains(fileClients, client.program) {
		return false
	}
	file := client.Operand(0)
	folder := path.Dir(file.String())
	isFixture := !path.IsAbs(folder) && holdsAny(wordsOf(folder), []string{"testdata", "fixtures", "tests", "test"})
	return file.Is("") || isFixture || isScratch(c.Project, shell.Resolve(client.command.Dir, file))
}

// hasTestSettings reports a command that a wrapper, a database's variable or one of some others points at test data.
func hasTestSettings(command *shell.Command, others ...string) bool {
	variables := slices.Concat(databaseVariables, others)
	var values []shell.Word
	for _, name := range variables {
		if value, isSet := command.Env(name); isSet {
			values = append(values, value)
		}
	}
	// Rake and make take variables as operands.
	for _, arg := range shell.Strings(command.Args) {
		if name, value, _ := strings.Cut(arg, "="); slices.Contains(variables, name) {
			values = append(values, shell.Text(value))
		}
	}
	return countTestNames(values, command) > 0 || isUnderTestWrapper(command)
}

// isUnderTestWrapper reports a command under "dotenv -e .env.test", or in a container that is named as a test's.
func isUnderTestWrapper(command *shell.Command) bool {
	namesTest := func(arg string) bool {
		// A password or a user that is called "test" says nothing about the database.
		isVariable := strings.Contains(arg, "=") && !strings.HasPrefix(arg, "-")
		return !isVariable && isTestName(arg[strings.IndexByte(arg, '=')+1:])
	}
	wrappers := []string{"dotenv", "dotenvx", "env-cmd", "docker", "podman", "docker-compose"}
	for outer := command.Wrapper; outer != nil; outer = outer.Wrapper {
		if slices.Contains(wrappers, outer.Name()) && slices.ContainsFunc(shell.Strings(outer.Args), namesTest) {
			return true
		}
	}
	return false
}

// countTestNames counts the words of a command that name a test's database. Where a value is unknown, the name
// of a variable such as $TEST_DATABASE_URL counts.
func countTestNames(words []shell.Word, command *shell.Command) int {
	usesTestVariable := slices.ContainsFunc(variablesIn(command.Source), isTestName)
	count := 0
	for _, word := range words {
		_, known := word.Literal()
		isTestByVariable := !known && usesTestVariable
		if isTestByVariable || isTestName(word.String()) {
			count++
		}
	}
	return count
}

// isTestName reports a name such as shop_test, ShopTest or :memory:.
// Of a URL, and of PostgreSQL's "host=db dbname=shop", only the database's name counts.
func isTestName(name string) bool {
	if _, rest, hasKey := strings.Cut(name, "dbname="); hasKey {
		name, _, _ = strings.Cut(rest, " ")
	}
	if _, address, isURL := strings.Cut(name, "://"); isURL {
		address, _, _ = strings.Cut(address, "?")
		_, name, _ = strings.Cut(address, "/")
	}
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	if strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "Tests") {
		return true
	}
	return slices.ContainsFunc(wordsOf(name), func(word string) bool {
		return slices.Contains(testWords, strings.TrimRightFunc(word, unicode.IsDigit))
	})
}

// variablesIn returns the variables whose whole value shell text uses, as $NAME, ${NAME} or ${NAME:-default}.
func variablesIn(source string) []string {
	var names []string
	for _, use := range strings.Split(source, "$")[1:] {
		use, braced := strings.CutPrefix(use, "{")
		rest := strings.TrimLeftFunc(use, isNameRune)
		hasDefault := strings.HasPrefix(rest, ":-") || strings.HasPrefix(rest, ":?")
		isWhole := !braced || strings.HasPrefix(rest, "}") || hasDefault
		if isWhole && len(rest) < len(use) {
			names = append(names, use[:len(use)-len(rest)])
		}
	}
	return names
}

// databaseServers are the words by which a container's name shows that it holds data.
var databaseServers = []string{
	"db", "database", "postgres", "postgresql", "postgis", "pg", "mysql", "mariadb", "mssql", "mongo", "mongodb",
	"redis", "valkey", "clickhouse", "elasticsearch", "neo4j", "minio",
}

// removesDatabaseContainer reports an "rm" or an "up" of a container that is named as a database, and not as a test's.
// Their options reach only anonymous volumes. A database's image keeps its data in one unless it is given another,
// whereas that of any other container usually holds installed packages.
func removesDatabaseContainer(r run) bool {
	verb := slices.IndexFunc(r.Operands, func(operand shell.Word) bool { return operand.Is("rm", "remove", "up") })
	if verb < 0 || countTestNames(r.Operands[:verb], r.command) > 0 {
		return false // in front of the verb, an operand is a compose file
	}
	return slices.ContainsFunc(shell.Strings(r.Operands[verb+1:]), func(name string) bool {
		return holdsAny(wordsOf(name), databaseServers) && !isTestName(name)
	})
}
