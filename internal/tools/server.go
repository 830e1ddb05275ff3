// Package tools is retro's MCP server. Each tool has a file with its
// arguments, its description and a thin handler over package retro.
package tools

import (
	"embed"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"

	"retro/internal/host"
	"retro/internal/retro"
	"retro/internal/version"
)

// schemas has each tool's definition as its types give it. Deriving them takes
// longer than all the rest of the server's start, so a test does that, and
// keeps these files in step.
//
//go:embed schemas/*.json
var schemas embed.FS

// NewServer returns the server with every tool, validating both ways.
func NewServer(svc *retro.Service) *server.MCPServer {
	s := server.NewMCPServer("retro", version.Version,
		server.WithToolCapabilities(false), server.WithRecovery(),
		server.WithInputSchemaValidation(), server.WithOutputSchemaValidation())
	for _, t := range all(svc) {
		data, _ := schemas.ReadFile("schemas/" + t.name + ".json") // missing only until the test has written it
		input, output := gjson.GetBytes(data, "inputSchema").Raw, gjson.GetBytes(data, "outputSchema").Raw
		s.AddTool(t.definition(svc.Host(),
			mcp.WithRawInputSchema([]byte(input)), mcp.WithRawOutputSchema([]byte(output)),
		), t.handle)
	}
	return s
}

// Definitions derives the tools' definitions from their types.
func Definitions(h host.Host) (definitions []mcp.Tool) {
	for _, t := range all(nil) {
		definitions = append(definitions, t.definition(h, t.input, t.output))
	}
	return definitions
}

func all(svc *retro.Service) []tool {
	return []tool{
		listUnprocessedSessions(svc),
		getBatchSnapshot(svc),
		getSessionSteps(svc),
		listMemories(svc),
		proposeMemory(svc),
		applyMemory(svc),
		markRetroDone(svc),
		importHistory(svc),
		getRecentPrompts(svc),
		recordLessons(svc),
		listLessons(svc),
		decideLessons(svc),
		logChronicle(svc),
		getChronicle(svc),
		getStatus(svc),
	}
}
