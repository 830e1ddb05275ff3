package cli_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"retro/internal/history"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

func stumbleTwice(t *testing.T, h *sim.Host, command, output string) {
	t.Helper()
	for _, id := range []string{"one", "two"} {
		past := h.Transcript(id).Prompt("Test.").Shell(command, "Exit code 2\n"+output).Shell("make test", "OK")
		past.Lines = append(past.Lines, `{"torn`)
		simtest.Must(t, past.Save())
	}
}

func TestScanPrintsTheRankingAndNamesWhatItSkipped(t *testing.T) {
	h := simtest.Host(t)
	stumbleTwice(t, h, "make check", "make: *** No rule to make target 'check'.  Stop.")
	stdout, stderr, status := run(t, h, "", "scan")
	simtest.Equal(t, status, 0)
	simtest.Contains(t, stdout, "2 sessions, 4 tool calls, 2 failures.", "1. make: unknown task check", "2 sessions, 2 steps lost", "worked  make test", "session two, steps 2-3")
	simtest.Contains(t, stderr, "one.jsonl:6: the JSON is cut off")

	stdout, _, _ = run(t, h, "", "scan", "--json")
	var found history.Findings
	simtest.Must(t, json.Unmarshal([]byte(stdout), &found))
	simtest.Equal(t, []int{found.Sessions, found.ToolCalls, found.Failures, len(found.Recurring), len(found.Skipped)}, []int{2, 4, 2, 1, 2})
}

func TestScanKeepsLoggedTextHarmlessAndWithinTheScreen(t *testing.T) {
	h := simtest.Host(t)
	long := strings.Repeat("設定", 60)
	stumbleTwice(t, h, "nosuch \x1b]0;title\a \u202e\u009b"+long, "bash: nosuch: command not found \x1b[2J"+long)
	stdout, _, _ := run(t, h, "", "scan")
	simtest.Contains(t, stdout, "command not found: nosuch", "設定")
	for line := range strings.Lines(stdout) {
		line = strings.TrimSuffix(line, "\n")
		wide := strings.Count(line, "設") + strings.Count(line, "定")
		if len([]rune(line))+wide > 80 || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Errorf("line %q", line)
		}
	}
}

func TestWithNoHistoryItSaysWhereItLooked(t *testing.T) {
	for _, command := range []string{"scan", "import"} {
		h := simtest.Host(t)
		stdout, _, status := run(t, h, "", command)
		simtest.Equal(t, status, 0)
		simtest.Contains(t, strings.Join(strings.Fields(stdout), ""), "Nosessionsfound", ".claude/projects", "retro-retro")
		stdout, _, _ = run(t, h, "", command, "--json")
		simtest.Contains(t, stdout, `"sessions": 0`, `"skipped": []`)
	}
}

func TestImportSaysWhatItDid(t *testing.T) {
	h := simtest.Host(t)
	stumbleTwice(t, h, "false", "")
	stdout, _, _ := run(t, h, "", "import")
	simtest.Equal(t, stdout, "Imported 6 steps (4 tool calls) from 2 sessions.\n")
	stdout, _, _ = run(t, h, "", "import")
	simtest.Contains(t, stdout, "2 sessions imported before")
}

func TestCommandsFindTheDataFolderThatClaudeCodesSettingsName(t *testing.T) {
	h := simtest.Host(t)
	elsewhere := filepath.Join(h.Home, "elsewhere")
	delete(h.Vars, "CLAUDE_PLUGIN_DATA")
	simtest.Write(t, filepath.Join(h.Home, ".claude", "settings.json"), `{"env":{"RETRO_DATA_DIR":"`+filepath.ToSlash(elsewhere)+`"}}`)
	stdout, _, status := run(t, h, "", "report")
	simtest.Equal(t, []any{stdout, status}, []any{filepath.Join(elsewhere, "report.html") + "\n", 0})
	stdout, stderr, status := run(t, h, "", "doctor")
	simtest.Contains(t, stdout+stderr, "1. The plugin is not installed", "Fix: Run make install", "doctor found 1 problem")
	simtest.Equal(t, status, 1)
}
