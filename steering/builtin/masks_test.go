package builtin

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"pirules/internal/toolcall"
)

// The secrets are made up. testdata/cases/masks.jsonl has the kinds of value.

func TestWhichFilesAreMasked(t *testing.T) {
	p := projectWith(t, map[string]string{
		".env":                  "\ufeffA_TOKEN = \"a1B2c3D4e5\" \r\nB_TOKEN=a1B2c3D4e5-longer\t# set\r\n",
		"apps/api/.env.local":   "KEY=\"-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0B\n-----END PRIVATE KEY-----\"\nC_TOKEN=c1B2c3D4e5",
		"worker/.dev.vars":      `D="-----BEGIN PRIVATE KEY-----\nAQEFAASCBKcwggSjAgEAAoIB9\n-----END PRIVATE KEY-----\n"`,
		"a/b/c/.env":            "H_TOKEN=h1B2c3D4e5",
		"a/b/c/d/.env":          "I_TOKEN=i1B2c3D4e5",
		"web/.env.example":      "E_TOKEN=e1B2c3D4e5",
		"node_modules/a/.env":   "F_TOKEN=f1B2c3D4e5",
		"testdata/project/.env": "G_TOKEN=g1B2c3D4e5",
	})
	masks := FindMasks(p, nil)
	want := map[string]string{
		"a1B2c3D4e5": "[masked:A_TOKEN]", "a1B2c3D4e5-longer": "[masked:B_TOKEN]", "c1B2c3D4e5": "[masked:C_TOKEN]",
		"MIIEvQIBADANBgkqhkiG9w0B": "[masked:KEY]", "AQEFAASCBKcwggSjAgEAAoIB9": "[masked:D]",
		"h1B2c3D4e5": "[masked:H_TOKEN]",
	}
	if !maps.Equal(masks.Marks, want) {
		t.Errorf("got %v", masks.Marks)
	}
	if got := masks.Apply("a1B2c3D4e5-longer, a1B2c3D4e5"); got != "[masked:B_TOKEN], [masked:A_TOKEN]" {
		t.Errorf("masked as %s", got)
	}
	if stamp, isWatched := masks.Files[filepath.Join(p.Root, "web", ".env")]; !isWatched || stamp != "" {
		t.Errorf("the .env that a template leads to is not awaited: %v", masks.Files)
	}
}

func TestAMarkIsNotWritten(t *testing.T) {
	p := projectWith(t, map[string]string{"guide.md": "It reads [masked:API_KEY]."})
	expectVerdicts(t, p, ProtectSecrets, verdicts{
		Stops: []string{
			"echo 'API_KEY=[masked:API_KEY]' >> .env",
			"cat > a.js <<'EOF'\nkey = '[masked:API_KEY]'\nEOF",
			"echo '[masked:API_KEY] [masked:DB_PASS]' > guide.md",
		},
		Passes: []string{"grep -F '[masked:API_KEY]' a.js", "echo '[masked: all]' > a.md", "echo '[masked:API_KEY]' >> guide.md"},
	})
	path := filepath.Join(p.Root, "a.js")
	edit := toolcall.OfFile(toolcall.Edit, path)
	edit.Changes = []toolcall.Change{{Path: path, Old: "key", New: "[masked:API_KEY]"}}
	if got := objectors(p, edit); !slices.Contains(got, ProtectSecrets) {
		t.Errorf("the edit is stopped by %v", got)
	}
}
