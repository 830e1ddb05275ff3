package rig

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Step is a line of a session's log. It is declared here, not imported, so
// that the tests hold retro to its documented format.
type Step struct {
	Kind  string `json:"kind"` // empty for a tool call
	Text  string `json:"text"`
	Tool  string `json:"tool"`
	Input struct {
		Command  string `json:"command"`
		FilePath string `json:"file_path"`
	} `json:"input"`
	OK    *bool  `json:"ok"`
	Why   string `json:"why"`
	By    string `json:"by"`
	Out   string `json:"out"`
	Err   string `json:"err"`
	Agent string `json:"agent"`
	Rules []struct {
		Lesson string `json:"lesson"`
		Did    string `json:"did"`
	} `json:"rules"`
}

// DataDir returns the data folder of the installed plugin, or of the one that
// LoadPlugin named.
func (h *Home) DataDir() string {
	if h.loaded != "" {
		return filepath.Join(h.Dir, ".claude", "plugins", "data", "retro-inline")
	}
	return filepath.Join(h.Dir, ".claude", "plugins", "data", "retro-retro")
}

// awaitDialogMark gives retro's hook the moment that a person would. The client runs it beside the
// dialog, and a no that overtakes it does not count as the person's. Where retro is off, no mark comes.
func (h *Home) awaitDialogMark() {
	isMark := func(path string) bool {
		text, _ := os.ReadFile(path) // a call's file may be gone by now
		_, err := strconv.Atoi(string(text))
		return err == nil
	}
	calls := filepath.Join(h.DataDir(), "calls")
	for deadline := time.Now().Add(5 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		files, _ := os.ReadDir(calls) // there may have been no call yet
		if slices.ContainsFunc(files, func(f os.DirEntry) bool { return isMark(filepath.Join(calls, f.Name())) }) {
			return
		}
	}
}

// Steps returns what retro logged for a session.
func (h *Home) Steps(session string) []Step {
	h.t.Helper()
	return Lines[Step](h, "events-"+session+".jsonl")
}

// ImportedSteps returns what a retro that never saw the session makes of its transcript.
func (h *Home) ImportedSteps(dir, session string) []Step {
	h.t.Helper()
	data := filepath.Join(h.Env["TMPDIR"], "imported")
	cmd := h.Command(dir, filepath.Join(Plugin(h.t), "bin", "retro-mcp"), "import")
	cmd.Env = append(cmd.Env, "RETRO_DATA_DIR="+data)
	if out, err := cmd.CombinedOutput(); err != nil {
		h.t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return LinesOf[Step](h, filepath.Join(data, "events-"+session+".jsonl"))
}

// Lines decodes a JSON Lines file in the data folder.
func Lines[T any](h *Home, name string) []T {
	h.t.Helper()
	return LinesOf[T](h, filepath.Join(h.DataDir(), name))
}

// LinesOf decodes any JSON Lines file.
func LinesOf[T any](h *Home, name string) []T {
	h.t.Helper()
	var values []T
	for line := range strings.Lines(h.Read(name)) {
		var value T
		if err := json.Unmarshal([]byte(line), &value); err != nil {
			h.t.Fatalf("%s: %v in %q", name, err, line)
		}
		values = append(values, value)
	}
	return values
}
