package jsonc

import (
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"pirules/internal/diag"
	"pirules/internal/textfile"
)

const foreignKey = "unknown-key"

// IsForeignKey reports the doubt about a top-level key that resembles none of ours.
func IsForeignKey(d *diag.Diagnostic) bool { return d.Check == foreignKey }

// maxDoubts bounds the warnings about one file. Each costs a pass over its text, to find the line.
const maxDoubts = 100

// remarkKeys are the keys that people add to a config for editors and for each other.
var remarkKeys = []string{"$schema", "$comment", "//", "comment", "description"}

// Doubts warns about what Decode passes over when it fills a T from the whole file:
// keys that T lacks, repeated keys, and characters lost in decoding.
func Doubts[T any](file *File) []*diag.Diagnostic {
	found := file.doubtKeys(nil, &file.root, reflect.TypeFor[T]())
	if garbled := textfile.Garbled(file.Path, file.text); garbled != nil {
		return append(found, garbled)
	}
	return found
}

// doubtKeys walks a value beside the Go type that it is decoded into, and adds to the doubts found so far.
func (f *File) doubtKeys(found []*diag.Diagnostic, value *hujson.Value, t reflect.Type) []*diag.Diagnostic {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if list, isList := value.Value.(*hujson.Array); isList && t.Kind() == reflect.Slice {
		for i := range list.Elements {
			found = f.doubtKeys(found, &list.Elements[i], t.Elem())
		}
	}
	object, isObject := value.Value.(*hujson.Object)
	if !isObject || t.Kind() != reflect.Struct {
		return found
	}
	keys := keysOf(t)
	seen := make([]bool, len(keys))
	for i := 0; i < len(object.Members) && len(found) < maxDoubts; i++ {
		member := &object.Members[i]
		key := diag.Clip(keyOf(member), 100)
		at := func() diag.Position { return diag.At(f.Path, f.text, member.Name.StartOffset) }
		field := slices.IndexFunc(keys, func(known string) bool { return strings.EqualFold(known, key) })
		switch {
		case field >= 0 && seen[field]:
			found = append(found, at().Warnf("repeated-key", "%q is given twice, and the last one wins", key).Fixf("merge the two"))
		case field >= 0:
			seen[field] = true
			found = f.doubtKeys(found, &member.Value, t.Field(field).Type)
		case !slices.Contains(remarkKeys, key):
			check := "misspelt-key"
			if value == &f.root && diag.Nearest(key, keys) == "" {
				check = foreignKey
			}
			found = append(found, at().Warnf(check, "unknown key %q is ignored", key).Fixf("%s", diag.Suggest(key, keys)))
		}
	}
	return found
}

// keysOf returns the JSON key of each field of a struct.
func keysOf(t reflect.Type) []string {
	keys := make([]string, t.NumField())
	for i := range keys {
		keys[i], _, _ = strings.Cut(t.Field(i).Tag.Get("json"), ",")
	}
	return keys
}
