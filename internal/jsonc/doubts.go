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
	search := keySearch{file: file}
	search.inValue(&file.root, reflect.TypeFor[T]())
	garbled := textfile.Garbled(file.Path, file.text)
	if garbled != nil {
		return append(search.found, garbled)
	}
	return search.found
}

// keySearch walks a file beside the Go type that it is decoded into.
type keySearch struct {
	file  *File
	found []*diag.Diagnostic
}

func (s *keySearch) inValue(value *hujson.Value, t reflect.Type) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	list, isList := value.Value.(*hujson.Array)
	if isList && t.Kind() == reflect.Slice {
		for i := range list.Elements {
			s.inValue(&list.Elements[i], t.Elem())
		}
	}
	object, isObject := value.Value.(*hujson.Object)
	if isObject && t.Kind() == reflect.Struct {
		s.inObject(object, t)
	}
}

func (s *keySearch) inObject(object *hujson.Object, t reflect.Type) {
	keys := keysOf(t)
	seen := make([]bool, len(keys))
	for i := range object.Members {
		if len(s.found) >= maxDoubts {
			return
		}
		member := &object.Members[i]
		key := keyOf(member)
		field := slices.IndexFunc(keys, func(known string) bool { return strings.EqualFold(known, key) })
		switch {
		case field >= 0 && seen[field]:
			repeated := s.at(member).Warnf("repeated-key", "%q is given twice, and the last one wins", key)
			s.found = append(s.found, repeated.Fixf("merge the two"))
		case field >= 0:
			seen[field] = true
			s.inValue(&member.Value, t.Field(field).Type)
		case !slices.Contains(remarkKeys, key):
			s.found = append(s.found, s.unknown(object, member, keys))
		}
	}
}

func (s *keySearch) unknown(object *hujson.Object, member *hujson.ObjectMember, keys []string) *diag.Diagnostic {
	key := diag.Clip(keyOf(member), 100)
	check := "misspelt-key"
	isAtTop := s.file.root.Value == object
	if isAtTop && diag.Nearest(key, keys) == "" {
		check = foreignKey
	}
	return s.at(member).Warnf(check, "unknown key %q is ignored", key).Fixf("%s", diag.Suggest(key, keys))
}

func (s *keySearch) at(member *hujson.ObjectMember) diag.Position {
	return diag.At(s.file.Path, s.file.text, member.Name.StartOffset)
}

// keysOf returns the JSON key of each field of a struct.
func keysOf(t reflect.Type) []string {
	keys := make([]string, t.NumField())
	for i := range keys {
		keys[i], _, _ = strings.Cut(t.Field(i).Tag.Get("json"), ",")
	}
	return keys
}
