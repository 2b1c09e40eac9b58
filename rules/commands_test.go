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
	f.Add("watch /gone\ncommand git commit", "git commit")
	f.Add("command  \ncommand [a", "")
	f.Fuzz(func(t *testing.T, text, command string) {
		p := newProject(t, nil)
		if OpenCommandIndex(p, Host{}, "commands 0 0\n"+text) != nil {
			t.Fatal("an index of another format is believed")
		}
		index := OpenCommandIndex(p, Host{}, indexDigest(p, Host{}, []string{"/gone"})+"\n"+text)
		if index != nil && index.MayLoad([]Touch{{Command: command}}) && !strings.Contains(text, entryLine) {
			t.Fatal("an index with no commands matches one")
		}
	})
}
