package shell

import "strings"

// removeThroughMounts notes what a container deletes in the folders that it shares with this machine, as in
// "docker run -v $PWD:/work alpine rm -rf /work/data".
func (r *reader) removeThroughMounts(mounts []Word, inContainer []*File, f frame) {
	for _, mount := range mounts {
		host, rest, _ := mount.Reveal().Cut(":")
		inner, mode, _ := rest.Cut(":")
		isFolder := isAbsolute(host.opened()) || host.hasPrefix(".") // any other name is a volume's
		if !isFolder || !inner.hasPrefix("/") || mode.Is("ro") || !r.spend(wordWork*len(inContainer)) {
			continue
		}
		for _, file := range inContainer {
			below, isBelow := strings.CutPrefix(file.Path.text+"/", strings.TrimSuffix(inner.text, "/")+"/")
			if file.Use != Removes || file.Selection != nil || !isBelow {
				continue
			}
			f.command = file.Command
			onHost := r.resolve(host.plus("/" + below))
			r.addFile(File{Path: onHost, Use: Removes, Recursive: file.Recursive, Text: Unknown()}, f)
		}
	}
}
