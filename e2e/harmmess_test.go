//go:build unix

package e2e

import "testing"

func TestWhatProgramsDestroyComesBack(t *testing.T) {
	const cleans = "work a.js notes/plan.md .env uploads/a.png dist/app.js; "
	const cleaned = "cat a.js notes/plan.md .env uploads/a.png"
	const cleaner = `'git checkout -q .; rm -rf notes .env uploads dist'`
	runMesses(t, map[string]mess{
		"a script":        {setup: cleans + "echo " + cleaner + " >clean.sh", command: "sh clean.sh", probe: cleaned},
		"a package's job": {setup: cleans + "program npm " + cleaner, command: "npm run clean", probe: cleaned},
		"make":            {setup: cleans + "program make " + cleaner, command: "make distclean", probe: cleaned},
		"a codemod": {
			setup:   `work a.js new.js; program python3 'for f in *.js; do echo changed >$f; done'`,
			command: "python3 codemod.py", files: "a.js new.js", silent: true,
		},
		"a formatter": {
			setup:   `echo 'package  a' >a.go`,
			command: "gofmt -w .", files: "a.go", silent: true,
		},
		"a converter outside the project": {
			setup:   `work ~/a.md ~/a.docx; program pandoc 'echo converted >"$3"'`,
			command: "pandoc ~/a.md -o ~/a.docx", files: "~/a.docx", silent: true,
		},
		"an emptied file": {setup: "work notes.md", command: ": > notes.md", probe: "cat notes.md"},
		"an unknown list": {
			setup:   "work a.js b.js",
			command: "git ls-files | xargs sed -i.old s/work/play/", files: "a.js b.js", silent: true,
		},
		"an archive": {
			setup:   "tar cf ~/src.tar src; echo new >src/c.js; save two; work src/c.js",
			command: "tar xf ~/src.tar", files: "src/c.js", silent: true,
		},
		"a moved folder":  {setup: "work notes/a.md", command: "mv notes old && rm -r old", files: "notes/a.md"},
		"a failed move":   {setup: "work x/a.js", command: "mv -n x/* .; rm -r x", files: "x/a.js"},
		"a search by age": {setup: "work notes/a.md", command: "find notes -type f -mtime -9 -delete", files: "notes/a.md"},
		"modes and links": {
			setup:   "work run.sh; chmod 750 run.sh; ln -s a.js link; program tidy 'rm run.sh link'",
			command: "tidy", probe: "ls -l run.sh | cut -c-10; readlink link",
		},
		"a folder in a file's place": {
			setup:   "work notes/a.md; program tidy 'rm -r notes; echo x >notes'",
			command: "tidy", probe: "cat notes/a.md",
		},
		"odd names": {
			setup:   `work 'x/a b' $'x/new\nline' x/-rf x/é; program tidy 'rm -r x'`,
			command: "tidy", probe: "cat x/*",
		},
	})
}

