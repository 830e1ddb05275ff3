package sim

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"retro/internal/host/claude"
	"retro/internal/tools"
	"retro/internal/workspace"
)

// Workspace opens the host's project for retro's use cases.
func (h *Host) Workspace() (workspace.Workspace, error) { return h.Opener(h.Project).Open() }

// Opener is what a server that starts in dir opens its workspaces with.
func (h *Host) Opener(dir string) workspace.Opener {
	hosts := h.History().Hosts
	return workspace.Opener{Host: hosts[0], Hosts: hosts, Env: h.Env(), Dir: dir, Now: func() time.Time { return h.Now }}
}

// Connect starts an MCP server for the project around dir.
func (h *Host) Connect(ctx context.Context, dir string) (*client.Client, error) {
	c, err := client.NewInProcessClient(tools.NewServer(h.Opener(dir)))
	if err != nil {
		return nil, err
	}
	if err := c.Start(ctx); err != nil {
		return nil, err
	}
	_, err = c.Initialize(ctx, mcp.InitializeRequest{})
	return c, err
}

// CallServer calls a tool with no hook in between, and returns its result as JSON.
func (h *Host) CallServer(ctx context.Context, dir, tool string, args json.RawMessage) (string, error) {
	c, err := h.Connect(ctx, dir)
	if err != nil {
		return "", err
	}
	defer c.Close()
	result, err := c.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: args}})
	if err != nil {
		return "", err
	}
	text := mcp.GetTextFromContent(result.Content[0])
	if result.IsError {
		return "", errors.New(text)
	}
	return text, nil
}

// Use calls one of retro's tools as the host would, hooks and all, with a
// person who says yes. It decodes the tool's result into result, unless that
// is nil, and returns the diff that a dialog showed, if one opened.
func (s *Session) Use(ctx context.Context, tool string, args, result any) (dialog string, err error) {
	input, err := json.Marshal(args)
	if err != nil {
		return "", err
	}
	call := s.Begin(claude.ToolPrefix+tool, json.RawMessage(input))
	if call.Verdict.Decision == "deny" {
		call.Refuse(call.Verdict.Reason)
		return "", errors.New(call.Verdict.Reason)
	}
	if call.Verdict.Input != nil {
		input = call.Verdict.Input
	}
	var shown struct {
		Diff string `json:"diff"`
	}
	if err := json.Unmarshal(input, &shown); err != nil {
		return "", err
	}
	text, err := s.host.CallServer(ctx, s.dir, tool, input)
	if err != nil {
		call.Fail(err.Error())
		return shown.Diff, err
	}
	call.Succeed(text)
	if result != nil {
		err = json.Unmarshal([]byte(text), result)
	}
	return shown.Diff, err
}
