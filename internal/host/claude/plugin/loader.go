package plugin

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"retro/internal/friction"
	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/host/instructions"
)

// maxImportDepth is how many imports in a row Claude Code follows.
const maxImportDepth = 4

// A loader works out which instruction files Claude Code would load for a session today.
type loader struct {
	host.Visit
	home, config string
	excludes     []string // patterns of files that the settings leave out
	seen         map[string]bool
	found        []friction.Instruction
}

func (h Host) newLoader(visit host.Visit) *loader {
	l := &loader{Visit: visit, home: h.Home(), config: h.ConfigDir(), seen: map[string]bool{}}
	for _, file := range h.AllSettingsFiles(visit.Root, visit.Dir) {
		s, _ := claude.ReadSettings(file) // Claude Code drops such a file too
		l.excludes = append(l.excludes, s.Excludes...)
	}
	return l
}

// loadAtStart loads the organization's and the person's files, and those of every folder from the top down to Dir.
func (l *loader) loadAtStart() {
	l.load(filepath.Join(claude.ManagedDir(), "CLAUDE.md"), "", 0)
	if l.config != "" {
		l.load(filepath.Join(l.config, "CLAUDE.md"), "", 0)
		l.loadRules(filepath.Join(l.config, "rules"), l.Dir)
	}
	folders := slices.DeleteFunc(foldersDownTo(l.Dir), func(folder string) bool {
		_, inRoot := instructions.Below(l.Root, folder)
		_, inCheckout := instructions.Below(l.Checkout, folder)
		return inRoot && !inCheckout // a worktree inside the repository has its own copies
	})
	hasOwn := false
	for _, folder := range folders {
		hasOwn = l.loadFolder(folder) || hasOwn
	}
	if hasOwn {
		return
	}
	for _, folder := range folders {
		l.load(filepath.Join(folder, "AGENTS.md"), "", 0)
	}
}

// loadNested loads the files of the folders between Dir and each file that the session touched.
func (l *loader) loadNested() {
	visited := map[string]bool{l.Dir: true}
	for _, file := range l.Files {
		for _, folder := range foldersDownTo(filepath.Dir(file)) {
			if _, nested := instructions.Below(l.Dir, folder); nested && !visited[folder] {
				visited[folder] = true
				l.loadFolder(folder)
			}
		}
	}
}

func foldersDownTo(dir string) (folders []string) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folders = append(folders, dir)
	}
	slices.Reverse(folders)
	return folders
}

// loadFolder reports whether the folder has a CLAUDE.md, other than the person's own.
func (l *loader) loadFolder(folder string) (hasOwn bool) {
	for _, name := range [...]string{"CLAUDE.md", filepath.Join(".claude", "CLAUDE.md"), "CLAUDE.local.md"} {
		path := filepath.Join(folder, name)
		if exists(path) && filepath.Dir(path) != l.config {
			l.load(path, "", 0)
			hasOwn = true
		}
	}
	if rules := filepath.Join(folder, ".claude", "rules"); filepath.Dir(rules) != l.config {
		l.loadRules(rules, folder)
	}
	return hasOwn
}

// loadRules loads the rules under dir. One that names paths, which start at
// base, loads only if the session touched such a file.
func (l *loader) loadRules(dir, base string) {
	// The separator makes the walk follow a dir that is itself a symbolic link.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, _ fs.DirEntry, _ error) error { // most folders have none
		if filepath.Ext(path) != ".md" {
			return nil
		}
		text, _ := readInstructions(path) // load passes over such a file too
		if patterns := rulePaths(text); len(patterns) == 0 || l.touched(base, patterns) {
			l.load(path, "", 0)
		}
		return nil
	})
}

// touched reports whether a file of the session matches a pattern, which is read as in .gitignore.
func (l *loader) touched(base string, patterns []string) bool {
	return slices.ContainsFunc(l.Files, func(file string) bool {
		rel, ok := instructions.Below(base, file)
		return ok && slices.ContainsFunc(patterns, func(pattern string) bool {
			pattern = strings.TrimSuffix(pattern, "/")
			if !strings.Contains(pattern, "/") {
				pattern = "**/" + pattern
			}
			return doublestar.MatchUnvalidated(strings.TrimPrefix(pattern, "/")+"{,/**}", rel)
		})
	})
}

// skillHomes returns the folders that hold skills and slash commands, the nearest first.
func (l *loader) skillHomes() []string {
	homes := []string{filepath.Join(l.Dir, ".claude"), filepath.Join(l.Checkout, ".claude")}
	if l.config != "" {
		homes = append(homes, l.config)
	}
	return slices.Compact(homes)
}

// skillFile returns the file of a skill or a slash command, or "".
func (l *loader) skillFile(skill string) string {
	command := strings.ReplaceAll(skill, ":", "/") + ".md"
	for _, home := range l.skillHomes() {
		for _, path := range [...]string{filepath.Join(home, "skills", skill, "SKILL.md"), filepath.Join(home, "commands", command)} {
			if filepath.IsLocal(command) && exists(path) {
				return path
			}
		}
	}
	return ""
}

// load reads a file and those that it imports. Like Claude Code, it passes over one that it cannot read.
func (l *loader) load(path, skill string, depth int) {
	excluded := slices.ContainsFunc(l.excludes, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, filepath.ToSlash(path)) })
	if path == "" || l.seen[path] || excluded {
		return
	}
	l.seen[path] = true
	text, err := readInstructions(path)
	if err != nil || strings.ContainsRune(text, 0) {
		return
	}
	l.found = append(l.found, friction.Instruction{Path: path, Skill: skill, Text: text})
	if depth == maxImportDepth {
		return
	}
	for _, name := range importsIn(text) {
		l.load(l.resolve(name, filepath.Dir(path)), skill, depth+1)
	}
}

// resolve returns the file that an import names, in a file that lies in dir.
func (l *loader) resolve(name, dir string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(l.home, rest)
	}
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
