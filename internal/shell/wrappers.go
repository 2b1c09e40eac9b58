package shell

// ContainerOptions are those of docker, podman and their compose commands that take a value.
const ContainerOptions Options = "d|detach e|env= env-file= u|user= w|workdir= v|volume= p|publish|project-name= " +
	"name= network|net= entrypoint= mount= platform= l|label= m|memory= cpus= h|hostname= restart= pull= " +
	"add-host= gpus= cap-add= cap-drop= device= security-opt= shm-size= ulimit= tmpfs= link= " +
	"volumes-from= log-driver= index= H|host= c|context= config= profile= project-directory= " +
	"ansi= progress= file= log-level= tlscacert= tlscert= tlskey= connection= url="

// containerRunOptions adds those that only the commands run and exec have.
const containerRunOptions = ContainerOptions + " f= a|attach= annotation= cgroup-parent= cgroupns= cidfile= " +
	"cpu-period= cpu-quota= cpu-shares= cpuset-cpus= cpuset-mems= detach-keys= device-cgroup-rule= dns= dns-option= " +
	"dns-search= domainname= expose= group-add= health-cmd= health-interval= health-retries= health-start-period= " +
	"health-timeout= ip= ip6= ipc= label-file= log-opt= mac-address= memory-reservation= memory-swap= " +
	"network-alias= oom-score-adj= pid= pids-limit= pod= runtime= stop-signal= stop-timeout= storage-opt= sysctl= " +
	"userns= uts= volume-driver="

// ClusterOptions are those of kubectl that take a value.
const ClusterOptions Options = "n|namespace= c|container= context= kubeconfig= cluster= user= " +
	"l|selector= o|output= L= as= as-group= as-uid= cache-dir= certificate-authority= client-certificate= " +
	"client-key= kuberc= request-timeout= s|server= tls-server-name= token= username= password= v="

// PackageOptions are those of npm, pnpm, yarn and bun that take a value.
const PackageOptions Options = "p|package= c|call= C|dir|prefix|cwd= F|filter= workspace= registry= loglevel= " +
	"reporter= env-file= cache= userconfig="

const railwayOptions Options = "s|service= e|environment= p|project="

const pythonRunOptions Options = "with= with-requirements= with-editable= from= spec= p|python= project= directory= " +
	"package= extra= group= env-file= index= C= P="

// wrappers is searched in order, so a row with verbs comes before one without.
var wrappers = []wrapper{
	// Shells, and programs that build commands.
	{names: names{"sh", "bash", "dash", "ash", "ksh", "mksh", "zsh", "fish"}, form: asShell},
	{names: names{"pwsh", "powershell"}, form: asPowerShell},
	{names: names{"cmd"}, form: asCmd},
	{names: names{"find", "gfind"}, form: asFind},
	{
		names: names{"xargs", "gxargs"},
		options: "~ I= i|replace=? n|max-args= L= l|max-lines=? P|max-procs= d|delimiter= E= e|eof=? " +
			"s|max-chars= a|arg-file= J= R= S= 0|null",
		form: asXargs,
	},
	{
		names: names{"parallel"},
		options: "j|jobs|P= n|max-args= N= I= S|sshlogin= a|arg-file= colsep= 0|null d|delimiter= joblog= " +
			"timeout= halt= delay= results=",
		form:  asText,
		inert: names{"dry-run"},
	},

	// Programs that change how a command runs.
	{names: names{"command"}, inert: names{"v", "V"}, inShell: true},
	{names: names{"builtin"}, inShell: true},
	{names: names{"exec"}, options: "a="},
	{
		names: names{
			"nohup", "unbuffer", "chronic", "noglob", "nocorrect", "busybox", "catchsegv", "eatmydata",
			"fakeroot", "torsocks", "winpty",
		},
	},
	{
		names: names{"sudo", "doas"},
		options: "~ u|user= g|group= C|close-from= D|chdir= h|host= p|prompt= r|role= t|type= T|command-timeout= " +
			"U|other-user= R|chroot= l|list v|validate e|edit b|background preserve-env=?",
		assigns: true,
		stdin:   true,
		chdir:   names{"chdir"},
		inert:   names{"list", "validate", "edit", "V", "K"},
		detach:  names{"background"},
	},
	{names: names{"pkexec", "run0"}, options: "u|user="},
	{names: names{"gosu", "su-exec", "setuser"}, skip: 1},
	{
		names:   names{"su", "sg"},
		options: "c|command= s|shell= g|group=",
		form:    inOption,
		stdin:   true,
		script:  names{"command"},
	},
	{names: names{"runuser"}, script: names{"command"}, options: "c|command= u|user= s|shell= g|group="},
	{
		names:   names{"env", "genv"},
		options: "~ u|unset= C|chdir= S|split-string= P= a|argv0=",
		assigns: true,
		script:  names{"split-string"},
		unsets:  names{"unset"},
		chdir:   names{"chdir"},
	},
	{names: names{"cross-env"}, assigns: true},
	{names: names{"cross-env-shell"}, assigns: true, form: asText},
	{names: names{"wsl"}, options: "d|distribution= u|user= cd=", inert: names{"l", "list", "status", "shutdown"}},
	{names: names{"timeout", "gtimeout"}, skip: 1, bounded: true, options: "~ k|kill-after= s|signal="},
	{names: names{"time", "gtime"}, options: "~ f|format= o|output="},
	{names: names{"nice"}, options: "~ n|adjustment="},
	{names: names{"ionice"}, options: "c|class= n|classdata=", inert: names{"p"}},
	{names: names{"chrt", "taskset"}, skip: 1, inert: names{"p"}},
	{names: names{"stdbuf", "gstdbuf"}, options: "~ i|input= o|output= e|error="},
	{names: names{"setsid"}, options: "f|fork", detach: names{"fork"}},
	{names: names{"caffeinate"}, options: "t= w="},
	{
		names:   names{"flock"},
		options: "c|command= w|wait|timeout= E|conflict-exit-code=",
		skip:    1,
		script:  names{"command"},
	},
	{names: names{"chroot"}, skip: 1, remote: true, options: "userspec= groups="},
	{names: names{"unshare", "nsenter"}, options: "t|target= S|setuid= G|setgid="},
	{names: names{"strace", "ltrace"}, options: "e= o= p= s= u= E= P="},
	{names: names{"valgrind"}},
	{names: names{"xvfb-run"}, options: "n|server-num= s|server-args= e|error-file= f|auth-file="},
	{names: names{"proxychains", "proxychains4"}, options: "f="},
	{names: names{"sshpass"}, options: "p= f= d="},
	{names: names{"ssh-agent"}, options: "a= t= E="},
	{
		names:   names{"systemd-run"},
		options: "u|unit= p|property= E|setenv= description= slice= working-directory=",
		detach:  names{always},
	},
	{names: names{"daemonize"}, detach: names{always}, options: "c= e= o= p= l= u= E="},
	{names: names{"script"}, form: inOption, script: names{"command"}, options: "c|command="},
	{names: names{"watch"}, form: asText, options: "~ n|interval= d|differences=? g|chgexit"},
	{names: names{"entr"}},
	{
		names:   names{"watchexec"},
		options: "e|exts= w|watch= i|ignore= f|filter= d|debounce= s|signal= shell=",
		form:    asText,
	},
	{
		names:   names{"concurrently"},
		options: "n|names= c|prefix-colors= p|prefix= s|success=",
		form:    asTexts,
		ends:    names{"success"},
	},
	{
		names:   names{"hyperfine"},
		options: "n= c|cleanup= p|prepare= s|setup= w|warmup= r|runs=",
		form:    asTexts,
		script:  names{"prepare", "setup", "cleanup"},
	},
	{names: names{"fd", "fdfind"}, form: asFd, dashes: names{"-x", "--exec", "-X", "--exec-batch"}},
	{names: names{"iex", "elixir"}, form: afterDash, dashes: names{"-S"}},
	{
		names:  names{"at", "batch"},
		form:   inOption,
		stdin:  true,
		detach: names{always},
		inert:  names{"l", "c", "d", "r"},
	},
	{
		names:   names{"tmux"},
		verbs:   names{"new", "new-session", "new-window", "neww", "split-window", "splitw", "run-shell", "run"},
		options: "s= n= t= c= x= y= e= l= p= F= L= S=",
		form:    asTmux,
		detach:  names{always},
	},
	{names: names{"screen"}, detach: names{"d"}, options: "S= c= t= Logfile=", inert: names{"X", "r"}},

	// Package runners and toolchains.
	{names: names{"rtk"}, verbs: names{"proxy", "err", "test", "summary"}},
	{names: names{"rtk"}, verbs: names{"read"}, as: "cat"},
	{names: names{"rtk"}},
	{names: names{"npx", "bunx", "pnpx"}, script: names{"call"}, options: PackageOptions + " w="},
	{
		names:   names{"npm"},
		verbs:   names{"exec", "x"},
		options: PackageOptions + " w=",
		script:  names{"call"},
		chdir:   names{"cwd"},
	},
	{
		names:   names{"pnpm", "yarn", "bun"},
		verbs:   names{"exec", "dlx", "x"},
		options: PackageOptions,
		chdir:   names{"cwd"},
	},
	{names: names{"corepack", "shx"}},
	{
		names: names{"dotenv", "dotenvx", "env-cmd", "op", "doppler", "infisical", "aws-vault"},
		form:  afterDash,
		loads: true,
	},
	{names: names{"railway"}, verbs: names{"run", "local"}, options: railwayOptions, loads: true},
	{names: names{"netlify", "ntl"}, verbs: names{"dev:exec"}, options: "context=", loads: true},
	{names: names{"mise", "rtx"}, form: afterDash},
	{
		names:   names{"devbox"},
		verbs:   names{"run"},
		options: "c|config= e|env= env-file= environment=",
		sets:    names{"env"},
	},
	{names: names{"dotenv", "env-cmd"}, options: "e= f= v=", loads: true},
	{
		names:   names{"uv", "poetry", "pipenv", "pipx", "pdm", "hatch", "rye", "pixi"},
		verbs:   names{"run", "tool run"},
		options: pythonRunOptions,
		chdir:   names{"directory"},
	},
	{names: names{"uvx"}, options: pythonRunOptions},
	{names: names{"conda", "mamba", "micromamba"}, verbs: names{"run"}, options: "n|name= p|prefix= cwd="},
	{names: names{"python", "py", "pypy3"}, form: asModule},
	{
		names:   names{"bundle", "asdf", "rbenv", "pyenv", "nodenv", "fnm", "volta", "composer", "opam"},
		verbs:   names{"exec", "run"},
		options: "gemfile= using= node= npm= pnpm= yarn= switch=",
	},
	{names: names{"nvm", "n"}, verbs: names{"exec"}, skip: 1},
	{names: names{"direnv"}, verbs: names{"exec"}, skip: 1, loads: true},
	{names: names{"nix-shell"}, form: inOption, script: names{"run", "command"}, options: "run= command="},
	{names: names{"nix"}, form: afterDash, dashes: names{"-c", "--command"}},

	// Other machines and containers.
	{
		names:   names{"ssh"},
		options: "B= b= c= D= E= e= F= I= i= J= L= l= m= O= o= p= Q= R= S= W= w=",
		form:    asText,
		skip:    1,
		remote:  true,
		stdin:   true,
		detach:  names{"f"},
		inert:   names{"N", "G", "V"},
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
		script:  names{"command"},
		remote:  true,
	},
	{
		names:   names{"docker", "podman", "nerdctl", "docker-compose", "podman-compose"},
		verbs:   names{"exec", "run", "container exec", "container run", "compose exec", "compose run"},
		options: containerRunOptions,
		skip:    1,
		remote:  true,
		detach:  names{"detach"},
		sets:    names{"env"},
		chdir:   names{"workdir"},
	},
	{names: names{"kubectl", "oc"}, verbs: names{"exec"}, form: afterDash, remote: true, options: ClusterOptions},
}
