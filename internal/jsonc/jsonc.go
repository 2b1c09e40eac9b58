// Package jsonc reads config files: JSON that may hold comments and trailing commas.
package jsonc

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/textfile"
)

// maxBrackets bounds how deep the recursive JSON parser can be made to go.
const maxBrackets = 50_000

// File is a JSON file that may hold comments and trailing commas.
//
// Its methods name values by pointer, such as "/guards/0/pattern". They find keys as encoding/json does:
// in any letter case, and of a repeated key the last.
type File struct {
	Path string
	text string
	root hujson.Value
}

// Read reads a config file. Both results are nil when there is no such file, or it is blank.
func Read(path string) (*File, *diag.Diagnostic) {
	if !paths.Exists(path) {
		return nil, nil
	}
	text, err := textfile.Read(path)
	if err != nil {
		return nil, textfile.Unreadable(path, err)
	}
	return Parse(path, text)
}

// Parse parses text, which diagnostics attribute to path. Both results are nil for mere white space and comments.
func Parse(path, text string) (*File, *diag.Diagnostic) {
	if strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets {
		return nil, diag.Position{File: path}.Errorf("json", "has more than %d lists and objects", maxBrackets).
			Fixf("make the file smaller")
	}
	// The parser wants a line end after a final // comment.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err == nil {
		root.Standardize()
		return &File{Path: path, text: text, root: root}, nil
	}
	// A value can be added only to text that has none.
	_, notBlank := hujson.Parse([]byte(strings.Trim(text, textfile.Blanks) + "\nnull"))
	if notBlank == nil {
		return nil, nil
	}
	return nil, syntaxError(path, text, err)
}

func syntaxError(path, text string, err error) *diag.Diagnostic {
	fence := strings.Index(text, "```")
	if fence >= 0 && strings.TrimSpace(text[:fence]) == "" {
		return diag.At(path, text, fence).Errorf("json", "invalid JSON: it is inside a Markdown code fence").
			Fixf("remove the lines that start with ```")
	}
	at := diag.Position{File: path}
	// The parser gives its position only as text.
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &at.Line, &at.Col)
	end := diag.At(path, text, len(strings.TrimRight(text, "\n")))
	if at.Line > end.Line {
		at = end
	}
	cause := err.Error()
	inner := errors.Unwrap(err)
	if inner != nil {
		cause = inner.Error()
	}
	// The message can reach the model, and the file may be a link to a secret, so its text is not quoted.
	if strings.HasPrefix(cause, "invalid literal") {
		cause = "this is not a string, a number, true, false or null"
	}
	return at.Errorf("json", "invalid JSON: %s", cause).
		Fixf(`correct the syntax here; strings take straight double quotes, and \ is written \\`)
}

// Kind is the type of a JSON value.
type Kind hujson.Kind

// The kinds that callers tell apart. Numbers and booleans have other values.
const (
	Absent Kind = 0
	Null   Kind = 'n'
	Object Kind = '{'
	List   Kind = '['
	String Kind = '"'
)

// Has reports whether the file holds a value.
func (f *File) Has(pointer string) bool { return f.find(pointer) != nil }

// Kind returns the type of a value.
func (f *File) Kind(pointer string) Kind {
	value := f.find(pointer)
	if value == nil {
		return Absent
	}
	return Kind(value.Value.Kind())
}

// Len returns how many items a list has. Anything else has none.
func (f *File) Len(pointer string) int {
	if f.Kind(pointer) != List {
		return 0
	}
	return len(f.find(pointer).Value.(*hujson.Array).Elements)
}

// At returns where a value is, or where its nearest ancestor is when it is absent.
func (f *File) At(pointer string) diag.Position {
	value := f.find(pointer)
	if value == nil {
		return f.At(pointer[:strings.LastIndexByte(pointer, '/')])
	}
	return diag.At(f.Path, f.text, value.StartOffset)
}

func (f *File) find(pointer string) *hujson.Value {
	value := &f.root
	if pointer == "" {
		return value
	}
	for step := range strings.SplitSeq(pointer[1:], "/") {
		value = child(value, step)
		if value == nil {
			return nil
		}
	}
	return value
}

func child(parent *hujson.Value, step string) *hujson.Value {
	switch container := parent.Value.(type) {
	case *hujson.Object:
		for i := range slices.Backward(container.Members) {
			if strings.EqualFold(keyOf(&container.Members[i]), step) {
				return &container.Members[i].Value
			}
		}
	case *hujson.Array:
		index, err := strconv.Atoi(step)
		if err == nil && index >= 0 && index < len(container.Elements) {
			return &container.Elements[index]
		}
	}
	return nil
}

// keyOf returns a member's key. Every hook call looks up many, and nearly none holds an escape that needs decoding.
func keyOf(member *hujson.ObjectMember) string {
	quoted := member.Name.Value.(hujson.Literal)
	if slices.Contains(quoted, '\\') {
		return quoted.String()
	}
	return string(quoted[1 : len(quoted)-1])
}
