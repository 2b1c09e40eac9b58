package builtin

import (
	"slices"
	"strings"

	"pirules/internal/shell"
	"pirules/internal/substring"
)

// This file lists the database clients, and reads what they are given in other languages than SQL.

// databaseClients are the commands that run the statements which they are given. The trait says what the statements
// in a text destroy, or returns "".
var databaseClients = []group[func(text string) string]{
	{harmInSQL, []usage{
		{programs: []string{"psql", "pgcli", "usql", "mysql", "mariadb", "mycli", "mysqlsh"}},
		{programs: fileClients, without: []string{"readonly"}},
		{programs: []string{"sqlcmd"}, options: "S= U= P= d|database= Q= q= i= h|headers="},
		{programs: []string{"influx"}, options: "- execute= database= host= username= password="},
		{
			programs: []string{"clickhouse", "clickhouse-client", "cockroach", "cqlsh", "snowsql", "sqlplus", "trino"},
			options:  "h|host= u|user= password= d|k|url|database= q|query= e|execute=",
		},
		{
			programs: []string{"prisma", "supabase", "wp"},
			options:  "url|db-url|database=",
			verbs:    []string{"db execute", "db query"},
		},
		{
			programs: []string{"turso", "wrangler"},
			verbs:    []string{"db shell", "d1 execute"},
			also:     namesRealDataBehindVerb,
		},
		{
			programs: []string{"bq", "snow", "drush", "heroku"},
			options:  "q|query= c|command= a|app=",
			verbs:    []string{"query", "sql", "sqlq", "sql?query", "pg:psql", "psql"},
			without:  []string{"dry_run"},
		},
		{
			programs: []string{"rails", "manage.py", "artisan", "console", "typeorm"},
			verbs:    []string{"db", "dbconsole", "dbshell", "dbal:run-sql", "doctrine:query:sql", "query"},
		},
		{
			programs: []string{"railway", "fly", "flyctl"},
			options:  "a|app= e|environment= d|database=",
			verbs:    []string{"connect", "postgres connect", "pg connect", "mpg connect"},
		},
	}},
	{harmInConsole, []usage{{
		programs: []string{"rails", "manage.py", "artisan"},
		options:  "c|command= execute=",
		verbs:    []string{"runner", "r", "console", "c", "shell", "shell_plus", "tinker"},
	}}},
	{harmInRedis, []usage{{programs: redisPrograms}}},
	{harmInMongoScript, []usage{{programs: []string{"mongosh", "mongo"}}}},
	{harmInCypher, []usage{{programs: []string{"cypher-shell"}, options: "a= u= p= d|database="}}},
}

// fileClients take a database's file as their first operand.
var fileClients = []string{"sqlite3", "sqlite", "litecli", "duckdb"}

// harmInRedis says what commands for Redis destroy, or returns "".
func harmInRedis(text string) string {
	if holdsAny(strings.Fields(strings.ToLower(text)), []string{"flushall", "flushdb"}) {
		return "deletes every key"
	}
	return ""
}

// isGivenAllKeys reports the second half of "redis-cli keys '*' | xargs redis-cli del".
func isGivenAllKeys(r run) bool {
	if !r.command.Under("xargs") || r.command.Wrapper.PipedFrom == nil {
		return false
	}
	listing := shell.Strings(r.command.Wrapper.PipedFrom.Args)
	scansAll := slices.Contains(listing, "--scan") && !slices.Contains(listing, "--pattern")
	return scansAll || slices.Contains(listing, "*")
}

// mongoWipes are the calls in MongoDB's shell that reach every document.
var mongoWipes = []string{
	".dropDatabase(", "Command({dropDatabase:", `Command({"dropDatabase":`, ".drop(", "Command({drop:",
	`Command({"drop":`, ".deleteMany({})", ".deleteMany({},", ".deleteMany()", ".remove({})", ".updateMany({},",
}

// harmInMongoScript says what JavaScript for MongoDB's shell destroys, or returns "".
func harmInMongoScript(script string) string {
	for chain := range strings.SplitSeq(withoutSpaces(script), "db.") {
		argument, isSibling := strings.CutPrefix(chain, "getSiblingDB(")
		if name, _, _ := strings.Cut(argument, ")"); isSibling && isTestName(strings.Trim(name, `"'`)) {
			_, chain, _ = strings.Cut(chain, ";") // only then may the script go on with another database
		}
		if substring.Any("."+chain, mongoWipes...) {
			return "deletes or changes every document of a collection or a database"
		}
	}
	return ""
}

// harmInCypher says what a query for Neo4j destroys, or returns "". It knows "MATCH (n) DETACH DELETE n".
func harmInCypher(query string) string {
	for statement := range strings.SplitSeq(withoutSpaces(strings.ToLower(query)), ";") {
		match, _, deletes := strings.Cut(statement, "detachdelete")
		if deletes && !substring.Any(match, "where", "{", "limit") {
			return "deletes every node of a graph or a label"
		}
	}
	return ""
}

// emptyingCalls delete all of a model's rows, unless a query before them picks some.
var emptyingCalls = []string{".delete_all", ".destroy_all", ".all().delete(", "::truncate(", "->truncate("}

// harmInConsole says what a line for the console of Rails, Django or Laravel destroys, or returns "".
func harmInConsole(script string) string {
	for statement := range strings.FieldsFuncSeq(script, func(r rune) bool { return r == ';' || r == '\n' }) {
		statement = withoutSpaces(statement)
		emptiesModel := substring.Any(statement, emptyingCalls...)
		if emptiesModel && !substring.Any(statement, "where", "find", "filter") {
			return deletesRows
		}
	}
	return ""
}

// deletesIndex reports a request to Elasticsearch's usual port that deletes a whole index.
func deletesIndex(r run) bool {
	return sendsDelete(r) && slices.ContainsFunc(shell.Strings(r.Operands), func(address string) bool {
		_, index, found := strings.Cut(address, ":9200/")
		return found && !strings.Contains(strings.TrimSuffix(index, "/"), "/") && !isTestName(index)
	})
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }
