package tree

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
)

// This file holds the part of a look that asks git.

// checkout lists what git cannot give back at root. If a repository around it ignores root, so do we all its files.
func (l *look) checkout(root string, ignored bool) error {
	repo, err := l.repo(root)
	if err != nil {
		return err
	}
	changes, err := l.git.Status(root, nil, git.StatusOptions{Ignored: true})
	if err != nil {
		return err
	}
	standing := Ignored
	if !ignored {
		standing = NotIgnored
		l.Digest ^= repo.Index.Digest
	}
	for path, hidden := range repo.Index.Hidden {
		hidden.Standing = standing
		l.addTracked(path, hidden, hidden.Base)
	}

	folders := map[string]Standing{}
	for _, submodule := range repo.Index.Submodules {
		folders[string(submodule)] = standing
	}
	for _, change := range changes {
		path := filepath.Join(root, filepath.FromSlash(change.Path))
		own := standing
		if change.Tracking == git.Ignored {
			own = Ignored
		}
		switch {
		case change.Submodule:
		case change.Tracking == git.Tracked || change.Tracking == git.Unmerged:
			l.addTracked(Path(path), File{Base: versionOf(change.Head), Standing: own}, versionOf(change.Indexed()))
		case l.isInSkipped(root, path):
		case strings.HasSuffix(change.Path, "/"):
			folders[path] = own
		default:
			l.addUntracked(path, own)
		}
		if change.HasStagedContent() {
			repo.Staged = append(repo.Staged, l.staged(change.StagedFile(root)))
		}
	}
	l.Repos[Path(root)] = repo
	return l.folders(folders)
}

func (l *look) folders(folders map[string]Standing) error {
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		mode, _, _, err := lstat(dir)
		if err != nil || !mode.IsDir() || l.skips(dir, mode, folders[dir]) {
			continue
		}
		if err := l.folder(dir, folders[dir]); err != nil {
			return err
		}
	}
	return nil
}

func (l *look) addTracked(path Path, file File, indexed Version) {
	now := Stat(string(path))
	file.Version, file.Stamp = now.Version, now.Stamp
	l.Files[path] = file
	l.indexed[path] = indexed
}

// isInSkipped reports a path in a folder such as node_modules, whose files git lists unless it ignores the folder.
func (l *look) isInSkipped(root, path string) bool {
	dir := filepath.Dir(path)
	if dir == root {
		return false
	}
	skipped, known := l.judged[dir]
	if !known {
		skipped = l.isInSkipped(root, dir) || l.skips(dir, fs.ModeDir, NotIgnored)
		l.judged[dir] = skipped
	}
	return skipped
}

func (l *look) staged(file git.StagedFile) Staged {
	for _, earlier := range l.earlier.Repos[Path(file.Root)].Staged {
		if earlier.StagedFile == file {
			return earlier
		}
	}
	return Staged{file, l.Time}
}

// repo asks git for all but the status of the files.
func (l *look) repo(root string) (repo Repo, err error) {
	earlier := l.earlier.Repos[Path(root)]
	if repo.Head, err = l.git.Head(root); err != nil {
		return repo, err
	}
	tips, err := l.git.Tips(root)
	if err != nil {
		return repo, err
	}
	seen := map[string]Tip{}
	for _, tip := range earlier.Tips {
		seen[tip.Key()] = tip
	}
	for _, tip := range tips {
		since := l.Time
		if known, found := seen[tip.Key()]; found {
			since = known.Since
		}
		repo.Tips = append(repo.Tips, Tip{tip, since})
	}

	_, _, stamp, _ := lstat(filepath.Join(git.Dir(root), "index"))
	repo.Index = earlier.Index
	if stamp != earlier.Index.Stamp {
		repo.Index, err = l.index(root, stamp)
	}
	return repo, err
}

func (l *look) index(root string, stamp Stamp) (Index, error) {
	entries, err := l.git.Entries(root)
	if err != nil {
		return Index{}, err
	}
	conversions, err := l.conversions(root, entries)
	settings := l.git.Settings(root)
	var sizes map[string]int64
	if settings.ConvertsCRLF {
		sizes = l.git.CheckedOutSizes(root)
	}
	index := Index{Stamp: stamp, Hidden: map[Path]File{}, Sizes: map[uint64]int64{}, IgnoresModes: settings.IgnoresModes}
	for _, entry := range entries {
		path := Path(root + string(filepath.Separator) + filepath.FromSlash(entry.Path))
		index.Digest ^= digestOf(path, versionOf(entry.Blob))
		if size := sizes[entry.Path]; size > 0 && size <= MaxFileSize {
			index.Sizes[sizeKey(path, entry.Blob.ID)] = size
		}
		conversion := conversions[entry.Path]
		switch {
		case entry.Submodule:
			index.Submodules = append(index.Submodules, path)
		case entry.Mark == git.SkipWorktree && !paths.Exists(string(path)): // left out of a sparse checkout
		case entry.Mark != git.Watched || conversion != git.Verbatim:
			isSaved := entry.Mark == git.Watched && conversion == git.Reversible
			index.Hidden[path] = File{Base: versionOf(entry.Blob), Saved: isSaved}
		}
	}
	return index, err
}

// conversions spares a process in a repository that gives its files no attributes.
func (l *look) conversions(root string, entries []git.Entry) (map[string]git.Conversion, error) {
	hasAttributes := paths.Exists(filepath.Join(root, ".gitattributes")) ||
		paths.Exists(filepath.Join(git.CommonDir(root), "info", "attributes"))
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Path
		hasAttributes = hasAttributes || strings.HasSuffix(entry.Path, "/.gitattributes")
	}
	if !hasAttributes {
		return nil, nil
	}
	return l.git.Conversions(root, names)
}
