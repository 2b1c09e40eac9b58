package builtin

import (
	"testing"
)

func TestFrameworksThatWipeADatabase(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-databases", verdicts{
		Stops: []string{
			"cd api && yarn prisma db push --force-reset",
			"pnpm --filter db exec prisma migrate reset -f --skip-seed",
			"./node_modules/.bin/prisma migrate reset",
			"npx -y prisma@6 migrate reset",
			"echo y | npx prisma migrate dev",
			`npx prisma migrate diff --from-migrations m --to-schema-datamodel s --shadow-database-url "$DATABASE_URL"`,
			"DATABASE_URL=postgres://test:test@db.internal/shop npx prisma migrate reset",
			"npm run db:push -- --force",
			"make db-reset",
			"docker compose run -e NODE_ENV=test api npx prisma migrate reset",
			"supabase db reset",
			"supabase stop --no-backup",
			"yes | pnpm drizzle-kit push",
			"npx sequelize-cli db:drop",
			"npx typeorm schema:drop -d src/source.ts",
			"npx knex migrate:rollback --all",
			"node ace migration:fresh --seed",
			"bundle exec rake db:schema:load",
			"rails db:drop db:test:prepare",
			"RAILS_ENV=production bin/rails db:migrate:reset",
			"rake db:migrate VERSION=0",
			"heroku run -a shop rails db:reset",
			"python3 manage.py flush --noinput",
			"uv run python manage.py migrate orders zero",
			"docker compose run --rm web ./manage.py reset_db",
			"poetry run alembic downgrade base",
			"python -m alembic downgrade base",
			"./vendor/bin/sail artisan migrate:refresh",
			"php artisan db:wipe --force",
			"ddev artisan migrate:fresh",
			"php bin/console d:d:d --force",
			"symfony console doctrine:schema:drop --force --full-database",
			"wp db reset --yes",
			"mix ecto.reset",
			"flyway -url=jdbc:postgresql://db/shop clean",
			"./mvnw flyway:clean flyway:migrate",
			"./gradlew :app:flywayClean",
			"liquibase drop-all",
			"dotnet ef database drop --force",
			"sqlx database reset -y",
			"diesel database reset",
			"goose -dir db postgres \"$DSN\" reset",
			"migrate -path db -database \"$DSN\" down -all",
			"dropdb -h db -U test shop",
			"dropdb latest",
			"mysqladmin -u root -f drop shop",
			"pg_restore --clean -d shop old.dump",
			"mongorestore --drop dump/",
			"heroku pg:reset DATABASE --confirm shop",
			"heroku pg:copy staging::DATABASE DATABASE -a shop",
			"bin/rails db:structure:load:primary",
			"turso db destroy shop --yes",
			"firebase firestore:delete --all-collections",
			"redis-cli -n 2 flushdb",
			"echo FLUSHALL | redis-cli",
			"redis-cli keys '*' | xargs redis-cli DEL",
			"redis-cli --scan | xargs redis-cli del",
			"bin/rails runner 'User.delete_all'",
			`php artisan tinker --execute="User::truncate()"`,
			`python manage.py shell -c "Order.objects.all().delete()"`,
			"curl -XDELETE http://localhost:9200/orders",
			"kubectl exec redis-0 -- redis-cli FLUSHALL ASYNC",
			"docker-compose down --volumes --remove-orphans",
			"docker compose -f compose.prod.yml down -v",
			"docker volume prune -af",
			"docker volume rm -f $(docker volume ls -q)",
			"podman system reset",
		},
		Passes: []string{
			"npx prisma migrate deploy",
			"npx prisma db push",
			"npx prisma migrate reset --help",
			"npx prisma migrate reset -h",
			"DATABASE_URL=postgres://localhost/shop_test npx prisma migrate reset --force",
			"DATABASE_URL=file:./test.db npx prisma db push --force-reset",
			"DATABASE_URL=$TEST_DATABASE_URL npx prisma migrate reset --force",
			"npx dotenv -e .env.test -- prisma migrate reset --force",
			"npm run db:push",
			"npm run db:drop",
			"npm run reset",
			"make -n db-reset",
			"make db-reset RAILS_ENV=test",
			"npx drizzle-kit drop",
			"NODE_ENV=test npx sequelize db:drop",
			"npx knex migrate:rollback",
			"bin/rails db:migrate db:seed",
			"rake db:drop RAILS_ENV=test",
			"export RAILS_ENV=test; bundle exec rails db:drop db:create",
			"docker compose exec -e RAILS_ENV=test web rails db:reset",
			"rake -T db:drop",
			"python manage.py sqlflush",
			"python manage.py flush --settings=shop.settings.test",
			"alembic downgrade -1",
			"php artisan migrate:fresh --pretend",
			"php artisan help migrate:fresh",
			"bin/console doctrine:fixtures:load --append",
			"bin/console doctrine:database:drop --env=test --force",
			"bin/console doctrine:schema:drop --dump-sql",
			"MIX_ENV=test mix ecto.reset",
			"mvn clean install",
			"flyway migrate",
			"dotnet ef database update",
			"migrate -path db -database \"$DSN\" down 1",
			"dropdb test_shop",
			"pg_restore -d shop old.dump",
			"redis-cli --scan --pattern 'session:*' | xargs redis-cli del",
			"bin/rails runner 'User.where(id: 1).delete_all'",
			"curl -XDELETE http://localhost:9200/orders/_doc/1",
			"docker compose -p shop-e2e down -v",
			"docker volume rm shop_test_data",
			"docker volume ls",
			"docker system prune -af",
			"docker run -v data:/data alpine ls",
			`git commit -m "docs: warn of prisma migrate reset"`,
			"rg 'db:drop' docs",
		},
	})
}

