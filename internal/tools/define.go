package tools

import (
	"context"
	"fmt"

	"retro/internal/host"
	"retro/internal/workspace"

	"github.com/mark3labs/mcp-go/mcp"
)

// An effect is what a tool does to the world.
type effect int

const (
	reads     effect = iota
	records          // it writes only retro's own records
	appends          // the same, but a repeated call writes again
	asksFirst        // it shapes future sessions, so the host always opens a dialog
)

// A spec is a tool's definition, less its schemas.
type spec struct {
	name, title, description string
	effect                   effect
	alwaysLoad               bool // the agent sees it without searching for it
}

type tool struct {
	spec
	input, output mcp.ToolOption // derive its schemas
	handle        func(context.Context, workspace.Opener, mcp.CallToolRequest) *mcp.CallToolResult
}

func (s spec) definition(h host.Host, input, output mcp.ToolOption) mcp.Tool {
	t := mcp.NewTool(s.name,
		mcp.WithDescription(s.description), input, output,
		mcp.WithTitleAnnotation(s.title),
		mcp.WithReadOnlyHintAnnotation(s.effect == reads),
		mcp.WithDestructiveHintAnnotation(s.effect == asksFirst),
		mcp.WithIdempotentHintAnnotation(s.effect != appends),
		mcp.WithOpenWorldHintAnnotation(false))
	t.InputSchema.Type = "" // or it would be at odds with the raw schema
	if meta := h.ToolMeta(host.ToolNeeds{Approval: s.effect == asksFirst, AlwaysLoad: s.alwaysLoad}); meta != nil {
		t.Meta = mcp.NewMetaFromMap(meta)
	}
	return t
}

// define makes a tool whose schemas come from its handler's types. The
// handler's error goes to the model as it is, as the tool's result.
func define[In, Out any](s spec, run func(context.Context, workspace.Workspace, In) (Out, error)) tool {
	handle := func(ctx context.Context, opener workspace.Opener, req mcp.CallToolRequest) *mcp.CallToolResult {
		var in In
		if err := req.BindArguments(&in); err != nil {
			return mcp.NewToolResultErrorf("bad arguments: %v", err)
		}
		ws, err := opener.Open()
		if err != nil {
			return mcp.NewToolResultErrorf("%v", err)
		}
		out, err := run(ctx, ws, in)
		if err != nil {
			return mcp.NewToolResultErrorf("%v", err)
		}
		return mcp.NewToolResultStructuredOnly(out)
	}
	return tool{spec: s, input: mcp.WithInputSchema[In](), output: mcp.WithOutputSchema[Out](), handle: handle}
}

// callerArgs are the arguments of a tool that needs only to know its session.
type callerArgs struct {
	SessionID string `json:"session_id,omitempty" jsonschema_description:"Filled in by retro's hook"`
}

// limitOr returns a `limit` argument, or fallback if it was left out.
func limitOr(limit, fallback int) (int, error) {
	switch {
	case limit < 0:
		return 0, fmt.Errorf("limit is %d, but cannot be negative", limit)
	case limit == 0:
		return fallback, nil
	}
	return limit, nil
}
