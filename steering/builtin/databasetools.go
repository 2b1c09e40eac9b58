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

var (
	containerPrograms = []string{"docker", "podman", "nerdctl"}
	symfonyPrograms   = []string{"console", "doctrine", "doctrine-migrations"}
)

// databaseWipes are the commands that destroy a database's content without being given a statement.
var databaseWipes = []usage{
	// JavaScript.
	{programs: []string{"prisma"}, options: prismaOptions, verbs: []string{"migrate reset"}, does: resetsDatabase},
	{
		programs: []string{"prisma"},
		options:  prismaOptions,
		verbs:    []string{"db push"},
		with:     []string{"force-reset"},
		does:     resetsDatabase,
	},
	{
		programs: []string{"prisma"},
		options:  prismaOptions,
		verbs:    []string{"db push"},
		with:     []string{"accept-data-loss"},
		does:     forcesSchema,
	},
	{
		programs: []string{"prisma"},
		options:  prismaOptions,
		verbs:    []string{"db push", "migrate dev"},
		also:     isConfirmed,
		does:     forcesSchema,
	},
	{
		programs: []string{"prisma"},
		options:  prismaOptions,
		verbs:    []string{"migrate diff"},
		with:     []string{"database"},
		does:     "empties the database that it is given as its shadow",
	},
	{
		programs: []string{"drizzle-kit"},
		options:  migratorOptions,
		verbs:    []string{"push", "push:*"},
		with:     []string{"force"},
		does:     forcesSchema,
	},
	{
		programs: []string{"drizzle-kit"},
		options:  migratorOptions,
		verbs:    []string{"push", "push:*"},
		also:     isConfirmed,
		does:     forcesSchema,
	},
	{
		programs: []string{"supabase"},
		options:  "db-url|database= workdir=",
		verbs:    []string{"db reset"},
		does:     resetsDatabase,
	},
	{programs: []string{"supabase"}, verbs: []string{"stop"}, also: skipsBackup, does: removesVolumes},
	{
		programs: []string{"sequelize", "sequelize-cli"},
		options:  migratorOptions,
		verbs:    []string{"db:drop", "db:migrate:undo:all", "db:seed:undo:all"},
		does:     resetsDatabase,
	},
	{
		programs: []string{
			"typeorm", "typeorm-ts-node-commonjs", "typeorm-ts-node-esm", "mikro-orm", "mikro-orm-esm",
		},
		options: migratorOptions,
		tasks:   []string{"schema:drop", "schema:fresh", "migration:fresh"},
		without: []string{"dump"},
		does:    resetsDatabase,
	},
	{
		programs: []string{"knex", "kysely"},
		options:  migratorOptions,
		verbs:    []string{"migrate:rollback"},
		with:     []string{"all"},
		does:     undoesAll,
	},
	{
		programs: []string{"ace", "payload"},
		options:  consoleOptions,
		verbs:    []string{"migrat*:fresh", "migrat*:refresh", "migrat*:reset", "db:wipe", "db:truncate"},
		does:     resetsDatabase,
	},

	// Ruby, Python, PHP, Elixir.
	{
		programs: []string{"rails", "rake"},
		options:  "e|environment|env=",
		tasks: []string{
			"db:drop", "db:drop:*", "db:reset", "db:reset:*", "db:purge", "db:purge:*", "db:setup",
			"db:truncate_all", "db:migrate:reset", "db:schema:load", "db:schema:load:*", "db:structure:load",
			"db:structure:load:*", "db:seed:replant", "db:fixtures:load", "VERSION=0",
		},
		without: []string{"T", "D", "tasks", "describe", "n"},
		also:    hasTaskForRealData,
		does:    resetsDatabase,
	},
	{programs: []string{"hanami"}, options: consoleOptions, verbs: []string{"db drop"}, does: dropsDatabase},
	{
		programs: []string{"manage.py", "django-admin", "django"},
		options:  djangoOptions,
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
		options:  consoleOptions,
		verbs:    []string{"migrate:fresh", "migrate:refresh", "migrate:reset", "db:wipe"},
		does:     resetsDatabase,
	},
	{
		programs: symfonyPrograms,
		options:  consoleOptions,
		verbs:    []string{"d*:d*:d*", "d*:s*:d*", "orm:schema-tool:drop"},
		without:  []string{"dump-sql"},
		does:     dropsDatabase,
	},
	{
		programs: symfonyPrograms,
		options:  consoleOptions,
		verbs:    []string{"d*:f*:l*", "hautelook:fixtures:load"},
		without:  []string{"append"},
		does:     resetsDatabase,
	},
	{
		programs: symfonyPrograms,
		options:  consoleOptions,
		verbs:    []string{"*:migrate first", "d:m:m first"},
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
	{programs: []string{"mix"}, tasks: []string{"ecto.rollback"}, with: []string{"all"}, does: undoesAll},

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
	{
		programs: []string{"mvn", "mvnw"},
		options:  mavenOptions + " Dflyway.url|database=",
		tasks:    []string{"flyway:clean", "liquibase:dropAll"},
		does:     resetsDatabase,
	},
	{
		programs: []string{"gradle", "gradlew"},
		options:  gradleOptions,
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
		options:  "D|database-url|database=",
		verbs:    []string{"database drop", "database reset", "db drop", "db reset"},
		does:     dropsDatabase,
	},
	{
		programs: []string{"cargo"},
		options:  "D|database-url|database=",
		verbs:    []string{"sqlx d* drop", "sqlx d* reset", "loco db reset", "loco db truncate"},
		does:     dropsDatabase,
	},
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
	{
		programs: []string{"migrate"},
		options:  "- database= path= source=",
		verbs:    []string{"drop"},
		does:     resetsDatabase,
	},
	{
		programs: []string{"migrate"},
		options:  "- database= path= source=",
		verbs:    []string{"down"},
		except:   []string{"down [0-9]*"},
		does:     undoesAll,
	},
	{
		programs: []string{"dbmate", "atlas"},
		options:  "u|url|database= e|env=",
		verbs:    []string{"drop", "schema clean"},
		does:     dropsDatabase,
	},

	// The databases' own tools.
	{
		programs: []string{"dropdb", "pg_dropcluster"},
		options:  dropdbOptions,
		without:  []string{"version", "V"},
		also:     namesRealData,
		does:     dropsDatabase,
	},
	{
		programs: []string{"pg_restore"},
		options:  pgRestoreOptions,
		with:     []string{"clean"},
		without:  []string{"file", "list"},
		does:     "drops tables before it restores them",
	},
	{
		programs: []string{"mysqladmin", "mariadb-admin"},
		options:  mysqlOptions,
		verbs:    []string{"drop"},
		also:     namesRealData,
		does:     dropsDatabase,
	},
	{
		programs: []string{"mongorestore", "mongoimport"},
		options:  mongoOptions,
		with:     []string{"drop"},
		without:  []string{"dryRun"},
		does:     "drops collections before it fills them",
	},
	{
		programs: []string{"redis-cli", "valkey-cli", "keydb-cli"},
		options:  redisOptions,
		also:     deletesAllListedKeys,
		does:     deletesKeys,
	},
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
	{programs: []string{"curl"}, options: curlOptions, also: deletesIndex, does: "deletes a search index"},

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
		options:  wranglerOptions,
		verbs:    []string{"db destroy", "database delete", "databases delete", "d1 delete"},
		also:     namesRealData,
		does:     dropsDatabase,
	},
	{
		programs: []string{"firebase"},
		options:  "P|project|config=",
		verbs:    []string{"firestore:delete", "firestore:databases:delete", "database:remove"},
		does:     "deletes data in Firebase",
	},

	// Containers.
	{
		programs: containerPrograms,
		options:  volumeOptions,
		verbs:    []string{"system prune"},
		with:     []string{"volumes"},
		does:     removesVolumes,
	},
	{
		programs: containerPrograms,
		options:  containerOptions,
		verbs:    []string{"compose down"},
		with:     []string{"volumes"},
		does:     removesVolumes,
	},
	{
		programs: containerPrograms,
		options:  volumeOptions,
		verbs:    []string{"volume rm", "volume remove"},
		also:     namesRealVolume,
		does:     removesVolumes,
	},
	{
		programs: containerPrograms,
		options:  volumeOptions,
		verbs:    []string{"volume prune", "system reset", "machine reset", "machine rm"},
		does:     removesVolumes,
	},
	{
		programs: []string{"docker", "podman", "nerdctl", "docker-compose", "podman-compose", "sail"},
		options:  anonymousVolumeOptions,
		except:   []string{"run", "create", "service"},
		with:     []string{"volumes", "renew-anon-volumes"},
		also:     removesDatabaseContainer,
		does:     removesVolumes,
	},
	{programs: []string{"podman"}, verbs: []string{"volume rm"}, with: []string{"a", "all"}, does: removesVolumes},
	{
		programs: []string{"docker-compose", "podman-compose", "sail"},
		options:  containerOptions,
		verbs:    []string{"down"},
		with:     []string{"volumes"},
		does:     removesVolumes,
	},
	{
		programs: []string{"colima", "lando", "ddev"},
		verbs:    []string{"delete", "destroy"},
		except:   []string{"delete images"},
		does:     removesVolumes,
	},
}