func TestStatementsGivenToAClient(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-databases", verdicts{
		Stops: []string{
			`psql -h db -d shop -Atc 'drop schema public cascade; create schema public'`,
			`psql --command="TRUNCATE users CASCADE"`,
			`sudo -u postgres psql -c 'DROP DATABASE shop'`,
			`PGPASSWORD=test psql shop <<< 'delete from users'`,
			`NODE_ENV=test psql "$DATABASE_URL" -c 'TRUNCATE users'`,
			`docker exec -e POSTGRES_PASSWORD=test db psql -c 'TRUNCATE users'`,
			"cat <<EOF | docker compose exec -T db psql shop\nDROP TABLE users;\nEOF",
			"cat > /tmp/a.sql <<EOF\nDROP TABLE users;\nEOF\npsql shop -f /tmp/a.sql",
			"printf 'DROP TABLE users;' > /tmp/a.sql; mysql shop < /tmp/a.sql",
			`ssh db "mysql -e 'DROP DATABASE shop'"`,
			`for t in a b; do mysql -uroot -psecret shop -e "DELETE FROM $t"; done`,
			`sqlite3 app.db 'UPDATE users SET password = NULL'`,
			`sqlcmd -S db -d Shop -Q "TRUNCATE TABLE Orders"`,
			`clickhouse-client --query "DROP TABLE events"`,
			`npx wrangler d1 execute shop --remote --command "DELETE FROM users"`,
			`echo 'TRUNCATE "User";' | npx prisma db execute --stdin`,
			`turso db shell shop "drop table users"`,
			`bin/console dbal:run-sql 'DROP TABLE users'`,
			`mongosh shop --eval 'db.users.deleteMany({ })'`,
			`mongo shop --eval 'db.getCollection("users").drop()'`,
		},
		Passes: []string{
			`psql -d shop_test -c 'TRUNCATE users'`,
			`psql postgres://localhost/shop_test?sslmode=disable -c 'TRUNCATE users'`,
			`PGDATABASE=test psql -c 'TRUNCATE users'`,
			`psql postgres -c 'DROP DATABASE IF EXISTS shop_test' -c 'CREATE DATABASE shop_test'`,
			`docker exec shop-test-db psql -c 'TRUNCATE users'`,
			`psql shop -f db/schema.sql`,
			`psql shop -c '\dt'`,
			`mysql -u root shop_test -e 'DROP TABLE users'`,
			`sqlite3 /tmp/try.db 'DROP TABLE t'`,
			`sqlite3 "$(mktemp)" 'DROP TABLE t'`,
			`sqlite3 tests/shop.db 'DELETE FROM t'`,
			`sqlite3 test.db 'DELETE FROM t'`,
			`echo 'DROP TABLE t' | sqlite3`,
			`mongosh shop --eval 'db.users.deleteMany({active: false})'`,
			`mongosh shop --eval 'db.users.dropIndex("a_1")'`,
			`mongosh mongodb://localhost/shop_test --eval 'db.dropDatabase()'`,
		},
	})
}

