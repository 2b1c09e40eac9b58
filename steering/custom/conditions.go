package custom

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"pirules/internal/git"
	"pirules/internal/shell"
	"pirules/steering/guard"
)

// result is what one condition makes of a suspect. The zero value stands for a condition that the guard lacks.
type result struct {
	excused bool   // the guard does not apply
	why     string // for explain
	advice  string // for the model, after the guard's reason
}

func met(format string, args ...any) result { return result{why: fmt.Sprintf(format, args...)} }

func excused(format string, args ...any) result {
	return result{excused: true, why: fmt.Sprintf(format, args...)}
}

// cannotTell is the result of a condition whose answer is unknown. The guard then applies.
func cannotTell(what string) result {
	return result{advice: "(The guard applies because pirules cannot tell " + what + ".)"}
}

// folderOf returns the folder that a command runs in. With no command, that is the session's.
func folderOf(command *shell.Command, c *guard.Context) (dir string, known bool) {
	if command == nil {
		return c.Project.Dir, true
	}
	word := command.Dir
	if command.Git() != nil {
		word = command.Git().Dir // after -C
	}
	if word.IsFresh() {
		// mktemp makes a folder outside the project, whose name does not matter.
		return os.TempDir(), true
	}
	dir, known = word.Literal()
	return filepath.FromSlash(dir), known
}

// inFolder is the condition "cwd".
func (t *trial) inFolder(s suspect) result {
	if len(t.Cwd) == 0 {
		return result{}
	}
	dir, known := folderOf(s.command, t.context)
	if !known {
		return cannotTell("which folder this runs in; write the folder out")
	}
	shown := t.context.Project.Display(dir)
	if t.anyBelowBase(t.namesOf(dir), t.cwd.MatchFolder) {
		return met(`"cwd" covers the folder %s`, shown)
	}
	return excused(`"cwd" does not cover the folder %s`, shown)
}

// withEnv is the condition "env". Values may be secret, so none is ever shown.
func (t *trial) withEnv(s suspect) result {
	if len(t.Env) == 0 {
		return result{}
	}
	outcome := met(`"env" matches`)
	for _, name := range t.envNames() {
		value, known := t.variable(s, name)
		switch {
		case t.matches(t.Env[name], value):
		case known:
			return excused("%s does not match /%s/", name, t.Env[name])
		default:
			outcome = cannotTell("what " + name + " holds; set it to a plain value in the command")
		}
	}
	return outcome
}

// variable returns as much as is known of a variable's value. One that is not set is empty.
func (t *trial) variable(s suspect, name string) (value string, known bool) {
	if s.command == nil {
		return t.context.Project.Env.Get(name), true
	}
	word, isSetByCall := s.command.Env(name)
	if !isSetByCall {
		return t.context.Project.Env.Get(name), !s.command.UnseenEnv
	}
	word = word.WithoutUnset().Reveal()
	value, known = word.Literal()
	if !known {
		return word.String(), false
	}
	return value, true
}

// heldByRef is the condition "existsOn". It keeps the suspects whose files the ref holds.
func (t *trial) heldByRef(suspects []suspect) []suspect {
	if t.ExistsOn == "" || len(suspects) == 0 {
		return suspects
	}
	t.excuse = t.ExistsOn + " does not hold the file"
	switch e := t.example; {
	case e != nil && e.Exists != nil && !*e.Exists:
		return nil
	case e != nil && e.Exists != nil, e.namesNoFile():
		return suspects
	}
	held, err := t.askRef(suspects)
	if err != nil {
		for i := range suspects {
			suspects[i].doubt = fmt.Sprintf("whether %s holds this file: %v", t.ExistsOn, err)
		}
	}
	isHeld := func(name string) bool { return held[name] }
	return slices.DeleteFunc(suspects, func(s suspect) bool {
		return s.doubt == "" && !slices.ContainsFunc(t.context.Project.Spellings(s.path), isHeld)
	})
}

// askRef returns the names of the suspects' files that the ref holds. It asks git once for each repository.
func (t *trial) askRef(suspects []suspect) (held map[string]bool, err error) {
	byRepository := map[string][]string{}
	var roots memo[string, string] // by folder
	for _, s := range suspects {
		for _, name := range t.context.Project.Spellings(s.path) {
			root, _ := remember(&roots, filepath.Dir(name), func(dir string) (string, error) { return git.Root(dir), nil })
			byRepository[root] = append(byRepository[root], name)
		}
	}
	delete(byRepository, "") // no ref holds a file outside every repository

	held = map[string]bool{}
	for root, files := range byRepository {
		found, err := t.context.Git.Holds(root, t.ExistsOn, files)
		if err != nil {
			return nil, err
		}
		for _, file := range found {
			held[file] = true
		}
	}
	return held, nil
}
