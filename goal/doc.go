// Package goal keeps the agent working until an objective is met or a limit is reached.
//
// A [Machine] holds two things. The goal's [Status] is what the user sees, and is recorded in the Pi session.
// The run's [Phase] says what the agent's current run has to do with the goal, and so what the end of a turn means.
//
//	Phase        Event                                         Next phase
//	any          the goal starts or resumes between runs       Working
//	any          the goal starts or resumes in mid-run         Briefing
//	Idle         a run begins while the goal is active         Working
//	Briefing     the brief is sent                             Working
//	Working      a limit is reached                            WrapUpDue
//	Working      it completes, or is paused or cleared         Stopping
//	Working      a stall, Esc, or an error                     Idle
//	WrapUpDue    a message of the user's goes first            Chatting
//	WrapUpDue    the wrap-up note is sent                      WindingDown
//	Chatting     the wrap-up note is sent                      WindingDown
//	Stopping     the turn that was under way ends              WindingDown
//	WindingDown  the model stops, or has no turns left         Idle
//	WindingDown  the user writes, and no limit was reached     Idle
//	any          the run settles                               Idle
//
// Turns are billed to the goal in every phase but Idle, Briefing and Chatting.
package goal
