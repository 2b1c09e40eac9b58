package rules

import (
	"cmp"
	"path/filepath"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/jsonc"
	"pirules/internal/paths"
	"pirules/internal/textfile"
	"pirules/rules/header"
)

// maxSkillDepth is how far below a skills folder a SKILL.md is looked for.
const maxSkillDepth = 6

// skill is one that was found without Pi's help.
type skill struct {
	path      string
	described bool // Pi ignores a skill that has no description
}

// skillToLoad returns the file of a skill that a rule names, or reports why the rule loads without it.
func (c *Catalog) skillToLoad(name header.Word) (path string, ok bool) {
	found, exists := c.findSkill(name.Text)
	if !exists {
		c.report(name.At.Warnf("skill", "the skill %q is not found, so the rule loads without it", name.Text).
			Fixf("correct the name, or install the skill"))
		return "", false
	}
	fault := c.skillEscapes(found.path)
	if fault != nil {
		c.report(fault)
		return "", false
	}
	return found.path, true
}

// skillEscapes keeps a repository from putting the user's other files into a prompt. Pi follows any link to a skill.
func (c *Catalog) skillEscapes(path string) *diag.Diagnostic {
	if !c.belongsToRepo(path) {
		return nil
	}
	return c.escapes(path)
}

func (c *Catalog) findSkill(name string) (skill, bool) {
	if c.host.Skills != nil {
		path, exists := c.host.Skills[name]
		return skill{path: path, described: true}, exists
	}
	if c.skills == nil {
		search := skillSearch{catalog: c, found: map[string]skill{}, visited: map[string]bool{}}
		for _, path := range c.skillPlaces() {
			search.visit(path, 0)
		}
		c.skills = search.found
	}
	found, exists := c.skills[name]
	return found, exists
}

// skillPlaces returns the files and folders in which Pi looks for skills, apart from its packages.
func (c *Catalog) skillPlaces() []string {
	p := c.project
	var places []string
	for dir := range paths.Ancestors(p.RealDir) {
		piDir := filepath.Join(dir, ".pi")
		if !c.host.Untrusted {
			places = append(places, c.skillsInSettings(piDir)...)
		}
		places = append(places, filepath.Join(piDir, "skills"), filepath.Join(dir, ".agents", "skills"))
		if dir == p.Root {
			break
		}
	}
	places = append(places, c.skillsInSettings(p.AgentDir)...)
	return append(places, paths.Join(p.AgentDir, "skills"), p.InHome(".agents", "skills"))
}

// skillsInSettings returns what "skills" lists in a folder's settings.json. Faults in that file are Pi's to report.
func (c *Catalog) skillsInSettings(dir string) []string {
	settings, _ := jsonc.Read(paths.Join(dir, "settings.json"))
	if settings == nil {
		return nil
	}
	var listed, places []string
	_ = settings.Decode("/skills", &listed)
	for _, path := range listed {
		if strings.IndexAny(path, "!-") == 0 {
			continue // an exclusion
		}
		path = strings.TrimPrefix(path, "+")
		if strings.HasPrefix(path, "~") {
			path = c.project.Abs(path)
		}
		places = append(places, paths.Absolute(dir, path))
	}
	return places
}

// skillSearch walks the places for skills. The first skill with a name wins.
type skillSearch struct {
	catalog *Catalog
	found   map[string]skill
	visited map[string]bool // real folders, so that links cannot multiply the walk
}

func (s *skillSearch) visit(path string, depth int) {
	if !paths.IsDir(path) {
		if strings.HasSuffix(path, ".md") && paths.Exists(path) {
			s.add(path)
		}
		return
	}
	target := paths.Real(path)
	if s.visited[target] || depth > maxSkillDepth {
		return
	}
	s.visited[target] = true
	file := filepath.Join(path, "SKILL.md")
	if paths.Exists(file) {
		s.add(file)
		return
	}
	if s.catalog.skillEscapes(path) != nil {
		return
	}
	entries, _ := textfile.ReadDir(path) // Pi passes over what it cannot list, too
	for _, entry := range entries {
		isHidden := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"
		isDeepFile := entry.Type().IsRegular() && depth > 0
		if !isHidden && !isDeepFile {
			s.visit(filepath.Join(path, entry.Name()), depth+1)
		}
	}
}

func (s *skillSearch) add(path string) {
	name := strings.TrimSuffix(filepath.Base(path), ".md")
	if name == "SKILL" {
		name = filepath.Base(filepath.Dir(path))
	}
	read, _ := header.Read(path, header.Skill) // a fault is reported if the skill is ever loaded
	name = cmp.Or(read.Name, name)
	if !s.found[name].described {
		s.found[name] = skill{path: path, described: read.Description != ""}
	}
}
