package shell

// filePrograms are the programs that read, change or remove the files that they are given.
// Those that copy are in copies.go.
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
	{
		names:   names{"sort"},
		options: "~ k|key= t|field-separator= o|output= S|buffer-size=",
		use:     Reads,
		writes:  names{"output"},
	},
	{
		names:     names{"diff", "colordiff"},
		options:   "U= C= x|exclude= I|ignore-matching-lines= label=",
		use:       Reads,
		recursive: names{"r", "recursive"},
	},

	// Programs that show text, or with an option write it back.
	{
		names:     names{"sed", "gsed"},
		options:   "~ e|expression= f|file= i|in-place=? l|line-length=",
		use:       Reads,
		leading:   1,
		instead:   names{"expression", "file"},
		inPlace:   names{"in-place"},
		reads:     names{"file"},
		sedScript: true,
	},
	{
		names:   names{"awk", "gawk", "mawk"},
		options: "F= v= f|file= i|include=",
		use:     Reads,
		leading: 1,
		instead: names{"file"},
		inPlace: names{"include"},
		reads:   names{"file"},
	},
	{
		names:     names{"perl", "ruby"},
		options:   "e= E= i=? I= M=? m=? r=",
		use:       Copies,
		leading:   1,
		instead:   names{"e", "E"},
		inPlace:   names{"i"},
		sedScript: true,
	},
	{
		names:    names{"jq", "yq"},
		options:  "f|from-file= i|inplace arg= argjson= indent=",
		use:      Reads,
		leading:  1,
		instead:  names{"from-file"},
		inPlace:  names{"inplace"},
		reads:    names{"from-file"},
		existing: true,
	},

	// Programs that change files.
	{names: names{"sd"}, use: Overwrites, leading: 2, options: "f|flags= p|preview|dry-run"},
	{names: names{"ed", "ex"}, use: Overwrites, options: "p|prompt= c= u="},
	{names: names{"truncate"}, use: Overwrites, options: "r|reference= s|size="},
	{names: names{"touch"}, use: Appends, options: "d|date= r|reference= t="},
	{names: names{"chmod", "chown", "chgrp", "chattr"}, use: Alters, recursive: names{"R", "recursive"}},

	// Programs that take files away.
	{
		names:     names{"rm", "grm"},
		options:   "~ r|R|recursive f|force help version",
		use:       Removes,
		recursive: names{"recursive"},
	},
	{names: names{"unlink"}, use: Removes},
	{names: names{"shred", "gshred"}, use: Removes, options: "n|iterations= s|size= random-source="},
	{names: names{"rimraf", "del-cli"}, use: Removes, recursive: names{always}, globs: true},
	{names: names{"trash", "trash-put"}, use: Moves, recursive: names{always}},
	{names: names{"gio"}, verbs: names{"trash"}, use: Moves, recursive: names{always}},

	// Programs that pack, send or fetch files.
	{names: names{"zip"}, use: Copies, leading: 1, options: "x= P=", recursive: names{"r"}},
	{names: names{"7z", "7za", "7zz"}, verbs: names{"a", "u"}, use: Copies, leading: 1, recursive: names{always}},
	{
		names: names{"curl"},
		options: "o|output= T|upload-file= H|header= d|data= data-binary= data-urlencode= json= F|form= X|request= " +
			"u|user= A= b= c= e= m= w= x=",
		reads:   names{"upload-file"},
		writes:  names{"output"},
		uploads: names{"data", "data-binary", "data-urlencode", "json", "form", "header"},
	},
	{
		names:   names{"wget"},
		options: "O|output-document= post-file= body-file=",
		reads:   names{"post-file", "body-file"},
		writes:  names{"output-document"},
	},
	{
		names:   names{"openssl"},
		options: "- in= key= inkey= out= keyout=",
		reads:   names{"in", "key", "inkey"},
		writes:  names{"out", "keyout"},
	},
}

// formatters are the programs that rewrite source files in place. Those that are run alike share a row.
var formatters = []fileProgram{
	// Programs that write only with an option.
	{
		names: names{
			"prettier", "eslint", "oxlint", "stylelint", "standard", "xo", "markdownlint", "markdownlint-cli2",
		},
		options: "w|write c|config= ignore-path= plugin= parser= log-level= print-width= tab-width= trailing-comma= " +
			"end-of-line= cache-location= ext= rule= f|format= o|output-file= max-warnings= ignore-pattern=",
		formats: names{"write", "fix"},
	},
	{
		names:   names{"gofmt", "gofumpt", "goimports", "golines", "shfmt"},
		options: "- w|write r= local= i= ln= m=",
		formats: names{"write"},
	},
	{names: names{"clang-format", "yapf", "autopep8"}, options: "- i|in-place style=", formats: names{"in-place"}},
	{
		names:   names{"rubocop", "standardrb"},
		options: "c|config= only= except=",
		formats: names{"a", "A", "autocorrect", "autocorrect-all", "auto-correct", "fix"},
	},
	{names: names{"ktlint"}, formats: names{"F", "format"}},
	// Programs that write unless they are told to check.
	{
		names:   names{"black", "isort", "rustfmt", "stylua", "swiftformat", "oxfmt", "pint"},
		options: formatterOptions,
		formats: names{always},
		checks:  names{"check", "check-only", "diff", "lint", "test"},
	},
	{
		names: names{
			"deno", "dprint", "go", "terraform", "tofu", "zig", "taplo", "golangci-lint", "ruff", "dart", "mix",
			"dotnet", "cargo", "php-cs-fixer",
		},
		verbs:   names{"fmt", "format", "fix"},
		options: "- " + formatterOptions,
		formats: names{always},
		checks:  names{"check", "diff", "n", "check-formatted", "verify-no-changes"},
	},
	// Subcommands that write only with an option.
	{
		names:   names{"biome", "golangci-lint", "ruff", "cargo"},
		verbs:   names{"format", "check", "lint", "run", "clippy"},
		options: formatterOptions,
		formats: names{"write", "fix", "fix-only", "apply", "apply-unsafe"},
		checks:  names{"diff"},
	},
}

const formatterOptions Options = "c|config= config-path= l|line-length= t|target-version= profile= edition= " +
	"exclude= include= select= ignore= extend-select= output-format= p|package= manifest-path= rules= timeout= " +
	"max-diagnostics= diagnostic-level= reporter="
