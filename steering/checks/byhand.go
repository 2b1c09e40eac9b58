package checks

import (
	"errors"
	"fmt"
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

// RunByHand runs the round on the given files and those in the given folders, or with none on what git shows as
// changed. An error says that the user must name other files.
func (r *Round) RunByHand(runner Runner, given []string) error {
	p := runner.Project
	if len(r.Checks) == 0 {
		return nil
	}
	if len(given) == 0 && !git.IsCheckout(p.Root) {
		return errors.New("git cannot tell what has changed here; name the files to check, or . for all")
	}
	var places []string
	named := files{}
	for _, text := range given {
		path := p.Abs(text)
		place := filepath.Join(paths.Real(filepath.Dir(path)), filepath.Base(path))
		names := []string{place}
		if paths.IsDir(path) {
			place = paths.Real(path)
			names, _ = git.NewClient(p.Env, tree.Budget).FilesBelow(place) // where git cannot, the look finds every file
		}
		switch {
		case !paths.Exists(place):
			return fmt.Errorf("%s does not exist", text)
		case !paths.Contains(p.Root, place):
			return fmt.Errorf("%s is not in this project, %s", text, p.Root)
		}
		places = append(places, place)
		named.include(place, names)
	}
	runner.WorkSince = lookWithoutCheckpoint(p, places, named)
	r.Run(runner)
	return nil
}

// lookWithoutCheckpoint returns a look that takes for changed the named files, and those that are not committed and
// may have been written since the moment. With places, it looks only there. Outside git, no file is committed.
func lookWithoutCheckpoint(p *project.Project, places []string, named files) func(time.Time) (tree.Work, error) {
	var snapshot *tree.Snapshot
	return func(since time.Time) (work tree.Work, err error) {
		snapshot, err = tree.Look(p, git.NewClient(p.Env, tree.Budget), p.Root, snapshot)
		if err != nil {
			return work, err
		}
		// Of two changes to one file, the later counts.
		for path, version := range named {
			work.Changes = append(work.Changes, tree.Change{Path: path, Now: version})
		}
		for _, path := range snapshot.Uncommitted() {
			holds := func(place string) bool { return paths.Contains(place, string(path)) }
			file := snapshot.Files[path]
			if (places == nil || slices.ContainsFunc(places, holds)) && filetime.MayBeSince(file.ChangedAt(), since) {
				work.Changes = append(work.Changes, tree.Change{Path: string(path), Now: file.Version})
			}
		}
		if blind := snapshot.Blind(); blind != "" && len(named) == 0 {
			work.Unseen = []string{blind}
		}
		return work, nil
	}
}
