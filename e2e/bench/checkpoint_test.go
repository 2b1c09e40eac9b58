//go:build bench && unix

package bench

import (
	crand "crypto/rand"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// prose is text that packs about as well as source code, and is never the same twice.
func prose(size int) string {
	words := strings.Fields("func return if err != nil { } const name value for range total := order items price\n\t")
	var text strings.Builder
	for text.Len() < size {
		fmt.Fprint(&text, words[rand.IntN(len(words))], " ", rand.IntN(100), " ")
	}
	return text.String()
}

// scriptTurn is the turn_end, with its whole checkpoint, after a script has changed 20 files.
func (l *lab) scriptTurn(title, name string) *job {
	dir := filepath.Join(l.dir, name)
	l.step(dir, "before_agent_start", obj{})
	end := l.hook(title, dir, "turn_end", turnOf("sh change.sh", "ok"), "allow")
	end.before = func() {
		l.step(dir, "tool_call", bash("sh change.sh"))
		for i := range 20 {
			l.write(fmt.Sprintf("%s/src/area%d/file%[2]d.ts", name, i), prose(2<<10))
		}
	}
	return end
}

func (l *lab) plainFiles(folder string, files int) {
	for i := range files {
		l.write(fmt.Sprintf("%s/area%d/file%d.ts", folder, i%200, i), fmt.Sprint(i))
	}
}

func TestCheckpoint(t *testing.T) {
	l := newLab(t)
	git, _ := exec.LookPath("git")
	var jobs []*job
	for _, files := range []int{2000, 10_000, 20_000, 100_000} {
		name := fmt.Sprint("repo", files)
		status := &job{name: fmt.Sprintf("`git status`; %d files", files), dir: l.gitRepo(name, files).Dir, expect: "file1.ts"}
		status.argv = []string{git, "--no-optional-locks", "status", "--porcelain"}
		turn := l.scriptTurn(fmt.Sprintf("a checkpoint; %d files", files), name)
		turn.before()
		jobs = append(jobs, turn, status)
	}
	l.table("Checkpoints, with 20 changed files", 21, jobs...)
	fmt.Print("\n| CPU | ms | x `git status` |\n|---|--:|--:|\n")
	for i := 0; i < len(jobs); i += 2 {
		fmt.Printf("| %s | %.1f | %.2f |\n", jobs[i].name, jobs[i].medianCPU(), jobs[i].medianCPU()/jobs[i+1].medianCPU())
	}
}

func TestCheckpointOfUntunedProjects(t *testing.T) {
	l := newLab(t)
	var jobs []*job
	for _, files := range []int{2000, 20_000, 100_000} {
		name := fmt.Sprint("plain", files)
		l.plainFiles(name+"/src", files)
		jobs = append(jobs, l.scriptTurn(fmt.Sprintf("no git; %d files", files), name))
	}
	l.gitRepo("data", 2000)
	l.write("data/.gitignore", "images/\n")
	l.plainFiles("data/images", 100_000)
	jobs = append(jobs, l.scriptTurn("100,000 ignored files", "data"))
	for _, megabytes := range []int{4, 40} {
		name := fmt.Sprint("database", megabytes)
		l.gitRepo(name, 200)
		turn := l.scriptTurn(fmt.Sprintf("a file of %d MB changes", megabytes), name)
		change := turn.before
		turn.before = func() {
			change()
			l.write(name+"/dev.sqlite", noise(megabytes<<20))
		}
		jobs = append(jobs, turn)
	}
	l.table("Other checkpoints", 7, jobs...)
}

func noise(size int) string {
	content := make([]byte, size)
	crand.Read(content)
	return string(content)
}

// TestStoreAfterADay has 100 messages and 1,000 edits. A database of 20 MB, which cannot be packed, changes each turn.
func TestStoreAfterADay(t *testing.T) {
	l := newLab(t)
	repo := l.gitRepo("repo", 200).Dir
	database := []byte(noise(20 << 20))
	atMessage := map[int]string{}
	var most int64
	for message := range 100 {
		atMessage[message] = prose(8 << 10)
		l.write(fmt.Sprintf("repo/src/area1/file%d.ts", message%7), atMessage[message])
		l.step(repo, "before_agent_start", obj{"prompt": fmt.Sprint("message ", message)})
		// The model sends its edits five at a time.
		for turn := range 2 {
			l.step(repo, "tool_call", bash("sh migrate.sh"))
			for edit := range 5 {
				file := fmt.Sprintf("src/area1/file%d.ts", (message+5*turn+edit)%7)
				l.step(repo, "tool_call", onFile("edit", file))
				l.write("repo/"+file, prose(8<<10))
			}
			crand.Read(database[:4096])
			l.write("repo/dev.sqlite", string(database))
			l.step(repo, "turn_end", turnOf("sh migrate.sh", "ok"))
			most = max(most, onDisk(l.dir+"/home"))
		}
	}
	kept := 0
	for _, text := range atMessage {
		hash := exec.Command("git", "hash-object", "--stdin")
		hash.Stdin = strings.NewReader(text)
		sum, _ := hash.Output()
		if _, err := os.Stat(l.dir + "/home/.pi/agent/pirules/copies/packed/" + strings.TrimSpace(string(sum))); err == nil {
			kept++
		}
	}
	fmt.Printf("\nAfter a day the store has %d MB, at most %d MB after any turn, and the source files of %d of 100 messages.\n",
		onDisk(l.dir+"/home")/1e6, most/1e6, kept)
}

func onDisk(dir string) (total int64) {
	filepath.Walk(dir, func(_ string, info fs.FileInfo, _ error) error {
		total += info.Sys().(*syscall.Stat_t).Blocks * 512
		return nil
	})
	return total
}
