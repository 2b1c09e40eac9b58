//go:build bench && unix

package bench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"testing"
)

var trafficFile = flag.String("traffic", "", "a file with one bash input on each line, as JSON")

// TestTraffic counts the stops, and takes the spread of times, over commands that agents really made.
// The commands are data: they are only ever a string in a payload.
func TestTraffic(t *testing.T) {
	data, err := os.ReadFile(*trafficFile)
	if err != nil {
		t.Fatal("run this with make bench-traffic TRAFFIC=<file>:", err)
	}
	l := newLab(t)
	checkout := l.gitRepo("repo", 200)
	checkout.Git("switch", "--quiet", "--create", "feature")
	repo := checkout.Dir
	l.step(repo, "session_start", obj{})
	l.step(repo, "before_agent_start", obj{})
	askedGit := l.watchGit()

	stops, total := map[string]int{}, 0
	var quick []*job
	for line := range bytes.Lines(data) {
		total++
		j := l.hook("a command", repo, "tool_call", obj{"toolName": "bash", "input": json.RawMessage(line)}, "decision")
		_, out := l.run(j, j.argv)
		var verdict struct{ Decision, Rule string }
		if json.Unmarshal([]byte(out), &verdict); verdict.Decision == "block" {
			stops[verdict.Rule]++
		}
		if !askedGit() {
			quick = append(quick, j)
		}
	}
	printStops(stops, total)

	// Each command's own median keeps the machine's hiccups out of the tail.
	for range 3 {
		for _, j := range quick {
			took, _ := l.run(j, j.argv)
			j.times = append(j.times, took)
		}
	}
	slices.SortFunc(quick, func(a, b *job) int { return cmp.Compare(a.median(), b.median()) })
	median, tail := quick[len(quick)/2].median(), quick[len(quick)*99/100].median()
	fmt.Printf("\n%d calls ask git. Of the others, the median takes %.2f ms and the 99th percentile %.2f ms: %.2f x.\n",
		total-len(quick), median, tail, tail/median)
}

// watchGit returns a test of whether git has run since the test was last made.
func (l *lab) watchGit() func() bool {
	git, _ := exec.LookPath("git")
	marker := l.dir + "/asked-git"
	l.write("bin/git", fmt.Sprintf("#!/bin/sh\n: > %q\nexec %q \"$@\"\n", marker, git))
	os.Chmod(l.dir+"/bin/git", 0o755)
	l.env = append(l.env, "PATH="+l.dir+"/bin:"+os.Getenv("PATH"))
	return func() bool { return os.Remove(marker) == nil }
}

func printStops(stops map[string]int, total int) {
	fmt.Printf("\n| Stops in %d commands | count |\n|---|--:|\n", total)
	sum := 0
	for _, name := range slices.Sorted(maps.Keys(stops)) {
		fmt.Printf("| %s | %d |\n", name, stops[name])
		sum += stops[name]
	}
	fmt.Printf("\nThat is %.1f in 1,000.\n", float64(sum)*1000/float64(total))
}
