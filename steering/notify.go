package steering

import "pirules/internal/diag"

const notifyKey = "/notify"

// Notify returns the command that tells the user that they are needed, or "".
// Only the global file can set it: in a project's, it would run a clone's command unasked.
func (p *Policy) Notify() (command string) {
	for _, file := range p.Files {
		if file.Global && file.Source != nil {
			_ = file.Source.Decode(notifyKey, &command) // ignoredNotify reports a wrong type
		}
	}
	return command
}

// ignoredNotify warns about a command that will not run. That is no reason to stop any tool.
func (f *File) ignoredNotify() (warnings []*diag.Diagnostic) {
	var command string
	switch {
	case f.Source == nil:
	case f.Source.Decode(notifyKey, &command) != nil:
		warnings = append(warnings, f.Source.At(notifyKey).Warnf("config", `"notify" is ignored, because it is not a string`).
			Fixf("write the command as one string"))
	case command != "" && !f.Global:
		warnings = append(warnings, f.Source.At(notifyKey).Warnf("config", `"notify" is ignored in a project's file`).
			Fixf("move it to your global %s", ConfigName))
	}
	return warnings
}
