package shell

// fileProgram describes what a program does with its operands.
//
// Options that do alike are reported by one name, whatever each program calls them:
//
//	recursive   it goes below folders
//	in-place    it overwrites the files
//	append      it adds to them instead
//	expression  the value takes the place of the leading operand
//	file        the value is a file that it reads, in the place of any leading operand
//	output      the value is a file that it overwrites
//	data        the value names a file that it sends, after an "@"
//	dry-run     it changes nothing
type fileProgram struct {
	names   names
	verbs   names // the subcommands that the row describes, if the program has any
	options Options
	use     Use // for the operands; none when they are not files
	leading int // how many operands come before the files: a pattern, a script or a mode

	recursive bool // it goes below folders whatever the options
	optIn     bool // it changes files only with the option "in-place"
	copies    bool // it writes its last operand, or into it, from the others: see copies.go
	hosts     bool // an operand may be host:path
	existing  bool // an operand is a file only if it exists, since others are filters and values
	stdin     bool // it writes its input
	sedScript bool // its script may be a simple s///
	globs     bool // it expands the wildcards in a quoted operand itself
}

const copyOptions Options = "~ t|target-directory= T|no-target-directory S|suffix= b|backup=? help version "

const formatterOptions Options = "c|config= config-path= l|line-length= t|target-version= profile= edition= " +
	"exclude= include= select= ignore= extend-select= output-format= p|package= manifest-path= rules= timeout= " +
	"max-diagnostics= diagnostic-level= reporter= "

