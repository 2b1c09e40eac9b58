//go:build bench && unix

package bench

import (
	"fmt"
	"os/exec"
	"testing"
)

func TestAskingGit(t *testing.T) {
	l := newLab(t)
	repo := l.gitRepo("repo", 20_000).Dir
	l.write("repo/src/area1/file1.ts", "changed")
	git, _ := exec.LookPath("git")
	status := &job{name: "`git status`", dir: repo, expect: "file1.ts", argv: []string{
		git, "--no-optional-locks", "status", "--porcelain", "--untracked-files=no",
	}}
	plain := l.hook("`tool_call`, bash", repo, "tool_call", bash(ordinary), "allow")
	asking := l.hook("`tool_call`, `git checkout -- .`", repo, "tool_call", bash("git checkout -- ."), "no-discard-work")
	l.table("Asking git; 20,000 files", 60, plain, asking, status)
	fmt.Printf("\nAsking git adds %.2f x the `git status`.\n", (asking.median()-plain.median())/status.median())
}

func TestKeepingACopy(t *testing.T) {
	l := newLab(t)
	repo := l.gitRepo("repo", 200).Dir
	l.step(repo, "before_agent_start", obj{})
	for name, size := range map[string]int{"2 KB": 2 << 10, "20 MB": 20 << 20} {
		file := fmt.Sprint("notes", size)
		edit := l.hook("an edit of "+name, repo, "tool_call", onFile("edit", file), "allow")
		// Content that is already kept would be quicker.
		edit.before = func() { l.write("repo/"+file, prose(size)) }
		l.table("Keeping a copy", max(11, 600_000/size), edit)
	}
	list := &job{name: "`restore --list`, of those", dir: repo, argv: []string{l.binary, "restore", "--list", "notes2048"}, expect: "edit"}
	l.table("Kept copies", 21, list)
}

func TestChecks(t *testing.T) {
	l := newLab(t)
	var jobs []*job
	for _, files := range []int{200, 20_000} {
		name := fmt.Sprint("repo", files)
		repo := l.gitRepo(name, files).Dir
		l.write(name+"/steering.json", `{"checks": [{"name": "quick", "paths": "*.ts", "run": "true {files}"}]}`)
		command := func(args ...string) *job {
			title := fmt.Sprintf("`%s`; %d files", args[0], files)
			return &job{name: title, dir: repo, argv: append([]string{l.binary}, args...), expect: "quick"}
		}
		l.run(command("trust"), command("trust").argv)

		version := 0
		stop := l.hook(fmt.Sprintf("a stop with one check; %d files", files), repo, "agent_before_settle", obj{}, "allow")
		stop.before = func() {
			version++
			l.step(repo, "before_agent_start", obj{})
			l.step(repo, "tool_call", bash("sh fix.sh"))
			l.write(name+"/src/area1/file1.ts", fmt.Sprint("version ", version))
			l.step(repo, "turn_end", turnOf("sh fix.sh", "ok"))
		}
		stop.before()
		jobs = append(jobs, stop, command("check"), command("trust"))
	}
	l.table("Checks", 21, jobs...)
}
