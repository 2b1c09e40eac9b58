package hook

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/steering/checks"
)

// This file runs checks for `pirules check`. It keeps no state, so each check runs every time.

// outputByHand is how much of a check's output a user gets, who unlike the model pays nothing to read it.
const outputByHand = 1 << 20

// Misnamed says that the user must name other files.
type Misnamed struct{ error }

// FilesToCheck returns the given files and those in the given folders, or with none what git shows as changed.
// They start from the project's root.
func FilesToCheck(p *project.Project, given []string) ([]string, error) {
	scanner := checks.NewScanner(p)
	if len(given) == 0 {
		snapshot, err := scanner.Snapshot()
		if err != nil {
			return nil, err
		}
		if !snapshot.InGit() {
			err := errors.New("git cannot tell what has changed here; name the files to check, or . for all")
			return nil, Misnamed{err}
		}
		return snapshot.Files.Names(), nil
	}
	var files []string
	for _, text := range given {
		path := p.Abs(text)
		if paths.IsDir(path) {
			path = paths.Real(path)
		}
		name, inside := paths.Within(p.Root, filepath.Join(paths.Real(filepath.Dir(path)), filepath.Base(path)))
		switch {
		case !paths.Exists(path):
			return nil, Misnamed{fmt.Errorf("%s does not exist", text)}
		case !inside:
			return nil, Misnamed{fmt.Errorf("%s is not in this project, %s", text, p.Root)}
		case !paths.IsDir(path):
			files = append(files, name)
			continue
		}
		below, err := scanner.FilesBelow(name)
		if err != nil {
			return nil, err
		}
		files = append(files, below...)
	}
	return files, nil
}

// RunChecks runs checks on files, and hands over each result as it comes. Ctrl+C ends the check that is running.
func RunChecks(p *project.Project, list []checks.Check, files []string, each func(checks.Result)) checks.Round {
	ctx, release := untilHostLeaves()
	defer release()
	runner := checks.Runner{
		Scanner:    checks.NewScanner(p),
		KeepOutput: outputByHand,
		Finished:   each,
		Changes: func(scanner checks.Scanner, _ *checks.Snapshot) (checks.Stamps, error) {
			return scanner.Stamp(files), nil
		},
		Begin: func(string, time.Duration) (context.Context, context.CancelFunc) { return context.WithCancel(ctx) },
	}
	return runner.Run(list, nil, checks.OnDemand)
}