// filePrograms are the programs that read, change or remove the files that they are given. It is searched in order.
var filePrograms = []fileProgram{
	// Programs that show text.
	{
		names: names{
			"cat", "tac", "less", "more", "bat", "batcat", "nl", "wc", "strings", "xxd", "od", "hexdump", "base64",
			"rev", "zcat", "comm", "paste", "cmp", "view",
		},
		use: Reads,
	},
	{names: names{"head", "tail"}, use: Reads, options: "~ n|lines= c|bytes= s|sleep-interval= pid="},
	{names: names{"cut", "column", "fold"}, use: Reads, options: "d|delimiter= f|fields= b|bytes="},
	{names: names{"uniq"}, use: Reads, options: "f= s= w="},
	{names: names{"sort"}, use: Reads, options: "~ k|key= t|field-separator= o|output= S|buffer-size="},
	{
		names:   names{"diff", "colordiff"},
		options: "r|recursive U= C= x|exclude= I|ignore-matching-lines= label=",
		use:     Reads,
	},

	// Programs that show text, or with an option write it back.
	{
		names:     names{"sed", "gsed"},
		options:   "~ e|expression= f|file= i|in-place=? l|line-length=",
		use:       Reads,
		leading:   1,
		sedScript: true,
	},
	{
		names:     names{"perl", "ruby"},
		options:   "e|E|expression= i|in-place=? I= M=? m=? r=",
		use:       Copies,
		leading:   1,
		sedScript: true,
	},
	{names: names{"awk", "gawk", "mawk"}, use: Reads, leading: 1, options: "F= v= f|file= i|include|in-place="},
	{
		names:    names{"jq", "yq"},
		options:  "f|from-file|file= i|inplace|in-place arg= argjson= indent=",
		use:      Reads,
		leading:  1,
		existing: true,
	},

	// Programs that change files.
	{names: names{"sd"}, use: Overwrites, leading: 2, options: "f|flags= p|preview|dry-run"},
	{names: names{"ed", "ex"}, use: Overwrites, options: "p|prompt= c= u="},
	{names: names{"tee", "sponge"}, use: Overwrites, stdin: true, options: "~ a|append help version"},
	{names: names{"truncate"}, use: Overwrites, options: "r|reference= s|size="},
	{names: names{"touch"}, use: Appends, options: "d|date= r|reference= t="},
	{names: names{"chmod", "chown", "chgrp", "chattr"}, use: Alters, options: "R|recursive"},

	// Programs that copy.
	{names: names{"cp", "gcp"}, use: Copies, copies: true, options: copyOptions + "n|no-clobber r|R|a|archive|recursive"},
	{names: names{"mv", "gmv"}, use: Moves, copies: true, recursive: true, options: copyOptions + "n|no-clobber"},
	{names: names{"install"}, use: Copies, copies: true, options: copyOptions + "m|mode= o|owner= g|group= d|directory"},
	{
		names:   names{"ln"},
		options: copyOptions + "n|h|no-dereference f|force|in-place",
		use:     Copies,
		copies:  true,
		optIn:   true,
	},
	{names: names{"scp"}, use: Copies, copies: true, hosts: true, options: "r|recursive i= P= o= F= J= l= c= S="},
	{
		names: names{"rsync"},
		options: "r|a|archive|recursive n|list-only|dry-run b|backup e|rsh= f|filter= exclude= include= exclude-from= " +
			"include-from= files-from= chmod= chown= rsync-path= port= bwlimit= timeout= link-dest= backup-dir= " +
			"usermap= groupmap= contimeout= info= out-format= log-file= password-file= suffix= partial-dir= " +
			"T|temp-dir= copy-dest= compare-dest= max-delete= max-size= min-size= compress-level= modify-window= " +
			"B|block-size= M|remote-option= iconv= del|delete-before|delete-during|delete-delay|delete-after|delete",
		use:    Copies,
		copies: true,
		hosts:  true,
	},

	// Programs that take files away.
	{names: names{"rm", "grm"}, use: Removes, options: "~ r|R|recursive f|force help version"},
	{names: names{"unlink"}, use: Removes},
	{names: names{"shred", "gshred"}, use: Removes, options: "n|iterations= s|size= random-source="},
	{names: names{"rimraf", "del-cli"}, use: Removes, recursive: true, globs: true},
	{names: names{"trash", "trash-put"}, use: Moves, recursive: true},
	{names: names{"gio"}, verbs: names{"trash"}, use: Moves, recursive: true},

	// Programs that pack, send or fetch files.
	{names: names{"zip"}, use: Copies, leading: 1, options: "r|recursive x= P="},
	{names: names{"7z", "7za", "7zz"}, verbs: names{"a", "u"}, use: Copies, leading: 1, recursive: true},
	{
		names: names{"curl"},
		options: "o|output= T|upload-file|file= H|header|F|form|d|data-binary|data-urlencode|json|data= X|request= " +
			"u|user= A= b= c= e= m= w= x=",
	},
	{names: names{"wget"}, options: "O|output-document|output= post-file|body-file|file="},
	{names: names{"openssl"}, options: "- in|key|inkey|file= out|keyout|output="},

	// Formatters. Those that are run alike share a row.
	{
		names: names{"prettier", "eslint", "oxlint", "stylelint", "standard", "xo", "markdownlint", "markdownlint-cli2"},
		options: "w|write|fix|in-place c|config= ignore-path= plugin= parser= log-level= print-width= tab-width= ext= " +
			"trailing-comma= end-of-line= cache-location= rule= f|format= o|output-file= max-warnings= ignore-pattern=",
		use:   Edits,
		optIn: true,
	},
	{
		names:   names{"gofmt", "gofumpt", "goimports", "golines", "shfmt"},
		options: "- w|write|in-place r= local= i= ln= m=",
		use:     Edits,
		optIn:   true,
	},
	{names: names{"clang-format", "yapf", "autopep8"}, use: Edits, optIn: true, options: "- i|in-place style="},
	{
		names:   names{"rubocop", "standardrb"},
		options: "a|A|autocorrect|autocorrect-all|auto-correct|fix|in-place c|config= only= except=",
		use:     Edits,
		optIn:   true,
	},
	{names: names{"ktlint"}, use: Edits, optIn: true, options: "F|format|in-place"},
	{
		names:   names{"black", "isort", "rustfmt", "stylua", "swiftformat", "oxfmt", "pint"},
		options: formatterOptions + "check|check-only|diff|lint|test|dry-run",
		use:     Edits,
	},
	{
		names: names{
			"deno", "dprint", "go", "terraform", "tofu", "zig", "taplo", "golangci-lint", "ruff", "dart", "mix",
			"dotnet", "cargo", "php-cs-fixer",
		},
		verbs:   names{"fmt", "format", "fix"},
		options: "- " + formatterOptions + "n|check|diff|check-formatted|verify-no-changes|dry-run",
		use:     Edits,
	},
	{
		names:   names{"biome", "golangci-lint", "ruff", "cargo"},
		verbs:   names{"format", "check", "lint", "run", "clippy"},
		options: formatterOptions + "write|fix|fix-only|apply|apply-unsafe|in-place diff|dry-run",
		use:     Edits,
		optIn:   true,
	},
}
