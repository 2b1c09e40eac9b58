package rules

import (
	"cmp"
	"path/filepath"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/textfile"
	"pirules/rules/header"
)

// maxSkillDepth is how far below a skills folder a SKILL.md is looked for.
const maxSkillDepth = 4

func (c *Catalog) skillFile(name string) (string, bool) {
	if c.Skills == nil {
		c.Skills = map[string]string{}
		for _, dir := range c.skillDirs() {
			c.findSkills(dir, 0)
		}
	}
	path, ok := c.Skills[name]
	return path, ok
}

// skillDirs returns the folders in which Pi looks for skills by default, for use when its registry is not at hand.
func (c *Catalog) skillDirs() (dirs []string) {
	p := c.project
	for dir := p.RealDir; ; dir = filepath.Dir(dir) {
		dirs = append(dirs, filepath.Join(dir, ".pi", "skills"), filepath.Join(dir, ".agents", "skills"))
		if dir == p.Root {
			return append(dirs, paths.Join(p.AgentDir, "skills"), p.InHome(".agents", "skills"))
		}
	}
}

func (c *Catalog) findSkills(dir string, depth int) {
	if file := paths.Join(dir, "SKILL.md"); paths.Exists(file) {
		c.addSkill(filepath.Base(dir), file)
		return
	}
	entries, _ := textfile.ReadDir(dir) // most of the usual folders do not exist
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if stem, ok := strings.CutSuffix(entry.Name(), ".md"); ok && depth == 0 {
			c.addSkill(stem, path)
		} else if !entry.Type().IsRegular() && depth < maxSkillDepth && entry.Name() != "node_modules" {
			c.findSkills(path, depth+1)
		}
	}
}

func (c *Catalog) addSkill(name, path string) {
	if inRepo := paths.Contains(c.project.Root, path) && c.project.Root != c.project.Home; inRepo && c.escapes(path) != nil {
		return
	}
	skill, _ := header.Read(path, header.Skill) // a fault is reported if the skill is ever loaded
	name = cmp.Or(skill.Name, name)
	if _, taken := c.Skills[name]; !taken {
		c.Skills[name] = path
	}
}
