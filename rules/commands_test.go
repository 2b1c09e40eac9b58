package rules

import (
	"strings"
	"testing"
)

func TestCommandMatches(t *testing.T) {
	for _, c := range []struct{ entry, yes, no string }{
		{"terraform", "terraform; terraform plan", "terraform-docs; echo terraform"},
		{"git commit", "git commit -m x", "git; git commit-tree; git log --grep commit; git help commit"},
		{"terraform apply", "terraform -chdir=a apply", "terraform -chdir=a plan apply"},
		{"kubectl delete pod", "kubectl -n shop delete --now pod a", "kubectl delete job pod; kubectl get pod"},
		{"git push --force", "git push origin --force; git push --force=yes", "git push --force-with-lease; git add --force"},
		{"npm run test*", "npm run test; npm run -s test:unit", "npm run build"},
		{"./gradlew", "gradlew build; ./gradlew", "gradle"},
		{"scripts/deploy.sh", "./scripts/deploy.sh now", "other/deploy.sh"},
		{"[", "[ -f a ]", "test"},
	} {
		for want, commands := range map[bool]string{true: c.yes, false: c.no} {
			for command := range strings.SplitSeq(commands, "; ") {
				if commandMatches(c.entry, commandLine(strings.Fields(command))) != want {
					t.Errorf("%q on %q: want %v", c.entry, command, want)
				}
			}
		}
	}
	if commandMatches("git commit", commandLine([]string{"git", "commit all"})) {
		t.Error("one word has passed for two")
	}
}

func FuzzCommandIndex(f *testing.F) {
	f.Add("command git commit", 0)
	f.Add(" \n\n[a", 40)
	f.Fuzz(func(t *testing.T, damage string, at int) {
		given := files{}
		for _, name := range strings.Fields("a b c d e") {
			given[".pi/rules/"+name+".md"] = "---\ncommands: git " + name + "\n---\nText."
		}
		p := newProject(t, given)
		index := Open(p, Host{}).IndexCommands()
		other := []Touch{{Command: "git status"}}
		if !LoadsNone(p, Host{}, index, other) || LoadsNone(p, Host{}, index, []Touch{{Command: "git c"}}) {
			t.Fatal("the index does not tell a listed command from another")
		}
		at = min(max(at, 0), len(index))
		if damage != "" && LoadsNone(p, Host{}, index[:at]+damage+index[at:], other) {
			t.Fatal("a damaged index is believed")
		}
	})
}
