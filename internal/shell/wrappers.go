package shell

// ContainerOptions are those of docker, podman and their compose commands that take a value.
const ContainerOptions Options = "d|detach e|env= env-file= u|user= w|workdir= v|volume= p|publish|project-name= " +
	"name= network|net= entrypoint= mount= platform= l|label= m|memory= cpus= h|hostname= restart= pull= " +
	"add-host= gpus= cap-add= cap-drop= device= security-opt= shm-size= ulimit= tmpfs= link= " +
	"volumes-from= log-driver= index= H|host= c|context= config= profile= project-directory= " +
	"ansi= progress= file= log-level= tlscacert= tlscert= tlskey= connection= url="

// containerRunOptions adds those that only the commands run and exec have.
const containerRunOptions = "w|workdir|cwd= " + ContainerOptions + " f= a|attach= annotation= cgroup-parent= " +
	"cgroupns= cidfile= cpu-period= cpu-quota= cpu-shares= cpuset-cpus= cpuset-mems= detach-keys= " +
	"device-cgroup-rule= dns= dns-option= dns-search= domainname= expose= group-add= health-cmd= health-interval= " +
	"health-retries= health-start-period= health-timeout= ip= ip6= ipc= label-file= log-opt= mac-address= " +
	"memory-reservation= memory-swap= network-alias= oom-score-adj= pid= pids-limit= pod= runtime= stop-signal= " +
	"stop-timeout= storage-opt= sysctl= userns= uts= volume-driver="

// ClusterOptions are those of kubectl that take a value.
const ClusterOptions Options = "n|namespace= c|container= context= kubeconfig= cluster= user= " +
	"l|selector= o|output= L= as= as-group= as-uid= cache-dir= certificate-authority= client-certificate= " +
	"client-key= kuberc= request-timeout= s|server= tls-server-name= token= username= password= v="

// PackageOptions are those of npm, pnpm, yarn and bun that take a value.
const PackageOptions Options = "p|package= c|call= C|dir|prefix|cwd= F|filter= workspace= registry= loglevel= " +
	"reporter= env-file= cache= userconfig="

const railwayOptions Options = "s|service= e|environment= p|project="

const pythonRunOptions Options = "with= with-requirements= with-editable= from= spec= p|python= project= " +
	"directory|cwd= package= extra= group= env-file= index= C= P="

// form is how a wrapper takes the command that it runs.
type form int

const (
	asWords   form = iota // its operands are the command
	asText                // its operands, joined, are shell text
	asTexts               // each operand is shell text
	inOption              // only the option "command" holds one
	asModule              // python -m module ...
	asFd                  // fd ... -x
	asXargs               // its input is appended or substituted
	asTmux                // one operand is shell text, several are words
	ownSyntax             // it is a shell, or find
)

// wrapper describes a program that runs another.
//
// Options that do alike are reported by one name, whatever each program calls them:
//
//	command  the value is shell text
//	cwd      the value is the folder to run in
//	env      the value is NAME=value, or a NAME to pass on
//	unset    the value is a variable to remove
//	detach   it does not wait
//	help     it runs nothing
type wrapper struct {
	names   names
	verbs   names // the subcommands that run something, of one word or two
	options Options
	form    form
	after   names  // the command follows one of these arguments, such as "--"
	as      []Word // the program that it stands in for, when its operands do not name one

	skips    bool // one operand comes before the command
	assigns  bool // NAME=value operands may precede the command
	loads    bool // it adds variables from a file or a vault
	bounded  bool // it ends the command after the time that its first operand gives
	detaches bool // it never waits
	remote   bool // the command runs on another machine or in a container
	stdin    bool // given no command, it runs its input in a shell
	inShell  bool // the command runs in the calling shell, and can change it
}

