package shell

import (
	"slices"
	"strings"
	"testing"
)

var patchCases = []struct {
	name, text string
	want       []PatchedFile
}{
	{
		"git's format",
		"diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-x\n+y\n z\n" +
			"--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+n\n--- a/old\n+++ /dev/null\n@@ -1 +0,0 @@\n-o\n",
		[]PatchedFile{{"a", Edits, "y\n"}, {"new", Appends, "n\n"}, {"old", Removes, ""}},
	},
	{
		"a rename with a change",
		"rename from a\nrename to b\n--- a/a\n+++ b/b\n@@\n+y\n",
		[]PatchedFile{{"a", Moves, ""}, {"b", Overwrites, "y\n"}},
	},
	{
		"dates, and no prefixes",
		"--- src/a b.orig\t2020-01-01\n+++ src/a b\t2020-01-02\n@@ -1 +1 @@\n+y\n",
		[]PatchedFile{{"src/a b", Edits, "y\n"}},
	},
	{"two trees", "--- old/src/a\n+++ new/src/a\n@@\n", []PatchedFile{{"src/a", Edits, ""}}},
	{"a quoted path", "--- \"a/\\303\\251\"\n+++ \"b/\\303\\251\"\n@@\n", []PatchedFile{{"é", Edits, ""}}},
	{"lines that look like a header", "--- a/a\n+++ b/a\n@@\n--- x\n+++ y\n z\n", []PatchedFile{{"a", Edits, "++ y\n"}}},
	{
		"the format with stars",
		"*** Begin Patch\n*** Add File: a\n+1\n+2\n*** Update File: b\n@@\n-x\n+y\n*** Delete File: c\n" +
			"*** Update File: d\n*** Move to: e\n+z\n*** End Patch",
		[]PatchedFile{
			{"a", Overwrites, "1\n2\n"}, {"b", Edits, "y\n"}, {"c", Removes, ""}, {"d", Moves, ""}, {"e", Overwrites, "z\n"},
		},
	},
	{"no patch", "+ a list\n--- a rule\n", nil},
}

func TestPatch(t *testing.T) {
	for _, c := range patchCases {
		for _, text := range []string{c.text, strings.ReplaceAll(c.text, "\n", "\r\n")} {
			if got := Patch(text); !slices.Equal(got, c.want) {
				t.Errorf("%s\n got: %+v\nwant: %+v", c.name, got, c.want)
			}
		}
	}
}

func FuzzPatch(f *testing.F) {
	for _, c := range patchCases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		added := 0
		for _, file := range Patch(text) {
			added += len(file.Added)
			if !file.Use.Changes() {
				t.Fatalf("a patch only changes files: %+v", file)
			}
		}
		if added > len(text) {
			t.Fatalf("%d bytes are added by a patch of %d", added, len(text))
		}
	})
}
