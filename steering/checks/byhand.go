package checks

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"pirules/internal/filetime"
	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/tree"
)

// This file finds the files where there is no checkpoint to go by, as for `pirules check`.

// ByHand returns a runner for the given files and those in the given folders, or with none for what git shows as
// changed. An error says that the user must name other files. The caller sets Execute.
func ByHand(p *project.Project, given []string) (Runner, error) {
	if len(given) == 0 && !git.IsCheckout(p.Root) {
		return Runner{}, errors.New("git cannot tell what has changed here; name the files to check, or . for all")
	}
	var places, named []string
	for _, text := range given {
		place, files, err := filesAt(p, text)
		if err != nil {
			return Runner{}, err
		}
		places = append(places, place)
		named = append(named, files...)
	}
	isWanted := func(path string) bool {
		return places == nil || slices.ContainsFunc(places, func(place string) bool { return paths.Contains(place, path) })
	}
	return Runner{Project: p, WorkSince: lookWithoutCheckpoint(p, isWanted, named)}, nil
}

// lookWithoutCheckpoint returns a look that takes for changed the named files, and the wanted ones that are not
// committed and may have been written since the moment. Outside git, no file is committed.
func lookWithoutCheckpoint(p *project.Project, isWanted func(string) bool, named []string) Look {
	var snapshot *tree.Snapshot
	return func(since time.Time) (work tree.Work, err error) {
		snapshot, err = tree.Look(p, git.NewClient(p.Env, tree.Budget), p.Root, snapshot)
		if err != nil {
			return work, err
		}
		files := changes{}
		for _, path := range snapshot.Uncommitted() {
			if isWanted(string(path)) && filetime.MayBeSince(snapshot.Files[path].ChangedAt(), since) {
				files[string(path)] = tree.Change{Path: string(path), Now: snapshot.Files[path].Version}
			}
		}
		files.include(named)
		if blind := snapshot.Blind(); blind != "" && named == nil {
			work.Unseen = []string{blind}
		}
		work.Changes = slices.Collect(maps.Values(files))
		return work, nil
	}
}

// filesAt returns the real path of what the user has named, and that file or those that git lists in that folder.
func filesAt(p *project.Project, text string) (path string, files []string, err error) {
	path = p.Abs(text)
	isFolder := paths.IsDir(path)
	if isFolder {
		path = paths.Real(path)
	}
	path = filepath.Join(paths.Real(filepath.Dir(path)), filepath.Base(path))
	switch {
	case !paths.Exists(path):
		return "", nil, fmt.Errorf("%s does not exist", text)
	case !paths.Contains(p.Root, path):
		return "", nil, fmt.Errorf("%s is not in this project, %s", text, p.Root)
	case !isFolder:
		return path, []string{path}, nil
	}
	listed, _ := git.NewClient(p.Env, tree.Budget).FilesBelow(path) // where git cannot, the look finds every file
	return path, absolute(path, listed), nil
}
