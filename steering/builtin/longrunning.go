package builtin

import (
	"path"
	"slices"
	"strings"
	"time"

	"pirules/internal/shell"
	"pirules/steering/guard"
)

var longRunningGuards = []guard.Guard{
	{
		Name:    "no-long-running-commands",
		Action:  guard.Block,
		Summary: "Dev servers, watchers and followers in the foreground. A package script is judged by its name.",
		Passes:  "`&`, detached, under `timeout`, or a tool time-out of 60 s or less",
		Judge:   guard.EachCommand(neverEnds),
		Examples: guard.Examples{
			Stops: []string{
				"make -j 4 build serve",
				"turbo run build dev",
				"nx run-many -t serve",
				"npm run tauri dev",
				"npx @angular/cli serve",
				"tsx --watch a.ts",
				"iex -S mix phx.server",
				"aws --region x logs tail y --follow",
				"npm start & wait",
			},
			Passes: []string{
				"./gradlew test -Ptarget=prod",
				"pytest -rf",
				"tsc -showConfig",
				"node a.js --watch",
				"jest --watchAll false",
				"make stop-watch",
				"make -n dev",
				"make server",
				"nx build dev",
			},
		},
	},
}

// shortTimeout is the longest time-out of the tool call itself under which anything may run.
const shortTimeout = time.Minute

const scriptRunners = "npm pnpm yarn bun deno composer just"

func neverEnds(c *guard.Context, command *shell.Command) *guard.Answer {
	timeout := c.Call.Timeout
	if command.Background || command.Bounded || timeout > 0 && timeout <= shortTimeout || !isService(shell.Strings(command.Args)) {
		return nil
	}
	return guard.Object("this does not end by itself, so the call would hang. Run it in the background (`... > out.log 2>&1 &`) " +
		"or under a time limit (`timeout 20 ...`).")
}

// isService reports whether a program, with these arguments, serves, watches or follows until it is stopped.
func isService(args []string) bool {
	if len(args) == 0 {
		return false
	}
	name, rest := shell.ProgramName(shell.Text(args[0])), args[1:]
	if slices.ContainsFunc(rest, func(arg string) bool { return listed("--help --version --once", arg) }) ||
		len(rest) > 0 && listed("-h -v -V", rest[len(rest)-1]) && (len(rest) == 1 || rest[len(rest)-1] == "-h") {
		return false
	}
	for _, row := range servicesOf(name) {
		if row.matches(rest) {
			return true
		}
	}
	if listed(scriptRunners, name) {
		return runsServiceScript(name, rest)
	}
	switch name {
	case "make", "turbo", "nx", "lerna", "task":
		return runsServiceTarget(name, rest)
	case "python", "php", "ruby", "node":
		// The script may be a program that we know: python manage.py, php artisan.
		script := shell.Strings(shell.Options("").ParseLeading(asWords(rest)).Operands)
		return len(script) > 0 && listed("manage.py artisan rails vite next", path.Base(script[0])) && isService(script)
	case "docker", "podman", "nerdctl", "docker-compose", "podman-compose":
		// Before "logs", -f names a compose file; after it, -f follows.
		logs := slices.Index(rest, "logs")
		return logs >= 0 && shell.Options("n|tail= since= until=").Parse(asWords(rest[logs:])).Has("f", "follow") &&
			listed("logs compose container service", composeOptions.ParseLeading(asWords(rest)).Operand(0).String())
	}
	return strings.HasSuffix(args[0], "bin/dev") && len(rest) == 0
}

