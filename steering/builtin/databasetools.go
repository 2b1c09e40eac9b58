package builtin

// What a row of databaseWipes does.
const (
	dropsDatabase  = "drops a database"
	resetsDatabase = "empties a database"
	forcesSchema   = "changes the schema even where that loses data"
	deletesKeys    = "deletes every key"
	deletesRows    = "deletes every row of a table"
	undoesAll      = "undoes every migration, which drops the tables"
	removesVolumes = "removes container volumes, where databases keep their files"
)

// databaseWipes are the commands that destroy a database's content without being given a statement.
var databaseWipes = []usage{
	// JavaScript.
	{programs: []string{"prisma"}, verbs: []string{"migrate reset"}, does: resetsDatabase},
	{programs: []string{"prisma"}, verbs: []string{"db push"}, with: []string{"force-reset"}, does: resetsDatabase},
	{programs: []string{"prisma"}, verbs: []string{"db push"}, with: []string{"accept-data-loss"}, does: forcesSchema},
	{programs: []string{"prisma"}, verbs: []string{"db push", "migrate dev"}, also: isConfirmed, does: forcesSchema},
	{
		programs: []string{"prisma"},
		verbs:    []string{"migrate diff"},
		with:     []string{"database"},
		does:     "empties the database that it is given as its shadow",
	},
	{programs: []string{"drizzle-kit"}, verbs: []string{"push", "push:*"}, with: []string{"force"}, does: forcesSchema},
	{programs: []string{"drizzle-kit"}, verbs: []string{"push", "push:*"}, also: isConfirmed, does: forcesSchema},
	{programs: []string{"supabase"}, verbs: []string{"db reset", "migration down"}, does: resetsDatabase},
	{programs: []string{"supabase"}, verbs: []string{"stop"}, with: []string{"no-backup"}, does: removesVolumes},
	{
		programs: []string{"sequelize", "sequelize-cli"},
		verbs:    []string{"db:drop", "db:migrate:undo:all", "db:seed:undo:all"},
		does:     resetsDatabase,
	},
	{
		programs: ormPrograms,
		tasks:    []string{"schema:drop", "schema:fresh", "migration:fresh"},
		without:  []string{"dump"},
		does:     resetsDatabase,
	},
	{programs: []string{"knex", "kysely"}, verbs: []string{"migrate:rollback"}, with: []string{"all"}, does: undoesAll},
	{
		programs: []string{"ace", "payload"},
		verbs:    []string{"migrat*:fresh", "migrat*:refresh", "migrat*:reset", "db:wipe", "db:truncate"},
		does:     resetsDatabase,
	},

	// Ruby, Python, PHP, Elixir.
	{
		programs: []string{"rails", "rake"},
		tasks: []string{
			"db:drop", "db:drop:*", "db:reset", "db:reset:*", "db:purge", "db:purge:*", "db:setup",
			"db:truncate_all", "db:migrate:reset", "db:schema:load", "db:schema:load:*", "db:structure:load",
			"db:structure:load:*", "db:seed:replant", "db:fixtures:load", "VERSION=0",
		},
		without: []string{"T", "D", "tasks", "describe", "n"},
		also:    hasTaskForRealData,
		does:    resetsDatabase,
	},
	{programs: []string{"hanami"}, verbs: []string{"db drop"}, does: dropsDatabase},
	{
		programs: djangoPrograms,
		verbs:    []string{"flush", "reset_db", "reset_schema", "migrate * zero"},
		without:  []string{"plan", "fake", "check", "version"},
		does:     resetsDatabase,
	},
	{
		programs: []string{"alembic", "flask"},
		options:  "c|config= n|name|config= x= A|app=",
		tasks:    []string{"downgrade base"},
		without:  []string{"sql"},
		does:     undoesAll,
	},
	{programs: []string{"airflow"}, verbs: []string{"db reset"}, does: resetsDatabase},
	{
		programs: []string{"artisan", "art"},
		verbs:    []string{"migrate:fresh", "migrate:refresh", "migrate:reset", "db:wipe"},
		does:     resetsDatabase,
	},
	{
		programs: symfonyPrograms,
		verbs:    []string{"d*:d*:d*", "d*:s*:d*", "orm:schema-tool:drop"},
		without:  []string{"dump-sql"},
		does:     dropsDatabase,
	},
	{
		programs: symfonyPrograms,
		verbs:    []string{"d*:f*:l*", "hautelook:fixtures:load"},
		without:  []string{"append"},
		does:     resetsDatabase,
	},
	{
		programs: symfonyPrograms,
		verbs:    []string{"*:migrate first", "d:m:m first", "*:migrate 0", "d:m:m 0"},
		does:     undoesAll,
	},
	{programs: []string{"wp"}, verbs: []string{"db reset", "db drop", "db clean", "site empty"}, does: resetsDatabase},
	{
		programs: []string{"drush"},
		tasks:    []string{"sql?drop", "sql?create", "site?install", "si"},
		does:     resetsDatabase,
	},
	{
		programs: []string{"mix"},
		tasks:    []string{"ecto.drop", "ecto.reset", "ash.reset", "ash_postgres.drop"},
		does:     dropsDatabase,
	},
	{programs: []string{"mix"}, tasks: []string{"ecto.rollback"}, with: []string{"all", "to=0"}, does: undoesAll},

	// The JVM, .NET, Go and Rust.
	{
		programs: []string{"flyway"},
		options:  "- url|database= configFiles|config= environment|env=",
		tasks:    []string{"clean"},
		does:     resetsDatabase,
	},
	{
		programs: []string{"liquibase"},
		options:  "url|database= defaults-file|config=",
		tasks:    []string{"drop-all", "dropAll"},
		does:     resetsDatabase,
	},
	{programs: mavenPrograms, tasks: []string{"flyway:clean", "liquibase:dropAll"}, does: resetsDatabase},
	{
		programs: gradlePrograms,
		tasks:    []string{"*flywayClean", "*[dD]ropAll"},
		without:  []string{"m"},
		does:     resetsDatabase,
	},
	{
		programs: []string{"dotnet", "dotnet-ef"},
		options:  "connection|database= environment|env=",
		tasks:    []string{"database drop", "database update 0"},
		does:     dropsDatabase,
	},
	{
		programs: []string{"sqlx", "diesel"},
		verbs:    []string{"database drop", "database reset", "db drop", "db reset"},
		does:     dropsDatabase,
	},
	{
		programs: []string{"sqlx", "diesel"},
		verbs:    []string{"migrat* redo", "migrat* revert"},
		with:     []string{"a", "all", "target-version=0"},
		does:     undoesAll,
	},
	{programs: []string{"cargo"}, verbs: []string{"loco db reset", "loco db truncate"}, does: dropsDatabase},
	{
		programs: []string{"sea-orm-cli"},
		options:  "u|database-url|database=",
		verbs:    []string{"migrate fresh", "migrate refresh", "migrate reset"},
		does:     resetsDatabase,
	},
	{
		programs: []string{"goose"},
		options:  "- dir= table=",
		tasks:    []string{"reset", "down-to 0"},
		also:     namesRealData,
		does:     undoesAll,
	},
	{programs: []string{"migrate"}, verbs: []string{"drop"}, does: resetsDatabase},
	{programs: []string{"migrate"}, verbs: []string{"down"}, except: []string{"down [0-9]*"}, does: undoesAll},
	{
		programs: []string{"dbmate", "atlas"},
		options:  "u|url|database= e|env=",
		verbs:    []string{"drop", "schema clean"},
		does:     dropsDatabase,
	},

	// The databases' own tools.
	{
		programs: []string{"dropdb", "pg_dropcluster"},
		without:  []string{"version", "V"},
		also:     namesRealData,
		does:     dropsDatabase,
	},
	{
		programs: []string{"pg_restore"},
		with:     []string{"clean"},
		without:  []string{"file", "list"},
		does:     "drops tables before it restores them",
	},
	{
		programs: []string{"mysqladmin", "mariadb-admin"},
		verbs:    []string{"drop"},
		also:     namesRealData,
		does:     dropsDatabase,
	},
	{
		programs: []string{"mongorestore", "mongoimport"},
		with:     []string{"drop"},
		without:  []string{"dryRun"},
		does:     "drops collections before it fills them",
	},
	{programs: redisPrograms, also: deletesAllListedKeys, does: deletesKeys},
	{
		programs: []string{"etcdctl"},
		verbs:    []string{"del"},
		with:     []string{"prefix", "from-key"},
		does:     "deletes a range of keys",
	},
	{programs: []string{"influx"}, verbs: []string{"bucket delete"}, does: dropsDatabase},
	{
		programs: []string{"bq"},
		options:  "project_id= location=",
		verbs:    []string{"rm"},
		does:     "deletes a table or a dataset",
	},
	{programs: []string{"curl"}, also: deletesIndex, does: "deletes a search index"},

	// Hosted databases.
	{programs: []string{"pscale"}, verbs: []string{"branch delete * main"}, does: dropsDatabase},
	{
		programs: []string{"neon", "neonctl"},
		verbs:    []string{"branches reset", "branches restore"},
		also:     namesRealData,
		does:     resetsDatabase,
	},
	{
		programs: []string{"convex"},
		verbs:    []string{"import"},
		with:     []string{"replace", "replace-all"},
		does:     "replaces the content of tables",
	},
	{programs: []string{"heroku"}, verbs: []string{"pg:reset", "pg:backups:restore", "pg:copy"}, does: resetsDatabase},
	{
		programs: []string{"turso", "pscale", "neon", "neonctl", "wrangler"},
		verbs:    []string{"db destroy", "database delete", "databases delete", "d1 delete"},
		also:     namesRealData,
		does:     dropsDatabase,
	},
	{
		programs: []string{"firebase"},
		verbs:    []string{"firestore:delete", "firestore:databases:delete", "database:remove"},
		does:     "deletes data in Firebase",
	},

	// Containers.
	{
		programs: containerPrograms,
		options:  "filter|database=",
		verbs:    []string{"system prune"},
		with:     []string{"volumes"},
		does:     removesVolumes,
	},
	{
		programs: containerPrograms,
		options:  "filter|database=",
		verbs:    []string{"volume rm", "volume remove"},
		also:     namesRealVolume,
		does:     removesVolumes,
	},
	{
		programs: containerPrograms,
		options:  "filter|database=",
		verbs:    []string{"volume prune", "system reset", "machine reset", "machine rm"},
		does:     removesVolumes,
	},
	{
		programs: []string{"docker", "podman", "nerdctl", "docker-compose", "podman-compose", "sail"},
		options:  "v|volumes V|renew-anon-volumes f|force p|project-name|config=",
		except:   []string{"run", "create", "service"},
		with:     []string{"volumes", "renew-anon-volumes"},
		also:     removesDatabaseContainer,
		does:     removesVolumes,
	},
	{
		programs: []string{"ddev"},
		verbs:    []string{"stop", "rm", "remove"},
		with:     []string{"R", "remove-data"},
		does:     removesVolumes,
	},
	{programs: []string{"podman"}, verbs: []string{"volume rm"}, with: []string{"a", "all"}, does: removesVolumes},
	{programs: composePrograms, verbs: []string{"down"}, with: []string{"volumes"}, does: removesVolumes},
	{
		programs: []string{"colima", "lando", "ddev"},
		verbs:    []string{"delete", "destroy"},
		except:   []string{"delete images"},
		does:     removesVolumes,
	},
}
