package shell

import "strings"

// removeThroughMounts notes what a container deletes in the folders that it shares with this machine, as in
// "docker run -v $PWD:/work alpine rm -rf /work/data".
func (d *disk) removeThroughMounts(mounts []Word, inContainer []*File) {
	for _, mount := range mounts {
		host, rest, _ := mount.Reveal().Cut(":")
		inner, mode, _ := rest.Cut(":")
		isFolder := isAbsolute(host.opened()) || host.hasPrefix(".") // any other name is a volume's
		if !isFolder || !inner.hasPrefix("/") || mode.Is("ro") || !d.spend(wordWork*len(inContainer)) {
			continue
		}
		for _, file := range inContainer {
			below, isBelow := strings.CutPrefix(file.Path.text+"/", strings.TrimSuffix(inner.text, "/")+"/")
			if file.Use != Removes || file.Selection != nil || !isBelow {
				continue
			}
			onHost := *file
			onHost.Path = d.resolve(host.plus("/" + below))
			d.addFile(onHost)
		}
	}
}
