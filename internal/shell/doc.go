// Package shell works out what a command line would do, without running anything: which commands it
// would run, and which files they would read, change or remove.
//
// [Read] follows the line as bash would. It tracks variables, the working folder, functions and loops, and
// looks through programs that run other programs, such as sudo, xargs, ssh and "sh -c". It reads
// PowerShell and cmd only as far as their simple commands.
//
// # What the reader cannot know
//
// Some things are known only once the line runs: what a program prints, or which branch of an "if" is
// taken. The reader never guesses at those.
//
// Every branch is followed, and its commands are reported as [Command.Conditional]. After the branches, a
// variable is known only if they agree on its value.
//
// Text is held in a [Word], of which any part may be unknown. In "build/$(date).log" the folder and the
// extension are known, and the middle is not. A caller has to say what it needs: [Word.Literal] gives the
// text only if all of it is certain, and [Word.String] shows "…" for the rest. The reader tells apart:
//
//   - output of a program, of which nothing is known;
//   - a variable that nothing sets, which expands to nothing (see [Word.WithoutUnset]);
//   - a wildcard, which the disk can answer (see [Word.Expand]);
//   - a file that find has selected, which the disk can answer too (see [Selection]);
//   - a path made by mktemp, which holds nothing older than the call (see [Word.IsFresh]);
//   - a value of the environment, which may be a secret, and is known only in paths (see [Word.Reveal]).
//
// Loops, functions and braces can multiply a short line, so reading has a budget. When that is spent, or
// another limit is reached, [Read] returns an [Error] with Limit set. The caller must then refuse the line,
// since the rest of it has not been seen.
//
// # How the code is laid out
//
// script.go, command.go, file.go and word.go hold what callers see. A reading has these parts, of which each
// knows only those that come before it:
//
//   - budget: how much work is left, and the end of a reading that has none;
//   - variables: the shell's variables and its working folder;
//   - disk: the files as the call has left them, and the list of those that it names;
//   - program: which files one command uses and what it prints, mostly by the table in fileprograms.go;
//   - reader: the grammar of bash (statements.go), its words (expand.go), and the commands that run others
//     (call.go, and the table in wrappers.go).
//
// The reader hands PowerShell and cmd to a windowsShell, and find's expression to package find.
package shell
