package lesson_test

import (
	"path/filepath"
	"testing"

	"retro/internal/lesson"
	"retro/internal/sim/simtest"
)

func TestSaveFinishesAMoveThatAKillCutShort(t *testing.T) {
	const text = "---\nstatement: Gone.\nstatus: rejected\n---\n"
	root := t.TempDir()
	simtest.Write(t, filepath.Join(root, ".retro", "lessons", "a.md"), text)
	dir := lesson.Open(root, ".retro")
	simtest.Must(t, dir.Save(dir.Find("a")))
	simtest.Equal(t, simtest.Files(t, root), map[string]string{".retro/archive/a.md": text})
}
