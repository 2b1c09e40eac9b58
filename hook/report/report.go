// Package report works out what explain, lint, /rules and /guards have to say, and prints it as text.
package report

import "pirules/rules"

// Path is what touching one file would do.
type Path struct {
	Path    string          `json:"path,omitempty"`
	Root    string          `json:"root"`
	Folder  bool            `json:"folder,omitempty"`  // the path is a folder, which no tool reads or edits
	Outside bool            `json:"outside,omitempty"` // the file is not in the repository
	Rules   []rules.Outcome `json:"rules"`
	Guards  []Guard         `json:"guards"`
	Checks  []Check         `json:"checks,omitempty"`
	Excused []Excused       `json:"excused,omitempty"`
	Tokens  int             `json:"tokens"` // approximate, of all the rules that load
	Notes   []string        `json:"notes,omitempty"`
}

// Command is what the hook would make of a bash call.
type Command struct {
	Verdict  string     `json:"verdict"` // allow, warn, ask or block
	Commands []Program  `json:"commands"`
	Guards   []Guard    `json:"guards"`
	Excused  []Excused  `json:"excused,omitempty"`
	AtStake  *Stake     `json:"atStake,omitempty"`
	Rules    []FileRule `json:"rules"`
	Notes    []string   `json:"notes,omitempty"`
}

// Program is one command that would run. An unknown part of an argument is "…".
type Program struct {
	Args       []string `json:"args"`
	Background bool     `json:"background"`
	Bounded    bool     `json:"timeLimited"`
}

// FileRule is a rule that a command's files would load.
type FileRule struct {
	File    string        `json:"file"`
	Touches []rules.Touch `json:"touches"`
}
