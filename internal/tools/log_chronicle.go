package tools

import (
	"context"

	"retro/internal/usecase/chronicles"
	"retro/internal/workspace"
)

// This tool is in every request of every session, so its words are few.

type logChronicleArgs struct {
	SessionID string `json:"session_id,omitempty"`
	Tag       string `json:"tag,omitempty" jsonschema:"enum=DECISION,enum=PIVOT,enum=ERROR,enum=BLOCKED,enum=INSIGHT,enum=USER-CORRECTION,enum=MEMORY-HIT,enum=MEMORY-MISS"`
	Text      string `json:"text,omitempty"`
	Detail    string `json:"detail,omitempty"`
	Summary   string `json:"summary,omitempty"`
}

type logChronicleResult struct {
	Path string `json:"path"`
}

func logChronicle() tool {
	return define(spec{
		name:       "log_chronicle",
		title:      "Note in the chronicle",
		effect:     appends,
		alwaysLoad: true,
		description: `Note why something happened: a tag and one line of text. Or set the summary. ` +
			`DECISION: a fresh choice. PIVOT: dropping one. ERROR: your mistake. BLOCKED: an outside obstacle. ` +
			`MEMORY-HIT/MISS: a memory prevented a mistake, or should have.`,
	}, func(_ context.Context, ws workspace.Workspace, args logChronicleArgs) (logChronicleResult, error) {
		path, err := chronicles.Log(ws, args.SessionID, chronicles.Entry{Tag: args.Tag, Text: args.Text, Detail: args.Detail, Summary: args.Summary})
		return logChronicleResult{path}, err
	})
}
