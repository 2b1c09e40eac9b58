package shell

import (
	"cmp"
	"path"
	"strings"

	"pirules/internal/paths"
)

// Use is what a command does to a file.
type Use int

// The uses of a file.
const (
	Reads   Use = iota + 1 // its text is shown or searched
	Copies                 // its text is taken without being shown
	Writes                 // its text is replaced or added to
	Alters                 // its mode or version changes
	Removes                // it is deleted or moved away, with all that is below it
)

// File is a file that a command line names as one to read or change.
type File struct {
	Path Word // absolute, with slashes
	Use  Use
	// Command is the one that uses the file. It is nil for a redirection that stands alone.
	Command *Command
	// Step orders the file among the commands: it is used after each command with a lower Step has ended.
	// A file of a pipeline has the Step of the pipeline's first command.
	Step int
}

// fileProgram describes what a program does with its operands.
type fileProgram struct {
	names    string
	options  Options
	use      Use    // for the operands; none when they are not files
	leading  int    // operands that come before the files: a pattern, a script or a mode
	instead  string // options that take the place of the leading operands
	inPlace  string // options with which it writes the files
	reads    string // options whose value is a file that it reads
	writes   string // options whose value is a file that it writes
	existing bool   // an operand is a file only if it exists, since others are filters and values
	target   bool   // it writes its last operand, or into it
}

// Programs implements Row.
func (p fileProgram) Programs() string { return p.names }

var filePrograms = []fileProgram{
	{names: "cat tac less more bat batcat nl wc strings xxd od hexdump base64 rev zcat comm paste cmp view", use: Reads},
	{names: "head tail", use: Reads, options: "~ n|lines= c|bytes= s|sleep-interval= pid="},
	{names: "cut uniq column fold", use: Reads, options: "d|delimiter= f|fields= b|bytes="},
	{names: "sort", use: Reads, writes: "output", options: "~ k|key= t|field-separator= o|output= S|buffer-size="},
	{names: "diff colordiff", use: Reads, options: "U= C= x|exclude= I|ignore-matching-lines= label="},
	{
		names: "grep egrep fgrep zgrep", use: Reads, leading: 1, instead: "regexp file", reads: "file",
		options: "~ e|regexp= f|file= m|max-count= A|after-context= B|before-context= C|context= d|directories= " +
			"include= exclude= exclude-dir= exclude-from=",
	},
	{
		names: "rg ag ack", use: Reads, leading: 1, instead: "regexp file files", reads: "file",
		options: "e|regexp= f|file= m|max-count= A|after-context= B|before-context= C|context= g|glob= iglob= t|type= " +
			"T|type-not= r|replace= j|threads= M|max-columns= d|max-depth= E|encoding= sort= color= ignore-file=",
	},
	{
		names: "sed gsed", use: Reads, leading: 1, instead: "expression file", inPlace: "in-place", reads: "file",
		options: "~ e|expression= f|file= i|in-place=? l|line-length=",
	},
	{
		names: "awk gawk mawk", use: Reads, leading: 1, instead: "file", inPlace: "include", reads: "file",
		options: "F= v= f|file= i|include=",
	},
	{names: "perl ruby", use: Copies, leading: 1, instead: "e E", inPlace: "i", options: "e= E= i=? I= M=? m=? r="},
	{
		names: "jq yq", use: Reads, existing: true, leading: 1, instead: "from-file", inPlace: "inplace", reads: "from-file",
		options: "f|from-file= i|inplace arg= argjson= indent=",
	},
	{names: "sd", use: Writes, leading: 2, options: "f|flags="},
	{names: "tee sponge", use: Writes},
	{names: "touch truncate", use: Writes, options: "d|date= r|reference= t= s|size="},
	{
		names: "cp scp rsync install ln", use: Copies, target: true,
		options: "~ t|target-directory= T|no-target-directory S|suffix= m|mode= e|rsh= exclude= include=",
	},
	{names: "mv", use: Removes, target: true, options: "~ t|target-directory= T|no-target-directory S|suffix="},
	{names: "rm unlink shred trash", use: Removes},
	{names: "chmod chown chgrp chattr", use: Alters},
	{names: "curl", writes: "output", reads: "upload-file", options: "o|output= T|upload-file= H|header= d|data= X|request="},
	{names: "openssl", reads: "in key inkey", writes: "out keyout", options: "- in= key= inkey= out= keyout="},
	{names: "wget", writes: "output-document", options: "O|output-document="},
}

