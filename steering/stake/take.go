package stake

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"pirules/internal/git"
	"pirules/internal/glob"
	"pirules/internal/paths"
	"pirules/internal/tree"
)

// mostPathspecs is how many paths git is asked about by name.
const mostPathspecs = 32

// search finds the work that is at or below some targets. It asks each checkout one question.
type search struct {
	*survey
	places  places
	targets []target
	grounds map[string]ground // by folder
}

// take puts at stake the work that is at or below some targets.
func (s *survey) take(targets []target) error {
	if len(targets) == 0 {
		return nil
	}
	k := search{survey: s, places: placesOf(s.Project), grounds: map[string]ground{}}
	for _, t := range targets {
		if k.places.holdsNoWork(t.path) {
			k.targets = append(k.targets, k.places.valuedWithin(t)...)
		} else {
			k.targets = append(k.targets, t)
		}
	}
	for _, t := range k.targets {
		if err := k.walk(t); err != nil {
			return err
		}
	}
	return nil
}

func (k search) walk(t target) error {
	info, err := os.Lstat(t.path)
	if err != nil {
		return nil //nolint:nilerr // the call cannot reach it either
	}
	t.isSwept = t.isSwept || info.IsDir()
	if strings.Contains(t.path, ".git") {
		root := repositoryRoot(filepath.Dir(t.path))
		if paths.Contains(paths.Join(root, ".git"), t.path) {
			return k.takeInGitDir(t, root)
		}
	}
	return k.walker.WalkFrom(t.path, fs.FileInfoToDirEntry(info), func(path string, entry fs.DirEntry) error {
		switch {
		case entry.Name() == ".git":
			return fs.SkipDir // it is judged with its checkout, and no list of files is likely to reach into it
		case entry.IsDir():
			return k.enter(t.at(path))
		case t.covers != nil && !t.covers(path):
			return nil
		}
		return k.takeFile(t.at(path), entry)
	})
}

// enter looks at a folder that goes. It returns fs.SkipDir if nothing in it needs a further look.
func (k search) enter(t target) error {
	// A worktree's or a submodule's .git is a file, and its commits are elsewhere.
	gitDir := filepath.Join(t.path, ".git")
	if t.covers == nil && isFolder(gitDir) && isRepository(t.path) {
		if err := k.takeInGitDir(t.at(gitDir), t.path); err != nil {
			return err
		}
		if !k.isPushed[gitDir] {
			k.grounds[t.path] = ground{} // with its commits gone, it is a plain folder
		}
	}
	if k.groundOf(t.path).holdsNoWork {
		return fs.SkipDir
	}
	return nil
}

func (k search) takeFile(t target, entry fs.DirEntry) error {
	around := k.groundOf(filepath.Dir(t.path))
	tracking, standing, isCommitted := around.judge(t.path)
	if isCommitted {
		return nil
	}
	info, err := entry.Info()
	if err != nil {
		return nil //nolint:nilerr // it has gone since its folder was listed
	}
	isNamedData := !t.isSwept && tree.IsData(t.path)
	isOutput := !isNamedData && k.isOutput(around, t.path, info.Mode())
	if isOutput || standing == tree.Ignored && isAlsoInMainCheckout(around.root, t.path) {
		return nil
	}
	if around.fault != nil && t.isSwept {
		k.Err = around.fault
		t.isSwept = false // most of it may be committed
	}
	return k.lose(t, info, tracking)
}

// isAlsoInMainCheckout reports a file, such as .env, that was copied or linked into a worktree and is still the same.
func isAlsoInMainCheckout(root, path string) bool {
	rel, _ := paths.Within(root, path)
	original := paths.Real(filepath.Join(filepath.Dir(git.CommonDir(root)), rel))
	if original == path || isFolder(filepath.Join(root, ".git")) {
		return false
	}
	here, there := tree.Read(path, tree.MaxFileSize), tree.Read(original, tree.MaxFileSize)
	return paths.Real(path) == original || here.Same(there.Version)
}

// ground is what holds for the files in one folder.
type ground struct {
	root        string                  // its checkout, or ""
	changes     map[string]git.Tracking // by absolute path, what git lists there; nil if git has said nothing
	fault       error                   // why it has not
	isIgnored   bool
	holdsNoWork bool
}

// judge says how git sees a file in the folder. Where git has said nothing, it can save a file no more than one that
// it ignores.
func (g ground) judge(path string) (tracking git.Tracking, standing tree.Standing, isCommitted bool) {
	tracking, isListed := g.changes[glob.Normalize(path)]
	switch {
	case g.changes == nil:
		return git.Ignored, tree.NoGit, false
	case g.isIgnored || tracking == git.Ignored:
		return git.Ignored, tree.Ignored, false
	}
	return tracking, tree.NotIgnored, !isListed
}

func (k search) groundOf(dir string) ground {
	here, isKnown := k.grounds[dir]
	switch {
	case isKnown:
	case isRepository(dir):
		here = k.askCheckout(dir)
	case dir != filepath.Dir(dir):
		here = k.groundOf(filepath.Dir(dir))
		_, standing, _ := here.judge(dir)
		here.isIgnored = standing == tree.Ignored
		isValued := dir == k.places.project || dir == k.places.home
		here.holdsNoWork = !isValued && (k.isOutput(here, dir, fs.ModeDir) || k.places.isScratch(dir))
	}
	k.grounds[dir] = here
	return here
}

// isOutput judges a file or a folder that lies on some ground.
func (k search) isOutput(on ground, path string, mode fs.FileMode) bool {
	_, standing, _ := on.judge(path)
	switch {
	case on.holdsNoWork, tree.Disposable(path, mode, standing):
		return true
	case standing == tree.NoGit:
		return filepath.Dir(path) != k.places.home && tree.IsBuilt(k.places.project, path, mode)
	}
	return tree.LooksBuilt(on.root, path, standing)
}

func (k search) askCheckout(root string) ground {
	listed, err := k.Git.Status(root, k.pathspecsIn(root), git.StatusOptions{Ignored: true})
	if err != nil {
		return ground{root: root, fault: err}
	}
	changes := map[string]git.Tracking{}
	for _, change := range listed {
		// On macOS, git composes the accents that the disk may keep apart.
		changes[glob.Normalize(filepath.Join(root, filepath.FromSlash(change.Path)))] = change.Tracking
	}
	return ground{root: root, changes: changes}
}

// pathspecsIn narrows git's search to the targets. Git tries every pathspec on every file, so for many targets the
// whole checkout is quicker.
func (k search) pathspecsIn(root string) []string {
	var pathspecs []string
	for _, t := range k.targets {
		if paths.Contains(t.path, root) || len(pathspecs) == mostPathspecs {
			return nil
		}
		if rel, isInside := paths.Within(root, t.path); isInside {
			pathspecs = append(pathspecs, git.Literal(rel))
		}
	}
	return pathspecs
}
