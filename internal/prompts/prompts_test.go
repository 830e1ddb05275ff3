package prompts_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retro/internal/config"
	"retro/internal/prompts"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/textfile"
)

func layers(h *sim.Host) prompts.Layers {
	return prompts.For(h.Project, h.Config().Load(h.Project))
}

func TestLayersAndFilesAsPeopleSaveThem(t *testing.T) {
	h := simtest.Host(t)
	simtest.Equal(t, layers(h).Load(prompts.Extract).Layer, config.Default)
	simtest.Write(t, filepath.Join(h.Home, ".claude", "retro", "prompts", "extract.md"), "Mine.\n")
	path := filepath.Join(h.Project, ".retro", "prompts", "extract.md")
	for text, problem := range map[string]string{
		"Ours.\r\n": "", "\uFEFFOurs.\n": "", string(textfile.UTF16BE.Encode("Ours.\n")): "",
		" \n": "is empty", "<<<<<<< a\n=======\n>>>>>>> b\n": "merge conflict", "O\x00u\x00": "not UTF-8",
	} {
		simtest.Write(t, path, text)
		p := layers(h).Load(prompts.Extract)
		if problem == "" {
			simtest.Equal(t, p, prompts.Prompt{Name: prompts.Extract, Layer: config.Project, Source: path, Text: "Ours.\n"})
		} else {
			simtest.Equal(t, p.Text, "Mine.\n")
			simtest.Contains(t, strings.Join(p.Problems, ""), path, problem)
		}
	}
	secret := filepath.Join(h.Home, "private")
	simtest.Write(t, secret, "Private.")
	simtest.Must(t, os.Remove(path))
	simtest.Must(t, os.Symlink(secret, path))
	simtest.Equal(t, layers(h).Load(prompts.Extract).Text, "Mine.\n")
}

func TestSeedingHappensOnceAndNeverOverwrites(t *testing.T) {
	h := simtest.Host(t)
	dir := filepath.Join(h.Project, ".retro", "prompts")
	simtest.Write(t, filepath.Join(h.Home, ".claude", "retro", "prompts", "propose.md"), "Mine.")
	simtest.Write(t, filepath.Join(dir, "extract.md"), "From an older default.")
	simtest.Must(t, layers(h).Seed())
	files := simtest.Files(t, dir)
	simtest.Equal(t, files["extract.md"], "From an older default.")
	simtest.Equal(t, layers(h).Load(prompts.Propose).Text, "Mine.")
	simtest.Contains(t, files["updates/extract.v2.md"], "Not in use", "shorter and straighter")

	simtest.Must(t, os.RemoveAll(filepath.Join(dir, "updates")))
	simtest.Must(t, os.Remove(filepath.Join(dir, "checkin.md")))
	simtest.Must(t, layers(h).Seed())
	simtest.Equal(t, slices.Sorted(maps.Keys(simtest.Files(t, dir))), []string{"extract.md", "versions.json"})
}
