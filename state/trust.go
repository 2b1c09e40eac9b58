package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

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

// Has reports whether a config file's checks are trusted with this content.
func (t Trust) Has(file, digest string) bool { return slices.Contains(t.Files[file], digest) }

// Knows reports whether any version of a config file's checks is trusted.
func (t Trust) Knows(file string) bool { return len(t.Files[file]) > 0 }

// Add trusts a config file's checks with this content.
func (t *Trust) Add(file, digest string) {
	if t.Has(file, digest) {
		return
	}
	if t.Files == nil {
		t.Files = map[string][]string{}
	}
	digests := t.Files[file]
	digests = append(digests, digest)
	t.Files[file] = digests[max(0, len(digests)-maxTrustedVersions):]
}

// Revoke ends the trust in every version of a config file's checks.
func (t *Trust) Revoke(file string) { delete(t.Files, file) }

// TrustPath returns the trust record, or "" when its folder cannot be known.
func (s Store) TrustPath() string { return paths.Join(s.Dir, "trust.json") }

// ReadTrust returns the record as last saved. With an error, which names the fix, it trusts nothing.
func (s Store) ReadTrust() (Trust, error) {
	path := s.TrustPath()
	stored, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Trust{}, nil
	}
	if err != nil {
		return Trust{}, err
	}
	trust, err := trustFormat.decode(stored)
	switch {
	case errors.Is(err, errNewer):
		return Trust{}, s.newerTrust()
	case err != nil:
		return Trust{}, fmt.Errorf("%s is corrupt; `pirules trust` starts a new one", path)
	}
	return trust, nil
}

// ChangeTrust changes the record under its lock. If the old one was corrupt, it returns where that is set aside.
func (s Store) ChangeTrust(change func(*Trust)) (setAside string, err error) {
	setAside, err = trustFormat.Change(s, s.TrustPath(), s.TrustPath(), trustLockWait, change)
	if errors.Is(err, errNewer) {
		err = s.newerTrust()
	}
	return setAside, err
}

func (s Store) newerTrust() error {
	return fmt.Errorf("%s is %w; upgrade pirules", s.TrustPath(), errNewer)
}
