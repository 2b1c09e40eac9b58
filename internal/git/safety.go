package git

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/textfile"
)

// A repository's config can name programs, and even `git status` runs some of them. This file switches off each
// way in which a question could do so.

// safeSettings outrank the repository's config.
var safeSettings = []string{
	"core.fsmonitor=",
	"core.hooksPath=" + os.DevNull,
	"diff.autoRefreshIndex=false", // otherwise `git diff` locks the index, even with no optional locks
	"gpg.program=" + os.DevNull,
	"gpg.ssh.program=" + os.DevNull,
	"gpg.x509.program=" + os.DevNull,
	"log.showSignature=false",
	"status.submoduleSummary=false",
}

// inheritedVariables is all that git gets of the environment. GIT_DIR, GIT_INDEX_FILE and their like are left out,
// since they would point it at another repository.
var inheritedVariables = []string{
	"PATH", "HOME", "XDG_CONFIG_HOME", "TMPDIR", "SUDO_UID", "LD_LIBRARY_PATH", "DEVELOPER_DIR",
	"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH",
	"USERPROFILE", "HOMEDRIVE", "HOMEPATH", "SYSTEMROOT", "TEMP", "TMP",
}

func (c *Client) safeEnvironment(root string) []string {
	environment := []string{
		"LC_ALL=C",
		"GIT_OPTIONAL_LOCKS=0",
		"GIT_TERMINAL_PROMPT=0",
		// A partial clone fetches what it lacks, through programs that its config names.
		"GIT_NO_LAZY_FETCH=1",
		"GIT_ALLOW_PROTOCOL=none",
		// With a damaged .git, git would go on to a repository further up.
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(root),
	}
	// Containers often set safe.directory in this way. What safeArguments sets outranks it.
	names := append(slices.Clone(inheritedVariables), "GIT_CONFIG_COUNT")
	for i := 0; c.isSet(fmt.Sprint("GIT_CONFIG_KEY_", i)); i++ {
		names = append(names, fmt.Sprint("GIT_CONFIG_KEY_", i), fmt.Sprint("GIT_CONFIG_VALUE_", i))
	}
	for _, name := range names {
		if value, ok := c.env(name); ok {
			environment = append(environment, name+"="+value)
		}
	}
	return environment
}

func (c *Client) isSet(name string) bool {
	_, set := c.env(name)
	return set
}

func safeArguments(run invocation) []string {
	options := []string{"--no-pager", "-C", run.dir}
	if paths.Contains(filepath.Join(run.root, ".git", "modules"), run.dir) {
		options = append(options, "--work-tree=.") // the one that a removed submodule's config names is gone
	}
	for _, setting := range safeSettings {
		options = append(options, "-c", setting)
	}
	subcommand := run.args[0]
	return slices.Concat(options, run.options, []string{subcommand}, safeOptions(subcommand), run.args[1:])
}

// safeOptions switches off what no setting can. To look into a submodule, git would start another git there, under
// the submodule's own config.
func safeOptions(subcommand string) []string {
	switch subcommand {
	case "status":
		return []string{"--ignore-submodules=dirty"}
	case "diff", "diff-files", "diff-index", "diff-tree", "log", "show":
		return []string{"--ignore-submodules=dirty", "--submodule=short", "--no-ext-diff", "--no-textconv"}
	}
	return nil
}

// filtersOff returns the options that switch off the content filters of the repository at dir.
// Git has no switch for them all, so each is named.
func (c *Client) filtersOff(dir, root string) ([]string, error) {
	if options, known := c.filters[dir]; known {
		return options, nil
	}
	// Git LFS is set up in the user's own config, but it runs extensions that the repository's names.
	drivers := []string{"filter.lfs"}
	if mayDefineFilters(dir, root) {
		defined, err := c.filterDrivers(dir, root)
		if err != nil {
			return nil, err
		}
		drivers = append(drivers, defined...)
	}
	slices.Sort(drivers)
	var options []string
	for _, driver := range slices.Compact(drivers) {
		if strings.Contains(driver, "=") {
			return nil, fmt.Errorf("git's config has a filter that cannot be switched off, %q; rename it", driver)
		}
		for _, setting := range []string{".clean=", ".smudge=", ".process=", ".required=false"} {
			options = append(options, "-c", driver+setting)
		}
	}
	if c.filters == nil {
		c.filters = map[string][]string{}
	}
	c.filters[dir] = options
	return options, nil
}

// filterDrivers lists the config's filter sections, each as "filter.<name>".
func (c *Client) filterDrivers(dir, root string) ([]string, error) {
	var output strings.Builder
	args := []string{"config", "--null", "--name-only", "--get-regexp", `^filter\..*\.`}
	err := c.start(invocation{dir: dir, root: root, args: args, stdout: &output})
	noneFound := ExitCode(err) == 1
	if err != nil && !noneFound {
		return nil, err
	}
	var drivers []string
	for _, key := range SplitNUL(output.String()) {
		drivers = append(drivers, key[:strings.LastIndexByte(key, '.')])
	}
	return drivers, nil
}

// mayDefineFilters spares most repositories a second git process. When in doubt, it says yes.
func mayDefineFilters(dir, root string) bool {
	for ; dir != root; dir = filepath.Dir(dir) {
		if paths.Exists(filepath.Join(dir, "HEAD")) {
			return true // git may take this folder for a bare repository, with a config of its own
		}
	}
	configs := []string{filepath.Join(CommonDir(root), "config"), filepath.Join(Dir(root), "config.worktree")}
	for _, path := range configs {
		config, err := textfile.ReadBytes(path, textfile.MaxSize)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return true
		}
		config = bytes.ToLower(config)
		if bytes.Contains(config, []byte("[filter")) || bytes.Contains(config, []byte("[include")) {
			return true
		}
	}
	return false
}
