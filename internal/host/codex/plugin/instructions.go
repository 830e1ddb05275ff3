package plugin

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"retro/internal/friction"
	"retro/internal/host"
	"retro/internal/host/instructions"
)

// Instructions implements [host.Instructions], with the files as they stand today:
// the person's own, and then one for each folder from the top of the checkout down.
func (h Host) Instructions(visit host.Visit) (found []friction.Instruction) {
	s, _ := h.settings() // doctor names a file that cannot be read
	names := []string{"AGENTS.override.md", "AGENTS.md"}
	if in, ok := h.first(h.ConfigDir, names, visit); ok {
		found = append(found, in)
	}
	room := *cmp.Or(s.MaxBytes, new(32<<10))
	for _, dir := range foldersOf(visit) {
		if in, ok := h.first(dir, append(names, s.Fallbacks...), visit); ok && room > 0 {
			in.Text = in.Text[:min(len(in.Text), room)]
			found, room = append(found, in), room-len(in.Text)
		}
	}
	return found
}

// first returns the first of a folder's files that has any text.
func (h Host) first(dir string, names []string, visit host.Visit) (friction.Instruction, bool) {
	for _, name := range names {
		path := filepath.Join(dir, name)
		if text, err := instructions.Read(path); dir != "" && err == nil && strings.TrimSpace(text) != "" {
			return friction.Instruction{Name: h.shortName(path, visit), Path: path, Text: text}, true
		}
	}
	return friction.Instruction{}, false
}

// foldersOf returns the folders from the top of the checkout to where the session started.
func foldersOf(visit host.Visit) []string {
	folders := []string{cmp.Or(visit.Checkout, visit.Root)}
	if rel, err := filepath.Rel(folders[0], visit.Dir); err == nil && filepath.IsLocal(rel) && rel != "." {
		for name := range strings.SplitSeq(rel, string(filepath.Separator)) {
			folders = append(folders, filepath.Join(folders[len(folders)-1], name))
		}
	}
	return folders
}

// Reread implements [host.Instructions].
func (Host) Reread(in friction.Instruction) (friction.Instruction, error) {
	return instructions.Reread(in)
}

// Skills implements [host.Instructions].
func (h Host) Skills(visit host.Visit) (skills []host.Skill) {
	var homes []string
	for _, dir := range append(foldersOf(visit), h.env.Home()) {
		homes = append(homes, filepath.Join(dir, ".agents"), filepath.Join(dir, ".codex"))
	}
	if !slices.Contains(homes, h.ConfigDir) {
		homes = append(homes, h.ConfigDir)
	}
	for _, home := range slices.DeleteFunc(homes, func(dir string) bool { return !filepath.IsAbs(dir) }) {
		names, _ := doublestar.Glob(os.DirFS(home), "skills/*/SKILL.md") // only a bad pattern is an error
		for _, name := range names {
			path := filepath.Join(home, name)
			text, err := instructions.Read(path)
			if err != nil {
				continue
			}
			skills = append(skills, host.Skill{File: h.shortName(path, visit), Description: instructions.Description(text)})
		}
	}
	return skills
}

// shortName is a path from the top of the checkout, or else from the home folder.
func (h Host) shortName(path string, visit host.Visit) string {
	return instructions.ShortName(path, h.env.Home(), cmp.Or(visit.Checkout, visit.Root))
}
