package goal

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// This file tells which changed files deserve a look: a check can be made to pass by weakening it.

// Role is why a changed file is pointed out, or "".
type Role string

// The roles.
const (
	NamedByCheck Role = "check"
	Test         Role = "test"
)

var testFolders = []string{"test", "tests", "spec", "specs", "__tests__", "__snapshots__", "testdata", "e2e"}

// IsTest reports whether a path, with slashes, is named as tests usually are.
func IsTest(file string) bool {
	folder, name := path.Split(file)
	isAbove := func(tests string) bool { return strings.Contains("/"+strings.ToLower(folder), "/"+tests+"/") }
	stem := strings.TrimSuffix(name, path.Ext(name))
	isClass := strings.HasSuffix(stem, "Test") || strings.HasSuffix(stem, "Tests") || strings.HasSuffix(stem, "Spec")
	words := strings.FieldsFunc(strings.ToLower(stem), func(r rune) bool { return !unicode.IsLetter(r) })
	isSpec := len(words) > 1 && words[len(words)-1] == "spec" // spec.md is a document
	saysTest := slices.Contains(words, "test") || slices.Contains(words, "tests") || stem == "conftest"
	return isClass || isSpec || saysTest || slices.ContainsFunc(testFolders, isAbove)
}

// filesOfRunner returns the files from which a program takes its commands, although a check does not spell them out.
func filesOfRunner(program string) []string {
	if slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, program) {
		return []string{"package.json"}
	}
	return map[string][]string{
		"make": {"Makefile", "makefile", "GNUmakefile"},
		"just": {"justfile", "Justfile"},
		"task": {"Taskfile.yml", "Taskfile.yaml"},
		"tox":  {"tox.ini"},
	}[program]
}

// namedFiles lists the words of a check that may be files, relative to the folder in which it runs.
func namedFiles(check string) []string {
	names := wordsRead(check)
	for _, word := range names {
		names = append(names, filesOfRunner(word)...)
	}
	return names
}

// IsNamed reports whether one of namedFiles' words can mean a file, from whichever folder: a check may change its
// own, and a project's check runs in that of its config file.
func IsNamed(file string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix("/"+file, path.Join("/", word)) })
}

// wordsRead splits a command into words, and leaves out each that follows a ">": the check itself changes that file.
func wordsRead(command string) []string {
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(";&|()<=:'\"`", r) }
	var all []string
	for i, piece := range strings.Split(command, ">") {
		words := strings.FieldsFunc(piece, separates)
		if i > 0 && len(words) > 0 {
			words = words[1:]
		}
		all = append(all, words...)
	}
	return all
}
