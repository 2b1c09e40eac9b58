package builtin

import (
	"path"
	"slices"
	"strings"

	"pirules/internal/shell"
)

// This file tells what a "kubectl delete" takes with it.

// The kinds of object whose deletion takes data, or much else, with it.
var (
	storageKinds = []string{
		"ns", "namespace", "namespaces", "pv", "persistentvolume", "persistentvolumes", "pvc", "pvcs",
		"persistentvolumeclaim", "persistentvolumeclaims", "crd", "crds", "customresourcedefinition",
		"customresourcedefinitions", "volumesnapshot", "volumesnapshots", "sts", "statefulset", "statefulsets",
	}
	// commonWordKinds also begin the names of other things, as in cluster-role.yaml.
	commonWordKinds = []string{"project", "projects", "no", "node", "nodes", "cluster", "clusters", "all"}
)

// deletesStatefulObjects reports a "kubectl delete" of such a kind, or of all that a folder of manifests describes.
func deletesStatefulObjects(r run) bool {
	kinds := kindsNamed(r.Operands[1:])
	for _, manifest := range r.Values("filename") {
		kinds = append(kinds, kindsInManifest(r.command, manifest)...)
	}
	isPods := r.Operand(1).Is("po", "pod", "pods", "job", "jobs")
	return holdsStatefulKind(kinds) || r.Has("kustomize") || r.Has("all") && !isPods
}

func holdsStatefulKind(kinds []string) bool {
	return holdsAny(kinds, storageKinds) || holdsAny(kinds, commonWordKinds)
}

// kindsNamed returns the kinds in "pvc,pod name" or "pod/a pvc/b", without a group as in "statefulsets.apps".
func kindsNamed(operands []shell.Word) []string {
	var kinds []string
	for i, operand := range shell.Strings(operands) {
		list, _, hasName := strings.Cut(strings.ToLower(operand), "/")
		if i > 0 && !hasName {
			continue
		}
		for kind := range strings.SplitSeq(list, ",") {
			kind, _, _ = strings.Cut(kind, ".")
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// deletesListedObjects reports "kubectl delete $(kubectl get pvc -o name)", where an earlier command names the kind.
func deletesListedObjects(command *shell.Command, earlier []*shell.Command) bool {
	listing := usage{programs: kubectlPrograms, verbs: []string{"get"}, also: passesOnStatefulObjects}
	deletion := usage{programs: kubectlPrograms, verbs: []string{"delete " + unknownText}}
	return runs(command, deletion) && anyRuns(earlier, listing)
}

// passesOnStatefulObjects reports a listing of such a kind that is for another command to read.
func passesOnStatefulObjects(r run) bool {
	return r.command.Output().Kind != shell.Shown && holdsStatefulKind(kindsNamed(r.Operands[1:]))
}

// kindsInManifest returns the kinds in a manifest that the call spells out. Of any other, it goes by the name.
func kindsInManifest(command *shell.Command, manifest shell.Word) []string {
	var kinds []string
	for line := range strings.Lines(strings.ToLower(command.Input(manifest).String())) {
		kind, isKind := strings.CutPrefix(strings.TrimSpace(line), "kind:")
		if isKind {
			kinds = append(kinds, strings.Trim(kind, ` "'`))
		}
	}
	if len(kinds) > 0 {
		return kinds
	}
	name := path.Base(manifest.String())
	words := wordsOf(strings.TrimSuffix(name, path.Ext(name)))
	if path.Ext(name) == "" || len(words) == 0 {
		return []string{"all"} // a folder
	}
	last := words[len(words)-1]
	isCommonWord := func(word string) bool { return slices.Contains(commonWordKinds, word) }
	return append(slices.DeleteFunc(words, isCommonWord), last)
}
