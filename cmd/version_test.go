package cmd

import (
	"os"
	"runtime/debug"
	"strings"
	"testing"
)

func TestDescribeBuild(t *testing.T) {
	const commit = "21c483a81037908afd35b9bf7c42e8084e3f2a2f"
	for _, c := range []struct{ module, commit, modified, want string }{
		{"(devel)", "", "", sourceVersion},
		{"v1.4.0+dirty", commit, "true", sourceVersion + " (commit 21c483a, modified)"},
		{"v0.0.0-20270104114448-21c483a81037", commit, "false", sourceVersion + " (commit 21c483a)"},
	} {
		info := &debug.BuildInfo{
			Main:     debug.Module{Version: c.module},
			Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: c.commit}, {Key: "vcs.modified", Value: c.modified}},
		}
		if got := describeBuild(info); got != c.want {
			t.Errorf("%s: got %q, want %q", c.module, got, c.want)
		}
	}
}

func TestTheChangelogStartsWithTheSourceVersion(t *testing.T) {
	changelog, _ := os.ReadFile("../CHANGELOG.md")
	if !strings.HasPrefix(string(changelog), "# Changelog\n\n## "+sourceVersion+"\n") {
		t.Errorf("CHANGELOG.md does not start with %s", sourceVersion)
	}
}
