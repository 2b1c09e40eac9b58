package checks

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pirules/internal/filetime"
	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/textfile"
)

const (
	// ScanBudget is how long git may take over one look at the project.
	ScanBudget = 30 * time.Second
	// LookLimit covers a snapshot and the comparisons that follow it.
	LookLimit = 4 * ScanBudget
	// Looking is what the footer says meanwhile.
	Looking = "Looking for changed files"
	// ScanAdvice is what the user can do when a look fails.
	ScanAdvice = "Make sure that `git status` works there and is quick, and list large folders in .gitignore."

	// maxWalked bounds the files and folders that are looked at where git cannot be asked.
	maxWalked = 50_000
)

// unwalked are the folders that a .gitignore would name, in a project that has no git to read one.
var unwalked = []string{".git", ".hg", ".jj", ".svn", "node_modules", ".venv", "venv", "__pycache__", ".cache"}

// Snapshot is enough of a project's state to tell later which files have changed, by whatever means.
type Snapshot struct {
	// Heads holds the commit of each checkout, by its folder: "" for the root, or a path that ends in a slash.
	Heads map[string]string `json:"heads,omitempty"`
	// Files holds each file that is not as its checkout's commit has it. Outside a checkout, that is every file.
	Files Stamps `json:"files,omitempty"`
	// GitFault is why git could not be asked about a checkout, whose files were therefore all looked at.
	GitFault error `json:"-"`
}

// InGit reports whether git has said what is changed at the project's root.
func (s *Snapshot) InGit() bool {
	_, found := s.Heads[""]
	return found
}

// ID is a digest of the snapshot, which changes with the content of any file.
func (s *Snapshot) ID() string {
	files := Stamps{}
	for name, stamp := range s.Files {
		if stamp.Sum != "" {
			stamp.ModTime = 0
		}
		files[name] = stamp
	}
	return digest(s.Heads, files)
}

// Scanner looks at the files of a project.
type Scanner struct {
	Root string
	// Skip is the agent's own folder, which changes all the time and may lie in the project.
	Skip   string
	Env    project.Env
	Budget time.Duration
}

// NewScanner returns the scanner of a project.
func NewScanner(p *project.Project) Scanner {
	scanner := Scanner{Root: p.Root, Env: p.Env, Budget: ScanBudget}
	if p.AgentDir == "" {
		return scanner
	}
	agentDir := paths.Real(p.AgentDir)
	if !paths.Contains(agentDir, p.Root) {
		scanner.Skip = agentDir
	}
	return scanner
}

// scan is one look at the project.
type scan struct {
	Scanner
	git      *git.Client
	snapshot Snapshot
	names    []string
	walked   int
}

func (s Scanner) begin() *scan {
	return &scan{Scanner: s, git: git.NewClient(s.Env, s.Budget), snapshot: Snapshot{Heads: map[string]string{}}}
}

// Snapshot records the project as it is now.
func (s Scanner) Snapshot() (*Snapshot, error) {
	scan := s.begin()
	if err := scan.folder(""); err != nil {
		return nil, err
	}
	scan.snapshot.Files = s.Stamp(scan.names)
	return &scan.snapshot, nil
}

// FilesBelow lists the files in a folder of the project that git does not ignore, changed or not.
func (s Scanner) FilesBelow(folder string) ([]string, error) {
	prefix := strings.TrimPrefix(folder+"/", "./")
	scan := s.begin()
	listed, err := scan.git.FilesBelow(filepath.Join(s.Root, folder))
	if errors.Is(err, git.ErrTimeout) {
		return nil, err
	}
	if err != nil {
		err = scan.walk(prefix)
		return scan.names, err
	}
	for _, name := range listed {
		scan.add(prefix + name)
	}
	return scan.names, nil
}

func (s *scan) add(name string) {
	if !paths.Contains(s.Skip, filepath.Join(s.Root, name)) {
		s.names = append(s.names, name)
	}
}

// folder looks at the folder that prefix names, through git if it can.
func (s *scan) folder(prefix string) error {
	dir := filepath.Join(s.Root, prefix)
	if paths.Contains(s.Skip, dir) {
		return nil
	}
	if !git.IsCheckout(dir) {
		return s.walk(prefix)
	}
	nested, err := s.checkout(prefix)
	if errors.Is(err, git.ErrTimeout) {
		return err
	}
	if err != nil {
		s.snapshot.GitFault = err
		return s.walk(prefix)
	}
	for _, inner := range nested {
		if err := s.folder(inner); err != nil {
			return err
		}
	}
	return nil
}

