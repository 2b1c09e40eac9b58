package hook

import (
	"fmt"

	"pirules/goal"
	"pirules/internal/diag"
)

// Command is a slash command that the user has typed.
type Command struct {
	RunFacts
	Name string `json:"name"`
	Args string `json:"args"`
	// GoalTools says of each of the goal's tools whether it is "active", "inactive" or "foreign".
	GoalTools map[string]string `json:"goalTools"`
	// MovedTo makes /undo an offer to follow a move in the conversation. It is the time of the entry that the user has
	// picked, in milliseconds since 1970.
	MovedTo int64 `json:"movedTo"`
}

// SlashCommand is a command that the host offers to the user.
type SlashCommand struct {
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Completions []goal.Completion `json:"completions,omitempty"`
	// Yields says that the command is left out if another extension has its name.
	Yields bool `json:"yields,omitempty"`

	answer func(*Command, *Config, *State) Outcome
}

func slashCommands() []SlashCommand {
	return []SlashCommand{
		{"goal", "Keep working until an objective is met", goal.Completions(), false, goalCommand},
		{"rules", "Show the loaded rules and the guards, or explain a path", nil, false, rulesCommand},
		{"guards", "List the guards in force, or switch one off for a while", guardsCompletions(), false, guardsCommand},
		{"restore", "List the copies kept of lost work, or put one back", restoreCompletions(), false, restoreCommand},
		{"undo", "Put files back as they were before your last message", nil, true, undoCommand},
		{"redo", "Take back the last /undo", nil, true, undoCommand},
		{"diff", "Show what the agent has changed since your last message", nil, true, diffCommand},
	}
}

// CommandNames lists the slash commands.
func CommandNames() []string {
	var names []string
	for _, command := range slashCommands() {
		names = append(names, command.Name)
	}
	return names
}

func (e *Command) decide(config *Config, state *State) Outcome {
	return withGoal(&e.RunFacts, config, state, func(session *Session) Outcome {
		answer := e.answer(config, state)
		// A command that sets the agent to work is the user's message.
		startsGoal := session.Goal.Goal != nil && session.Goal.Goal.Started.Equal(e.Now)
		if !startsGoal && answer.Decision != Continue {
			return answer
		}
		out := checkpointAtMessage(&e.Facts, session, "/"+e.Name+" "+e.Args)
		out.Add(answer)
		if startsGoal {
			out.Add(checksAtGoalStart(e, config, state))
		}
		return out
	})
}

func (e *Command) answer(config *Config, state *State) Outcome {
	for _, command := range slashCommands() {
		if command.Name == e.Name {
			return command.answer(e, config, state)
		}
	}
	return notify(diag.Error, fmt.Sprintf("There is no command /%s.", e.Name))
}
