package shell

// Flags have their long names in both lists, so that a caller need not know which program it has.
const (
	sharedGrepOptions Options = "e|regexp= f|file= m|max-count= A|after-context= B|before-context= C|context= " +
		"l|name-only|files-with-matches c|count q|silent|quiet o|only-matching v|invert-match i|ignore-case " +
		"F|fixed-strings n|line-number"
	grepOptions = "~ " + sharedGrepOptions + " L|files-without-match r|R|recursive d|directories= Z|null " +
		"include= exclude= exclude-dir= exclude-from= max-depth="
	ripgrepOptions = sharedGrepOptions + " g|iglob|glob= t|type= T|type-not= r|replace= 0|null j|threads= " +
		"M|max-columns= d|max-depth= E|encoding= sort= color= ignore-file="
)

// Grep is a search through text: by grep and its variants, rg, ag, ack or git grep.
type Grep struct {
	// Parsed has each option under its long name, such as "files-with-matches" for -l and --name-only.
	Parsed
	Patterns  []Word // what it looks for, unless the option "file" holds that
	Files     []Word // the files and folders that it is told to look in
	Dir       Word   // where it runs
	Recursive bool   // it is told to look below folders, or always does
}

// Grep reads the command as a search. It returns nil for any other.
func (c *Command) Grep() *Grep {
	grep := &Grep{Dir: c.Dir}
	switch c.Name() {
	case "grep", "egrep", "fgrep", "zgrep":
		grep.Parsed = grepOptions.Parse(c.Args[1:])
	case "rg", "ag", "ack":
		grep.Parsed, grep.Recursive = ripgrepOptions.Parse(c.Args[1:]), true
	default:
		git := c.Git()
		if git == nil || git.Name != "grep" {
			return nil
		}
		grep.Parsed, grep.Dir = grepOptions.Parse(git.Args), git.Dir
	}
	grep.Recursive = grep.Recursive || grep.Has("recursive")
	grep.Patterns, grep.Files = grep.Values("regexp"), grep.Operands
	if len(grep.Operands) > 0 && !grep.Has("regexp", "file", "files") {
		grep.Patterns, grep.Files = grep.Operands[:1], grep.Operands[1:]
	}
	return grep
}

// followGrep notes the files that a search reads.
func (p program) followGrep() {
	grep := p.Grep()
	if !grep.Has("help", "version") {
		p.touchAll(grep.Values("file"), Reads, false)
		p.touchAll(grep.Files, Reads, grep.Recursive)
	}
}