// checkout asks git what differs from HEAD. It returns the checkouts inside this one, into which git does not look.
func (s *scan) checkout(prefix string) (nested []string, err error) {
	dir := filepath.Join(s.Root, prefix)
	head, err := s.git.Head(dir)
	if err != nil {
		return nil, err
	}
	changes, err := s.git.Status(dir, nil, git.StatusOptions{Untracked: true})
	if err != nil {
		return nil, err
	}
	submodules, err := s.git.Submodules(dir)
	if err != nil {
		return nil, err
	}
	s.snapshot.Heads[prefix] = head
	for _, change := range changes {
		if strings.HasSuffix(change.Path, "/") {
			nested = append(nested, prefix+change.Path)
		} else {
			s.add(prefix + change.Path)
		}
	}
	for _, submodule := range submodules {
		nested = append(nested, prefix+submodule+"/")
	}
	slices.Sort(nested)
	return slices.Compact(nested), nil
}

// walk lists a folder without git. One that cannot be read counts as empty.
func (s *scan) walk(prefix string) error {
	entries, _ := textfile.ReadDir(filepath.Join(s.Root, prefix))
	s.walked += len(entries)
	if s.walked > maxWalked {
		return fmt.Errorf("the project has more than %d files outside git", maxWalked)
	}
	for _, entry := range entries {
		switch {
		case slices.Contains(unwalked, entry.Name()):
		case !entry.IsDir():
			s.add(prefix + entry.Name())
		default:
			if err := s.folder(prefix + entry.Name() + "/"); err != nil {
				return err
			}
		}
	}
	return nil
}

// Changes returns the files that differ between an earlier snapshot and one that has just been taken.
// They include files that were committed in between, and files that are gone.
func (s Scanner) Changes(before, now *Snapshot) (Stamps, error) {
	scan := s.begin()
	for prefix, head := range now.Heads {
		earlier, known := before.Heads[prefix]
		if !known && prefix != "" && before.InGit() {
			continue // a clone, a worktree or a submodule has appeared, whose commits are not the run's work
		}
		committed, err := scan.committed(prefix, earlier, head)
		if err != nil {
			return nil, err
		}
		for _, name := range committed {
			scan.add(prefix + name)
		}
	}
	others := slices.AppendSeq(scan.names, maps.Keys(before.Files))
	others = slices.DeleteFunc(others, func(name string) bool {
		_, stamped := now.Files[name]
		return stamped
	})
	candidates := s.Stamp(others)
	maps.Copy(candidates, now.Files)
	return candidates.unlike(before.Files), nil
}

// committed lists the files in which two commits of a checkout differ. Either may be "", which holds no files.
func (s *scan) committed(prefix, earlier, head string) ([]string, error) {
	dir := filepath.Join(s.Root, prefix)
	switch head {
	case earlier:
		return nil, nil
	case "":
		return s.git.FilesBetween(dir, "", earlier)
	}
	return s.git.FilesBetween(dir, earlier, head)
}

// Backdate stands in for a snapshot that was not taken at some moment, as when checks are added in mid-run.
// It goes by the times of files and commits, and one that is too close to call counts as changed since.
// With no moment, so does all that is uncommitted.
func (s Scanner) Backdate(now *Snapshot, moment time.Time) (*Snapshot, error) {
	before := &Snapshot{Heads: maps.Clone(now.Heads), Files: Stamps{}}
	if moment.IsZero() {
		return before, nil
	}
	for name, stamp := range now.Files {
		if stamp.Exists && !filetime.MayBeSince(time.Unix(0, stamp.ModTime), moment) {
			before.Files[name] = stamp
		}
	}
	client := s.begin().git
	for prefix, head := range now.Heads {
		if head == "" {
			continue
		}
		earlier, err := client.LastCommitBefore(filepath.Join(s.Root, prefix), head, moment)
		if err != nil {
			return nil, err
		}
		before.Heads[prefix] = earlier
	}
	return before, nil
}