// wrappers is searched in order, so a row with verbs comes before one without.
var wrappers = []wrapper{
	// Shells, and programs that build commands.
	{names: names{"sh", "bash", "dash", "ash", "ksh", "mksh", "zsh", "fish"}, form: ownSyntax},
	{names: names{"pwsh", "powershell", "cmd", "find", "gfind"}, form: ownSyntax},
	{
		names: names{"xargs", "gxargs"},
		options: "~ I= i|replace=? n|max-args= L= l|max-lines=? P|max-procs= d|delimiter= E= e|eof=? " +
			"s|max-chars= a|arg-file= J= R= S= 0|null",
		form: asXargs,
	},
	{
		names: names{"parallel"},
		options: "j|jobs|P= n|max-args= N= I= S|sshlogin= a|arg-file= colsep= 0|null d|delimiter= joblog= " +
			"timeout= halt= delay= results= dry-run|help",
		form: asText,
	},

	// Programs that change how a command runs.
	{names: names{"command", "builtin"}, inShell: true, options: "v|V|help"},
	{names: names{"exec"}, options: "a="},
	{
		names: names{
			"nohup", "unbuffer", "chronic", "noglob", "nocorrect", "busybox", "catchsegv", "eatmydata",
			"fakeroot", "torsocks", "winpty", "valgrind", "entr", "corepack", "shx",
		},
	},
	{
		names: names{"sudo", "doas"},
		options: "~ u|user= g|group= C|close-from= D|chdir|cwd= h|host= p|prompt= r|role= t|type= T|command-timeout= " +
			"U|other-user= R|chroot= l|list|v|validate|e|edit|V|K|help b|background|detach preserve-env=?",
		assigns: true,
		stdin:   true,
	},
	{names: names{"pkexec", "run0"}, options: "u|user="},
	{names: names{"gosu", "su-exec", "setuser"}, skips: true},
	{names: names{"su", "sg"}, form: inOption, stdin: true, options: "c|command= s|shell= g|group="},
	{names: names{"runuser"}, options: "c|command= u|user= s|shell= g|group="},
	{names: names{"env", "genv"}, assigns: true, options: "~ u|unset= C|chdir|cwd= S|split-string|command= P= a|argv0="},
	{names: names{"cross-env"}, assigns: true},
	{names: names{"cross-env-shell"}, assigns: true, form: asText},
	{names: names{"wsl"}, options: "d|distribution= u|user= cd= l|list|status|shutdown|help"},
	{names: names{"timeout", "gtimeout"}, skips: true, bounded: true, options: "~ k|kill-after= s|signal="},
	{names: names{"time", "gtime"}, options: "~ f|format= o|output="},
	{names: names{"nice"}, options: "~ n|adjustment="},
	{names: names{"ionice"}, options: "c|class= n|classdata= p|help"},
	{names: names{"chrt", "taskset"}, skips: true, options: "p|help"},
	{names: names{"stdbuf", "gstdbuf"}, options: "~ i|input= o|output= e|error="},
	{names: names{"setsid"}, options: "f|fork|detach"},
	{names: names{"caffeinate"}, options: "t= w="},
	{names: names{"flock"}, skips: true, options: "c|command= w|wait|timeout= E|conflict-exit-code="},
	{names: names{"chroot"}, skips: true, remote: true, options: "userspec= groups="},
	{names: names{"unshare", "nsenter"}, options: "t|target= S|setuid= G|setgid="},
	{names: names{"strace", "ltrace"}, options: "e= o= p= s= u= E= P="},
	{names: names{"xvfb-run"}, options: "n|server-num= s|server-args= e|error-file= f|auth-file="},
	{names: names{"proxychains", "proxychains4"}, options: "f="},
	{names: names{"sshpass"}, options: "p= f= d="},
	{names: names{"ssh-agent"}, options: "a= t= E="},
	{
		names:    names{"systemd-run"},
		options:  "u|unit= p|property= E|setenv= description= slice= working-directory=",
		detaches: true,
	},
	{names: names{"daemonize"}, detaches: true, options: "c= e= o= p= l= u= E="},
	{names: names{"script"}, form: inOption, options: "c|command="},
	{names: names{"watch"}, form: asText, options: "~ n|interval= d|differences=? g|chgexit"},
	{
		names:   names{"watchexec"},
		options: "e|exts= w|watch= i|ignore= f|filter= d|debounce= s|signal= shell=",
		form:    asText,
	},
	{names: names{"concurrently"}, form: asTexts, options: "n|names= c|prefix-colors= p|prefix= s|success="},
	{names: names{"hyperfine"}, form: asTexts, options: "n= c|cleanup|p|prepare|s|setup|command= w|warmup= r|runs="},
	{names: names{"fd", "fdfind"}, form: asFd, after: names{"-x", "--exec", "-X", "--exec-batch"}},
	{names: names{"iex", "elixir"}, after: names{"-S"}},
	{names: names{"at", "batch"}, form: inOption, stdin: true, detaches: true, options: "l|c|d|r|help"},
	{
		names:    names{"tmux"},
		verbs:    names{"new", "new-session", "new-window", "neww", "split-window", "splitw", "run-shell", "run"},
		options:  "s= n= t= c= x= y= e= l= p= F= L= S=",
		form:     asTmux,
		detaches: true,
	},
	{names: names{"screen"}, options: "S= c= t= Logfile= d|detach X|r|help"},

	// Package runners and toolchains.
	{names: names{"rtk"}, verbs: names{"proxy", "err", "test", "summary"}},
	{names: names{"rtk"}, verbs: names{"read"}, as: []Word{{"cat"}}},
	{names: names{"rtk"}},
	{names: names{"npx", "bunx", "pnpx"}, options: "c|call|command= prefix= w= " + PackageOptions},
	{names: names{"npm"}, verbs: names{"exec", "x"}, options: "c|call|command= w= " + PackageOptions},
	{names: names{"pnpm", "yarn", "bun"}, verbs: names{"exec", "dlx", "x"}, options: PackageOptions},
	{
		names: names{"dotenv", "dotenvx", "env-cmd", "op", "doppler", "infisical", "aws-vault"},
		after: names{"--"},
		loads: true,
	},
	{names: names{"railway"}, verbs: names{"run", "local"}, options: railwayOptions, loads: true},
	{names: names{"netlify", "ntl"}, verbs: names{"dev:exec"}, options: "context=", loads: true},
	{names: names{"mise", "rtx"}, after: names{"--"}},
	{names: names{"devbox"}, verbs: names{"run"}, options: "c|config= e|env= env-file= environment="},
	{names: names{"dotenv", "env-cmd"}, options: "e= f= v=", loads: true},
	{
		names:   names{"uv", "poetry", "pipenv", "pipx", "pdm", "hatch", "rye", "pixi"},
		verbs:   names{"run", "tool run"},
		options: pythonRunOptions,
	},
	{names: names{"uvx"}, options: pythonRunOptions},
	{names: names{"conda", "mamba", "micromamba"}, verbs: names{"run"}, options: "n|name= p|prefix= cwd="},
	{names: names{"python", "py", "pypy3"}, form: asModule, options: "W= X= c|help="},
	{
		names:   names{"bundle", "asdf", "rbenv", "pyenv", "nodenv", "fnm", "volta", "composer", "opam"},
		verbs:   names{"exec", "run"},
		options: "gemfile= using= node= npm= pnpm= yarn= switch=",
	},
	{names: names{"nvm", "n"}, verbs: names{"exec"}, skips: true},
	{names: names{"direnv"}, verbs: names{"exec"}, skips: true, loads: true},
	{names: names{"nix-shell"}, form: inOption, options: "run|command="},
	{names: names{"nix"}, after: names{"-c", "--command"}},

	// Other machines and containers.
	{
		names:   names{"ssh"},
		options: "B= b= c= D= E= e= F= I= i= J= L= l= m= O= o= p= Q= R= S= W= w= f|detach N|G|V|help",
		form:    asText,
		skips:   true,
		remote:  true,
		stdin:   true,
	},
	{names: names{"railway"}, verbs: names{"ssh"}, options: railwayOptions, form: asText, remote: true},
	{
		names:   names{"heroku", "ddev"},
		verbs:   names{"run", "run:detached", "exec"},
		options: "a|app= r|remote= s|service= e|env= d|dir=",
		form:    asText,
		remote:  true,
	},
	{
		names:   names{"fly", "flyctl", "vagrant", "gcloud"},
		verbs:   names{"ssh", "compute ssh"},
		options: "C|c|command= a|app= project= zone= account=",
		form:    inOption,
		remote:  true,
	},
	{
		names:   names{"docker", "podman", "nerdctl", "docker-compose", "podman-compose"},
		verbs:   names{"exec", "run", "container exec", "container run", "compose exec", "compose run"},
		options: containerRunOptions,
		skips:   true,
		remote:  true,
	},
	{names: names{"kubectl", "oc"}, verbs: names{"exec"}, after: names{"--"}, remote: true, options: ClusterOptions},
}
