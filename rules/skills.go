package rules

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/jsonc"
	"pirules/internal/paths"
	"pirules/internal/textfile"
	"pirules/rules/header"
)

// maxSkillDepth is how far below a skills folder a SKILL.md is looked for.
const maxSkillDepth = 6

// skillToLoad returns the file of a skill that a rule names, or reports why the rule loads without it and returns "".
func (c *Catalog) skillToLoad(name header.Word) string {
	if c.skills == nil {
		c.findSkills()
	}
	path := c.skills[name.Text]
	switch {
	case path == "":
		fix := "correct the name, or install the skill"
		if c.host.Skills == nil {
			fix += "; a skill from a Pi package is not visible here"
		}
		c.report(name.At.Warnf("skill", "the skill %q is not found, so the rule loads without it", name.Text).
			Fixf("%s", fix))
	case c.skillEscapes(path):
		c.report(c.project.Escapes(path))
		return ""
	}
	return path
}

// skillEscapes keeps a repository from putting the user's other files into a prompt. Pi follows any link to a skill.
func (c *Catalog) skillEscapes(path string) bool {
	return c.belongsToRepo(path) && c.project.Escapes(path) != nil
}

// findSkills does without the host's list, as lint must. It looks where Pi does, apart from Pi's packages.
func (c *Catalog) findSkills() {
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
	places = append(places, paths.Join(p.AgentDir, "skills"), p.InHome(".agents", "skills"))

	c.skills = map[string]string{}
	visited := map[string]bool{} // real folders, so that links cannot multiply the walk
	for _, path := range places {
		c.searchSkills(path, 0, visited)
	}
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
		// An exclusion, which starts with ! or -, names no place that exists.
		path = strings.TrimPrefix(path, "+")
		if strings.HasPrefix(path, "~") {
			path = c.project.Abs(path)
		}
		places = append(places, paths.Absolute(dir, path))
	}
	return places
}

func (c *Catalog) searchSkills(path string, depth int, visited map[string]bool) {
	file := paths.Join(path, "SKILL.md")
	switch {
	case paths.Exists(file):
		c.addSkill(file)
	case depth <= 1 && strings.HasSuffix(path, ".md") && paths.Exists(path):
		c.addSkill(path)
	case paths.IsDir(path) && depth < maxSkillDepth && !visited[paths.Real(path)] && !c.skillEscapes(path):
		visited[paths.Real(path)] = true
		entries, _ := textfile.ReadDir(path) // Pi passes over what it cannot list, too
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "node_modules" {
				c.searchSkills(filepath.Join(path, entry.Name()), depth+1, visited)
			}
		}
	}
}

// addSkill lets the first skill with a name win.
func (c *Catalog) addSkill(path string) {
	name := strings.TrimSuffix(filepath.Base(path), ".md")
	if name == "SKILL" {
		name = filepath.Base(filepath.Dir(path))
	}
	read, _ := header.Read(path, header.Rule) // a fault is reported if the skill is ever loaded
	name = cmp.Or(read.Name, name)
	if c.skills[name] == "" {
		c.skills[name] = path
	}
}
