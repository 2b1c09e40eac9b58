package filetree

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pirules/internal/diag"
	"pirules/internal/glob"
)

func TestFind(t *testing.T) {
	root := t.TempDir()
	const files = "a.md api/src/b.ts app/[id]/c.tsx cafe\u0301/d node_modules/e/f.js sub/.git sub/g.py"
	for name := range strings.FieldsSeq(files) {
		os.MkdirAll(filepath.Join(root, filepath.Dir(name)), 0o755)
		os.WriteFile(filepath.Join(root, name), nil, 0o644)
	}
	tree := Walk(root)
	for _, c := range []struct {
		prefix, globs string
		want          bool
	}{
		{"", "**, /*.md, *.ts, src, api/*, api/**/*.{js,ts}, app/[id]/**, café/*, node_modules/**", true},
		{"", "/*.ts, src/**, api/*.ts, *.js, *.py, app/[slug]/**", false},
		{"api/", "src/**, *.ts", true},
		{"api/", "api/**, *.md", false},
	} {
		list, _ := glob.Parse(diag.Position{}, c.globs)
		for _, g := range list {
			_, found := tree.Find(g, c.prefix)
			if found != c.want {
				t.Errorf("%s below %q: want %v", g.Text, c.prefix, c.want)
			}
		}
	}
}
