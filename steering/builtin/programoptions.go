package builtin

import (
	"slices"
	"strings"

	"pirules/internal/shell"
)

// Programs that are run alike.
var (
	terraformPrograms = []string{"terraform", "tofu", "terragrunt", "tflocal"}
	kubectlPrograms   = []string{"kubectl", "oc"}
	containerPrograms = []string{"docker", "podman", "nerdctl"}
	composePrograms   = []string{"docker-compose", "podman-compose", "sail"} // "docker compose" reads as the first
	symfonyPrograms   = []string{"console", "doctrine", "doctrine-migrations"}
	djangoPrograms    = []string{"manage.py", "django-admin", "django"}
	redisPrograms     = []string{"redis-cli", "valkey-cli", "keydb-cli"}
	gradlePrograms    = []string{"gradle", "gradlew"}
	mavenPrograms     = []string{"mvn", "mvnw"}
	flyPrograms       = []string{"fly", "flyctl"}
	forgePrograms     = []string{"gh", "glab"}
	ormPrograms       = []string{
		"typeorm", "typeorm-ts-node-commonjs", "typeorm-ts-node-esm", "mikro-orm", "mikro-orm-esm",
	}
	windowsPrograms = []string{
		"robocopy", "diskpart", "taskkill", "stop-process", "format-volume", "clear-disk", "remove-partition",
	}
)

const (
	dockerOptions shell.Options = "H|host= c|context= log-level= "
	// PostgreSQL's programs agree only on how to connect: -f and -v take a value in some of them and none in others.
	postgresOptions shell.Options = "h|host= p|port= U|username= d|dbname|database= "
	consoleOptions  shell.Options = "e|env= connection|database= "
	migratorOptions shell.Options = "e|env= url|database-url|connection|database= c|config= knexfile|config= " +
		"d|dataSource|config="
)

// programOptions lists, for all the tables, the options that take a value or have several names.
//
// The last name is "database" for an option that says which database is meant, and "env" or "config" for one that
// picks a set of settings. isOnTestData goes by those names.
var programOptions = []struct {
	programs []string
	options  shell.Options
}{
	// Infrastructure.
	{terraformPrograms, "- var= var-file= target= out= state= working-dir= terragrunt-working-dir="},
	{[]string{"pulumi"}, "s|stack= C|cwd="},
	{[]string{"cdk", "aws-cdk", "cdktf", "cdktf-cli"}, "a|app= c|context= profile="},
	{[]string{"serverless", "sls", "sst"}, "s|stage= r|region="},
	{kubectlPrograms, shell.ClusterOptions + " f|filename= k|kustomize= timeout= grace-period= field-selector="},
	{[]string{"helm", "helmfile"}, "n|namespace= kube-context|context= kubeconfig= e|environment= f|file= l|selector="},
	{containerPrograms, dockerOptions},
	{composePrograms, dockerOptions + "v|volumes d|detach f|file|config= p|project-name|config= env-file|config= " +
		"profile|config= t|timeout= rmi= project-directory= ansi= progress= parallel= scale= exit-code-from="},

	// Clouds and hosts.
	{[]string{"aws"}, "region= profile= output= endpoint-url= query= exclude= include= acl= sse= sse-kms-key-id="},
	{[]string{"az"}, "g|resource-group= n|name= delete-destination="},
	{[]string{"gsutil"}, "h|header= o= u= x= n|dry-run"},
	{[]string{"rclone", "s3cmd", "mc"}, "n|dry-run exclude= include= transfers= checkers= bwlimit= log-file= config="},
	{[]string{"fly", "flyctl", "heroku"}, "a|app="},
	{[]string{"vercel"}, "S|scope= token= cwd="},
	{[]string{"supabase"}, "db-url|database= workdir= no-backup"},
	{[]string{"firebase"}, "P|project|config="},
	// To wrangler, an operand names the database whatever the settings are.
	{[]string{"wrangler", "turso"}, "c|config|settings= e|env|environment= cwd= persist-to= command= file="},
	{forgePrograms, "R|repo= h|hostname= X|method="},
	{[]string{"curl"}, "X|request|method= d|data-raw|data-binary|data-urlencode|json|data= F|form= H|header= " +
		"T|upload-file= u|user= o|output= w= m= A= b= c="},

	// Databases.
	{[]string{"psql", "pgcli", "usql"}, postgresOptions + "c|command= f|file= v|variable|set= o|output= L|log-file= " +
		"F|field-separator= R|record-separator= P|pset= T|table-attr="},
	{[]string{"dropdb", "pg_dropcluster"}, postgresOptions + "maintenance-db="},
	{[]string{"pg_restore"}, postgresOptions + "c|clean l|list f|file= F|format= j|jobs= I|index= L|use-list= " +
		"n|schema= N|exclude-schema= P|function= S|superuser= t|table= T|trigger="},
	{[]string{"mysql", "mariadb", "mycli", "mysqlsh", "mysqladmin", "mariadb-admin"}, "h|host= P|port= u|user= " +
		"p|password=? D|database= e|execute= S|socket= protocol= default-character-set= default-auth= " +
		"connect-timeout= max-allowed-packet= init-command= delimiter= tee= ssl-mode= ssl-ca= ssl-cert= ssl-key="},
	{[]string{"mongosh", "mongo", "mongorestore", "mongoimport"}, "h|host= port= u|username= p|password= " +
		"uri|d|db|nsInclude|nsTo|database= eval= f|file= c|collection= authenticationDatabase= " +
		"authenticationMechanism= apiVersion= tlsCAFile= tlsCertificateKeyFile="},
	{redisPrograms, "h|host= p= a|pass= n= u|url="},
	{fileClients, "- cmd= c= s= init= separator= newline= nullvalue= escape= vfs= mmap= maxsize="},

	// Frameworks, migrators and build tools.
	{[]string{"prisma"}, "schema|config= url|shadow-database-url|database= n|name="},
	{[]string{"drizzle-kit", "sequelize", "sequelize-cli", "knex", "kysely"}, migratorOptions},
	{ormPrograms, migratorOptions},
	{[]string{"rails", "rake"}, consoleOptions + "environment|env="},
	{[]string{"artisan", "art", "ace", "payload", "hanami"}, consoleOptions},
	{symfonyPrograms, consoleOptions},
	{djangoPrograms, "settings|config= database= pythonpath= v|verbosity="},
	{[]string{"sqlx", "diesel", "sea-orm-cli"}, "D|u|database-url|database= target-version="},
	{[]string{"dbmate", "atlas"}, "u|url|database= e|env="},
	{[]string{"flyway", "liquibase"}, "- url|database= configFiles|defaults-file|config= environment|env="},
	{[]string{"dotnet", "dotnet-ef"}, "connection|database= environment|env="},
	{[]string{"alembic", "flask"}, "c|config= n|name|config= x= A|app="},
	{[]string{"goose"}, "- dir= table="},
	{[]string{"mix"}, "to= r|repo="},
	{[]string{"migrate"}, "- database= path= source="},
	{gradlePrograms, "x= p= D= P= I= b= g= task= tests="},
	{mavenPrograms, "- pl= f= P= s= Dflyway.url|database="},

	// This machine.
	{[]string{"pgrep", "pkill"}, "f|full x|exact v|inverse u|euid= U|uid= G|group= P|parent= g|pgroup= s|session= " +
		"t|terminal= F|pidfile= p|pid= n|newest o|oldest O|older= r|runstates= q|queue= d|delimiter= signal= " +
		"cgroup= env= ns= nslist="},
	{[]string{"killall"}, "u|user|euid= s|signal= o|older-than= y|younger-than= n|ns= Z|context="},
	{[]string{"ps"}, "o= u= U= C= p|pid= ppid= g= s= t="},
	{[]string{"lsof"}, "c= u= i=?"},
	{[]string{"tmux"}, "L= S= f= t="},
	{[]string{"pirules"}, "C|dir|cwd="},
}

