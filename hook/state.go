package hook

import (
	"hash/fnv"
	"slices"
	"strconv"

	"pirules/internal/project"
	"pirules/state"
	"pirules/steering"
	"pirules/steering/checks"
)

// State gives Decide a session's state. It is opened on first use, so that the many calls that have
// nothing to record never wait for its lock. What Decide changes stays in memory until Run saves it.
type State struct {
	facts *Facts
	store state.Store
	key   state.Key

	session *Session         // nil until it is opened
	checks  *checks.Machine  // nil until it is opened
	guards  *steering.Memory // nil until it is opened
	unlock  func()           // nil unless the lock is held
	saves   []func() error   // of the files that are open
	fault   error            // why the files cannot be used
	notices Outcome          // what the user must be told about the files
	// lost says that the file cannot be believed about the goal: it was corrupt, or is out of date.
	lost bool
}

// NewState returns the state of the session that the facts name. With no session, nothing is read or kept.
func NewState(p *project.Project, facts *Facts) *State {
	return &State{
		facts: facts,
		store: state.Store{Dir: p.StateDir()},
		key:   facts.key(p),
	}
}

// hasFiles reports whether there is a session, and a folder for its files.
func (s *State) hasFiles() bool { return s.key.Session != "" && s.store.Dir != "" }

// Peek returns the session as last saved, without waiting for its lock. Changes to the result are not kept.
func (s *State) Peek() Session {
	switch {
	case s.session != nil:
		return *s.session
	case !s.hasFiles():
		return Session{}
	}
	return sessionFormat.Peek(s.store.Path(s.key))
}

// Session locks the session and returns it, to be changed.
func (s *State) Session() *Session {
	if s.session != nil {
		return s.session
	}
	session, setAside := open(s, sessionFormat, s.store.Path(s.key))
	if s.fault != nil {
		// A goal must still be paused and reported, but a stale list of rules would hide rules from the model.
		last := s.Peek()
		session = &Session{Goal: last.Goal, Tasks: last.Tasks}
	}
	s.session = session
	s.lost = setAside || s.fault != nil
	if s.facts.Loaded != nil {
		session.Rules.See(s.facts.Loaded)
	}
	return session
}

// open loads one of the session's files under the session's lock, and has it saved with the others.
// Where that cannot be done, it returns a zero value that is not kept.
func open[T any](s *State, format state.Format[T], path string) (data *T, setAside bool) {
	if s.key.Session == "" {
		return new(T), false
	}
	if s.unlock == nil && s.fault == nil {
		s.unlock, s.fault = s.store.LockSession(s.key)
	}
	if s.fault != nil {
		return new(T), false
	}
	doc, err := format.Load(path)
	if err != nil {
		s.fault = err
		return new(T), false
	}
	if doc.SetAside != "" {
		s.notices.Add(warnOnce("The session's state file was corrupt. "+
			"It is set aside as %s, and pirules starts afresh.", doc.SetAside))
	}
	s.saves = append(s.saves, doc.Save)
	return &doc.Data, doc.SetAside != ""
}

// Unsaved says why changes to the session will not be kept, or is "". It opens the session to find out.
func (s *State) Unsaved() string {
	s.Session()
	switch {
	case s.key.Session == "":
		return "the payload has no sessionId"
	case s.fault != nil:
		return "its state cannot be saved, so its limits could not be counted"
	}
	return ""
}

// close saves the files that have changed, and releases the lock.
func (s *State) close() error {
	if s.unlock == nil {
		return nil
	}
	defer s.unlock()
	if s.fault != nil {
		return nil
	}
	for _, save := range s.saves {
		if err := save(); err != nil {
			return err
		}
	}
	return nil
}

// hold keeps notices for a later event to give.
func (s *State) hold(notices []Notice) {
	s.Session().Held = append(s.Session().Held, notices...)
}

// heldNotices is an outcome that gives the notices which have been held.
func (s *State) heldNotices() Outcome {
	session := s.Session()
	out := Outcome{Verdict: Verdict{Notices: session.Held}}
	session.Held = nil
	return out
}

// withoutRepeats adds the state's own notices, and drops those that the user has already had.
func (s *State) withoutRepeats(notices []Notice) []Notice {
	if slices.ContainsFunc(notices, func(n Notice) bool { return n.Once }) {
		s.Session()
	}
	if s.fault != nil {
		s.notices.Add(warnOnce("State cannot be saved: %v. "+
			"Guards still apply, but edits do not wait for their rules, no goal can run, "+
			"and no copies are kept, so deletes of work are blocked.", s.fault))
	}
	return slices.DeleteFunc(slices.Concat(s.notices.Notices, notices), s.alreadySaid)
}

// alreadySaid reports a notice that the user has had, and remembers one that they have not.
func (s *State) alreadySaid(notice Notice) bool {
	if !notice.Once {
		return false
	}
	sum := fnv.New64a()
	sum.Write([]byte(notice.Text))
	digest := strconv.FormatUint(sum.Sum64(), 36)

	session := s.Session()
	if slices.Contains(session.Said, digest) {
		return true
	}
	session.Said = append(session.Said, digest)
	return false
}
