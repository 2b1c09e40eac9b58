// Package restore shows what pirules has kept and puts it back, for restore, undo and diff, in a terminal and in Pi.
package restore

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pirules/internal/paths"
	"pirules/state/checkpoint"
	"pirules/state/copies"
)

// last stands for the id of the last loss.
const last = "last"

// Mistake is an error in what the user asked for, as opposed to a failure.
type Mistake string

func (m Mistake) Error() string { return string(m) }

// Command is one run of a command. The session's Owner is "" in a terminal.
type Command struct {
	checkpoint.Session
	AllProjects bool
	// Prefix is what the user types before a command's name: "pirules " or "/".
	Prefix string
	// IsAgent says that the session's agent runs the command, so that what it writes is the session's work.
	IsAgent bool
}

// refresh takes checkpoints, to find what has happened since the last. It starts none where Pi has not been.
func (c Command) refresh(roots ...string) error {
	for _, root := range roots {
		if !paths.Exists(c.Store().SnapshotPath(root)) || !paths.Exists(root) {
			continue
		}
		if _, err := c.Take(root, checkpoint.Options{}); err != nil {
			return fmt.Errorf("cannot look at %s: %w", root, err)
		}
	}
	return nil
}

// records returns those of the project, or of all, oldest first. With an error, there may still be some.
func (c Command) records(everywhere bool) ([]copies.Record, error) {
	stale := c.refresh(c.Home)
	own, err := c.Store().List(slices.Compact([]string{c.Home, c.Project.Root})...)
	if !everywhere {
		return own, cmp.Or(err, stale)
	}
	isOwn := map[string]bool{}
	for _, record := range own {
		isOwn[record.ID] = true
	}
	all, err := c.Store().List()
	others := slices.DeleteFunc(all, func(r copies.Record) bool { return isOwn[r.ID] })
	return append(others, own...), cmp.Or(err, stale)
}

var errNoID = errors.New("the first argument is no id")

// named returns the copy that the first argument names. The others, if there are any, pick a part of it.
func (c Command) named(args []string) (copies.Record, error) {
	if len(args) == 0 || args[0] != last && !looksLikeID(args[0]) {
		return copies.Record{}, errNoID
	}
	records, fault := c.records(args[0] != last || c.AllProjects)
	id, rows := args[0], c.rowsIn(records)
	if id == last {
		if id = c.lastLoss(rows); id == "" {
			return copies.Record{}, cmp.Or(fault, c.nothingLost())
		}
	}
	listed := slices.IndexFunc(rows, func(r Row) bool { return r.ID == id })
	if listed >= 0 && len(args) == 1 {
		return rows[listed].Record, nil
	}
	for _, kept := range copiesIn(records) {
		if kept.ID == id {
			return c.pick(kept, args[1:])
		}
	}
	return copies.Record{}, cmp.Or(fault, errNoID)
}

func looksLikeID(word string) bool {
	return len(word) >= 8 && strings.Trim(word, "0123456789abcdef.") == ""
}

// spellings returns the absolute paths for those that the user has typed.
func (c Command) spellings(typed ...string) (all []string) {
	for _, path := range typed {
		all = append(all, c.Project.Spellings(c.Project.Abs(path))...)
	}
	return all
}

func (c Command) pick(kept copies.Record, typed []string) (copies.Record, error) {
	if len(typed) == 0 {
		return kept, nil
	}
	for _, path := range typed {
		if kept.Only(c.spellings(path)).Work().IsEmpty() {
			return kept, Mistake(fmt.Sprintf("the copy %s does not hold %s; it holds %s", kept.ID, path, c.brief(kept.Work())))
		}
	}
	return kept.Only(c.spellings(typed...)), nil
}

// newestOf returns, as one copy, the newest version of each path that differs from what is there.
func (c Command) newestOf(typed []string) (copies.Record, error) {
	records, fault := c.records(true)
	all := copiesIn(records)
	var joined copies.Record
	for _, path := range typed {
		versions := slices.DeleteFunc(c.versionsIn(all, path), func(v Row) bool { return v.IsCurrent })
		if len(versions) == 0 {
			return joined, cmp.Or(fault, c.noVersion(path))
		}
		// A look can catch a file between being emptied and being written, so an empty version is the last resort.
		slices.Reverse(versions)
		newest := versions[max(0, slices.IndexFunc(versions, Row.hasContent))]
		joined.Project = newest.Project
		joined.Files = append(joined.Files, newest.Files...)
		joined.Staged = append(joined.Staged, newest.Staged...)
		joined.Folders = append(joined.Folders, newest.Folders...)
		joined.Empty = append(joined.Empty, newest.Empty...)
	}
	return joined, nil
}

func (c Command) nothingLost() error {
	if c.Owner != "" {
		return Mistake(fmt.Sprintf("this session has lost nothing; `%srestore` lists the project's copies", c.Prefix))
	}
	return Mistake("this project has lost nothing; `pirules restore --all` lists the copies of other projects")
}

func (c Command) noCopy(id string) error {
	return Mistake(fmt.Sprintf("no copy has the id %s; `%srestore` lists the ids", id, c.Prefix))
}

func (c Command) noVersion(path string) error {
	if looksLikeID(path) {
		return c.noCopy(path)
	}
	return Mistake(fmt.Sprintf("no other version of %s is kept; `%srestore` lists what was lost", path, c.Prefix))
}

// versionsIn returns the part of each copy that a path covers. Of those that hold the same, it has only the newest.
func (c Command) versionsIn(all []copies.Record, path string) (rows []Row) {
	reader := c.Store().Reader(c.Project.Env)
	defer reader.Close()
	wanted := c.spellings(path)
	seen := map[string]bool{}
	for _, kept := range slices.Backward(all) {
		row := Row{Record: kept.Only(wanted)}
		targets := row.Targets()
		key := fmt.Sprint(slices.Sorted(maps.Keys(targets)), row.Sums())
		if len(targets) == 0 || seen[key] {
			continue
		}
		seen[key] = true
		for file, version := range targets {
			if _, err := reader.Read(file, version); err == nil && version.Exists() {
				row.IsCurrent = len(changesSince(row.Record)) == 0
				rows = append(rows, row)
				break
			}
		}
	}
	slices.Reverse(rows)
	return rows
}

func (c Command) forget(ids []string) ([]string, error) {
	var forgotten []string
	for _, typed := range ids {
		kept, err := c.named([]string{typed})
		if errors.Is(err, errNoID) {
			err = c.noCopy(typed)
		}
		if err != nil {
			return nil, err
		}
		id, _, _ := strings.Cut(kept.ID, ".")
		forgotten = append(forgotten, id)
	}
	return forgotten, c.Store().Forget(forgotten, time.Now())
}

func (c Command) forgetAll() ([]string, error) {
	records, _ := c.records(c.AllProjects) // what cannot be read stays
	forgotten := []string{}
	for _, row := range c.rowsIn(records) {
		forgotten = append(forgotten, row.ID)
	}
	roots := map[string]bool{c.Home: true}
	for _, record := range records {
		roots[string(record.Project)] = true
	}
	var err error
	for root := range roots {
		err = cmp.Or(err, c.Store().ForgetAll(root, time.Now()))
	}
	return forgotten, err
}
