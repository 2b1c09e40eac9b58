package builtin

import (
	"slices"

	"pirules/internal/shell"
)

// The shell reader follows a wrapper such as sudo or npx, which always runs its operands. This file is about
// programs that only may: in "yarn prisma", prisma can be a program or a script of the project's.

// scriptRunners take one script, and pass on what follows it.
var scriptRunners = []string{"npm", "pnpm", "yarn", "bun", "deno", "composer", "just", "mise"}

// targetRunners take several targets.
var targetRunners = []string{"make", "turbo", "nx", "lerna", "task"}

// frameworkScripts are the scripts that a table knows as programs, as in "php artisan".
var frameworkScripts = []string{
	"manage.py", "artisan", "console", "rails", "rake", "ace", "vite", "next", "prisma", "knex", "typeorm",
	"sequelize", "drush", "sqlx",
}

// launchedBy returns the command that a program's arguments may name, or nil.
func launchedBy(program string, args []shell.Word) []shell.Word {
	if slices.Contains(scriptRunners, program) {
		return packageScript(program, args)
	}
	switch program {
	case "python", "py", "php", "ruby", "node", "cargo", "ddev":
		script := shell.Options("d= r|require= W= X=").ParseLeading(args).Operands
		if len(script) > 0 && slices.Contains(frameworkScripts, shell.ProgramName(script[0])) {
			return script
		}
	case "docker", "podman", "nerdctl":
		words := shell.ContainerOptions.ParseLeading(args).Operands
		if len(words) > 0 && words[0].Is("compose") {
			return append([]shell.Word{shell.Text("docker-compose")}, words[1:]...)
		}
	case "sail", "spring", "lando", "symfony":
		return args
	}
	return nil
}

// wrappedBy returns the command that a wrapper such as env or xargs runs, or nil if it runs none.
func wrappedBy(script *shell.Script, wrapper *shell.Command) *shell.Command {
	next := wrapper.Step + 1
	if next == len(script.Commands) || script.Commands[next].Wrapper != wrapper {
		return nil
	}
	return script.Commands[next]
}

// packageScript returns the script that one of the scriptRunners is told to run, followed by its arguments.
func packageScript(runner string, args []shell.Word) []shell.Word {
	options := shell.PackageOptions
	if runner == "npm" {
		options += " w="
		args = withoutOwnDryRun(args)
	}
	words := options.ParseLeading(args).Operands
	if len(words) > 2 && words[0].Is("workspace") {
		words = words[2:]
	}
	if len(words) == 0 {
		return nil
	}
	needsRun := runner == "npm" || runner == "deno"
	switch {
	case words[0].Is("run", "run-script", "task"):
		words = options.ParseLeading(words[1:]).Operands
	case needsRun && !words[0].Is("start", "test", "t"):
		return nil
	}
	return slices.DeleteFunc(slices.Clone(words), func(word shell.Word) bool { return word.Is("--") })
}

// withoutOwnDryRun drops a --dry-run in front of "--". npm keeps that option for itself, and runs the script anyway.
func withoutOwnDryRun(args []shell.Word) []shell.Word {
	dryRun := slices.Index(args, shell.Text("--dry-run"))
	if dryRun < 0 || slices.Contains(args[:dryRun], shell.Text("--")) {
		return args
	}
	return slices.Concat(args[:dryRun], args[dryRun+1:])
}

// scriptsOf returns the names of the project's scripts or targets that a command runs, and the options that they get.
// What a script does is on disk, so guards go by its name.
func scriptsOf(command *shell.Command) (names []string, options shell.Parsed) {
	runner := command.Name()
	args := command.Args[1:]
	switch {
	case slices.Contains(scriptRunners, runner):
		words := packageScript(runner, args)
		if len(words) > 0 {
			names = []string{words[0].String()}
			options = shell.Options("").Parse(withAttachedFalse(words[1:]))
		}
	case slices.Contains(targetRunners, runner):
		names = targetsOf(runner, args)
	}
	if isRehearsal(options) {
		return nil, options
	}
	return names, options
}

// scriptFileOf returns the file that a command runs, by its path or through an interpreter, or "".
func scriptFileOf(command *shell.Command) string {
	args := command.Args
	if slices.Contains([]string{"sh", "bash", "zsh", "python", "node", "tsx", "ts-node", "ruby"}, command.Name()) {
		parsed := shell.Options("c= m= o= r|require= import=").ParseLeading(args[1:])
		if parsed.Has("n", "check", "test", "m") {
			return ""
		}
		args = parsed.Operands
	}
	if len(args) == 0 || isRehearsal(shell.Options("").Parse(args[1:])) || endsInH(args) {
		return ""
	}
	return args[0].String()
}

func targetsOf(runner string, args []shell.Word) []string {
	const options shell.Options = "C= f|file= j|jobs=? F|filter= scope= t|target|targets= p|projects= n|dry|dry-run"
	parsed := options.Parse(args)
	if isRehearsal(parsed) {
		return nil
	}
	if runner == "nx" && !parsed.Operand(0).Is("run") {
		// The other operands are projects.
		return append(shell.Strings(parsed.Values("targets")), parsed.Operand(0).String())
	}
	return shell.Strings(parsed.Operands)
}
