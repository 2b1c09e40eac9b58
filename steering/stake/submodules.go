package stake

import "path/filepath"

// submodulesOf returns the top folders of a checkout's submodules.
func (s *survey) submodulesOf(root string, recursive bool) ([]string, error) {
	if root == "" {
		return nil, nil
	}
	names, err := s.Git.Submodules(root)
	var dirs []string
	for _, name := range names {
		dirs = append(dirs, filepath.Join(root, name))
	}
	if err != nil || !recursive {
		return dirs, err
	}
	return s.withNested(dirs)
}

// withNested returns some submodules, each followed by all those inside it.
func (s *survey) withNested(dirs []string) ([]string, error) {
	var all []string
	for _, dir := range dirs {
		inner, err := s.submodulesOf(dir, true)
		if err != nil {
			return nil, err
		}
		all = append(all, dir)
		all = append(all, inner...)
	}
	return all, nil
}

// submodulesNamed returns the submodules that are checked out, of those that a `git submodule` command picks.
func (s *survey) submodulesNamed(run gitRun) ([]string, error) {
	dirs, err := s.submodulesOf(run.root, false)
	pathspecs := run.Operands[1:]
	var named []string
	for _, dir := range dirs {
		isPicked := len(pathspecs) == 0 || run.step().mayName(pathspecs, dir)
		if isPicked && isRepository(dir) {
			named = append(named, dir)
		}
	}
	return named, err
}

// deinitSubmodules looks at `git submodule deinit`, which empties their folders. The commits stay in .git/modules.
func (s *survey) deinitSubmodules(run gitRun) error {
	roots, err := s.submodulesNamed(run)
	for _, root := range roots {
		if _, err := s.removeCheckout(run, Broad, root); err != nil {
			return err
		}
	}
	return err
}

// updateSubmodules looks at `git submodule update --force`, which makes a forced checkout in each.
func (s *survey) updateSubmodules(run gitRun) error {
	roots, err := s.submodulesNamed(run)
	if err == nil && run.Has("recursive") {
		roots, err = s.withNested(roots)
	}
	if err != nil {
		return err
	}
	for _, root := range roots {
		if err := s.resetSubmodule(run, root); err != nil {
			return err
		}
	}
	return nil
}

// resetSubmodule puts at stake the changes to a submodule's tracked files.
func (s *survey) resetSubmodule(run gitRun, root string) error {
	if !isRepository(root) {
		return nil
	}
	run.dir, run.root = root, root
	return s.rollBack(run, rollback{source: "HEAD"})
}