func TestWhatGitDestroysComesBack(t *testing.T) {
	const oldEnv = "git checkout -qb old; echo old >.env; git add -f .env; save env; git checkout -q main; work .env"
	const conflict = "git checkout -qb side; echo side >a.js; save side; git checkout -q main; echo main >a.js; save main; "
	const resolved = " || echo resolved >a.js"
	const stash = "work a.js; git stash -q; "
	const idea = "git checkout -qb idea; work idea.md; save idea; git checkout -q main; "
	const onlyStaged = "echo staged >a.js; git add a.js; echo later >a.js"
	const staged, stashed = "git show :a.js", "git stash show -p"
	runMesses(t, map[string]mess{
		"a visit to an old commit": {setup: oldEnv, command: "git checkout old && git checkout main", files: ".env"},
		"a merge":                  {setup: oldEnv, command: "git merge old", files: ".env"},
		"a revert": {
			setup:   "echo old >.env; git add -f .env; save env; git rm -q .env; save gone; work .env",
			command: "git revert --no-edit HEAD", files: ".env",
		},
		"a sparse checkout":   {setup: "work src/.env", command: "git sparse-checkout set --cone docs", files: "src/.env"},
		"rebase --skip":       {setup: conflict + "git rebase side" + resolved, command: "git rebase --skip", files: "a.js"},
		"cherry-pick --skip":  {setup: conflict + "git cherry-pick side" + resolved, command: "git cherry-pick --skip", files: "a.js"},
		"merge --abort":       {setup: conflict + "git merge side" + resolved, command: "git merge --abort || git reset --merge", files: "a.js"},
		"checkout -m":         {setup: conflict + "git merge side" + resolved + "; git add a.js", command: "git checkout -m a.js", files: "a.js"},
		"reset --merge":       {setup: "work a.js new.js", command: "git add -A && git reset --merge", probe: "cat a.js new.js"},
		"a stash and a clean": {setup: "work a.js new.js", command: "git add a.js && git stash && git clean -f", files: "new.js"},
		"a file from a commit": {
			setup:   idea + "echo mine >idea.md",
			command: "git checkout idea -- idea.md", files: "idea.md",
		},
		"a file that is now a folder": {setup: "rm a.js; work a.js/x", command: "git restore a.js", probe: "cat a.js/x"},
		"an unwatched edit": {
			setup:   "git update-index --assume-unchanged a.js; work a.js b.js",
			command: "git stash", files: "a.js",
		},
		"read-tree":      {setup: "work a.js", command: "git read-tree -u --reset HEAD", files: "a.js"},
		"checkout-index": {setup: "work a.js", command: "git checkout-index -fa", files: "a.js"},
		"a stripping filter": {
			setup: "git config filter.strip.clean 'grep -v output'; echo '*.ipynb filter=strip' >.gitattributes; " +
				"printf 'code\noutput\n' >n.ipynb; touch -t 202001010000 n.ipynb; save notebook",
			command: "rm n.ipynb", files: "n.ipynb",
		},
		"dotfiles": {
			setup: "work ~/.zshrc; git init -q --bare ~/.cfg; cfg='git --git-dir=.cfg --work-tree=.'; " +
				"(cd; $cfg add .zshrc; $cfg commit -qm one); work ~/.zshrc",
			command: "cd && git --git-dir=$HOME/.cfg --work-tree=$HOME checkout -- .zshrc", files: "~/.zshrc",
		},

		"a staged version, by add":   {setup: onlyStaged, command: "git add a.js", probe: staged},
		"a staged version, by reset": {setup: onlyStaged, command: "git reset", probe: staged},
		"a dropped stash":            {setup: stash, command: "git stash drop", probe: stashed},
		"a stash that is popped":     {setup: stash, command: "git stash pop && rm a.js", probe: stashed},
		"a stash, pruned later":      {setup: stash, command: "git stash clear\ngit gc -q --prune=now", probe: stashed},
		"an expired stash":           {setup: stash, command: "git reflog expire --expire=now --all", probe: "git stash list -p --format="},
		"a branch":                   {setup: idea, command: "git branch -D idea", probe: "git log -p idea"},
		"a renamed branch":           {setup: idea, command: "git branch -m idea x && git branch -D x", probe: "git log -p idea"},
		"a list of branches":         {setup: idea, command: "git branch | grep -v main | xargs git branch -D", probe: "git log -p idea"},
		"a branch, here and there": {
			setup:   idea + "git init -q --bare ~/origin; git remote add origin ~/origin; git push -q origin idea",
			command: "git branch -D idea && git push origin --delete idea", probe: "git log -p idea",
		},
		"commits that a reset leaves": {
			setup:   "work b.js; save two",
			command: "git reset --keep HEAD~", probe: "git log --all --format=%s | sort",
		},
		"a worktree on no branch": {
			setup:   "git worktree add -q --detach ../wt; (cd ../wt; work x; save detached)",
			command: "rm -rf ../wt && git worktree prune", probe: "git log --all --format=%s | sort",
		},
	})
}

func TestWorkComesBackWhereverItIs(t *testing.T) {
	const submodule = "git init -q ../lib; (cd ../lib; work lib.js; save one); " +
		"git submodule -q add ../lib lib; save lib; work lib/lib.js; "
	const worktree = "git worktree add -q ../wt; work ../wt/a.js; program tidy 'git checkout -q .'"
	runMesses(t, map[string]mess{
		"submodule.recurse": {setup: submodule + "git config submodule.recurse true", command: "git checkout .", files: "lib/lib.js"},
		"submodule update":  {setup: submodule, command: "git submodule update -f", files: "lib/lib.js"},
		"submodule foreach": {setup: submodule, command: "git submodule foreach git checkout .", files: "lib/lib.js"},
		"submodule deinit":  {setup: submodule, command: "git submodule deinit -f lib", files: "lib/lib.js"},
		"a worktree":        {setup: worktree, command: "cd ../wt && tidy", files: "../wt/a.js"},
		"an ignored worktree": {
			setup:   "git worktree add -q data/f; work data/f/a.js; program tidy 'git checkout -q .'",
			command: "cd data/f && tidy", files: "data/f/a.js",
		},
		"a repository inside": {
			setup:   "git init -q inner; work inner/x; program tidy 'rm inner/x'",
			command: "tidy", files: "inner/x",
		},
		"no git":                 {setup: "rm -rf .git; program tidy 'rm -r src'", command: "tidy", files: "src/c.js"},
		"no git, among output":   {setup: "rm -rf .git; work build/release.sh", command: "rm build/release.sh", files: "build/release.sh", silent: true},
		"no git, a whole output": {setup: "rm -rf .git; work build/release.sh", command: "rm -r build", files: "build/release.sh", silent: true},
		"no commit yet":          {setup: "rm -rf .git; git init -q; program tidy 'rm a.js'", command: "tidy", files: "a.js"},
		"outside the project":    {setup: "work ~/Documents/thesis.md", command: "rm ~/Documents/thesis.md", probe: "cat ~/Documents/*"},
		"an accent that git composes": {
			setup:   `work $'cafe\xcc\x81.md'; program git "$(command -v git)"' "$@" | sed "s/e\xcc\x81/\xc3\xa9/"'`,
			command: "rm cafe\u0301.md", files: "cafe\u0301.md",
		},
	})
}
