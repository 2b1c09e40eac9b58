package steering

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/jsonc"
	"pirules/steering/guard"
)

// This file tells another program's steering.json, which holds no guards, from one of ours that is written wrongly.

func ignored(at diag.Position, why string) []*diag.Diagnostic {
	warning := at.Warnf("foreign-file", "ignored, because %s", why)
	return []*diag.Diagnostic{warning.Fixf(`if it is meant for pirules, write {"guards": [...]}`)}
}

// namesOwnKey reports one of our keys in text that does not parse, in any quotes or none.
func namesOwnKey(text string) bool {
	const ownKeys = "disable|enable|actions|guards|rules|checks|notify"
	return regexp.MustCompile(`(?i)\b(` + ownKeys + `)\W?\s*[:=\[{]`).MatchString(text)
}

// isForeign reports a file with a key that is none of ours, or with rules in prose,
// in which none of our keys holds roughly what it should.
func (f *File) isForeign(doubts []*diag.Diagnostic) bool {
	isString := func(pointer string) bool { return f.Source.Kind(pointer) == jsonc.String }
	if !slices.ContainsFunc(doubts, jsonc.IsForeignKey) && !isString("/rules/0") {
		return false
	}
	hasNames := slices.ContainsFunc([]string{"/disable", "/disable/0", "/enable", "/enable/0"}, isString)
	isGiven := func(action guard.Action) bool { return action != "" }
	hasActions := slices.ContainsFunc(slices.Collect(maps.Values(f.actions)), isGiven)
	hasGuards := f.hasItemWith("/guards", "tool") || f.hasItemWith("/rules", "tool")
	return !hasNames && !hasActions && !hasGuards && !f.hasItemWith("/checks", "run")
}

// hasItemWith reports whether a list has an item with a key. An object in the list's place counts as its item.
func (f *File) hasItemWith(list, key string) bool {
	for i := range min(f.Source.Len(list), maxGuards) {
		if f.Source.Has(fmt.Sprint(list, "/", i, "/", key)) {
			return true
		}
	}
	return f.Source.Has(list + "/" + key)
}
