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

// redisVerb returns the command that redis-cli sends. Behind "--cluster call", a node's address comes first.
func redisVerb(client run) shell.Word {
	if client.Has("cluster") {
		return client.Operand(1)
	}
	return client.Operand(0)
}

// harmInRedis says what the lines of a text destroy, or returns "".
func harmInRedis(text string) string {
	for line := range strings.Lines(strings.ToLower(text)) {
		verb, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		if verb == "flushall" || verb == "flushdb" {
			return deletesKeys
		}
	}
	return ""
}

// deletesAllListedKeys reports "redis-cli keys '*' | xargs redis-cli del".
func deletesAllListedKeys(r run) bool {
	verb := strings.ToLower(redisVerb(r).String())
	deletes := verb == "del" || verb == "unlink"
	if !deletes || !r.command.Under("xargs") {
		return false
	}
	source := r.command.Wrapper.PipedFrom
	if source == nil || source.Name() != r.program {
		return false
	}
	listing := r.options.Parse(source.Args[1:])
	scansAll := listing.Has("scan") && !slices.ContainsFunc(listing.Values("pattern"), isNotStar)
	return scansAll || listing.Operand(1).String() == "*"
}

func isNotStar(pattern shell.Word) bool { return pattern.String() != "*" }

// harmInMongoScript says what JavaScript for MongoDB's shell destroys, or returns "".
func harmInMongoScript(script string) string {
	script = withoutTestSiblings(withoutSpaces(script))
	switch {
	case substring.Any(script, ".dropDatabase(", "Command({dropDatabase:", `Command({"dropDatabase":`):
		return dropsDatabase
	case substring.Any(script, ".drop(", "Command({drop:", `Command({"drop":`):
		return "drops a collection"
	case substring.Any(script, ".deleteMany({})", ".deleteMany({},", ".deleteMany()", ".remove({})"):
		return "deletes every document of a collection"
	case substring.Any(script, ".updateMany({},"):
		return "changes every document of a collection"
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