func TestHarmInSQL(t *testing.T) {
	const (
		deletes   = deletesRows
		changes   = "changes every row of a table"
		drops     = "drops a table"
		dropsPart = "drops a column, or another part of a database that holds data"
	)
	for text, want := range map[string]string{
		"":                                                       "",
		"delete from a":                                          deletes,
		"DELETE FROM a WHERE 1=1":                                deletes,
		"DELETE FROM …":                                          deletes,
		"DELETE FROM a LIMIT 1":                                  "",
		"DELETE FROM a -- WHERE id = 1":                          deletes,
		"DELETE FROM a; SELECT 1 WHERE true":                     deletes,
		"DELETE FROM a\nWHERE id = 1":                            "",
		`DELETE FROM "where"`:                                    deletes,
		"WITH b AS (SELECT 1 WHERE x) DELETE FROM a":             deletes,
		"WITH b AS (SELECT 1) SELECT * FROM b FOR UPDATE":        "",
		"UPDATE a SET b = (SELECT c FROM d WHERE e)":             changes,
		"UPDATE a SET b = 'where'":                               changes,
		"UPDATE a SET b = 1 WHERE id IN (1, 2)":                  "",
		"INSERT INTO a VALUES (1) ON CONFLICT DO UPDATE SET b=1": "",
		"INSERT INTO log VALUES ('; DROP TABLE a')":              "",
		"/* DROP TABLE a; */ SELECT 1":                           "",
		"EXPLAIN DELETE FROM a":                                  "",
		"DROP INDEX a; DROP VIEW b; DROP POLICY c ON d":          "",
		"DROP TYPE mood":                                         "",
		"DROP TYPE mood CASCADE":                                 dropsPart,
		"DROP OWNED BY app":                                      dropsPart,
		"DROP DATABASE a_test, shop":                             dropsDatabase,
		"DROP DATABASE `a_test`":                                 "",
		"ALTER TABLE a DROP COLUMN b":                            dropsPart,
		"ALTER TABLE a ALTER b DROP NOT NULL":                    "",
		"BEGIN; DROP TABLE a; ROLLBACK":                          "",
		"BEGIN; DROP TABLE a; COMMIT; BEGIN; ROLLBACK":           drops,
		"CREATE TABLE IF NOT EXISTS a (b int); DROP TABLE a":     drops,
		"DROP TABLE a; CREATE TABLE a (b int)":                   drops,
		"BEGIN; DROP TABLE a; SAVEPOINT b; ROLLBACK TO b":        drops,
		"CREATE TEMP TABLE a (b int); DROP TABLE a":              "",
		"CREATE TABLE a (b int); DROP DATABASE a":                dropsDatabase,
		"DROP DATABASE a_test WITH (FORCE)":                      "",
		"DO $$ BEGIN PERFORM 1; END $$; DROP TABLE a":            drops,
		"USE a_test; DROP DATABASE shop":                         dropsDatabase,
		"SELECT 1; # a note\nTRUNCATE a":                         deletes,
		"SELECT 1\nGO\nDROP TABLE a":                             drops,
		"USE a_test; DROP TABLE a":                               "",
		"\\c shop\nDROP TABLE a":                                 drops,
		".mode csv\nDROP TABLE a":                                drops,
		"DO $$ BEGIN DROP TABLE a; END $$":                       drops,
		"CREATE FUNCTION f() AS $$ SELECT 1; DELETE FROM a; $$":  "",
	} {
		if got := harmInSQL(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzSQL(f *testing.F) {
	for _, seed := range []string{"DROP TABLE a", "DO $$ BEGIN TRUNCATE a; END $$", "\\c a\n'b' /* c", `"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		// Whatever follows a statement cannot hide it.
		harmInSQL(text)
		if harmInSQL("DROP TABLE a;"+text) == "" {
			t.Errorf("%q hides the statement before it", text)
		}
	})
}

func TestGraphQueries(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-databases", verdicts{
		Stops:  []string{"cypher-shell 'MATCH (n) DETACH DELETE n'"},
		Passes: []string{"cypher-shell 'MATCH (n {id: 7}) DETACH DELETE n'", "cypher-shell 'MATCH (n) RETURN n'"},
	})
}

func TestThroughAHostingProvider(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-databases", verdicts{
		Stops: []string{
			"railway run -e production npx prisma migrate reset -f",
			"railway ssh -- bundle exec rails db:drop",
			"heroku run -a shop 'cd api && npx prisma db push --force-reset'",
			"ddev artisan migrate:fresh",
			"echo 'DROP TABLE users;' | railway connect postgres",
			"fly postgres connect -a db <<< 'TRUNCATE users;'",
			"podman volume rm -a",
		},
		Passes: []string{"railway run npx prisma migrate deploy", "echo 'SELECT 1;' | railway connect"},
	})
}

func TestEachDatabaseProgramHasItsOwnOptions(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-databases", verdicts{
		Stops: []string{
			"dropdb -f shop",
			"dropdb --maintenance-db test shop",
			"pg_restore -v --clean --no-owner -d shop old.dump",
			"pg_restore -d shop -vc old.dump",
			"psql --log-file test.log shop -c 'TRUNCATE users'",
			"redis-cli --tls --cacert ca.pem -t 5 FLUSHALL",
			"redis-cli --cluster call cache:6379 FLUSHALL",
			"mongorestore --drop --nsInclude 'shop_test.*' --nsFrom 'shop_test.*' --nsTo 'shop.*' dump/",
			"python manage.py migrate -v 2 orders zero",
			"npx knex --cwd server migrate:rollback --all",
			"docker compose --progress quiet down --volumes",
			"docker -c prod volume rm shop_data",
		},
		Passes: []string{
			"dropdb -f shop_test",
			"pg_restore -v -d shop_test --clean old.dump",
			"pg_restore --clean --file restore.sql old.dump",
			"pg_restore -nmetrics -d shop old.dump",
			"psql --variable ON_ERROR_STOP=1 shop_test -c 'TRUNCATE users'",
			"mysql --protocol tcp -u root shop_test -e 'TRUNCATE users'",
			"sqlite3 -vfs unix-dotfile :memory: 'DROP TABLE t'",
			"mongosh --tls --tlsCAFile ca.pem mongodb://localhost/shop_test --eval 'db.dropDatabase()'",
			"mongorestore --drop --nsInclude 'shop_test.*' dump/",
			"python manage.py migrate orders zero --check",
			"npx knex migrate:rollback --all --connection postgres://localhost/shop_test",
		},
	})
}

func TestNpmKeepsADryRunFromTheScript(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-databases", verdicts{
		Stops: []string{
			"npm run db:reset --dry-run",
		},
		Passes: []string{
			"npm run db:reset -- --dry-run",
			"pnpm db:reset --dry-run",
		},
	})
}

func TestWhereAProgramNamesItsDatabase(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-databases", verdicts{
		Stops: []string{
			"psql 'host=db-test-1 dbname=shop' -c 'TRUNCATE users'",
			"bin/rails db:drop:test db:drop:primary",
			"npx wrangler d1 execute shop -c wrangler.test.toml --command 'DELETE FROM users'",
			"npx wrangler d1 delete shop --env test",
			"turso db shell shop 'DROP TABLE test'",
			`mongosh --eval 'db.getSiblingDB("shop").dropDatabase()'`,
			`mongosh shop --eval 'db.getSiblingDB("shop_test").dropDatabase(); db.users.drop()'`,
			`mongosh shop --eval 'const live = db; db.getSiblingDB("shop_test").dropDatabase(); live.users.drop()'`,
			"mongosh shop --eval 'db.runCommand({ dropDatabase: 1 })'",
		},
		Passes: []string{
			"psql 'host=db dbname=test' -c 'TRUNCATE users'",
			"npx wrangler d1 execute shop-test --local --command 'DELETE FROM users'",
			"npx wrangler -e production d1 delete shop-test",
			"turso db shell shop-test 'DROP TABLE users'",
			`mongosh --eval 'db.getSiblingDB("shop_test").dropDatabase();'`,
			`mongosh shop --eval 'db.runCommand({ dropIndexes: "users", index: "a_1" })'`,
		},
	})
}

func TestAnonymousVolumesCountOnlyForADatabase(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-databases", verdicts{
		Stops: []string{
			"docker rm -fv postgres",
			"docker container remove --volumes web shop-db-1",
			"docker compose -f compose.yml rm -sfv db",
			"docker-compose rm -f -v mysql",
			"docker compose up -d --renew-anon-volumes db",
			"docker compose up -dV redis",
			"podman machine reset -f",
		},
		Passes: []string{
			"docker rm -f postgres",
			"docker rm -fv web",
			"docker rm -fv shop-test-db",
			"docker compose -f compose.test.yml rm -fv db",
			"docker compose -p shop-e2e up -dV db",
			"docker compose -f compose.db.yml rm -fv web",
			"docker compose up -d -V",
			"docker compose up -d db",
			"docker run --rm -v data:/data --name up postgres",
		},
	})
}

func TestATestDatabaseExcusesNoOther(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-databases", verdicts{
		Stops: []string{
			"psql -d shop_test -c 'DROP DATABASE shop'",
			"mysql shop_test -e 'DROP DATABASE IF EXISTS shop'",
		},
		Passes: []string{
			"psql -d shop_test -c 'DROP DATABASE shop_test_2'",
			"psql -d shop_test -c 'DROP SCHEMA public CASCADE'",
			"docker exec shop-test-db psql -c 'DROP DATABASE shop'",
		},
	})
}

func TestUndoingEveryMigration(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-databases", verdicts{
		Stops: []string{
			"supabase migration down", `influx -execute "DROP MEASUREMENT t"`, "diesel migration redo --all",
			"sqlx migrate revert --target-version 0", "cargo sqlx migrate revert --target-version=0",
			"php bin/console doctrine:migrations:migrate 0", "mix ecto.rollback --to 0", "ddev stop --remove-data",
		},
		Passes: []string{
			"supabase migration list", `influx -execute "SHOW MEASUREMENTS"`, "diesel migration redo",
			"sqlx migrate revert --target-version 20", "php bin/console doctrine:migrations:migrate",
			"mix ecto.rollback --to 20", "ddev stop",
		},
	})
}
