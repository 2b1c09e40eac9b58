package shell

// form is how a wrapper takes the command that it runs.
type form int

const (
	asWords    form = iota // its operands are the command
	asText                 // its operands, joined, are shell text
	asTexts                // each operand is shell text
	afterDash              // the command follows "--"
	inOption               // only its script options hold commands
	asModule               // python -m module ...
	asShell                // sh, with -c, a script or stdin
	asFind                 // find ... -exec
	asXargs                // its input is appended or substituted
	asParallel             // like xargs, but its command is shell text
	asTmux                 // one operand is shell text, several are words
)

// always stands in a list of options for "whatever the options".
const always = "*"

// wrapper describes a program that runs another.
type wrapper struct {
	names   string
	verbs   string // the subcommands that run something, with "," between their words
	options Options
	form    form
	skip    int    // operands that come before the command
	as      string // the program that it stands in for, when its operands do not name one
	script  string // options whose value is shell text
	chdir   string // options that name the folder to run in
	inert   string // options with which it runs nothing
	ends    string // options with which what it runs is ended
	dash    string // for afterDash: what stands in for "--"
	detach  string // options with which it does not wait
	assigns bool   // NAME=value operands may precede the command
	bounded bool   // it ends the command after a time
	remote  bool   // the command runs on another machine or in a container
	stdin   bool   // given no command, it runs its input in a shell
	inShell bool   // the command runs in the calling shell, and can change it
}

// Programs implements Row.
func (w wrapper) Programs() string { return w.names }

// ContainerOptions are those of docker, podman and their compose commands that take a value.
const ContainerOptions Options = "d|detach e|env= env-file= u|user= w|workdir= v|volume= p|publish|project-name= name= " +
	"network|net= entrypoint= mount= platform= l|label= m|memory= cpus= h|hostname= restart= pull= add-host= gpus= " +
	"cap-add= cap-drop= device= security-opt= shm-size= ulimit= tmpfs= link= volumes-from= log-driver= index= " +
	"H|host= context= config= profile= project-directory= ansi= progress= file="

// ClusterOptions are those of kubectl that take a value.
const ClusterOptions Options = "n|namespace= c|container= context= kubeconfig= cluster= user= l|selector= o|output= L="

// PackageOptions are those of npm, pnpm, yarn and bun that take a value.
const PackageOptions Options = "p|package= c|call= C|dir|prefix|cwd= F|filter= workspace= registry= loglevel= " +
	"reporter= env-file= cache= userconfig="

const pythonRunOptions Options = "with= with-requirements= with-editable= from= spec= p|python= project= directory= " +
	"package= extra= group= env-file= index= C= P="

