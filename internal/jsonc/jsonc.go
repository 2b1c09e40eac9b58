// Package jsonc reads config files: JSON that may hold comments and trailing commas.
package jsonc

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/textfile"
)

// maxBrackets bounds how deep the recursive JSON parser can be made to go.
const maxBrackets = 50_000

// File is a JSON file that may hold comments and trailing commas.
// Its methods name values by JSON pointer, such as "/rules/0/pattern".
type File struct {
	Path string
	text string
	root hujson.Value
}

// Read reads a config file. Both results are nil when there is no such file.
func Read(path string) (*File, *diag.Diagnostic) {
	if path == "" || !paths.Exists(path) {
		return nil, nil
	}
	text, err := textfile.Read(path)
	if err != nil {
		return nil, textfile.Unreadable(path, err)
	}
	return Parse(path, text)
}

// Parse parses text, which diagnostics attribute to path.
func Parse(path, text string) (*File, *diag.Diagnostic) {
	at := diag.Position{File: path}
	if strings.TrimSpace(text) == "" {
		return nil, at.Errorf("json", "the file is empty").Fixf("write {} in it, or remove it")
	}
	if strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets {
		return nil, at.Errorf("json", "has more than %d lists and objects", maxBrackets).Fixf("make the file smaller")
	}
	// The parser wants a line end after a final // comment.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		// The parser gives its position only as text.
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &at.Line, &at.Col)
		if end := diag.At(path, text, len(strings.TrimRight(text, "\n"))); at.Line > end.Line {
			at = end
		}
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		// The message can reach the model, and the file may be a link to a secret: it is not quoted.
		cause := err.Error()
		if strings.HasPrefix(cause, "invalid literal") {
			cause = "this is not a string, a number, true, false or null"
		}
		return nil, at.Errorf("json", "invalid JSON: %s", cause).
			Fixf(`correct the syntax here; strings take straight double quotes, and \ is written \\`)
	}
	root.Standardize()
	return &File{Path: path, text: text, root: root}, nil
}

// IsObject reports whether the file holds a JSON object.
func (c *File) IsObject() bool { return c.root.Value.Kind() == '{' }

// At returns where a value is, or where its nearest ancestor is when it is absent.
func (c *File) At(pointer string) diag.Position {
	value := c.root.Find(pointer)
	if value == nil {
		return c.At(pointer[:strings.LastIndexByte(pointer, '/')])
	}
	return diag.At(c.Path, c.text, value.StartOffset)
}

// Decode stores a value in target, as far as its types allow, and reports the first that does not fit.
func (c *File) Decode(pointer string, target any) *diag.Diagnostic {
	value := c.root.Find(pointer)
	if value == nil {
		return nil
	}
	err := json.Unmarshal(value.Pack(), target)
	if err == nil {
		return nil
	}
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return c.At(pointer).Errorf("config", "%v", err).Fixf("correct this value")
	}
	name := "this value"
	if field := FieldOf(wrong); field != "" {
		name, pointer = fmt.Sprintf("%q", field), pointer+"/"+strings.ReplaceAll(field, ".", "/")
	}
	if list := c.root.Find(pointer); list != nil && list.Value.Kind() == '[' && wrong.Value != "array" {
		name = "an item of " + name
	}
	return c.At(pointer).Errorf("config", "%s has the wrong type (%s)", name, wrong.Value).Fixf("use %s", describe(wrong.Type))
}

// FieldOf returns the keys that lead to a mistyped value, without the names of embedded Go structs.
func FieldOf(wrong *json.UnmarshalTypeError) string {
	keys := slices.DeleteFunc(strings.Split(wrong.Field, "."), func(key string) bool { return strings.IndexFunc(key, unicode.IsUpper) == 0 })
	return strings.Join(keys, ".")
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false, without quotes"
	case reflect.String:
		return "a string in double quotes"
	case reflect.Slice:
		return "a list, [...]"
	default:
		return "an object, {...}"
	}
}

// Doubts warns about what Decode passes over when it fills a T from the whole file:
// keys that T lacks, repeated keys, and characters lost in decoding.
func Doubts[T any](c *File) []*diag.Diagnostic {
	found := c.strayKeys(&c.root, reflect.TypeFor[T]())
	if garbled := textfile.Garbled(c.Path, c.text); garbled != nil {
		found = append(found, garbled)
	}
	return found
}

func (c *File) strayKeys(value *hujson.Value, t reflect.Type) (found []*diag.Diagnostic) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if list, ok := value.Value.(*hujson.Array); ok && t.Kind() == reflect.Slice {
		for i := range list.Elements {
			found = append(found, c.strayKeys(&list.Elements[i], t.Elem())...)
		}
	}
	object, ok := value.Value.(*hujson.Object)
	if !ok || t.Kind() != reflect.Struct {
		return found
	}
	keys := make([]string, t.NumField())
	for i := range keys {
		keys[i], _, _ = strings.Cut(t.Field(i).Tag.Get("json"), ",")
	}
	seen := make([]bool, len(keys))
	for i := range object.Members[:min(len(object.Members), 100)] {
		member := &object.Members[i]
		key := member.Name.Value.(hujson.Literal).String()
		at := func() diag.Position { return diag.At(c.Path, c.text, member.Name.StartOffset) }
		switch field := slices.IndexFunc(keys, func(k string) bool { return strings.EqualFold(k, key) }); {
		case field >= 0 && seen[field]:
			found = append(found, at().Warnf("repeated-key", "%q is given twice, and the last one wins", key).Fixf("merge the two"))
		case field >= 0:
			seen[field] = true
			found = append(found, c.strayKeys(&member.Value, t.Field(field).Type)...)
		case slices.Contains([]string{"$schema", "$comment", "//", "comment", "description"}, key):
		case diag.Nearest(key, keys) != "" || value != &c.root:
			found = append(found, at().Warnf("misspelt-key", "unknown key %q is ignored", key).Fixf("%s", diag.Suggest(key, keys)))
		default:
			found = append(found, at().Warnf(UnknownKey, "unknown key %q is ignored", key).Fixf("%s", diag.Suggest(key, keys)))
		}
	}
	return found
}

// UnknownKey is the check for a top-level key that resembles none of ours.
const UnknownKey = "unknown-key"
