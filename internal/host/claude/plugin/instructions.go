package plugin

import (
	"io/fs"
	"path/filepath"
	"strings"

	"retro/internal/friction"
	"retro/internal/textfile"
)

// Instructions implements [host.Instructions].
func (h Host) Instructions(root string, folders, skills []string) []friction.Instruction {
	files := instructionFiles{root: root, read: map[string]bool{}}
	homes := []string{filepath.Join(root, ".claude")}
	if config := h.ConfigDir(); config != "" {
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
	for _, skill := range skills {
		for _, home := range homes {
			files.add(filepath.Join(home, "skills", skill, "SKILL.md"), skill)
			files.add(filepath.Join(home, "commands", strings.ReplaceAll(skill, ":", "/")+".md"), skill)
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