func (r *reader) touch(word string, use Use, f frame) {
	if f.remote || word == "" || word == "-" || strings.HasPrefix(word, "/dev/") {
		return
	}
	file := File{Path: Word{resolve(r.dir(), word)}, Use: use, Command: f.command, Step: f.step}
	if file.Step == none {
		file.Step = len(r.script.Commands) // a redirection, of the command that comes next
	}
	if use == Writes || use == Removes {
		delete(r.written, file.Path.text)
	}
	if r.spend(len(file.Path.text)) {
		r.script.Files = append(r.script.Files, file)
	}
}

// touchOperands notes the files that the command just emitted names.
func (r *reader) touchOperands(name string, args []string, f frame) {
	switch name {
	case "git":
		r.followGit(r.script.Commands[f.after].Git(), f)
	case "patch":
		r.touch(cmp.Or(Options("p= i= d= o=").Parse(asWordList(args)).Operand(0).text, unknown), Writes, f)
	case "mkdir":
		for _, dir := range asTextList(Options("m=").Parse(asWordList(args)).Operands) {
			r.remember(resolve(r.dir(), dir)+"/", "")
		}
	case "dd":
		for _, arg := range args {
			if key, file, _ := strings.Cut(arg, "="); key == "if" {
				r.touch(file, Reads, f)
			} else if key == "of" {
				r.touch(file, Writes, f)
			}
		}
	}
	for _, program := range r.filePrograms.Find(filePrograms, name) {
		r.touchParsed(program, program.options.Parse(asWordList(args)), f)
	}
}

func (r *reader) touchParsed(program *fileProgram, parsed Parsed, f frame) {
	if parsed.Has("help", "version", "dry-run") {
		return
	}
	for _, file := range asTextList(parsed.Values(strings.Fields(program.reads)...)) {
		r.touch(file, Reads, f)
	}
	for _, file := range asTextList(parsed.Values(strings.Fields(program.writes)...)) {
		r.touch(file, Writes, f)
	}
	files, use := asTextList(parsed.Operands), program.use
	if parsed.Has(strings.Fields(program.inPlace)...) {
		use = Writes
		if len(files) > 0 && files[0] == "" {
			files = files[1:] // BSD's sed -i ''
		}
	}
	if !parsed.Has(strings.Fields(program.instead)...) {
		files = files[min(program.leading, len(files)):]
	}
	if program.target {
		files = r.touchTargets(parsed, f)
	}
	for _, file := range files {
		if use != 0 && (!program.existing || paths.Exists(resolve(r.dir(), file))) {
			r.touch(file, use, f)
		}
	}
}

// touchTargets notes what cp or mv writes, and returns its sources.
func (r *reader) touchTargets(parsed Parsed, f frame) []string {
	sources, targets := asTextList(parsed.Operands), asTextList(parsed.Values("target-directory"))
	intoFolder := len(targets) > 0
	if !intoFolder {
		if len(sources) < 2 {
			return nil
		}
		sources, targets = sources[:len(sources)-1], sources[len(sources)-1:]
		target := resolve(r.dir(), targets[0])
		_, made := r.written[target+"/"]
		intoFolder = !parsed.Has("no-target-directory") && (len(sources) > 1 || strings.HasSuffix(targets[0], "/") || made || paths.IsDir(target))
	}
	for _, source := range sources {
		if intoFolder {
			r.touch(targets[0]+"/"+path.Base(source), Writes, f)
		} else {
			r.touch(targets[0], Writes, f)
		}
	}
	return sources
}
