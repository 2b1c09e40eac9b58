package stake

import (
	"io/fs"
	"path/filepath"

	"pirules/internal/git"
	"pirules/internal/glob"
	"pirules/internal/paths"
	"pirules/internal/tree"
)

// mostPathspecs is how many paths git is asked about by name.
const mostPathspecs = 32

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

// grounds works out the ground of each folder that some targets reach. It asks each checkout one question.
type grounds struct {
	git     *git.Client
	places  places
	targets []target
	folders map[string]ground
}

func (k *grounds) of(dir string) ground {
	return remember(k.folders, dir, func(string) ground {
		if k.places.repositoryRoot(dir) == dir {
			return k.ofCheckout(dir)
		}
		if dir == filepath.Dir(dir) {
			return ground{}
		}
		here := k.of(filepath.Dir(dir))
		_, standing, _ := here.judge(dir)
		here.isIgnored = standing == tree.Ignored
		isValued := dir == k.places.project || dir == k.places.home
		isSpent := here.holdsNoWork || k.isOutput(here, dir, fs.ModeDir) || k.places.isScratch(dir)
		here.holdsNoWork = isSpent && !isValued
		return here
	})
}

func (k *grounds) ofCheckout(root string) ground {
	options := git.StatusOptions{Ignored: true}
	listed, err := k.git.Status(root, k.pathspecsIn(root), options)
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

// isOutput judges a file or a folder that lies on some ground.
func (k *grounds) isOutput(on ground, path string, mode fs.FileMode) bool {
	_, standing, _ := on.judge(path)
	switch {
	case tree.Disposable(path, mode, standing):
		return true
	case standing == tree.NoGit:
		return filepath.Dir(path) != k.places.home && tree.IsBuilt(k.places.project, path, mode)
	}
	return tree.LooksBuilt(on.root, path, standing)
}

// pathspecsIn narrows git's search to the targets. Git tries every pathspec on every file, so for many targets the
// whole checkout is quicker.
func (k *grounds) pathspecsIn(root string) []string {
	var pathspecs []string
	for _, t := range k.targets {
		if paths.Contains(t.path, root) || len(pathspecs) == mostPathspecs {
			return nil
		}
		rel, isInside := paths.Within(root, t.path)
		if isInside && k.places.repositoryRoot(filepath.Dir(t.path)) == root {
			pathspecs = append(pathspecs, git.Literal(rel))
		}
	}
	return pathspecs
}
