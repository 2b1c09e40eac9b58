package stake

import (
	"path/filepath"
	"slices"

	"pirules/internal/paths"
	"pirules/internal/shell"
)

// wasMovedAway reports whether a target's chain has first moved a path elsewhere, as in `mv a/* . && rm -r a`.
func (s *survey) wasMovedAway(t target, path string) bool {
	if t.moved {
		return false // it is deleted in its new place
	}
	for _, move := range s.movesBefore(t.command) {
		if move.MayCover(filepath.ToSlash(path)) {
			return true
		}
	}
	return false
}

// movesBefore returns the certain moves that a command's chain makes.
func (s *survey) movesBefore(command *shell.Command) []shell.File {
	return remember(s.moves, command, func(*shell.Command) []shell.File {
		var moves []shell.File
		for _, step := range earlier(command) {
			moves = append(moves, s.movesBy[step]...)
		}
		return moves[:min(len(moves), maxChain)]
	})
}

// certainMoves returns, by command, the moves of known files that leave none of them behind.
func certainMoves(files []shell.File) map[*shell.Command][]shell.File {
	moves := map[*shell.Command][]shell.File{}
	for _, file := range files {
		if file.Use == shell.Moves && file.Known() {
			moves[file.Command] = append(moves[file.Command], file)
		}
	}
	for _, file := range files {
		// `mv -n` succeeds, and leaves a file where it was, if the new name is taken.
		if file.Use == shell.Appends && !file.From.Is("") && moves[file.Command] != nil {
			targets, err := file.Expand()
			if err != nil || slices.ContainsFunc(targets, paths.Exists) {
				delete(moves, file.Command)
			}
		}
	}
	return moves
}

// loseMovedInto looks at the files that the call first moves to where a git command discards them, as in
// `mv a.js old.js && git clean -f`. Git cannot be asked about the new place yet, so a copy is kept to be safe.
func (s *survey) loseMovedInto(run gitRun, pathspecs []shell.Word) error {
	moves, err := s.arrivalsBefore(run.command)
	if err != nil {
		return err
	}
	var targets []target
	for _, move := range moves {
		if !mayDiscardAt(run, move) {
			continue
		}
		for _, origin := range originsReached(run.step(), pathspecs, move) {
			targets = append(targets, target{act: run.act, path: unlinked(s.Project, origin), moved: true})
		}
	}
	return s.delete(targets)
}

// arrival is a file or a folder that the call moves.
type arrival struct {
	from, to string
	command  *shell.Command
}

// arrivalsBefore returns what the call moves before a command runs.
func (s *survey) arrivalsBefore(command *shell.Command) ([]arrival, error) {
	all := s.arrivals()
	end, _ := slices.BinarySearchFunc(all, command.Step, func(a arrival, step int) int { return a.command.Step - step })
	return all[:end], s.visit(end)
}

// arrivalsOf returns the moves of a call whose two ends can be known, in order.
func arrivalsOf(files []shell.File, movesBy map[*shell.Command][]shell.File) []arrival {
	var arrivals []arrival
	for _, file := range files {
		if file.From.Is("") || movesBy[file.Command] == nil {
			continue
		}
		sources, _ := file.From.Expand()
		named, isNamed := file.Path.Literal()
		folder, hasFolder := file.Folder()
		for _, source := range sources {
			move := arrival{from: source, to: filepath.Join(folder, filepath.Base(source)), command: file.Command}
			if isNamed {
				move.to = filepath.FromSlash(named)
			}
			if hasFolder {
				arrivals = append(arrivals, move)
			}
		}
	}
	slices.SortStableFunc(arrivals, func(a, b arrival) int { return a.command.Step - b.command.Step })
	return arrivals
}

// mayDiscardAt tells the two sorts of command apart: `git clean` takes untracked files, and the others tracked ones.
func mayDiscardAt(run gitRun, move arrival) bool {
	byGit := move.command.Name() == "git"
	if run.Name == "clean" {
		return !byGit
	}
	return byGit || paths.Exists(move.to)
}

// originsReached returns the present paths of what some pathspecs will name in a move's new place.
func originsReached(g gitStep, pathspecs []shell.Word, move arrival) []string {
	if paths.Contains(g.root, move.to) && (len(pathspecs) == 0 || g.mayName(pathspecs, move.to)) {
		return []string{move.from}
	}
	var origins []string
	for _, pathspec := range pathspecs {
		inner, isInside := paths.Within(move.to, pathOf(pathspec.String(), g.dir, g.root))
		switch {
		case !isInside:
		case isPattern(inner):
			return []string{move.from}
		default:
			origins = append(origins, filepath.Join(move.from, inner))
		}
	}
	return origins
}
