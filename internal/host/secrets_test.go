package host_test

import (
	"strings"
	"testing"

	"retro/internal/host/claude"
	"retro/internal/session"
)

func TestSecretFilesAreWithheldInEveryHost(t *testing.T) {
	// Nothing about it looks secret, so only its file's name can keep it out of the log.
	const content = "COLOUR=mauve"
	var (
		inClaude   = claude.NewHooks(func(string) string { return "" })
		inOpenCode = openCodeRelay{}
	)
	hookPayload := func(tool, input, response string) string {
		return `{"hook_event_name":"PostToolUse","tool_name":"` + tool + `","tool_input":` + input + `,"tool_response":` + response + `}`
	}
	pluginPayload := func(tool, input, result string) string {
		return `{"via":"tool:execute.after","status":"completed","tool":"` + tool + `","input":` + input + `,"result":` + result + `}`
	}
	const (
		blocks = `{"content":[{"type":"text","text":"` + content + `"}]}`
		patch  = `*** Begin Patch\n*** Update File: a.go\n@@\n-a\n+b\n*** Update File: FILE\n@@\n+` + content + `\n*** End Patch\n`
	)
	for name, c := range map[string]struct {
		decoder decoder
		payload string // about FILE
	}{
		"Claude Code cat":  {inClaude, hookPayload("Bash", `{"command":"cat FILE"}`, `{"stdout":"`+content+`"}`)},
		"Claude Code read": {inClaude, hookPayload("Read", `{"file_path":"FILE"}`, `{"file":{"content":"`+content+`"}}`)},
		"Claude Code edit": {inClaude, hookPayload("Edit", `{"file_path":"FILE","old_string":"a","new_string":"`+content+`"}`, `{}`)},

		"OpenCode cat":    {inOpenCode, pluginPayload("shell", `{"command":"cat FILE"}`, blocks)},
		"OpenCode read":   {inOpenCode, pluginPayload("read", `{"path":"FILE"}`, blocks)},
		"OpenCode 1 read": {inOpenCode, pluginPayload("read", `{"filePath":"FILE"}`, blocks)},
		"OpenCode grep":   {inOpenCode, pluginPayload("grep", `{"pattern":"=","include":"FILE"}`, blocks)},
		"OpenCode edit":   {inOpenCode, pluginPayload("edit", `{"path":"FILE","oldString":"a","newString":"`+content+`"}`, `{}`)},
		"OpenCode write":  {inOpenCode, pluginPayload("write", `{"path":"FILE","content":"`+content+`"}`, `{}`)},
		"OpenCode patch":  {inOpenCode, pluginPayload("patch", `{"patchText":"`+patch+`"}`, `{}`)},

		"Codex cat":                {inCodex, hookPayload("Bash", `{"command":"cat FILE"}`, `"`+content+`"`)},
		"Codex read, by MCP":       {inCodex, hookPayload("mcp__files__read", `{"path":"FILE"}`, blocks)},
		"Codex patch":              {inCodex, hookPayload("apply_patch", `{"command":"`+patch+`"}`, `""`)},
		"Codex patch in the shell": {inCodex, hookPayload("Bash", `{"command":"apply_patch <<'EOF'\n`+patch+`EOF"}`, `""`)},
	} {
		t.Run(name, func(t *testing.T) {
			lineFor := func(file string) string {
				return stepOf(decode(t, c.decoder, strings.ReplaceAll(c.payload, "FILE", file))[0]).Line()
			}
			if line := lineFor("notes.txt"); !strings.Contains(line, content) {
				t.Errorf("a plain file's content is not logged: %s", line)
			}
			if line := lineFor(".env"); strings.Contains(line, "mauve") || !strings.Contains(line, session.Withheld) {
				t.Errorf("a secret file's content is not withheld: %s", line)
			}
		})
	}
}
