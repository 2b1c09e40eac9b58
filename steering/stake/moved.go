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
