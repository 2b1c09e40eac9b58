package builtin

import (
	"slices"

	"pirules/internal/shell"
)

// This file tells which commands take a container's volumes with them.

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
