package builtin

import (
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/shell"
)

// This file is about secrets that come from no file that the reader lists: variables, and what a program fetches.

// secretPrinters are the commands whose output is a secret.
var secretPrinters = []usage{
	{programs: []string{"gh"}, verbs: []string{"auth token"}},
	{programs: forgePrograms, verbs: []string{"auth status"}, with: []string{"t", "show-token"}},
	{
		programs: []string{"aws"},
		verbs: []string{
			"configure get *secret*", "configure export-credentials", "secretsmanager get-secret-value",
			"ecr get-login-password",
		},
	},
	{programs: []string{"aws"}, verbs: []string{"ssm get-parameter*"}, with: []string{"with-decryption"}},
	{
		programs: []string{"gcloud"},
		tasks:    []string{"print-access-token", "print-identity-token", "secrets versions access"},
	},
	{programs: []string{"az"}, verbs: []string{"keyvault secret show", "account get-access-token"}},
	{
		programs: kubectlPrograms,
		verbs:    []string{"get secret", "get secrets", "get secret/*", "get secrets/*"},
		with:     []string{"output=yaml", "output=json", "output=*.data*"},
	},
	{programs: kubectlPrograms, verbs: []string{"config view"}, with: []string{"raw", "flatten"}},
	{programs: []string{"vault", "bao"}, verbs: []string{"kv get", "print token"}},
	{programs: []string{"op"}, verbs: []string{"read"}, without: []string{"o", "out-file"}},
	{programs: []string{"sops"}, with: []string{"d", "decrypt"}, without: []string{"i", "in-place", "output"}},
	{programs: []string{"security"}, options: "s= a= l=", verbs: []string{"find-*-password"}, with: []string{"w", "g"}},
	{programs: []string{"heroku"}, verbs: []string{"auth:token", "config", "pg:credentials:url"}},
	{programs: []string{"heroku"}, verbs: []string{"config:get"}, also: namesSecretSetting},
	{
		programs: []string{"railway"},
		verbs:    []string{"variable*", "vars"},
		except:   []string{"* set", "* delete"},
		without:  []string{"set"},
	},
	{
		programs: []string{"doppler"},
		verbs:    []string{"secrets"},
		except:   []string{"* download", "* delete"},
		without:  []string{"only-names", "silent"},
	},
	{programs: []string{"doppler"}, options: "no-file", verbs: []string{"secrets download"}, with: []string{"no-file"}},
}

func namesSecretSetting(r run) bool { return mayBeSecretSetting(r.Operand(1).String()) }

// leakOfCommand returns where a secret that a command prints, from no file, ends up.
func (t *secretTracker) leakOfCommand(command *shell.Command) leak {
	isListing := t.listsEnvironment(command)
	prints := t.printsSecretVariable(command) || t.printsComposeSettings(command) || runs(command, secretPrinters...)
	if !isListing && !prints {
		return ""
	}
	next, found := t.afterOutput(command, false)
	if next != nil {
		found = t.follow(next, isListing)
	}
	if found == toNetwork && !isListing {
		return "" // a token that is piped into a request is used as it is meant to be
	}
	return found
}

var composeDump = usage{
	programs: composePrograms,
	verbs:    []string{"config"},
	without: []string{
		"q", "quiet", "services", "volumes", "images", "profiles", "networks", "hash", "no-interpolate", "o", "output",
	},
}

// printsComposeSettings reports "docker compose config", which fills in the values of the .env beside it.
func (t *secretTracker) printsComposeSettings(command *shell.Command) bool {
	if !runs(command, composeDump) {
		return false
	}
	file, known := shell.Resolve(command.Dir, shell.Text(".env")).Literal()
	return known && paths.Exists(file) && t.isSecret(file, false)
}

// printsSecretVariable reports the printing of a variable with a secret's name, unless the call itself makes its
// value, as for a test's login.
func (t *secretTracker) printsSecretVariable(command *shell.Command) bool {
	var printed []string
	switch command.Name() {
	case "printenv":
		printed = shell.Strings(command.Args[1:])
	case "echo", "printf":
		// In single quotes, $NAME is only text. Writing a variable to a file is how settings are made.
		isExpanded := strings.Contains(shell.Join(command.Args, "").String(), unknownText)
		if isExpanded && command.Output().Kind != shell.Saved {
			printed = variablesIn(command.Source)
		}
	}
	return slices.ContainsFunc(printed, func(name string) bool {
		if t.hasRead {
			return isSecretVariable(name) || name == "DATABASE_URL" // which has a password in it
		}
		return isSecretVariable(name) && !command.HasOwnValue(name)
	})
}

// usualSecretVariables stand in for an environment, which cannot be listed from here.
var usualSecretVariables = []string{
	"ANTHROPIC_API_KEY", "ANTHROPIC_OAUTH_TOKEN", "OPENAI_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY",
	"OPENROUTER_API_KEY", "GROQ_API_KEY", "MISTRAL_API_KEY", "XAI_API_KEY", "DEEPSEEK_API_KEY", "HF_TOKEN",
	"GITHUB_TOKEN", "GH_TOKEN", "GITLAB_TOKEN", "NPM_TOKEN", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN",
	"STRIPE_SECRET_KEY", "DB_PASSWORD",
}

// listsEnvironment reports env or printenv, in an environment that has a secret which no grep leaves out.
func (t *secretTracker) listsEnvironment(command *shell.Command) bool {
	isListing := command.Name() == "env" || command.Name() == "printenv"
	if !isListing || len(command.Args) > 1 || wrappedBy(t.Call.Script, command) != nil {
		return false
	}
	hasSourcedSecrets := command.UnseenEnv && t.hasRead
	hasUnseenSecrets := command.Remote || hasSourcedSecrets
	return slices.ContainsFunc(usualSecretVariables, func(name string) bool {
		isSet := hasUnseenSecrets || t.Project.Env.Get(name) != ""
		return isSet && survivesGrep(name, command.Output())
	})
}

// survivesGrep reports whether a variable's line gets past the grep, if any, that the environment is piped into.
func survivesGrep(variable string, output shell.Output) bool {
	if output.To != nil && output.To.Name() == "sort" {
		output = output.To.Output()
	}
	if output.To == nil || output.To.Grep() == nil {
		return true
	}
	grep := output.To.Grep()
	matches := slices.ContainsFunc(alternativesOf(grep), func(part string) bool {
		return strings.Contains(variable, strings.ToUpper(part))
	})
	return matches != grep.Has("invert-match")
}
