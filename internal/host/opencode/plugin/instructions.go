package plugin

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/jsonc"

	"retro/internal/friction"
	"retro/internal/host"
	"retro/internal/host/instructions"
	"retro/internal/project"
	"retro/internal/textfile"
)

const agentsFile = "AGENTS.md"

// Instructions implements [host.Instructions]. OpenCode does not read CLAUDE.md,
// and a stored session does not hold the texts, so these are today's files.
func (h Host) Instructions(visit host.Visit) (found []friction.Instruction) {
	add := func(path, skill string) {
		in, err := h.Reread(friction.Instruction{Name: instructions.ShortName(path, h.Env.Home(), visit.Checkout), Path: path, Skill: skill})
		if err == nil && !slices.ContainsFunc(found, func(old friction.Instruction) bool { return old.Path == path }) {
			found = append(found, in)
		}
	}
	top := visit.Checkout
	if home := h.Env.Home(); home != "" && project.IsWithin(visit.Dir, home) {
		top = home
	}
	folders, inProject := upTo(visit.Dir, top), upTo(visit.Dir, visit.Checkout)
	var configs []string
	for _, dir := range inProject {
		configs = append(configs, dir, filepath.Join(dir, ".opencode"))
	}
	if dir := h.Env.ConfigDir(); dir != "" {
		folders, configs = append(folders, dir), append(configs, dir)
	}
	for _, file := range visit.Files { // reading a file loads the instructions above it
		if !filepath.IsAbs(file) {
			file = filepath.Join(visit.Dir, file)
		}
		folders = append(folders, upTo(filepath.Dir(file), visit.Checkout)...)
	}
	seen := map[string]bool{}
	for _, dir := range folders {
		if !seen[dir] {
			seen[dir] = true
			add(filepath.Join(dir, agentsFile), "")
		}
	}
	for _, dir := range configs {
		for _, path := range h.configured(dir, inProject) {
			add(path, "")
		}
	}
	if len(visit.Skills) > 0 {
		for _, skill := range h.skillFiles(visit) {
			if slices.Contains(visit.Skills, skill.name) {
				add(skill.path, skill.name)
			}
		}
	}
	return found
}

// Reread implements [host.Instructions].
func (Host) Reread(in friction.Instruction) (friction.Instruction, error) {
	return instructions.Reread(in)
}

// configured returns the files under `instructions` in a folder's settings. A relative pattern counts from each of the folders.
func (h Host) configured(dir string, folders []string) (paths []string) {
	for _, name := range []string{"opencode.json", "opencode.jsonc"} {
		var settings struct{ Instructions []string }
		raw, err := textfile.Read(filepath.Join(dir, name))
		text, _ := textfile.Decode(raw)
		if err != nil || json.Unmarshal(jsonc.ToJSON([]byte(text)), &settings) != nil {
			continue
		}
		for _, pattern := range settings.Instructions {
			bases := folders
			if rest, inHome := strings.CutPrefix(pattern, "~/"); inHome {
				bases, pattern = []string{h.Env.Home()}, rest
			} else if filepath.IsAbs(pattern) {
				bases = []string{""}
			}
			for _, base := range bases {
				fixed, rest := doublestar.SplitPattern(filepath.ToSlash(pattern))
				base = filepath.Join(base, fixed)
				matches, _ := doublestar.Glob(os.DirFS(base), rest, doublestar.WithFilesOnly(), doublestar.WithNoFollow()) // a bad pattern, or a URL, loads no file
				for _, match := range matches {
					paths = append(paths, filepath.Join(base, match))
				}
			}
		}
	}
	return paths
}

// upTo returns dir and the folders above it as far as top, or none if it is not within that.
func upTo(dir, top string) (dirs []string) {
	for project.IsWithin(dir, top) && !slices.Contains(dirs, dir) {
		dirs, dir = append(dirs, dir), filepath.Dir(dir)
	}
	return dirs
}
