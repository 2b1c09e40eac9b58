package steering

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/jsonc"
)

// This file tells another program's steering.json, which holds no guards, from one of ours that is written wrongly.

var ownKeys = []string{"disable", "enable", "actions", "guards", "rules", "checks", "notify"}

// whyForeign returns the warning for a file that is not meant for pirules, or nil.
func whyForeign(source *jsonc.File) *diag.Diagnostic {
	var why string
	switch {
	case !source.IsObject():
		why = "it is not a JSON object"
	case hasOwnContent(source):
		return nil
	case hasForeignKey(source) || source.Kind("/rules/0") == jsonc.String:
		why = "it holds no guards, and looks like another program's file"
	default:
		return nil
	}
	return ignored(source.At(""), why)
}

func ignored(at diag.Position, why string) *diag.Diagnostic {
	return at.Warnf("foreign-file", "ignored, because %s", why).
		Fixf(`if it is meant for pirules, write {"guards": [...]}`)
}

// namesOwnKey reports one of our keys in text that does not parse, in any quotes or none.
func namesOwnKey(text string) bool {
	return regexp.MustCompile(`(?i)\b(` + strings.Join(ownKeys, "|") + `)\W?\s*[:=\[{]`).MatchString(text)
}

// hasOwnContent reports whether any of our keys holds roughly what it should.
func hasOwnContent(source *jsonc.File) bool {
	hasNames := func(pointer string) bool {
		return source.Kind(pointer) == jsonc.String || source.Kind(pointer+"/0") == jsonc.String
	}
	if hasNames("/disable") || hasNames("/enable") || hasItemWith(source, "/checks", "run") {
		return true
	}
	if hasItemWith(source, "/guards", "tool") || hasItemWith(source, "/rules", "tool") {
		return true
	}
	actions := source.Keys("/actions")
	return len(actions) > 0 && source.Kind("/actions/"+actions[0]) == jsonc.String
}

// hasItemWith reports whether a list has an item with a key. An object in the list's place counts as its item.
func hasItemWith(source *jsonc.File, list, key string) bool {
	for i := range min(source.Len(list), maxGuards) {
		if source.Has(fmt.Sprint(list, "/", i, "/", key)) {
			return true
		}
	}
	return source.Has(list + "/" + key)
}

// hasForeignKey reports a key at the top that is none of ours, nor a slip for one.
func hasForeignKey(source *jsonc.File) bool {
	return slices.ContainsFunc(source.Keys(""), func(key string) bool {
		return !jsonc.IsRemark(key) && diag.Nearest(key, ownKeys) == ""
	})
}