// wrappers is searched in order, so a row with verbs comes before one without.
var wrappers = []wrapper{
	{names: "sh bash dash ash ksh mksh zsh fish", form: asShell},
	{names: "find gfind", form: asFind},
	{names: "xargs gxargs", form: asXargs, options: "~ I= i|replace=? n|max-args= L= l|max-lines=? P|max-procs= " +
		"d|delimiter= E= e|eof=? s|max-chars= a|arg-file= J= R= S= 0|null"},
	{names: "parallel", form: asParallel, options: "j|jobs|P= n|max-args= N= I= S|sshlogin= a|arg-file= colsep= " +
		"joblog= timeout= halt= delay= results=", inert: "dry-run"},

	{names: "command", inert: "v V", inShell: true},
	{names: "builtin", inShell: true},
	{names: "exec", options: "a="},
	{names: "nohup unbuffer chronic noglob nocorrect busybox catchsegv eatmydata fakeroot torsocks winpty"},
	{
		names: "sudo doas", assigns: true, stdin: true, chdir: "chdir", inert: "list validate edit V K", detach: "background",
		options: "~ u|user= g|group= C|close-from= D|chdir= h|host= p|prompt= r|role= t|type= T|command-timeout= " +
			"U|other-user= R|chroot= l|list v|validate e|edit b|background preserve-env=?",
	},
	{names: "pkexec run0", options: "u|user="},
	{names: "gosu su-exec setuser", skip: 1},
	{names: "su sg", form: inOption, stdin: true, script: "command", options: "c|command= s|shell= g|group="},
	{names: "runuser", script: "command", options: "c|command= u|user= s|shell= g|group="},
	{names: "env genv", assigns: true, script: "split-string", chdir: "chdir", options: "~ u|unset= C|chdir= S|split-string= P= a|argv0="},
	{names: "cross-env", assigns: true},
	{names: "timeout gtimeout", skip: 1, bounded: true, options: "~ k|kill-after= s|signal="},
	{names: "time gtime", options: "~ f|format= o|output="},
	{names: "nice", options: "~ n|adjustment="},
	{names: "ionice", options: "c|class= n|classdata=", inert: "p"},
	{names: "chrt taskset", skip: 1, inert: "p"},
	{names: "stdbuf gstdbuf", options: "~ i|input= o|output= e|error="},
	{names: "setsid", options: "f|fork", detach: "fork"},
	{names: "caffeinate", options: "t= w="},
	{names: "flock", skip: 1, script: "command", options: "c|command= w|wait|timeout= E|conflict-exit-code="},
	{names: "chroot", skip: 1, remote: true, options: "userspec= groups="},
	{names: "unshare nsenter", options: "t|target= S|setuid= G|setgid="},
	{names: "strace ltrace", options: "e= o= p= s= u= E= P="},
	{names: "valgrind"},
	{names: "xvfb-run", options: "n|server-num= s|server-args= e|error-file= f|auth-file="},
	{names: "proxychains proxychains4", options: "f="},
	{names: "sshpass", options: "p= f= d="},
	{names: "ssh-agent", options: "a= t= E="},
	{names: "systemd-run", detach: always, options: "u|unit= p|property= E|setenv= description= slice= working-directory="},
	{names: "daemonize", detach: always, options: "c= e= o= p= l= u= E="},
	{names: "script", form: inOption, script: "command", options: "c|command="},
	{names: "watch", form: asText, options: "~ n|interval= d|differences=? g|chgexit"},
	{names: "entr"},
	{names: "watchexec", form: asText, options: "e|exts= w|watch= i|ignore= f|filter= d|debounce= s|signal= shell="},
	{names: "concurrently", form: asTexts, ends: "success", options: "n|names= c|prefix-colors= p|prefix= s|success="},
	{names: "hyperfine", form: asTexts, script: "prepare setup cleanup", options: "n= c|cleanup= p|prepare= s|setup= w|warmup= r|runs="},
	{names: "fd fdfind", form: afterDash, dash: "-x --exec -X --exec-batch"},
	{names: "iex elixir", form: afterDash, dash: "-S"},
	{names: "at batch", form: inOption, stdin: true, detach: always, inert: "l c d r"},
	{
		names: "tmux", verbs: "new new-session new-window neww split-window splitw run-shell run", form: asTmux, detach: always,
		options: "s= n= t= c= x= y= e= l= p= F= L= S=",
	},
	{names: "screen", detach: "d", options: "S= c= t= Logfile=", inert: "X r"},

	{names: "rtk", verbs: "proxy err test summary"},
	{names: "rtk", verbs: "read", as: "cat"},
	{names: "rtk"},
	{names: "npx bunx pnpx", script: "call", options: PackageOptions + " w="},
	{names: "npm", verbs: "exec x", script: "call", chdir: "cwd", options: PackageOptions + " w="},
	{names: "pnpm yarn bun", verbs: "exec dlx x", chdir: "cwd", options: PackageOptions},
	{names: "corepack"},
	{names: "dotenv dotenvx env-cmd op doppler infisical aws-vault mise rtx devbox", form: afterDash},
	{names: "dotenv env-cmd", options: "e= f= v="},
	{names: "uv poetry pipenv pipx pdm hatch rye pixi", verbs: "run tool,run", chdir: "directory", options: pythonRunOptions},
	{names: "uvx", options: pythonRunOptions},
	{names: "conda mamba micromamba", verbs: "run", options: "n|name= p|prefix= cwd="},
	{names: "python py pypy3", form: asModule},
	{names: "bundle asdf rbenv pyenv nodenv fnm volta composer opam", verbs: "exec run"},
	{names: "direnv", verbs: "exec", skip: 1},
	{names: "nix-shell", form: inOption, script: "run command", options: "run= command="},
	{names: "nix", form: afterDash, dash: "-c --command"},

	{
		names: "ssh", form: asText, skip: 1, remote: true, stdin: true, detach: "f", inert: "N G V",
		options: "B= b= c= D= E= e= F= I= i= J= L= l= m= O= o= p= Q= R= S= W= w=",
	},
	{
		names: "docker podman nerdctl", verbs: "exec run container,exec container,run compose,exec compose,run", skip: 1,
		remote: true, detach: "detach", options: ContainerOptions + " f=",
	},
	{names: "docker-compose podman-compose", verbs: "exec run", skip: 1, remote: true, detach: "detach", options: ContainerOptions + " f="},
	{names: "kubectl oc", verbs: "exec", form: afterDash, remote: true, options: ClusterOptions},
}
