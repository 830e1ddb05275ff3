package atomicfile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retro/internal/atomicfile"
)

func TestWriteReplacesContentAndSetsMode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "note")
	for _, text := range []string{"a long first version", "short"} {
		if err := atomicfile.Write(path, []byte(text), 0o640); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(path); string(got) != text {
			t.Errorf("content = %q, want %q", got, text)
		}
	}
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o640 {
		t.Errorf("mode = %v, want 0640", info.Mode())
	}
}

func TestFailureNamesTheTargetAndLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	occupied := filepath.Join(dir, "folder")
	if err := os.MkdirAll(filepath.Join(occupied, "child"), 0o700); err != nil {
		t.Fatal(err)
	}
	err := atomicfile.WriteFast(occupied, []byte("x"), 0o600)
	if err == nil || !strings.Contains(err.Error(), occupied) || strings.Contains(err.Error(), ".retro-tmp") {
		t.Errorf("error = %v, want one that names only %s", err, occupied)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
	if err := atomicfile.WriteFast(filepath.Join(dir, "no", "such"), nil, 0o600); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("error = %v, want ErrNotExist", err)
	}
}