func optionsOf(program string) shell.Options {
	for _, entry := range programOptions {
		if slices.Contains(entry.programs, program) {
			return entry.options
		}
	}
	return ""
}

// usualSwitches take no value in nearly every program that has them.
var usualSwitches = []string{
	"debug", "verbose", "quiet", "silent", "trace", "json", "yes", "force", "global", "local", "prod", "offline",
	"locked", "d", "D", "v", "q", "y",
}

// fromVerb returns the operands from the row's verb on. The value of an option that is not listed is read as an
// operand, and would hide the verb in "fly -t TOKEN apps destroy".
func (r run) fromVerb() []shell.Word {
	const mostValues = 6 // which keeps a long command linear

	operands := shell.Strings(r.Operands)
	for i, operand := range r.Operands[:min(len(operands), mostValues)] {
		if !r.mayBeValue(operand) || operand.Is("help") || startsWithPhrase(operands[i:], r.row.verbs) {
			return r.Operands[i:]
		}
	}
	return r.Operands
}

// mayBeValue reports an operand that stands right behind an option which may take a value.
func (r run) mayBeValue(operand shell.Word) bool {
	option := r.args[max(slices.Index(r.args, operand)-1, 0)].String()
	name := strings.TrimLeft(option, "-")
	isLong := strings.HasPrefix(option, "--") && name != "" && !strings.Contains(name, "=")
	isLetter := len(option) == 2 && len(name) == 1
	listed := strings.FieldsFunc(string(r.options), func(r rune) bool { return strings.ContainsRune(" |=?", r) })
	isSwitch := strings.HasPrefix(name, "no-") || slices.Contains(usualSwitches, name) || slices.Contains(listed, name)
	return (isLong || isLetter) && !isSwitch
}

// destination returns what follows the source of a copy: its target, and the values of options that are not listed.
func (r run) destination() shell.Word {
	verb := slices.IndexFunc(r.Operands, func(operand shell.Word) bool {
		return operand.Is("sync", "rsync", "cp", "mv", "copy", "copyto")
	})
	return shell.Join(r.Operands[min(verb+2, len(r.Operands)):], " ")
}
