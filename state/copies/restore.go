package copies

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/tree"
)

// This file picks the part of a record that is to be restored.

// Layers returns a record as copies that each hold one version of a file. A look in which files have changed several
// times gives several: <id> has their first versions, <id>.2 their second, and so on.
func (r Record) Layers() []Record {
	var layers []Record
	files := map[tree.Path]File{}
	for rest := r.Files; len(rest) > 0 || len(layers) == 0; {
		var later []File
		taken := map[tree.Path]bool{}
		for _, file := range rest {
			if taken[file.Path] {
				later = append(later, file)
			} else {
				files[file.Path], taken[file.Path] = file, true
			}
		}
		layer := r
		layer.Files = slices.SortedFunc(maps.Values(files), ByPath)
		layer.ID = r.LayerID(len(layers) + 1)
		if len(layers) > 0 {
			layer.Staged, layer.Tips = nil, nil
		}
		layers, rest = append(layers, layer), later
	}
	return layers
}

// LayerID returns the id of a layer, counted from 1.
func (r Record) LayerID(layer int) string {
	return strings.TrimSuffix(fmt.Sprint(r.ID, ".", layer), ".1")
}

// Covers reports whether a file lies at or below one of some absolute paths, or is a part of a database that does.
func Covers(wanted []string, file string) bool {
	return slices.ContainsFunc(wanted, func(path string) bool {
		return paths.Contains(path, file) || tree.Database(path) == tree.Database(file)
	})
}

// Only returns the part of a copy that some absolute paths cover. It has no stash and no branch.
func (r Record) Only(wanted []string) Record {
	r.Files = slices.DeleteFunc(slices.Clone(r.Files), func(f File) bool { return !Covers(wanted, string(f.Path)) })
	r.Staged = slices.DeleteFunc(slices.Clone(r.Staged), func(s Staged) bool { return !Covers(wanted, s.Abs()) })
	r.Empty = slices.DeleteFunc(slices.Clone(r.Empty), func(dir tree.Path) bool { return !Covers(wanted, string(dir)) })
	r.Tips = nil
	return r
}

// Targets returns what a restore of a copy leads to. It removes only the journals that a database did not have then.
func (r Record) Targets() map[string]tree.Version {
	targets := map[string]tree.Version{}
	for _, file := range r.Files {
		if file.Before.Exists() {
			targets[string(file.Path)] = file.Before
		}
	}
	for _, path := range slices.Collect(maps.Keys(targets)) {
		for _, part := range tree.Companions(path) {
			if tree.Database(path) == path && !targets[part].Exists() && paths.Exists(part) {
				targets[part] = tree.Version{}
			}
		}
	}
	return targets
}

// SparePath returns a free name for a file that is being restored. If a kill leaves it behind, a sweep removes it.
func (s Store) SparePath() string {
	return filepath.Join(s.packedDir(), fmt.Sprint(incoming, rand.Uint64()))
}