func (s *service) matches(args []string) bool {
	// Listing the options that matter keeps --no-stream from reading as the opposite of --stream.
	options := s.options + " " + shell.Options(s.without)
	var parsed shell.Parsed
	if s.leading {
		parsed = options.ParseLeading(asWords(args))
	} else {
		parsed = options.Parse(asWords(withAttachedFalse(args)))
	}
	// cargo +nightly watch
	parsed.Operands = slices.DeleteFunc(parsed.Operands, func(word shell.Word) bool { return strings.HasPrefix(word.String(), "+") })
	isAmong := func(verbs string) bool {
		return listed(verbs, parsed.Operand(0).String()) || listed(verbs, parsed.Operand(0).String()+","+parsed.Operand(1).String())
	}
	isTask := func(word string) bool {
		return listed(s.tasks, word) || listed(s.tasks, word[strings.LastIndexByte(word, ':')+1:])
	}
	return (s.verbs == "" || isAmong(s.verbs)) && !isAmong(s.except) && (s.tasks == "" || slices.ContainsFunc(shell.Strings(parsed.Operands), isTask)) &&
		(s.with == "" || parsed.Has(strings.Fields(s.with)...)) && !parsed.Has(strings.Fields(s.without)...)
}

// withAttachedFalse respells "--watch false", which JavaScript tools accept, as "--watch=false".
func withAttachedFalse(args []string) (respelt []string) {
	for i, arg := range args {
		if arg == "false" && i > 0 && strings.HasPrefix(args[i-1], "--") {
			respelt[len(respelt)-1] += "=false"
		} else {
			respelt = append(respelt, arg)
		}
	}
	return respelt
}

// runsServiceTarget judges a runner that takes several targets by their names, since what they do is on disk.
func runsServiceTarget(runner string, args []string) bool {
	parsed := shell.Options("C= f|file= j|jobs=? F|filter= scope= t|target|targets= p|projects= n|dry-run").Parse(asWords(args))
	targets := shell.Strings(parsed.Operands)
	if runner == "nx" && parsed.Operand(0).String() != "run" {
		targets = append(shell.Strings(parsed.Values("targets")), parsed.Operand(0).String()) // the other operands are projects
	}
	// To make, "server" is more often a program to build.
	return !parsed.Has("dry-run", "dry") && slices.ContainsFunc(targets, func(target string) bool { return target != "server" && isServiceName(target) })
}

// runsServiceScript is runsServiceTarget for a runner that takes one script, and passes on what follows it.
func runsServiceScript(runner string, args []string) bool {
	options := shell.PackageOptions
	if runner == "npm" {
		options += " w="
	}
	words := shell.Strings(options.ParseLeading(asWords(args)).Operands)
	if len(words) > 2 && words[0] == "workspace" {
		words = words[2:]
	}
	if len(words) > 0 && listed("run run-script task", words[0]) {
		words = shell.Strings(options.ParseLeading(asWords(words[1:])).Operands)
	} else if len(words) > 0 && !listed("start test t", words[0]) && listed("npm deno", runner) {
		return false
	}
	words = slices.DeleteFunc(withAttachedFalse(words), func(arg string) bool { return arg == "--" })
	if len(words) == 0 || listed(scriptRunners, words[0]) {
		return false
	}
	// A script may be named after a program, and some runners run the programs of a project's packages: yarn vite.
	return isServiceName(words[0]) || shell.Options("").Parse(asWords(words[1:])).Has("watch", "watchAll") || isService(words)
}

// isServiceName reports a script name such as dev, start:api, docs:serve or test:watch, but not build:dev.
func isServiceName(script string) bool {
	const (
		serves = "dev develop start serve server preview storybook"
		parts  = "api app web ui client frontend backend front back docs site admin worker all local debug prod " +
			"production staging https hot turbo desktop electron mock mocks vite next webpack dashboard ssr spa mobile host open ts"
	)
	words := strings.FieldsFunc(script, func(r rune) bool { return r == ':' || r == '-' || r == '_' })
	if slices.Contains(words, "watch") {
		return !slices.ContainsFunc(words, func(word string) bool { return listed("no stop kill", word) })
	}
	return slices.ContainsFunc(words, func(word string) bool { return listed(serves, word) }) &&
		!slices.ContainsFunc(words, func(word string) bool { return !listed(serves, word) && !listed(parts, word) })
}

func asWords(texts []string) []shell.Word {
	words := make([]shell.Word, len(texts))
	for i, text := range texts {
		words[i] = shell.Text(text)
	}
	return words
}
