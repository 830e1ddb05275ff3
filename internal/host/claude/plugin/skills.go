package plugin

import (
	"os"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"

	"retro/internal/host"
	"retro/internal/host/instructions"
)

// Skills implements [host.Instructions].
func (h Host) Skills(visit host.Visit) (skills []host.Skill) {
	for _, home := range h.newLoader(visit).skillHomes() {
		for _, pattern := range [...]string{"skills/*/SKILL.md", "commands/*.md", "commands/*/*.md"} {
			names, _ := doublestar.Glob(os.DirFS(home), pattern) // only a bad pattern is an error
			for _, name := range names {
				path := filepath.Join(home, name)
				if text, err := readInstructions(path); err == nil {
					skills = append(skills, host.Skill{File: instructions.ShortName(path, h.Home(), visit.Checkout), Description: instructions.Description(text)})
				}
			}
		}
	}
	return skills
}
