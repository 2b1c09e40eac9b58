package checks

import (
	"errors"
	"fmt"
	"io/fs"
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
	var named []string
	for _, text := range given {
		files, err := filesAt(p, text)
		if err != nil {
			return Runner{}, err
		}
		named = append(named, files...)
	}
	runner := Runner{Project: p, WorkSince: lookWithoutCheckpoint(p, nil)}
	if len(given) > 0 {
		runner.WorkSince = lookWithoutCheckpoint(p, &named)
	}
	return runner, nil
}

// lookWithoutCheckpoint returns a look that takes the named files for changed. With none, it takes those that are
// not committed and may have been written since the moment.
func lookWithoutCheckpoint(p *project.Project, named *[]string) func(time.Time) (tree.Work, error) {
	var snapshot *tree.Snapshot
	return func(since time.Time) (work tree.Work, err error) {
		snapshot, err = tree.Look(p, git.NewClient(p.Env, tree.Budget), p.Root, snapshot)
		if err != nil {
			return work, err
		}
		files := changes{}
		for _, path := range snapshot.Uncommitted() {
			if filetime.MayBeSince(snapshot.Files[path].ChangedAt(), since) {
				files[string(path)] = tree.Change{Path: string(path), Now: snapshot.Files[path].Version}
			}
		}
		if named == nil {
			return tree.Work{Changes: slices.Collect(maps.Values(files))}, nil
		}
		files.include(*named)
		for _, path := range *named {
			work.Changes = append(work.Changes, files[path])
		}
		return work, nil
	}
}

// filesAt returns the file that the user has named, or the files in the folder that git does not ignore.
func filesAt(p *project.Project, text string) ([]string, error) {
	path := p.Abs(text)
	isFolder := paths.IsDir(path)
	if isFolder {
		path = paths.Real(path)
	}
	path = filepath.Join(paths.Real(filepath.Dir(path)), filepath.Base(path))
	switch {
	case !paths.Exists(path):
		return nil, fmt.Errorf("%s does not exist", text)
	case !paths.Contains(p.Root, path):
		return nil, fmt.Errorf("%s is not in this project, %s", text, p.Root)
	case !isFolder:
		return []string{path}, nil
	}
	if listed, err := git.NewClient(p.Env, tree.Budget).FilesBelow(path); err == nil {
		return absolute(path, listed), nil
	}

	var files []string
	err := new(tree.Walker).Walk(path, func(path string, entry fs.DirEntry) error {
		switch {
		case tree.IsHistoryName(entry.Name()) || tree.Disposable(path, entry.Type(), tree.NoGit):
			return fs.SkipDir
		case !entry.IsDir():
			files = append(files, path)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", text, err)
	}
	return files, nil
}
