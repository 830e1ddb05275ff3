package cli_test

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"retro/internal/history"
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

func TestTheIncludeCommandOfAScanIsForTheProjectScanned(t *testing.T) {
	h := simtest.Host(t)
	project := h.Project
	h.Project = filepath.Join(t.TempDir(), filepath.Base(project))
	h.Start("in-a-container").Shell("ls").Succeed("a")
	stdout, _, _ := run(t, h, "", "scan", "--project", project, "--json")
	var found history.Findings
	simtest.Must(t, json.Unmarshal([]byte(stdout), &found))
	simtest.Equal(t, len(found.LeftOut), 1)
	simtest.Contains(t, found.LeftOut[0].Include, " --project ", project)
}
