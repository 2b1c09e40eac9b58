package jsonc

import (
	"strings"
	"testing"
)

func parse(t *testing.T, text string) *File {
	t.Helper()
	file, fault := Parse("a.json", text)
	if fault != nil {
		t.Fatal(fault.Message)
	}
	return file
}

func TestPointersFindKeysAsDecodingDoes(t *testing.T) {
	file := parse(t, `{"list": [1], /* again */ "List": ["a", {"\u0062": null},], "n": 1}`)
	for pointer, want := range map[string]Kind{
		"": Object, "/list": List, "/list/0": String, "/list/1/b": 'n',
		"/list/2": Absent, "/list/-1": Absent, "/n/x": Absent,
	} {
		got := file.Kind(pointer)
		if got != want {
			t.Errorf("%s is %q, want %q", pointer, got, want)
		}
	}
	if file.Len("/list") != 2 {
		t.Errorf("Len is %d", file.Len("/list"))
	}
}

func TestCodeFenceIsNamed(t *testing.T) {
	_, fault := Parse("a.json", "\n```json\n{}\n```\n")
	if fault == nil || fault.Line != 2 || !strings.Contains(fault.Message, "code fence") {
		t.Errorf("got %+v", fault)
	}
}

func TestBlankIsNoFile(t *testing.T) {
	for text, want := range map[string]bool{
		"": true, " \n\u00a0": true, "// {}": true, "/* a */\n// b\n": true,
		"{}": false, "null": false, "/* open": false, "[": false, `{"a":`: false,
	} {
		file, fault := Parse("a.json", text)
		if isBlank := file == nil && fault == nil; isBlank != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestDecodeNamesTheMistypedKey(t *testing.T) {
	file := parse(t, `{"one": "a", "many": ["a", 1], "inner": [{"names": 1}]}`)
	var one []string
	var many Strings
	var inner struct {
		Names Strings `json:"names"`
	}
	for want, message := range map[string]string{
		`"one" has the wrong type (string)`:             file.Decode("/one", &one).Message,
		`an item of "many" has the wrong type (number)`: file.Decode("/many", &many).Message,
		`"names" has the wrong type (number)`:           file.Decode("/inner/0", &inner).Message,
	} {
		if message != want {
			t.Errorf("got %s, want %s", message, want)
		}
	}
}

func TestDoubtsAreBounded(t *testing.T) {
	type config struct {
		Items []struct{} `json:"items"`
	}
	file := parse(t, `{"items": [`+strings.Repeat(`{"stray": 1},`, 5000)+`]}`)
	got := len(Doubts[config](file))
	if got != maxDoubts {
		t.Errorf("got %d warnings", got)
	}
}
