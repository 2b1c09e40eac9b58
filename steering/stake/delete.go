package stake

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/shell"
)

// target is a file, or a folder with all that is in it, that a command deletes.
type target struct {
	act
	path string
	// covers narrows a folder to the files that a long or unknown list could name. It is nil for any other target.
	covers func(path string) bool
	// folders holds each folder that leads to a file of a long list, so that no other is walked. It is nil otherwise.
	folders map[string]bool
	// moved says that the call first moves the files away from path, and deletes them in their new place.
	moved bool
	// sparesTracked says that it leaves the files which git tracks by then, as `git clean` does.
	sparesTracked bool
}

// passesBy reports a folder in which a long list names nothing.
func (t target) passesBy(dir string) bool { return t.folders != nil && !t.folders[dir] }

func (t target) at(path string) target {
	t.path = path
	return t
}

func (t target) atEach(folders []string) []target {
	var targets []target
	for _, folder := range folders {
		targets = append(targets, t.at(folder))
	}
	return targets
}

// deletions looks at what rm, find, rsync and their like delete.
func (s *survey) deletions() error {
	var targets []target
	for _, file := range s.call.Files {
		byGit := file.Command != nil && file.Command.Name() == "git"
		if file.Use == shell.Removes && !byGit && !file.Path.IsFresh() {
			for _, t := range s.targetsOf(file) {
				t.moved = file.Moved
				targets = append(targets, t)
			}
		}
	}
	return s.delete(targets)
}

func (s *survey) targetsOf(file shell.File) []target {
	deleting := act{command: file.Command, way: Deletes}
	if searchesWholeDisk(file) {
		// That would take minutes, so only the places where work is likely are looked at.
		disk := s.unlistedTarget(file, shell.ErrTooMany)
		return disk.atEach(s.places.valuedWithin(disk.path))
	}
	found, err := file.Expand()
	if err != nil {
		return []target{s.unlistedTarget(file, err)}
	}
	_, literal := file.Path.Literal()
	if !literal || file.Selection != nil {
		deleting.reach = Broad
	}
	var targets []target
	if len(found) > mostPathspecs {
		targets, found = s.gatherByCheckout(deleting, found, file.Recursive)
	}
	for _, path := range found {
		switch {
		case !isFolder(path):
			targets = append(targets, target{act: deleting, path: unlinked(s.Project, path)})
		case file.Recursive:
			targets = append(targets, target{act: deleting.reaching(Broad), path: unlinked(s.Project, path)})
		}
	}
	return targets
}

// commonFolder returns the nearest folder at or above dir that holds path.
func commonFolder(dir, path string) string {
	for !paths.Contains(dir, path) {
		dir = filepath.Dir(dir)
	}
	return dir
}

func searchesWholeDisk(file shell.File) bool {
	return file.Selection != nil && file.Selection.Start.Is("/")
}

// unlistedTarget stands for files that cannot be listed: whatever in their folder they could be.
func (s *survey) unlistedTarget(file shell.File, why error) target {
	deleting := act{command: file.Command, way: Deletes, reach: Unknown}
	if errors.Is(why, shell.ErrTooMany) {
		deleting.reach = Broad
	}
	written, known := file.Folder()
	if !known {
		return target{act: deleting, path: s.Project.Root, covers: coversAnywhere(file)}
	}
	folder := paths.Real(written)
	covers := func(path string) bool {
		rel, _ := paths.Within(folder, path)
		return file.MayCover(filepath.ToSlash(filepath.Join(written, rel)))
	}
	return target{act: deleting, path: folder, covers: covers}
}

// coversAnywhere tells which files a path in an unknown folder may reach. After `cd "$(pick)"`, `rm -r dist` still
// takes only what is called dist.
func coversAnywhere(file shell.File) func(path string) bool {
	var names []shell.Word
	reachesAll := file.Selection != nil
	for rest, more := file.Path, true; more; {
		var name shell.Word
		name, rest, more = rest.Cut("/")
		reachesAll = reachesAll || name.Is("..", ".git")
		if !name.Is("", ".") {
			names = append(names, name)
		}
	}
	anywhere := shell.File{Path: shell.Join(names, "/"), Recursive: file.Recursive}
	return func(path string) bool { return reachesAll || anywhere.MayCover(filepath.ToSlash(path)) }
}

