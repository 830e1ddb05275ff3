package tools_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"retro/internal/host"
	"retro/internal/host/claude/plugin"
	"retro/internal/host/form"
	"retro/internal/sim/simtest"
	"retro/internal/tools"
)

type formHost struct{ plugin.Host }

func (formHost) Approve(ctx context.Context, req host.Approval) error {
	return form.Approver{Lines: 12, Columns: 70}.Approve(ctx, req)
}

// A choice is a person who gives the same answer to every page.
type choice string

func (c choice) Elicit(context.Context, mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	return &mcp.ElicitationResult{ElicitationResponse: mcp.ElicitationResponse{Action: "accept", Content: map[string]any{"approve": string(c)}}}, nil
}

func TestAFormDecidesWhetherAMemoryIsWritten(t *testing.T) {
	for _, protocol := range []string{"2025-06-18", "2026-07-28"} {
		for answer, want := range map[choice]string{"yes": "applied", "no": "nothing was written: the person said no"} {
			t.Run(protocol+"/"+string(answer), func(t *testing.T) {
				h := simtest.Host(t)
				proposed := proposeNew(t, h.Start("s"), "use_make", "run make test")
				opener := h.Opener(h.Project)
				opener.Host, opener.Hosts = formHost{plugin.New(h.Env())}, nil
				c, err := client.NewInProcessClientWithOptions(tools.NewServer(opener), client.WithElicitationHandler(answer), client.WithProtocolVersion(protocol))
				simtest.Must(t, err)
				defer c.Close()
				simtest.Must(t, c.Start(t.Context()))
				_, err = c.Initialize(t.Context(), mcp.InitializeRequest{Params: mcp.InitializeParams{ProtocolVersion: protocol}})
				simtest.Must(t, err)

				result, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{
					Name: "apply_memory", Arguments: map[string]any{"proposal_ids": []string{proposed.ProposalID}}}})
				simtest.Must(t, err)
				files, _ := filepath.Glob(filepath.Join(memoryDir(h), "*make*.md"))
				if got := fmt.Sprint(result.Content); !strings.Contains(got, want) || (len(files) == 1) != (answer == "yes") {
					t.Errorf("wrote %v, and said %s", files, got)
				}
			})
		}
	}
}
