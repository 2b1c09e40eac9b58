package builtin

import (
	"path"
	"slices"
	"strings"
	"sync"

	"pirules/internal/shell"
	"pirules/steering/custom"
	"pirules/steering/guard"
)

var publishingGuard = guard.Guard{
	Name:   NoUnaskedPublishing,
	Action: guard.Block,
	Summary: "A push to the remote's default branch; merging a pull request; " +
		"publishing a package or a release; deploying",
	Passes: "Pushing another branch or a tag; opening a pull request; a draft release",
	Judge:  publishes,
}

// localClusters are the options that pick a cluster on this machine.
var localClusters = []string{"context=kind-*", "context=k3d-*", "context=minikube", "context=*-desktop"}

// publishers are the commands that put work in front of other people.
var publishers = []usage{
	{programs: forgePrograms, verbs: []string{"[pm]r merge", "mr accept"}, without: []string{"disable-auto"}},
	{programs: forgePrograms, tasks: []string{"*/*/*/pulls/*/merge"}, with: []string{"method=PUT"}},

	// Packages and releases.
	{programs: forgePrograms, verbs: []string{"release create"}, without: []string{"d", "draft"}},
	{
		programs: []string{
			"npm", "pnpm", "yarn", "bun", "deno", "jsr", "lerna", "changeset", "vsce", "ovsx", "cargo", "uv", "poetry",
			"hatch", "flit", "pdm", "maturin", "dart", "flutter",
		},
		options: shell.PackageOptions + " w= n|dry-run",
		verbs:   []string{"publish", "unpublish", "npm publish", "pub publish"},
	},
	{
		programs: []string{"twine", "gem", "nuget", "dotnet", "helm", "pod", "mix", "eas", "docker-compose"},
		verbs:    []string{"upload", "push", "nuget push", "trunk push", "hex.publish", "submit"},
	},
	{
		programs: []string{"semantic-release", "release-it", "np", "goreleaser"},
		except:   []string{"build", "check", "init", "healthcheck", "changelog", "version"},
		without:  []string{"d", "v", "version", "preview", "snapshot", "skip=*publish*"},
	},
	{programs: forgePrograms, verbs: []string{"release edit"}, options: "draft=?", with: []string{"draft=false"}},
	{programs: mavenPrograms, tasks: []string{"deploy", "release:perform"}},
	{programs: gradlePrograms, tasks: []string{"publish", "*:publish", "publishPlugins"}},
	{programs: containerPrograms, verbs: []string{"push", "image push"}, also: namesNoLocalhost},
	{programs: containerPrograms, tasks: []string{"build"}, with: []string{"push"}, also: namesNoLocalhost},

	// Deployments.
	{
		programs: []string{
			"fly", "flyctl", "netlify", "ntl", "wrangler", "firebase", "serverless", "sls", "sst", "sam", "cdk", "az",
			"cdktf", "eb", "kamal", "copilot", "supabase", "railway", "azd", "pulumi", "mkdocs", "cap", "gcloud",
			"aws-cdk", "convex",
		},
		verbs:   []string{"deploy", "* deploy", "up", "*app up", "gh-deploy"},
		except:  []string{"deploy list", "deploy * list", "deploy * describe", "migration up"},
		without: []string{"build-only"},
	},
	{programs: []string{"amplify", "heroku"}, verbs: []string{"publish", "push", "container:release"}},
	{programs: []string{"eas"}, verbs: []string{"update", "deploy"}},
	{programs: []string{"gh-pages", "surge"}, without: []string{"n", "V", "version"}},
	{programs: []string{"gh"}, verbs: []string{"workflow run"}, also: namesPublishing},
	{programs: []string{"ansible-playbook"}, without: []string{"C", "check", "syntax-check"}, also: namesPublishing},
	{programs: []string{"vercel"}, also: deploysToVercel},
	{
		programs: []string{"aws"},
		verbs:    []string{"cloudformation deploy", "lambda update-function-code", "ecs update-service"},
	},
	{programs: terraformPrograms, verbs: []string{"apply", "run* apply"}, without: []string{"refresh-only", "destroy"}},
	{programs: kubectlPrograms, verbs: []string{"apply", "set image"}, without: localClusters},
	{
		programs: []string{"helm", "helmfile"},
		verbs:    []string{"install", "upgrade", "apply", "sync"},
		without:  localClusters,
	},
}

func publishes(c *guard.Context) *guard.Answer {
	branches := sync.OnceValue(func() func(*shell.Command) []string { return custom.Branches(c) })
	var answer *guard.Answer
	for _, command := range c.Call.Script.Commands {
		does := ""
		if runs(command, publishers...) {
			does = "merges, publishes or deploys"
		} else if runsPublishingScript(command) {
			does = "runs a script whose name says that it deploys or publishes"
		}
		targets, _ := pushedBranches(command.Git())
		if slices.Contains(targets, "HEAD") {
			targets = append(targets, branches()(command)...)
		}
		if holdsDefaultBranch(c, command.Git(), targets) {
			does = "pushes to the remote's default branch"
		}
		if does == "" {
			continue
		}
		if answer == nil {
			answer = &guard.Answer{Command: command, Advice: "this " + does + ", which is hard to take back. " +
				"Unless the user has asked for just this, leave it to them: push a branch of your own, or show a dry run."}
		}
		if command == answer.Command && forcesPush(c, command) != nil {
			answer.AlsoLiftedBy = noForcePush
		}
		answer.YieldsOn = append(answer.YieldsOn, command)
	}
	return answer
}

func namesNoLocalhost(r run) bool { return !strings.Contains(r.command.Source, "localhost:") }

// deploysToVercel reports "vercel deploy", which is also what vercel does with no verb.
func deploysToVercel(r run) bool {
	return r.Operand(0).Is("", ".", "deploy", "redeploy", "promote") && !r.Has("v", "version")
}

// preparingWords name a script that stops short of publishing, as deploy:check and release-notes.sh do.
var preparingWords = []string{
	"dry", "dryrun", "check", "test", "tests", "spec", "lint", "verify", "validate", "plan", "diff", "status", "logs",
	"local", "notes", "prepare", "pre", "config", "generate",
}

func runsPublishingScript(command *shell.Command) bool {
	scripts, _ := scriptsOf(command)
	if file := scriptFileOf(command); file != "" {
		scripts = append(scripts, file)
	}
	if command.Name() == "make" {
		// To make, a release is more often an optimised build.
		scripts = slices.DeleteFunc(scripts, func(target string) bool { return strings.HasPrefix(target, "release") })
	}
	dryRun, _ := command.Env("DRY_RUN")
	return slices.ContainsFunc(scripts, isPublishingName) && !dryRun.Is("1", "true")
}

func namesPublishing(r run) bool {
	return slices.ContainsFunc(shell.Strings(r.Operands), isPublishingName)
}

// isPublishingName reports deploy.sh, docs:publish or release:patch, but not build:release or db:migrate:deploy.
func isPublishingName(script string) bool {
	words := wordsOf(path.Base(script))
	releases := startsWith(words, "release") && !slices.Contains(words, "build")
	isHarmless := holdsAny(words, preparingWords) || holdsAny(words, databaseWords)
	return (releases || holdsAny(words, []string{"deploy", "publish"})) && !isHarmless
}