// delete sorts targets by where they lie, and then asks each repository one question about all of its own.
func (s *survey) delete(targets []target) error {
	inRepository := map[string][]target{}
	for i := 0; i < len(targets); i++ {
		t := targets[i]
		s.current = t.act
		if !paths.Exists(t.path) || s.places.belongsToTool(t.path) || s.wasMovedAway(t, t.path) {
			continue
		}
		if s.places.isScratch(t.path) {
			targets = append(targets, t.atEach(s.places.valuedWithin(t.path))...)
			continue
		}
		root := s.places.checkoutOf(t.path)
		var err error
		switch {
		case root == "":
			err = s.deleteOutside(t)
		case paths.Contains(filepath.Join(root, ".git"), t.path):
			err = s.deleteInGitDir(t, root)
		case root == t.path && t.covers == nil:
			err = s.deleteCheckout(t)
		default:
			inRepository[root] = append(inRepository[root], t)
		}
		if err != nil {
			return err
		}
	}
	for _, root := range slices.Sorted(maps.Keys(inRepository)) {
		if err := s.deleteInRepository(root, inRepository[root]); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) deleteOutside(t target) error {
	if s.places.isDisposableOutside(t.path) {
		return nil
	}
	return s.walk(t, noRepository)
}

// deleteInRepository takes, of what git lists as changed, the part that the targets reach.
func (s *survey) deleteInRepository(root string, targets []target) error {
	s.current = targets[0].act
	options := git.StatusOptions{Ignored: true, Hidden: true}
	changes, err := s.Git.Status(root, pathspecsFor(root, targets), options)
	if err != nil {
		return s.deleteWithoutGit(targets, err)
	}
	byPath := map[string][]target{}
	for _, t := range targets {
		byPath[t.path] = append(byPath[t.path], t)
	}
	// Git lists an ignored folder, or a repository inside this one, as one entry.
	wholeFolders := map[string]git.Change{}
	for _, change := range s.Git.WithoutFreshConflicts(root, changes) {
		path := filepath.Join(root, filepath.FromSlash(change.Path))
		if strings.HasSuffix(change.Path, "/") {
			wholeFolders[path] = change
		}
		for dir := range upTo(root, path) {
			for _, t := range byPath[dir] {
				if err := s.deleteChange(t.at(path), root, change); err != nil {
					return err
				}
			}
		}
	}
	if err := s.deleteInWholeFolders(root, targets, wholeFolders); err != nil {
		return err
	}
	return s.deleteUnlistedRepositories(root, targets)
}

// deleteWithoutGit puts all that the targets hold at stake, so that an override can still keep a copy.
// It returns the error that git gave.
func (s *survey) deleteWithoutGit(targets []target, gitErr error) error {
	for _, t := range targets {
		if t.covers != nil {
			continue // that could be the whole tree
		}
		t.reach = Named // most of it may be committed, so it is not called older work
		walk := s.take
		if isFolder(t.path) {
			walk = func(t target) error { return s.walkEntries(t, noRepository) }
		}
		if err := walk(t); err != nil {
			return fmt.Errorf("%w, and %w", gitErr, err)
		}
	}
	return gitErr
}

// deleteInWholeFolders looks at the targets that lie inside an entry of git's list.
func (s *survey) deleteInWholeFolders(root string, targets []target, wholeFolders map[string]git.Change) error {
	for _, t := range targets {
		for dir := range upTo(root, filepath.Dir(t.path)) {
			change, listed := wholeFolders[dir]
			if !listed {
				continue
			}
			if err := s.deleteChange(t, root, change); err != nil {
				return err
			}
		}
	}
	return nil
}

// deleteChange looks at a target that is, or lies in, an entry of git's list.
func (s *survey) deleteChange(t target, root string, change git.Change) error {
	s.current = t.act
	outlooks := s.outlooks(t.command, root, change)
	if t.sparesTracked {
		outlooks = slices.DeleteFunc(outlooks, isTracked)
	}
	entry := filepath.Join(root, filepath.FromSlash(change.Path))
	switch {
	case change.Submodule && t.passesBy(entry):
		return nil
	case change.Submodule && isRepository(entry):
		return s.deleteCheckout(t)
	case len(outlooks) == 0:
		return nil
	case change.Tracking == git.Ignored:
		isNamedData := t.reach == Named && isStrayData(t.path)
		isOutput := !isNamedData && s.isIgnoredOutput(root, entry, t.path)
		if isOutput || isSameInMainCheckout(root, t.path) {
			return nil
		}
		return s.walk(t, ignored)
	case change.Tracking == git.Untracked:
		if s.places.belongsToTool(t.path) || s.places.isScratch(t.path) {
			return nil
		}
		return s.walk(t, untracked)
	}
	return s.take(t)
}

func isTracked(change git.Change) bool { return change.Tracking == git.Tracked }

// take puts one file at stake, unless the target turns out not to reach it.
func (s *survey) take(t target) error {
	isOutOfReach := t.covers != nil && !t.covers(t.path)
	if isOutOfReach || s.wasMovedAway(t, t.path) {
		return nil
	}
	return s.loseFile(t.act, t.path)
}

// mostPathspecs is how many paths git is asked about by name.
const mostPathspecs = 32

// pathspecsFor narrows git's search to the targets. Git tries every pathspec on every file, so for many targets the
// folder that holds them all is quicker.
func pathspecsFor(root string, targets []target) []string {
	var found []string
	common := targets[0].path
	for _, t := range targets {
		found = append(found, t.path)
		common = commonFolder(common, t.path)
	}
	if len(found) > mostPathspecs {
		found = []string{common}
	}
	for i, path := range found {
		rel, _ := paths.Within(root, path)
		found[i] = git.Literal(rel)
	}
	return found
}
