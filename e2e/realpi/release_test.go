//go:build realpi

package realpi

import (
	"crypto/sha256"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
)

// withGo lets the scratch home use this machine's Go settings and caches.
func (w *world) withGo() {
	names := []string{"GOMODCACHE", "GOCACHE", "GOPROXY", "GOSUMDB", "GOFLAGS", "GOTOOLCHAIN"}
	command := w.command("go", append([]string{"env"}, names...)...)
	command.Env = nil
	values, err := command.Output()
	w.must(err)
	for i, value := range strings.Split(string(values), "\n")[:len(names)] {
		w.env = append(w.env, names[i]+"="+value)
	}
}

// publish commits the working tree to a scratch repository, and returns its URL and the commit.
func (w *world) publish() (url, commit string) {
	source := w.path("~/source")
	w.run("sh", "-ec", `mkdir "$2"; cd "$1"; git -c safe.directory='*' ls-files -z -co --exclude-standard | tar --null -T - -cf - | tar -C "$2" -xf -
cd "$2"; git init -q; git add -A; git commit -qm source`, "sh", repoRoot, source)
	return "file://" + source, w.run("git", "-C", source, "rev-parse", "HEAD")
}

func TestInstallFromAClone(t *testing.T) {
	t.Parallel()
	readme, _ := os.ReadFile(repoRoot + "/README.md")
	_, commands, _ := strings.Cut(string(readme), "```sh\n")
	commands, _, _ = strings.Cut(commands, "```")
	for name, install := range map[string]string{
		"the README's commands": `PATH="$HOME/go/bin:$PATH"; ` + commands + `rm -r "$HOME/go/bin"`,
		"go run":                "go run . install",
	} {
		t.Run(name, func(t *testing.T) {
			w := bareWorld(t, replies(do(blockedProbe), say("ok")), nil)
			w.withGo()
			w.env = append(w.env, "GOFLAGS=")
			url, commit := w.publish()
			w.run("sh", "-ec", `git clone -q "$0" "$HOME/clone"; cd "$HOME/clone"; `+install+`; rm -rf "$HOME/clone"`, url)
			if name != "go run" { // which records no commit
				w.has(w.run(w.path(installed), "version"), "(commit "+commit[:7]+")")
			}
			w.print("go")
			w.probeWasBlocked(w.requests(2)[1])
		})
	}
}

func TestPackages(t *testing.T) {
	t.Parallel()
	w := bareWorld(t, replies(do(blockedProbe), say("ok")), nil)
	w.withGo()
	dist := w.path("~/dist")
	w.run("go", "run", "-C", repoRoot, "-tags", "dist", "./tools/dist", "9.8.7", dist)
	sums := strings.Split(strings.TrimSpace(w.file("~/dist/checksums.txt")), "\n")
	w.equal(len(sums), 7)
	for _, line := range sums {
		sum, name, _ := strings.Cut(line, "  ")
		w.equal(fmt.Sprintf("%x", sha256.Sum256([]byte(w.file("~/dist/"+name)))), sum)
	}
	w.run("tar", "-C", dist, "-xzf", fmt.Sprintf("%s/pirules_9.8.7_%s_%s.tar.gz", dist, runtime.GOOS, runtime.GOARCH))
	w.equal(w.run(dist+"/pirules", "version"), "pirules 9.8.7")

	w.run("tar", "-C", dist, "-xzf", dist+"/pirules-9.8.7.tgz")
	w.lacks(w.file("~/dist/package/package.json"), "scripts")
	w.run(piBin, "install", dist+"/package")
	w.print("go")
	w.probeWasBlocked(w.requests(2)[1])

	w.env = append(w.env, "PATH="+strings.TrimSuffix(piBin, "/pi")+":"+os.Getenv("PATH"))
	w.has(w.run(binary, "doctor"), "the Pi package", "package/bin/")
}

func TestPreCommit(t *testing.T) {
	t.Parallel()
	w := bareWorld(t, nil, files{".claude/rules/api.md": "---\npaths: []\n---\nText.\n"})
	w.withGo()
	w.env = append(w.env, "PATH="+strings.TrimSuffix(binary, "/pirules")+":"+os.Getenv("PATH"))
	url, commit := w.publish()
	w.write(files{".pre-commit-config.yaml": fmt.Sprintf("repos:\n- repo: %s\n  rev: %s\n  hooks: [{id: pirules-lint}, {id: pirules-lint-system}]\n", url, commit)})
	w.run("sh", "-ec", "pre-commit install; git add -A")
	out, err := w.command("git", "commit", "-m", "broken").CombinedOutput()
	if err == nil || strings.Count(string(out), `.claude/rules/api.md:2:1: rule skipped: "paths" is empty [header]`) != 2 {
		t.Fatalf("both hooks should refuse the commit (%v):\n%s", err, out)
	}
	w.write(files{".claude/rules/api.md": "---\npaths: README\n---\nText.\n"})
	w.equal(strings.Count(w.run("git", "commit", "-am", "mended"), "Passed"), 2)
}
