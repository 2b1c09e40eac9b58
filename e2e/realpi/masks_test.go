//go:build realpi

package realpi

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// All of these are made up.
const (
	fileSecret = "zq7Kx2mPv9Lr4Tn8Wb3d"
	envSecret  = "hJ4s9Qw2Ez7Rc5Vy1Ua6"
	showScript = ". ./.env\necho \"key $SHOP_API_KEY on $PORT as $DB_PASSWORD\"\n"
)

func maskWorld(t *testing.T, s script, given files) *world {
	w := newWorld(t, s, files{
		".env":       "PORT=3000\nDB_PASSWORD=postgres\nSHOP_API_KEY=" + fileSecret + "\n",
		".gitignore": ".env\n",
		"show.sh":    showScript,
	})
	w.write(given)
	w.env = append(w.env, "SHOP_TOKEN="+envSecret)
	return w
}

// keepsSecret checks all that the provider has got, the session files, and pirules' state and logs.
func (w *world) keepsSecret(secret string) {
	w.Helper()
	for _, request := range w.received() {
		w.equal(request.count(secret), 0)
	}
	w.must(filepath.WalkDir(w.path("~/.pi"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text, _ := os.ReadFile(path)
			w.lacks(path+"\n"+string(text), secret)
		}
		return err
	}))
}

func TestSecretsAreMaskedInResults(t *testing.T) {
	w := maskWorld(t, replies(
		do(bash("sh show.sh")),
		do(bash("bash -x show.sh; exit 1")),
		do(bash("env | grep SHOP")),
		do(read("config.js")),
		do(write("config.js", "key = '[masked:SHOP_API_KEY]'; more")),
		do(bash("seq 5000; sh show.sh")), // Pi repeats a long output in the result's details
		do(codemode(`return JSON.stringify(await tools.bash({command: "sh show.sh"})).toUpperCase()`)),
		say("done"),
	), files{"config.js": "key = '" + fileSecret + "'"})
	w.print("--tools", "read,write,bash,codemode", "go")
	got := w.requests(8)
	w.has(got[1].lastResult(), "key [masked:SHOP_API_KEY] on 3000 as postgres")
	w.has(got[2].lastResult(), "+ SHOP_API_KEY=[masked:SHOP_API_KEY]")
	w.has(got[3].lastResult(), "SHOP_TOKEN=[masked:SHOP_TOKEN]")
	w.has(got[4].lastResult(), "key = '[masked:SHOP_API_KEY]'")
	w.has(got[5].lastResult(), "Blocked by protect-secrets", "stands for a secret")
	w.has(got[7].lastResult(), "KEY [MASKED:SHOP_API_KEY]")
	w.equal(w.file("config.js"), "key = '"+fileSecret+"'")
	w.keepsSecret(fileSecret)
	w.keepsSecret(envSecret)
}

func TestASecretIsMaskedInTheCallThatWritesIt(t *testing.T) {
	const pulled = "Nf8Gt3Yk6Bs1Xd9Mh2Cq"
	w := maskWorld(t, replies(do(bash("sh pull.sh; sh show.sh; cat ~/old")), say("done")), files{
		"pull.sh": "echo SHOP_API_KEY=$(cat ~/new) > .env", "~/new": pulled, "~/old": fileSecret,
	})
	w.print("go")
	w.counts("[masked:SHOP_API_KEY]", 0, 2)
	w.keepsSecret(pulled)
	w.keepsSecret(fileSecret)
}

func TestMaskingEndsWithItsGuard(t *testing.T) {
	show := do(bash("sh show.sh"))
	w := maskWorld(t, replies(show, say("done"), show, say("done"), show, say("done"), show, say("done")), nil)
	s := w.start()
	s.prompt("go")
	s.slash("/guards off protect-secrets")
	s.prompt("go")
	s.slash("/guards on protect-secrets")
	s.prompt("go")
	w.write(files{"steering.json": `{"disable": ["protect-secrets"]}`})
	s.prompt("go")
	w.counts(fileSecret, 0, 0, 0, 1, 1, 1, 1, 2)
}
