package cli_test

import (
	"path/filepath"
	"testing"

	"retro/internal/sim/simtest"
)

func TestCommandsFindTheDataFolderThatClaudeCodesSettingsName(t *testing.T) {
	h := simtest.Host(t)
	elsewhere := filepath.Join(h.Home, "elsewhere")
	delete(h.Vars, "CLAUDE_PLUGIN_DATA")
	simtest.Write(t, filepath.Join(h.Home, ".claude", "settings.json"), `{"env":{"RETRO_DATA_DIR":"`+filepath.ToSlash(elsewhere)+`"}}`)
	stdout, _, status := run(t, h, "", "report")
	simtest.Equal(t, stdout, filepath.Join(elsewhere, "report.html")+"\n")
	simtest.Equal(t, status, 0)
	stdout, stderr, status := run(t, h, "", "doctor")
	simtest.Contains(t, stdout+stderr, "1. Retro is not installed", "run: retro-mcp install", "doctor found 1 problem")
	simtest.Equal(t, status, 1)
}
