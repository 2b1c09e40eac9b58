package stake

import "pirules/internal/shell"

// loseUnpacked looks at the stashes and commits that the call has first turned back into mere changes, as
// `git stash pop` and `git reset HEAD~` do. The disk does not show those changes yet, so each is kept whole.
func (s *survey) loseUnpacked(run gitRun) error {
	for _, step := range s.possibleStepsBefore(run.command, run.root) {
		if s.unpacked[step.command] {
			continue
		}
		s.unpacked[step.command] = true
		var err error
		switch {
		case step.Name == "stash" && step.Operand(0).Is("pop"):
			err = s.losePopped(run, step)
		case step.Name == "reset" && !step.Has("hard", "merge", "keep"):
			err = s.loseUncommitted(run, step)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// loseUncommitted notes the commits that an earlier soft or mixed reset takes back.
func (s *survey) loseUncommitted(run gitRun, reset gitStep) error {
	target, pathspecs := reset.resetOperands()
	if target == "HEAD" || len(pathspecs) > 0 {
		return nil
	}
	commit, err := s.resolve(run, target)
	if commit == "" {
		return err // such as the name of a deleted file
	}
	return s.moveHead(run, target)
}

// losePopped notes the stash that an earlier step pops, unless the call itself has made it.
func (s *survey) losePopped(run gitRun, pop gitStep) error {
	pushed, shifted := s.stashCommandsBefore(pop.command)
	switch {
	case pushed && len(pop.Operands) == 1:
		return nil
	case shifted:
		return s.loseStashes(run, shell.Unknown())
	}
	return s.loseStashes(run, pop.Operand(1))
}
