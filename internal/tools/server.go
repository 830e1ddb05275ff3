// Package tools is retro's MCP server. Each tool has a file with its
// arguments, its description and a thin handler over a use case.
package tools

import (
	"cmp"
	"context"
	"embed"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"

	"retro/internal/host"
	"retro/internal/host/form"
	"retro/internal/rule"
	"retro/internal/version"
	"retro/internal/workspace"
)

// schemas has each tool's definition as its types give it. Deriving them takes
// longer than all the rest of the server's start, so a test does that, and
// keeps these files in step.
//
//go:embed schemas/*.json
var schemas embed.FS

// NewServer returns the server with every tool, validating both ways.
func NewServer(opener workspace.Opener) *server.MCPServer {
	s := server.NewMCPServer("retro", version.Version,
		server.WithToolCapabilities(false), server.WithRecovery(),
		server.WithInputSchemaValidation(), server.WithOutputSchemaValidation(),
		server.WithToolHandlerMiddleware(form.Middleware(opener.Now)),
		server.WithHooks(&server.Hooks{OnAfterCallTool: []server.OnAfterCallToolFunc{addRuleExamples}}))
	for _, t := range all() {
		data, _ := schemas.ReadFile("schemas/" + t.name + ".json") // missing only until the test has written it
		input, output := gjson.GetBytes(data, "inputSchema").Raw, gjson.GetBytes(data, "outputSchema").Raw
		definition := t.definition(opener.Host, mcp.WithRawInputSchema([]byte(input)), mcp.WithRawOutputSchema([]byte(output)))
		s.AddTool(definition, func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			opener, err := forCall(opener, req.Params.Meta)
			if err != nil {
				return mcp.NewToolResultErrorf("%v", err), nil
			}
			return t.handle(ctx, opener, req), nil
		})
	}
	if caller, ok := opener.Host.(host.Caller); ok {
		server.WithExperimental(caller.Capabilities())(s)
	}
	return s
}

// forCall returns the opener for the project and the session that a call comes from.
func forCall(opener workspace.Opener, meta *mcp.Meta) (workspace.Opener, error) {
	caller, ok := opener.Host.(host.Caller)
	if !ok {
		return opener, nil
	}
	h, err := caller.ForCall(cmp.Or(meta, &mcp.Meta{}).AdditionalFields)
	if err == nil {
		opener.Host, opener.Dir = h, h.StartDir()
	}
	return opener, err
}

// addRuleExamples shows what a rule looks like when the schema refuses one, which it does before any handler runs.
func addRuleExamples(_ context.Context, _ any, _ *mcp.CallToolRequest, result any) {
	refusal, ok := result.(*mcp.CallToolResult)
	if !ok || refusal == nil || !refusal.IsError || len(refusal.Content) != 1 {
		return
	}
	if text, ok := refusal.Content[0].(mcp.TextContent); ok && strings.HasPrefix(text.Text, "input schema") && strings.Contains(text.Text, "/rule") {
		refusal.Content[0] = mcp.NewTextContent(text.Text + ". For example: " + rule.Examples)
	}
}

// Definitions derives the tools' definitions from their types.
func Definitions(h host.Host) (definitions []mcp.Tool) {
	for _, t := range all() {
		definitions = append(definitions, t.definition(h, t.input, t.output))
	}
	return definitions
}

func all() []tool {
	return []tool{
		listUnprocessedSessions(),
		getBatchSnapshot(),
		getSessionSteps(),
		listMemories(),
		proposeMemory(),
		applyMemory(),
		markRetroDone(),
		importHistory(),
		getRecentPrompts(),
		recordLessons(),
		listLessons(),
		decideLessons(), tryRule(),
		logChronicle(),
		getChronicle(),
		getStatus(),
		searchHistory(),
	}
}
