package stake

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/unsaved"
)

// An overwrite is never stopped, and most of an agent's calls that destroy anything are overwrites. So this file
// prefers a copy that was not needed to starting git.

func (s *survey) overwrites() error {
	var unlisted []shell.File
	for _, file := range slices.Concat(s.call.Files, s.call.Script.OverwrittenOrigins) {
		if file.Use != shell.Overwrites {
			continue
		}
		written, err := file.Expand()
		if err != nil {
			unlisted = append(unlisted, file)
		}
		for _, path := range written {
			s.overwrite(act{command: file.Command, way: Overwrites}, path)
		}
	}
	s.overwriteUnlisted(unlisted)
	return nil
}

// overwriteUnlisted looks at a list such as `git ls-files | xargs sed -i`. It puts at stake all the work that the
// list could reach in its folder or, if that is too much, none of it.
func (s *survey) overwriteUnlisted(files []shell.File) {
	var targets []target
	seen := map[shell.Word]bool{}
	for _, file := range files {
		_, hasFolder := file.Folder()
		if seen[file.Path] || !hasFolder || !isList(file) {
			continue
		}
		seen[file.Path] = true
		t := s.unlistedTarget(file, shell.ErrUnknown)
		t.way = Overwrites
		if s.places.isWorkFolder(t.path) {
			targets = append(targets, t)
		}
	}
	if len(targets) == 0 {
		return
	}
	before := s.stake
	if s.delete(targets) != nil {
		s.stake = before
		s.blame(targets[0].act)
		s.stake.Uncopied = append(s.stake.Uncopied, targets[0].path)
	}
}

// isList tells files of any name, or of any name with one ending, from one such as "out-$(date).txt", which is not worth starting git for.
func isList(file shell.File) bool {
	return file.Selection != nil || strings.HasPrefix(filepath.Base(file.Path.String()), shell.Unknown().String())
}

func (s *survey) overwrite(a act, written string) {
	path, info := s.replacedAt(a.command, written)
	if info == nil {
		return
	}
	_, listed := s.seen[path]
	if listed || s.places.belongsToTool(path) || s.places.isScratch(path) {
		return
	}
	if s.isReplaceable(path) {
		return
	}
	if !s.hasRoomFor(info) {
		s.blame(a)
		s.stake.Uncopied = append(s.stake.Uncopied, path)
		return
	}
	_ = s.loseFile(a, path) // there is room, and the file was readable a moment ago
}

// replacedAt returns the file that a write replaces, with a nil info if that holds nothing. Most writes go through
// a link, to its target, but mv and ln replace the link itself.
func (s *survey) replacedAt(command *shell.Command, written string) (string, fs.FileInfo) {
	if command != nil && slices.Contains([]string{"mv", "gmv", "ln"}, command.Name()) {
		info, err := os.Lstat(written)
		if err == nil && info.Mode().Type() == fs.ModeSymlink {
			return unlinked(s.Project, written), info
		}
	}
	info, err := os.Stat(written)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return "", nil
	}
	return s.Project.Real(written), info
}

func (s *survey) hasRoomFor(info fs.FileInfo) bool {
	count := len(s.stake.Work.Files) + len(s.stake.Work.Staged)
	return count < unsaved.MaxFiles && s.stake.Bytes+info.Size() <= unsaved.MaxBytes
}

// isReplaceable reports a file that is certainly committed, or is build output.
func (s *survey) isReplaceable(path string) bool {
	root := s.places.checkoutOf(path)
	if root == "" {
		return s.places.isDisposableOutside(path)
	}
	if s.indexOf(root).HasCommitted(path) {
		return true
	}
	if isStrayData(path) || !slices.ContainsFunc(namesBelow(root, path), isOutputName) {
		return false
	}
	// Only git can tell an ignored dist/app.js from a new bin/deploy.sh. If it fails, the copy is kept.
	rel, _ := paths.Within(root, path)
	changes, _ := s.Git.Status(root, []string{git.Literal(rel)}, git.StatusOptions{Ignored: true})
	return slices.ContainsFunc(changes, func(change git.Change) bool {
		entry := filepath.Join(root, strings.TrimSuffix(change.Path, "/"))
		return change.Tracking == git.Ignored && s.isIgnoredOutput(root, entry, path)
	})
}

func (s *survey) indexOf(root string) *git.Index {
	if s.index == nil || s.index.Root != root {
		s.index = &git.Index{Root: root}
	}
	return s.index
}
