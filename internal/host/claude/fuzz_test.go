package claude_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"retro/internal/capture"
	"retro/internal/host/claude"
	"retro/internal/session"
	_ "retro/internal/sim/simtest" // for a temporary folder outside any repository
)

func FuzzDecode(f *testing.F) {
	f.Add(`{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"ls"},"tool_response":{"stdout":"a\ud83d","file":{"content":1}}}`)
	f.Add(`{"hook_event_name":"PostToolUseFailure","tool_name":"Read","error":[{"text":"gone"}],"is_interrupt":true,"agent_id":"a","agent_type":"b"}`)
	f.Add("\uFEFF" + `{"hook_event_name":"PostToolBatch","tool_calls":[{"tool_name":"Edit","tool_response":"<tool_use_error>x"},3]}`)
	hooks := claude.NewHooks(func(string) string { return "" })
	f.Fuzz(func(t *testing.T, payload string) {
		events, _ := hooks.Decode(payload)
		for _, e := range events {
			if e.Name == "" {
				t.Error("accepted an event with no name")
			}
			if e.Call.Dialect == nil {
				continue
			}
			step := capture.Call(e.Call, capture.Depth{MaxOutput: 2000})
			line := step.Line()
			if len(line) > session.MaxLine || strings.Contains(line, "\n") || !utf8.ValidString(line) || !json.Valid([]byte(line)) {
				t.Errorf("it would log %q", line)
			}
		}
	})
}

func FuzzReadPrompt(f *testing.F) {
	for _, seed := range []string{"no, use pnpm", "/retro now", "<ide_x>a</ide_x> hi", "<command-name>/a</command-name><command-args>b", "<bash-input>ls", "<system-reminder>"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, message string) {
		kind, text := (claude.Message{Text: message}).Read()
		if (kind == "") != (text == "") || kind == session.Prompt && !strings.Contains(message, text) {
			t.Errorf("read as %q, %q", kind, text)
		}
		if gotKind, got := (claude.Message{Text: "<system-reminder>x</system-reminder>\n" + message}).Read(); gotKind != kind || got != text {
			t.Errorf("after the host's block it reads as %q, %q, not %q, %q", gotKind, got, kind, text)
		}
		if kind, _ := (claude.Message{Text: "<task-notification>" + message}).Read(); kind != "" {
			t.Errorf("in a notification it is a %s", kind)
		}
	})
}

func FuzzReadError(f *testing.F) {
	for _, seed := range []string{
		"Exit code 1", "<tool_use_error>Not read yet</tool_use_error>", "PreToolUse:Bash: [retro] Stop",
		"The user doesn't want to proceed with this tool use. the user said: no Note: The user's next message",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, result string) {
		outcome, _, text := claude.ReadError(result, session.Failed)
		if outcome == session.Succeeded || !strings.Contains(result, text) || outcome == session.Failed && text != result {
			t.Errorf("read as %q, %q", outcome, text)
		}
	})
}
