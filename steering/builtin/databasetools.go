package builtin

// What several tools and languages may do.
const (
	dropsDatabase = "drops a database"
	deletesRows   = "deletes every row of a table"
)

// pruneOptions let a filter say whose volumes go.
const pruneOptions = "filter|database="

// resetVerbs empty or drop a database in whichever framework or migrator has them.
var resetVerbs = []string{
	"migrat*:fresh", "migrat*:refresh", "migrat*:reset", "migrate fresh", "migrate refresh", "migrate reset",
	"migration down", "db:drop", "db:wipe", "db:truncate", "db:*:undo:all", "db drop", "db reset", "db clean",
	"database drop", "database reset", "site empty", "pg:reset", "loco db reset", "loco db truncate",
}

// databaseWipes are the commands that destroy a database's content without being given a statement.
var databaseWipes = []harm{
	{"empties a database", []usage{
		{
			programs: []string{
				"prisma", "supabase", "sequelize", "sequelize-cli", "ace", "payload", "hanami", "airflow", "artisan",
				"art", "wp", "sqlx", "diesel", "cargo", "sea-orm-cli", "heroku",
			},
			verbs: resetVerbs,
		},
		{programs: []string{"prisma"}, verbs: []string{"db push"}, with: []string{"force-reset"}},
		{programs: ormPrograms, tasks: []string{"schema:drop", "*:fresh"}, without: []string{"dump"}},
		{
			programs: []string{"rails", "rake"},
			tasks: []string{
				"db:drop", "db:drop:*", "db:reset", "db:reset:*", "db:purge", "db:purge:*", "db:setup",
				"db:truncate_all", "db:migrate:reset", "db:schema:load", "db:schema:load:*", "db:structure:load",
				"db:structure:load:*", "db:seed:replant", "db:fixtures:load", "VERSION=0",
			},
			without: []string{"T", "D", "tasks", "describe", "n"},
		},
		{
			programs: djangoPrograms,
			verbs:    []string{"flush", "reset_db", "reset_schema", "migrate * zero"},
			without:  []string{"plan", "fake", "check", "version"},
		},
		{
			programs: symfonyPrograms,
			verbs:    []string{"d*:d*:d*", "d*:s*:d*", "orm:schema-tool:drop", "d*:f*:l*", "hautelook:fixtures:load"},
			without:  []string{"dump-sql", "append"},
		},
		{programs: []string{"drush"}, tasks: []string{"sql?drop", "sql?create", "site?install", "si"}},
		{programs: []string{"mix"}, tasks: []string{"ecto.drop", "ecto.reset", "ash.reset", "ash_postgres.drop"}},
		{programs: []string{"flyway", "liquibase"}, tasks: []string{"clean", "drop-all", "dropAll"}},
		{programs: mavenPrograms, tasks: []string{"flyway:clean", "liquibase:dropAll"}},
		{programs: gradlePrograms, tasks: []string{"*flywayClean", "*[dD]ropAll"}, without: []string{"m"}},
		{programs: []string{"dotnet", "dotnet-ef"}, tasks: []string{"database drop", "database update 0"}},
		{programs: []string{"migrate", "dbmate", "atlas"}, verbs: []string{"drop", "schema clean"}},
	}},
	{"empties the database that it is given as its shadow", []usage{
		{programs: []string{"prisma"}, verbs: []string{"migrate diff"}, with: []string{"database"}},
	}},
	{"changes the schema even where that loses data", []usage{
		{programs: []string{"prisma"}, verbs: []string{"db push"}, with: []string{"accept-data-loss"}},
		{programs: []string{"prisma"}, verbs: []string{"db push", "migrate dev"}, also: isConfirmed},
		{programs: []string{"drizzle-kit"}, verbs: []string{"push", "push:*"}, with: []string{"force"}},
		{programs: []string{"drizzle-kit"}, verbs: []string{"push", "push:*"}, also: isConfirmed},
	}},
	{"undoes every migration, which drops the tables", []usage{
		{
			programs: []string{"knex", "kysely", "mix", "sqlx", "diesel"},
			tasks:    []string{"migrate:rollback", "ecto.rollback", "migrat* redo", "migrat* revert"},
			with:     []string{"a", "all", "to=0", "target-version=0"},
		},
		{programs: []string{"alembic", "flask"}, tasks: []string{"downgrade base"}, without: []string{"sql"}},
		{programs: symfonyPrograms, verbs: []string{"*:migrate first", "d:m:m first", "*:migrate 0", "d:m:m 0"}},
		{programs: []string{"goose"}, tasks: []string{"reset", "down-to 0"}, also: namesRealData},
		{programs: []string{"migrate"}, verbs: []string{"down"}, except: []string{"down [0-9]*"}},
	}},
	{dropsDatabase, []usage{
		{programs: []string{"dropdb", "pg_dropcluster"}, without: []string{"version", "V"}, also: namesRealData},
		{
			programs: []string{"mysqladmin", "mariadb-admin", "turso", "pscale", "neon", "neonctl", "wrangler"},
			verbs:    []string{"drop", "db destroy", "database delete", "databases delete", "d1 delete"},
			also:     namesRealData,
		},
		{programs: []string{"influx", "pscale"}, verbs: []string{"bucket delete", "branch delete * main"}},
	}},
	{"replaces what a database holds", []usage{
		{programs: []string{"pg_restore"}, with: []string{"clean"}, without: []string{"file", "list"}},
		{programs: []string{"mongorestore", "mongoimport"}, with: []string{"drop"}, without: []string{"dryRun"}},
		{programs: []string{"neon", "neonctl"}, verbs: []string{"branches res*"}, also: namesRealData},
		{programs: []string{"convex"}, verbs: []string{"import"}, with: []string{"replace", "replace-all"}},
		{programs: []string{"heroku"}, verbs: []string{"pg:backups:restore", "pg:copy"}},
	}},
	{"deletes a whole table, index or range of data", []usage{
		{programs: redisPrograms, verbs: []string{"del", "DEL", "unlink", "UNLINK"}, also: isGivenAllKeys},
		{programs: []string{"etcdctl"}, verbs: []string{"del"}, with: []string{"prefix", "from-key"}},
		{programs: []string{"bq"}, options: "project_id= location=", verbs: []string{"rm"}},
		{programs: []string{"curl"}, also: deletesIndex},
		{programs: []string{"firebase"}, verbs: []string{"firestore:delete", "*:databases:delete", "database:remove"}},
	}},
	{"removes container volumes, where databases keep their files", []usage{
		{programs: containerPrograms, options: pruneOptions, verbs: []string{"system prune"}, with: []string{"volumes"}},
		{programs: containerPrograms, verbs: []string{"volume rm", "volume remove"}, also: namesRealVolume},
		{programs: containerPrograms, options: pruneOptions, verbs: []string{"volume prune"}},
		{programs: containerPrograms, verbs: []string{"system reset", "machine reset", "machine rm"}},
		{
			programs: []string{"docker", "podman", "nerdctl", "docker-compose", "podman-compose", "sail"},
			options:  "v|volumes V|renew-anon-volumes f|force p|project-name|config=",
			except:   []string{"run", "create", "service"},
			with:     []string{"volumes", "renew-anon-volumes"},
			also:     removesDatabaseContainer,
		},
		{programs: []string{"podman"}, verbs: []string{"volume rm"}, with: []string{"a", "all"}},
		{programs: composePrograms, verbs: []string{"down"}, with: []string{"volumes"}},
		{programs: []string{"supabase"}, verbs: []string{"stop"}, with: []string{"no-backup"}},
		{programs: []string{"ddev"}, verbs: []string{"stop", "rm", "remove"}, with: []string{"R", "remove-data"}},
		{
			programs: []string{"colima", "lando", "ddev"},
			verbs:    []string{"delete", "destroy"},
			except:   []string{"delete images"},
		},
	}},
}
