package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"pirules/internal/diag"
	"pirules/internal/paths"
)

const (
	// maxTrustedVersions is how many versions of one file's checks stay trusted, for a user who switches branches.
	maxTrustedVersions = 20
	trustLockWait      = 5 * time.Second
)

// Trust is the record of the checks that the user has agreed to run.
type Trust struct {
	// Files holds the digests of each config file's trusted checks, oldest first, by the file's path.
	Files map[string][]string `json:"files,omitempty"`
}

var trustFormat = Format[Trust]{Version: 1}

// Add trusts a config file's checks with this content.
func (t *Trust) Add(file, digest string) {
	if slices.Contains(t.Files[file], digest) {
		return
	}
	if t.Files == nil {
		t.Files = map[string][]string{}
	}
	digests := slices.Concat(t.Files[file], []string{digest})
	t.Files[file] = digests[max(0, len(digests)-maxTrustedVersions):]
}

// TrustPath returns the trust record, or "" when its folder cannot be known.
func (s Store) TrustPath() string { return paths.Join(s.Dir, "trust.json") }

// ReadTrust returns the record as last saved. With a fault, it trusts nothing.
func (s Store) ReadTrust() (trust Trust, fault *diag.Diagnostic) {
	at := diag.Position{File: s.TrustPath()}
	stored, err := os.ReadFile(at.File)
	if err == nil {
		trust, err = trustFormat.decode(stored)
	}
	problem, fix := "is corrupt", "run `pirules trust` to start a new one"
	switch {
	case err == nil || errors.Is(err, fs.ErrNotExist):
		return trust, nil
	case errors.Is(err, errNewer):
		problem, fix = "is "+err.Error(), "upgrade pirules"
	case stored == nil:
		problem, fix = fmt.Sprintf("cannot be read (%v)", err), "make it a file that you can read"
	}
	return Trust{}, at.Errorf("trust", "the record of trusted checks %s", problem).Fixf("%s", fix)
}

// ChangeTrust changes the record under its lock. If the old one was corrupt, it returns where that is set aside.
func (s Store) ChangeTrust(change func(*Trust)) (setAside string, err error) {
	setAside, err = trustFormat.Change(s, s.TrustPath(), s.TrustPath(), trustLockWait, change)
	if errors.Is(err, errNewer) {
		err = fmt.Errorf("%s is %w; upgrade pirules", s.TrustPath(), errNewer) // a new session would not help
	}
	return setAside, err
}
