package copies

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"pirules/internal/git"
	"pirules/internal/project"
	"pirules/internal/tree"
)

// Reader gets the content of versions, wherever it is: in the store, in git, or still in the file.
type Reader struct {
	store Store
	env   project.Env
	repos map[string]*git.Blobs
}

// Reader returns a reader, which must be closed.
func (s Store) Reader(env project.Env) *Reader {
	return &Reader{store: s, env: env, repos: map[string]*git.Blobs{}}
}

// Read returns the content of a version of the file at path. A version that does not exist has none.
func (r *Reader) Read(path string, version tree.Version) ([]byte, error) {
	switch {
	case !version.Exists():
		return nil, nil
	case !version.WasRead():
		return nil, ErrGone
	}
	if now := tree.Stat(path); now.Exists() && now.Size == version.Size {
		var content bytes.Buffer
		if read, _ := now.Copy(path, &content); read.Sum == version.Sum {
			return content.Bytes(), nil
		}
	}
	content, err := r.store.Read(version.Sum)
	root := git.Root(filepath.Dir(path))
	if !errors.Is(err, ErrGone) || root == "" {
		return content, err
	}
	if r.repos[root] == nil {
		r.repos[root] = git.NewClient(r.env, time.Hour).Blobs(root)
	}
	content, err = r.repos[root].Read(version.Sum)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrGone
	}
	return content, err
}

// Close ends the git processes that the reader has started.
func (r *Reader) Close() {
	for _, blobs := range r.repos {
		blobs.Close()
	}
}
