package builtin

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/shell"
	"pirules/internal/tree"
	"pirules/steering/guard"
)

var infrastructureGuard = guard.Guard{
	Name:   "protect-infrastructure",
	Action: guard.Ask,
	Summary: "`terraform destroy` and its like; deleting namespaces, volumes, releases, instances, buckets or " +
		"repositories; erasing or formatting a disk; a recursive delete over `ssh` or `rsync`; " +
		"deleting a remote's default branch; replacing the crontab; a recursive `chmod` or `chown` of a system folder",
	Passes: "Plans and dry runs; pods and deployments; a disk image in a file; a server's temp folder or " +
		"build output",
	Judge: destroysInfrastructure,
}

func destroysInfrastructure(c *guard.Context) *guard.Answer {
	answer := func(command *shell.Command, does string) *guard.Answer {
		advice := "this " + does + ", which pirules cannot undo. " +
			"Show the user what would be lost, by a dry run or a listing, and let them decide."
		return &guard.Answer{Command: command, Advice: advice}
	}
	for _, command := range c.Call.Script.Commands {
		if does := teardown(c, command); does != "" {
			return answer(command, does)
		}
	}
	for i, file := range slices.Concat(c.Call.Files, c.Call.Script.RemoteFiles) {
		isRemote := i >= len(c.Call.Files)
		switch {
		case file.Use.Writes() && isDisk(file.Path):
			return answer(file.Command, "writes over a disk")
		case !isRemote && altersSystem(c, file):
			return answer(file.Command, "changes the owner or the mode of the system's own files")
		case isRemote && deletesFolderOnServer(c, file):
			return answer(file.Command, deletesOnServer)
		}
	}
	return nil
}

// teardown says what a command destroys, or returns "".
func teardown(c *guard.Context, command *shell.Command) string {
	// Looking no further back keeps a long line linear.
	const mostEarlier = 50
	earlier := c.Call.Script.Commands[max(command.Step-mostEarlier, 0):command.Step]

	_, elsewhere := findIn(teardowns, command)
	_, onDisk := findIn(diskWipes, command)
	_, deleted := pushedBranches(command.Git())
	switch {
	case appliesDestroyPlan(command, earlier):
		return destroysStack
	case deletesListedObjects(command, earlier):
		return deletesObjects
	case holdsDefaultBranch(c, command.Git(), deleted):
		return "deletes the remote's default branch"
	}
	return cmp.Or(elsewhere, onDisk)
}

var planAppliers = []usage{{programs: terraformPrograms, verbs: []string{"apply *"}}}

// appliesDestroyPlan reports "terraform apply FILE", which does not ask, of a plan that was saved with -destroy or
// whose name says so.
func appliesDestroyPlan(command *shell.Command, earlier []*shell.Command) bool {
	apply, ok := findRun(planAppliers, command)
	if !ok {
		return false
	}
	name := path.Base(apply.Operands[len(apply.Operands)-1].String())
	savesIt := func(r run) bool { return path.Base(shell.Join(r.Values("out"), "").String()) == name }
	planner := usage{programs: terraformPrograms, verbs: []string{"plan"}, with: []string{"destroy"}, also: savesIt}
	return slices.Contains(wordsOf(name), "destroy") || anyRuns(earlier, planner)
}

func anyRuns(commands []*shell.Command, row usage) bool {
	return slices.ContainsFunc(commands, func(command *shell.Command) bool { return runs(command, row) })
}

// altersSystem reports a recursive chmod or chown of the root or a system folder, after which sudo and ssh fail.
func altersSystem(c *guard.Context, file shell.File) bool {
	if file.Use != shell.Alters || !file.Recursive {
		return false
	}
	target := wipes(c.Project, file.Path.WithoutUnset())
	return target != "" && target != homeFolder
}

// replacesCrontab reports "crontab -r", and a new table that cannot hold the old one since the call spells it out.
func replacesCrontab(r run) bool {
	if r.command.Remote && !r.command.OverSSH() {
		return false // a container's jobs are its own
	}
	_, isSpeltOut := r.command.Input(cmp.Or(r.Operand(0), shell.Text("-"))).Literal()
	return r.Has("r") || isSpeltOut
}

