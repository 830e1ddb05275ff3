package plugin

import (
	"os"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"

	"retro/internal/frontmatter"
	"retro/internal/host"
	"retro/internal/textfile"
)

// Skills implements [host.Instructions].
func (h Host) Skills(visit host.Visit) (skills []host.Skill) {
	for _, home := range h.newLoader(visit).skillHomes() {
		for _, pattern := range [...]string{"skills/*/SKILL.md", "commands/*.md", "commands/*/*.md"} {
			names, _ := doublestar.Glob(os.DirFS(home), pattern) // only a bad pattern is an error
			for _, name := range names {
				path := filepath.Join(home, name)
				if text, err := readInstructions(path); err == nil {
					skills = append(skills, host.Skill{File: h.shortName(path, visit.Checkout), Description: description(text)})
				}
			}
		}
	}
	return skills
}

// description is what a skill's frontmatter says that it is for, or "".
func description(text string) string {
	var front struct{ Description string }
	root, err := frontmatter.New(textfile.Frontmatter(text)).Parse()
	if err != nil || root.Decode(&front) != nil {
		return ""
	}
	return front.Description
}
