package paths

import "strings"

// OnDrive turns /c/x, /C:/x, /mnt/c/x and /cygdrive/c/x into C:/x.
func OnDrive(path string) string {
	for _, prefix := range []string{"/mnt/", "/cygdrive/", "/"} {
		rest, ok := strings.CutPrefix(path, prefix)
		drive, rest, _ := strings.Cut(rest, "/")
		drive = strings.TrimSuffix(drive, ":")
		if ok && len(drive) == 1 {
			return strings.ToUpper(drive) + ":/" + rest
		}
	}
	return path
}
