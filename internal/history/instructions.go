package history

import (
	"io/fs"
	"path/filepath"
	"strings"

	"retro/internal/friction"
	"retro/internal/project"
	"retro/internal/session"
	"retro/internal/textfile"
)

// Instructions returns the texts that told the agent what to run in the
// project at root, for a session that started in dir: the instruction files
// from there up, the person's own, and the skills that the work used.
// They are as they stand today, which is what can still be fixed.
func (h History) Instructions(root, dir string, work []session.Step) []friction.Instruction {
	folders := []string{root}
	if dir != "" && !isGone(dir) && project.Root(dir) == root {
		root = project.Checkout(dir) // a worktree has its own copies
		folders = []string{root}
		for ; isWithin(dir, root) && dir != root; dir = filepath.Dir(dir) {
			folders = append(folders, dir)
		}
	}
	files := instructionFiles{root: root, read: map[string]bool{}}
	homes := []string{filepath.Join(root, ".claude")}
	if config := h.Env.ConfigDir(); config != "" {
		homes = append(homes, config)
	}
	for _, name := range [...]string{"CLAUDE.md", "AGENTS.md", "CLAUDE.local.md"} {
		for _, folder := range folders {
			files.add(filepath.Join(folder, name), "")
		}
	}
	for _, home := range homes {
		files.add(filepath.Join(home, "CLAUDE.md"), "")
		files.addRules(filepath.Join(home, "rules"))
	}
	for _, step := range work {
		if skill := friction.SkillOf(step); skill != "" && filepath.IsLocal(skill) {
			for _, home := range homes {
				files.add(filepath.Join(home, "skills", skill, "SKILL.md"), skill)
				files.add(filepath.Join(home, "commands", strings.ReplaceAll(skill, ":", "/")+".md"), skill)
			}
		}
	}
	return files.found
}

type instructionFiles struct {
	root  string
	read  map[string]bool
	found []friction.Instruction
}

func (f *instructionFiles) addRules(dir string) {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { // most projects have none
		if filepath.Ext(path) == ".md" {
			f.add(path, "")
		}
		return nil
	})
}

// add reads a file, if it is there, and the Markdown files that it imports with @.
func (f *instructionFiles) add(path, skill string) {
	if f.read[path] {
		return
	}
	f.read[path] = true
	raw, err := textfile.Read(path)
	if err != nil {
		return
	}
	text, _ := textfile.Decode(raw)
	name := filepath.ToSlash(strings.TrimPrefix(path, f.root+string(filepath.Separator)))
	f.found = append(f.found, friction.Instruction{Name: name, Skill: skill, Text: text})
	for word := range strings.FieldsSeq(text) {
		if imported, ok := strings.CutPrefix(word, "@"); ok && filepath.Ext(imported) == ".md" {
			f.add(filepath.Join(filepath.Dir(path), imported), skill)
		}
	}
}
