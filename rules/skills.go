package rules

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/jsonc"
	"pirules/internal/paths"
	"pirules/internal/textfile"
	"pirules/rules/header"
)

// maxSkillDepth is how far below a skills folder a SKILL.md is looked for.
const maxSkillDepth = 6

// skillToLoad returns the file of a skill that a rule names, or reports why the rule loads without it.
func (c *Catalog) skillToLoad(name header.Word) (path string, ok bool) {
	if c.skills == nil {
		c.findSkills()
	}
	path, exists := c.skills[name.Text]
	if !exists {
		fix := "correct the name, or install the skill"
		if c.host.Skills == nil {
			fix += "; a skill from a Pi package is not visible here"
		}
		c.report(name.At.Warnf("skill", "the skill %q is not found, so the rule loads without it", name.Text).
			Fixf("%s", fix))
		return "", false
	}
	fault := c.skillEscapes(path)
	c.report(fault)
	return path, fault == nil
}

// skillEscapes keeps a repository from putting the user's other files into a prompt. Pi follows any link to a skill.
func (c *Catalog) skillEscapes(path string) *diag.Diagnostic {
	if !c.belongsToRepo(path) {
		return nil
	}
	return c.project.Escapes(path)
}

// findSkills does without the host's list, as lint must.
func (c *Catalog) findSkills() {
	c.skills = map[string]string{}
	visited := map[string]bool{} // real folders, so that links cannot multiply the walk
	for _, path := range c.skillPlaces() {
		c.searchSkills(path, 0, visited)
	}
}

// skillPlaces returns the files and folders in which Pi looks for skills, apart from its packages.
func (c *Catalog) skillPlaces() []string {
	p := c.project
	var places []string
	for _, dir := range slices.Backward(p.Descent(p.RealDir)) {
		piDir := filepath.Join(dir, ".pi")
		if !c.host.Untrusted {
			places = append(places, c.skillsInSettings(piDir)...)
		}
		places = append(places, filepath.Join(piDir, "skills"), filepath.Join(dir, ".agents", "skills"))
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

func (c *Catalog) searchSkills(path string, depth int, visited map[string]bool) {
	if !paths.IsDir(path) {
		if strings.HasSuffix(path, ".md") && paths.Exists(path) {
			c.addSkill(path)
		}
		return
	}
	target := paths.Real(path)
	if visited[target] || depth > maxSkillDepth {
		return
	}
	visited[target] = true
	file := filepath.Join(path, "SKILL.md")
	if paths.Exists(file) {
		c.addSkill(file)
		return
	}
	if c.skillEscapes(path) != nil {
		return
	}
	entries, _ := textfile.ReadDir(path) // Pi passes over what it cannot list, too
	for _, entry := range entries {
		isHidden := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"
		isDeepFile := entry.Type().IsRegular() && depth > 0
		if !isHidden && !isDeepFile {
			c.searchSkills(filepath.Join(path, entry.Name()), depth+1, visited)
		}
	}
}

// addSkill lets the first skill with a name win.
func (c *Catalog) addSkill(path string) {
	name := strings.TrimSuffix(filepath.Base(path), ".md")
	if name == "SKILL" {
		name = filepath.Base(filepath.Dir(path))
	}
	read, _ := header.Read(path, header.Skill) // a fault is reported if the skill is ever loaded
	name = cmp.Or(read.Name, name)
	if c.skills[name] == "" {
		c.skills[name] = path
	}
}

// undescribedSkill warns of a skill that is found here, but that Pi would not offer.
func (c *Catalog) undescribedSkill(name header.Word) *diag.Diagnostic {
	path, found := c.skillToLoad(name)
	read, _ := header.Read(path, header.Skill)
	if !found || read.Description != "" {
		return nil
	}
	return name.At.Warnf("skill", "Pi ignores the skill %q, because it has no description", name.Text).
		Fixf("add a description to the header of %s", c.project.Display(path))
}
