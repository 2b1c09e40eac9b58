package builtin

import "pirules/internal/shell"

// This file lists the options of the database programs. It gives the last name "database" to each option that says
// which database is meant, and "env" or "config" to each that picks a set of settings.
// isOnTestData goes by those names.

// PostgreSQL's programs agree only on how to connect: -f and -v take a value in some of them and none in others.
const (
	postgresOptions shell.Options = "h|host= p|port= U|username= d|dbname|database="
	psqlOptions     shell.Options = postgresOptions + " c|command= f|file= v|variable|set= o|output= L|log-file= " +
		"F|field-separator= R|record-separator= P|pset= T|table-attr="
	dropdbOptions    shell.Options = postgresOptions + " maintenance-db="
	pgRestoreOptions shell.Options = postgresOptions + " c|clean l|list f|file= F|format= j|jobs= I|index= " +
		"L|use-list= n|schema= N|exclude-schema= P|function= S|superuser= t|table= T|trigger="
)

// The other clients.
const (
	mysqlOptions shell.Options = "h|host= P|port= u|user= p|password=? D|database= e|execute= S|socket= protocol= " +
		"default-character-set= default-auth= connect-timeout= max-allowed-packet= init-command= delimiter= tee= " +
		"ssl-mode= ssl-ca= ssl-cert= ssl-key="
	mongoOptions shell.Options = "h|host= port= u|username= p|password= uri|d|db|nsInclude|nsTo|database= eval= " +
		"f|file= c|collection= authenticationDatabase= authenticationMechanism= apiVersion= tlsCAFile= " +
		"tlsCertificateKeyFile="
	redisOptions shell.Options = "h|host= p= t= a|pass= n= u|url= s= r= i= d= D= X= user= name= sni= cacert= " +
		"cacertdir= cert= key= tls-ciphers= tls-ciphersuites= pattern= count= eval= cluster="
	// To wrangler, an operand names the database whatever the settings are.
	wranglerOptions shell.Options = "c|config|settings= e|env|environment= cwd= persist-to= command= file="
	sqliteOptions   shell.Options = "- cmd= c= s= init= separator= newline= nullvalue= escape= vfs= mmap= maxsize="
)

// Frameworks and migrators.
const (
	consoleOptions  shell.Options = "e|env= connection|database="
	djangoOptions   shell.Options = "settings|config= database= pythonpath= v|verbosity="
	migratorOptions shell.Options = "e|env= url|database-url|connection|database= c|config= knexfile|config= " +
		"d|dataSource|config="
	prismaOptions shell.Options = "schema|config= url|shadow-database-url|database= n|name="
)

// Containers.
const (
	dockerOptions    shell.Options = "H|host= c|context= log-level="
	containerOptions shell.Options = dockerOptions + " v|volumes f|file|config= p|project-name|config= " +
		"env-file|config= profile|config= t|timeout= rmi= project-directory= ansi= progress= parallel="
	// This list leaves out -f, which is a file to "compose" but --force to "compose rm".
	anonymousVolumeOptions shell.Options = dockerOptions + " v|volumes V|renew-anon-volumes p|project-name|config="
	volumeOptions          shell.Options = dockerOptions + " filter|database="
)
