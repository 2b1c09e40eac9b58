package builtin

import (
	"slices"
	"strings"
	"time"

	"pirules/internal/shell"
	"pirules/steering/guard"
)

var longRunningGuard = guard.Guard{
	Name:      "no-long-running-commands",
	Action:    guard.Block,
	Summary:   "Dev servers, watchers and followers in the foreground. A package script is judged by its name.",
	Passes:    "`&`, detached, under `timeout`, or a tool time-out of 60 s or less",
	JudgeEach: neverEnds,
}

// shortTimeout is the longest time-out of the tool call itself under which anything may run.
const shortTimeout = time.Minute

func neverEnds(c *guard.Context, command *shell.Command) *guard.Answer {
	call := c.Call
	toolWaits := !call.Background && !call.Guessed
	toolEndsIt := call.Timeout > 0 && call.Timeout <= shortTimeout
	if !toolWaits || toolEndsIt || command.Background || command.Bounded {
		return nil
	}
	if !isService(command) || endsAtOnce(command.Args[1:]) {
		return nil
	}
	return guard.Object("this does not end by itself, so the call would hang. " +
		"Run it in the background (`... > out.log 2>&1 &`) or under a time limit (`timeout 20 ...`).")
}

// isService reports whether a command serves, watches or follows until it is stopped.
func isService(command *shell.Command) bool {
	isRailsLauncher := len(command.Args) == 1 && strings.HasSuffix(command.Args[0].String(), "bin/dev")
	return isRailsLauncher || runs(command, services...) || runsServiceScript(command) || runsDjangoServer(command)
}

// endsAtOnce reports arguments with which a service prints its help or its version, or does its work only once.
func endsAtOnce(args []shell.Word) bool {
	// Among other arguments, -v is more often "verbose".
	asksVersion := len(args) == 1 && args[0].Is("-v", "-V")
	return asksVersion || endsInH(args) || holdsAny(shell.Strings(args), []string{"--help", "--version", "--once"})
}

// followsLogs reads what stands behind "logs", where -f follows. In front of it, -f names a compose file.
func followsLogs(r run) bool {
	verb := slices.Index(r.args, shell.Text("logs"))
	return shell.Options("f|follow n|tail= since= until=").Parse(r.args[verb+1:]).Has("follow")
}

// runsDjangoServer reports "runserver" given to a Python script or module of any name, since projects rename manage.py.
func runsDjangoServer(command *shell.Command) bool {
	name := command.Name()
	isPython := name == "python" || strings.HasSuffix(name, ".py") || command.Under("python", "py", "uv", "poetry")
	return isPython && slices.Contains(command.Args[:min(len(command.Args), 3)], shell.Text("runserver"))
}

func runsServiceScript(command *shell.Command) bool {
	scripts, options := scriptsOf(command)
	if slices.Contains(targetRunners, command.Name()) {
		// To make, "server" is more often a program to build.
		scripts = slices.DeleteFunc(scripts, func(target string) bool { return target == "server" })
	}
	return slices.ContainsFunc(scripts, isServiceName) || options.Has("watch", "watchAll")
}

// The words of a script's name.
var (
	servingWords = []string{"dev", "develop", "start", "serve", "server", "preview", "storybook"}
	// partWords name a part of a project. They may stand before a serving word, as in docs:serve.
	partWords = []string{
		"api", "app", "web", "ui", "client", "frontend", "backend", "front", "back", "docs", "site", "admin",
		"worker", "all", "local", "debug", "prod", "production", "staging", "https", "hot", "turbo", "desktop",
		"electron", "mock", "mocks", "vite", "next", "webpack", "dashboard", "ssr", "spa", "mobile", "host", "open",
		"ts", "tauri",
		"http", "mcp", "e2e", "bot", "gateway", "proxy", "service", "demo", "example", "playground", "studio",
	}
	// endingWords name a job that ends, even after a serving word, as in dev:setup.
	endingWords = []string{
		"no", "stop", "kill", "down", "restart", "status", "logs", "bg", "background", "detach", "detached",
		"daemon", "pm2", "up", "build", "compile", "bundle", "prepare", "setup", "init", "install", "deps",
		"bootstrap", "clean", "reset", "nuke", "migrate", "migration", "seed", "db", "generate", "gen", "codegen",
		"test", "tests", "lint", "format", "fmt", "check", "typecheck", "types", "verify", "validate", "smoke",
		"ci", "once", "deploy", "publish", "release", "sync", "link", "certs", "env", "docker",
	}
)

// isServiceName reports a script such as dev, start:http, docs:serve or test:watch, but not build:dev or dev:setup.
func isServiceName(script string) bool {
	words := wordsOf(script)
	if strings.ContainsAny(script, "./") {
		return false // bun runs files too
	}
	if slices.Contains(words, "watch") {
		return !holdsAny(words, []string{"no", "stop", "kill"})
	}
	for len(words) > 0 && slices.Contains(partWords, words[0]) {
		words = words[1:]
	}
	if len(words) == 0 || !slices.Contains(servingWords, words[0]) {
		return false
	}
	// start:test serves for the tests, whereas dev:test runs them.
	servesForTests := len(words) == 2 && startsWithPhrase(words, []string{
		"start test", "start ci", "serve test", "serve ci",
	})
	return servesForTests || !holdsAny(words, endingWords)
}
