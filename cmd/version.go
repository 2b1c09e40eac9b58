package cmd

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/mod/semver"
)

// sourceVersion is the release that this source is, or leads up to. CHANGELOG.md starts with it.
const sourceVersion = "0.3.0"

// release is stamped by "make dist".
var release string

func version() string {
	if release != "" {
		return release
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return sourceVersion
	}
	return describeBuild(info)
}

// describeBuild returns the version and, if Go has recorded it, the commit.
func describeBuild(info *debug.BuildInfo) string {
	number := sourceVersion
	// For a commit with no tag, Go makes up a version that says less than the source's own.
	if semver.IsValid(info.Main.Version) && semver.Prerelease(info.Main.Version) == "" {
		number = strings.TrimPrefix(semver.Canonical(info.Main.Version), "v")
	}
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	commit := settings["vcs.revision"]
	switch {
	case commit == "":
		return number
	case settings["vcs.modified"] == "true":
		return fmt.Sprintf("%s (commit %.7s, modified)", number, commit)
	}
	return fmt.Sprintf("%s (commit %.7s)", number, commit)
}

func (sys System) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, and the commit that it was built from",
		Args:  cobra.NoArgs,
		Run:   func(*cobra.Command, []string) { fmt.Fprintln(sys.Stdout, "pirules", version()) },
	}
}
