package cmd

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// sourceVersion is the release that this source is, or leads up to. CHANGELOG.md starts with it.
const sourceVersion = "0.3.0"

// release is stamped by "make dist".
var release string

func version() string {
	info, ok := debug.ReadBuildInfo()
	if release != "" || !ok {
		return cmp.Or(release, sourceVersion)
	}
	return describeBuild(info)
}

// describeBuild returns the source's version and, if Go has recorded it, the commit.
func describeBuild(info *debug.BuildInfo) string {
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	commit := settings["vcs.revision"]
	switch {
	case commit == "":
		return sourceVersion
	case settings["vcs.modified"] == "true":
		return fmt.Sprintf("%s (commit %.7s, modified)", sourceVersion, commit)
	}
	return fmt.Sprintf("%s (commit %.7s)", sourceVersion, commit)
}

func (sys System) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, and the commit that it was built from",
		Args:  cobra.NoArgs,
		Run:   func(*cobra.Command, []string) { fmt.Fprintln(sys.Stdout, "pirules", version()) },
	}
}
