// Package goal keeps the agent working until an objective is met or a limit is reached.
//
// A [Machine] holds two things. The goal's [Status] is what the user sees, and is recorded in the Pi session.
// The run's [Phase] says what the agent's current run has to do with the goal, and so what the end of a turn means.
//
//	Phase        Event                                              Next phase
//	any          the goal starts or resumes between runs            Working
//	any          the goal starts or resumes in mid-run              Briefing
//	Idle         a run begins while the goal is active or waiting   Working
//	Working      the user edits the objective                       Revising
//	Briefing     the brief is sent                                  Working
//	Revising     the brief is sent                                  Working
//	Working      a limit is reached                                 WrapUpDue
//	Working      a turn is still running past the time limit        Overtime
//	Working      wait_goal, update_goal, /goal pause, /goal clear   Stopping
//	Working      three reviews refuse                               Stopping
//	any          a completion is taken back                         Working
//	Working      the model only talks, or the provider fails        Idle
//	Working      a stall, or the count of the spend is lost         Ending
//	WrapUpDue    a message of the user's goes first                 Chatting
//	WrapUpDue    the wrap-up note is sent                           WindingDown
//	Chatting     the wrap-up note is sent                           WindingDown
//	Overtime     a new run begins, with the wrap-up note            WindingDown
//	Stopping     the turn that was under way ends                   WindingDown
//	WindingDown  a message wakes a waiting goal                     Working
//	WindingDown  the model stops                                    Idle
//	Idle         a completed goal's model is sent back to work      WindingDown
//	WindingDown  the user writes, and no limit was reached          Idle
//	WindingDown  the model has no turns or no time left             Ending
//	any other    the run settles                                    Idle
//
// Turns are billed to the goal in every phase but Idle, Briefing, Chatting and Ending.
//
// The package reads no clock and starts no process. Each event is a method that takes a [World] and returns a [Step].
package goal
