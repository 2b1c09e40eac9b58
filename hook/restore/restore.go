// Package restore lists, restores and forgets kept copies, for both `pirules restore` and /restore.
package restore

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"pirules/internal/git"
	"pirules/internal/project"
	"pirules/state/copies"
)

// last stands for the id of the newest copy.
const last = "last"

// gitBudget is generous, since a user is waiting for their work and not for a verdict.
const gitBudget = 5 * time.Minute

// Mistake is an error in what the user asked for, as opposed to a failure.
type Mistake string

func (m Mistake) Error() string { return string(m) }

// Command works on the copies of one project, or of all.
type Command struct {
	Project     *project.Project
	AllProjects bool
	Name        string // as the user types it: "pirules restore" or "/restore"
	Now         time.Time
}

func (c Command) store() copies.Store {
	return copies.Open(c.Project.StateDir())
}

// Listing is the copies that a Command covers.
type Listing struct {
	Copies     []copies.Record // oldest first
	Elsewhere  int             // how many more there are, from other projects
	Unreadable []error
}

// List returns the copies.
func (c Command) List() (Listing, error) {
	all, err := c.store().List()
	all = slices.DeleteFunc(all, func(kept copies.Record) bool { return kept.Kind == copies.Look || kept.Work().IsEmpty() })
	total := len(all)
	if !c.AllProjects {
		all = slices.DeleteFunc(all, func(kept copies.Record) bool { return string(kept.Project) != c.Project.Root })
	}
	return Listing{Copies: all, Elsewhere: total - len(all)}, err
}

// Restore puts back the copy with an id, or "last". Paths, as the user typed them, pick a part of it.
func (c Command) Restore(id string, typedPaths []string) (copies.Restored, error) {
	id, err := c.resolve(id)
	if err != nil {
		return copies.Restored{}, err
	}
	kept, err := c.find(id)
	if errors.Is(err, errNotFound) {
		return copies.Restored{}, c.unknown(id)
	}
	if err != nil {
		return copies.Restored{}, err
	}
	if len(typedPaths) > 0 {
		kept, err = c.pick(kept, typedPaths)
		if err != nil {
			return copies.Restored{}, err
		}
	}
	return c.store().Restore(kept, git.NewClient(c.Project.Env, gitBudget), c.Now)
}

func (c Command) pick(kept copies.Record, typedPaths []string) (copies.Record, error) {
	var wanted []string
	for _, typed := range typedPaths {
		spellings := c.Project.Spellings(c.Project.Abs(typed))
		if kept.Only(spellings).Work().IsEmpty() {
			return copies.Record{}, Mistake(fmt.Sprintf("the copy %s does not hold %s; it holds %s",
				kept.ID, typed, c.brief(kept.Work())))
		}
		wanted = append(wanted, spellings...)
	}
	return kept.Only(wanted), nil
}

// Forget deletes the copies with these ids, or with no id all that List shows. It returns their ids.
func (c Command) Forget(ids []string) ([]string, error) {
	doomed := []string{}
	for _, typed := range ids {
		id, err := c.resolve(typed)
		if err != nil {
			return nil, err
		}
		if _, err := c.find(id); errors.Is(err, errNotFound) {
			return nil, c.unknown(id)
		}
		doomed = append(doomed, id)
	}
	if len(ids) == 0 {
		listing, err := c.List()
		if err != nil {
			return nil, err
		}
		for _, kept := range listing.Copies {
			doomed = append(doomed, kept.ID)
		}
	}
	return doomed, c.store().Forget(doomed, c.Now)
}

// resolve turns "last" into an id.
func (c Command) resolve(id string) (string, error) {
	if id != last {
		return id, nil
	}
	listing, err := c.List()
	if err != nil {
		return "", err
	}
	if len(listing.Copies) == 0 {
		return "", Mistake(c.nothingKept(listing))
	}
	newest := listing.Copies[len(listing.Copies)-1]
	return newest.ID, nil
}

func (c Command) unknown(id string) error {
	return Mistake(fmt.Sprintf("no copy has the id %q; `%s` lists the ids, and a path goes after an id or `last`",
		id, c.Name))
}

var errNotFound = errors.New("no such copy")

func (c Command) find(id string) (copies.Record, error) {
	all, _ := c.store().List()
	for _, kept := range all {
		if kept.ID == id {
			return kept, nil
		}
	}
	return copies.Record{}, errNotFound
}
