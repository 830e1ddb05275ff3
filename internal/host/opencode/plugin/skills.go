package plugin

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"retro/internal/host"
	"retro/internal/host/instructions"
)

// A skillFile defines a skill or a command.
type skillFile struct{ name, path string }

// Skills implements [host.Instructions].
func (h Host) Skills(visit host.Visit) (skills []host.Skill) {
	for _, file := range h.skillFiles(visit) {
		if text, err := instructions.Read(file.path); err == nil {
			skills = append(skills, host.Skill{File: instructions.ShortName(file.path, h.Env.Home(), visit.Checkout), Description: instructions.Description(text)})
		}
	}
	return skills
}

// skillFiles returns the project's and then the person's own. Of two with one name, it has the first.
func (h Host) skillFiles(visit host.Visit) (files []skillFile) {
	add := func(dir, pattern string) {
		matches, _ := doublestar.Glob(os.DirFS(dir), pattern) // only a bad pattern is an error
		for _, match := range matches {
			name := path.Base(strings.TrimSuffix(strings.TrimSuffix(match, "/SKILL.md"), ".md"))
			if !slices.ContainsFunc(files, func(f skillFile) bool { return f.name == name }) {
				files = append(files, skillFile{name, filepath.Join(dir, match)})
			}
		}
	}
	const own, shared = "{skills/*/SKILL.md,skill/*/SKILL.md,commands/*.md,command/*.md}", "{.agents,.claude}/skills/*/SKILL.md"
	for _, dir := range upTo(visit.Dir, visit.Checkout) {
		add(filepath.Join(dir, ".opencode"), own)
		add(dir, shared)
	}
	if h.Env.Home() != "" {
		add(h.Env.ConfigDir(), own)
		add(h.Env.Home(), shared)
	}
	return files
}