func isOverSSH(r run) bool { return r.command.OverSSH() }

// deletesFolderOnServer reports a recursive delete through ssh or rsync, or in a cluster.
// What is in a container on this machine is taken to be disposable.
func deletesFolderOnServer(c *guard.Context, file shell.File) bool {
	if file.Use != shell.Removes || file.Command == nil {
		return false
	}
	isInLocalContainer := file.Command.Remote && !file.Command.OverSSH() && !file.Command.Under(kubectlPrograms...)
	if isInLocalContainer {
		return false
	}
	sweeps := file.Recursive || file.Selection != nil || strings.HasSuffix(file.Path.String(), "/*")
	// The reader writes "~" as this machine's home folder, which may well lie in a temp folder.
	folder := strings.TrimPrefix(file.Path.String(), filepath.ToSlash(c.Project.Home))
	folder = strings.TrimSuffix(folder, "/"+unknownText)
	return sweeps && !file.Path.IsFresh() && !isDisposable(folder)
}

// isDisposable goes by a folder's name alone, since the other machine cannot be looked at.
func isDisposable(folder string) bool {
	folder = path.Clean(folder)
	if strings.HasPrefix(folder, "/tmp/") || strings.HasPrefix(folder, "/var/tmp/") {
		return true
	}
	return tree.IsRebuiltName(path.Base(strings.TrimSuffix(folder, "/*")))
}

// syncsToBucket reports a copying or mirroring command whose destination, the last operand, is a bucket.
func syncsToBucket(r run) bool { return strings.Contains(r.destination().String(), ":") }

// sweepsBucket reports a delete in Google's storage of a whole folder: by recursion, or by a last "/*" or "/**".
func sweepsBucket(r run) bool {
	return r.Has("r", "R", "recursive") || slices.ContainsFunc(shell.Strings(r.Operands), func(url string) bool {
		return strings.HasSuffix(url, "/*") || strings.HasSuffix(url, "/**")
	})
}

// sendsDelete reports a request with the method DELETE.
func sendsDelete(r run) bool {
	return slices.ContainsFunc(r.Values("method"), func(method shell.Word) bool {
		return strings.EqualFold(method.String(), "DELETE")
	})
}

// deletesRepositoryByAPI reports "gh api -X DELETE" of a repository, or of its default branch.
func deletesRepositoryByAPI(r run) bool {
	route := strings.Split(strings.Trim(r.Operand(1).String(), "/"), "/")
	if !sendsDelete(r) || route[0] != "repos" {
		return false
	}
	// The routes are repos/OWNER/NAME and repos/OWNER/NAME/git/refs/heads/BRANCH.
	isDefaultBranch := len(route) == 7 && route[5] == "heads" && slices.Contains(usualDefaultBranches, route[6])
	return len(route) == 3 || isDefaultBranch
}

// cloudHosts are the APIs through which a request can delete what a provider's own program can.
var cloudHosts = []string{
	"backboard.railway.app", "backboard.railway.com", "api.digitalocean.com", "api.hetzner.cloud", "api.linode.com",
	"api.vultr.com", "api.heroku.com", "api.render.com", "api.machines.dev", "api.supabase.com",
	"console.neon.tech", "api.planetscale.com", "management.azure.com", "compute.googleapis.com",
	"sqladmin.googleapis.com",
}

// deletesByCloudAPI reports a request to a provider that has the method DELETE, or a GraphQL mutation that deletes.
func deletesByCloudAPI(r run) bool {
	isToProvider := slices.ContainsFunc(r.Operands, func(operand shell.Word) bool {
		host, _, _ := strings.Cut(strings.TrimPrefix(operand.String(), "https://"), "/")
		return slices.Contains(cloudHosts, host)
	})
	body := shell.Join(r.Values("data"), "").String()
	mutates := strings.Contains(body, "mutation") && strings.Contains(body, "Delete(")
	deletes := sendsDelete(r) || mutates
	return isToProvider && deletes
}
