package jsonc

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"pirules/internal/diag"
)

// Strings is a list that may be written as a single string.
type Strings []string

// UnmarshalJSON implements json.Unmarshaler.
func (s *Strings) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(s))
}

// Decode stores a value in target, as far as its types allow, and reports the first that does not fit.
func (f *File) Decode(pointer string, target any) *diag.Diagnostic {
	value := f.find(pointer)
	if value == nil {
		return nil
	}
	err := json.Unmarshal(value.Pack(), target)
	if err == nil {
		return nil
	}
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return f.At(pointer).Errorf("config", "%v", err).Fixf("correct this value")
	}

	if keys := FieldOf(wrong); keys != "" {
		pointer += "/" + strings.ReplaceAll(keys, ".", "/")
	}
	name := "this value"
	if key := pointer[strings.LastIndexByte(pointer, '/')+1:]; strings.TrimFunc(key, unicode.IsDigit) != "" {
		name = fmt.Sprintf("%q", key)
	}
	if f.Kind(pointer) == List && wrong.Value != "array" {
		name = "an item of " + name
	}
	return f.At(pointer).Errorf("config", "%s has the wrong type (%s)", name, wrong.Value).
		Fixf("use %s", describe(wrong.Type))
}

// FieldOf returns the keys that lead to a mistyped value, without the names of embedded Go structs.
func FieldOf(wrong *json.UnmarshalTypeError) string {
	isGoName := func(key string) bool { return strings.IndexFunc(key, unicode.IsUpper) == 0 }
	keys := slices.DeleteFunc(strings.Split(wrong.Field, "."), isGoName)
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

// Choose settles a decoded word that must be one of a few, in any letter case. It leaves "" as it is.
func Choose[T ~string](f *File, pointer, what string, choice *T, valid []string) *diag.Diagnostic {
	word := strings.ToLower(strings.TrimSpace(string(*choice)))
	if word != "" && !slices.Contains(valid, word) {
		unknown := f.At(pointer).Errorf("config", "unknown %s %q", what, diag.Clip(string(*choice), 100))
		return unknown.Fixf("%s", diag.Suggest(word, valid))
	}
	*choice = T(word)
	return nil
}
