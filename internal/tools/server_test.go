package tools_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/mark3labs/mcp-go/mcp"

	"retro/internal/host/claude"
	"retro/internal/host/claude/plugin"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/tools"
)

var update = flag.Bool("update", false, "rewrite the files in schemas/")

func listTools(t *testing.T, h *sim.Host) []mcp.Tool {
	t.Helper()
	c, err := h.Connect(t.Context(), h.Project)
	simtest.Must(t, err)
	defer c.Close()
	list, err := c.ListTools(t.Context(), mcp.ListToolsRequest{})
	simtest.Must(t, err)
	return list.Tools
}

// The definitions are a public contract, and a mistyped tag silently empties a schema.
func TestTheEmbeddedSchemasAreThoseOfTheTypes(t *testing.T) {
	definitions := tools.Definitions(plugin.Host{})
	for _, tool := range definitions {
		got, err := json.MarshalIndent(tool, "", " ")
		simtest.Must(t, err)
		path := filepath.Join("schemas", tool.Name+".json")
		if *update {
			simtest.Write(t, path, string(got)+"\n")
		}
		want, _ := os.ReadFile(path)
		if diff := cmp.Diff(string(want), string(got)+"\n"); diff != "" {
			t.Errorf("%s changed; if on purpose, run with -update:\n%s", tool.Name, diff)
		}
		if len(tool.Description) > 2000 || len(tool.OutputSchema.Properties) == 0 || len(tool.RawInputSchema) == 0 {
			t.Errorf("%s has too long a description, or lacks a schema", tool.Name)
		}
	}
	if files, _ := filepath.Glob("schemas/*.json"); len(files) != len(definitions) {
		t.Errorf("%d tools for %d files: a tool was removed", len(definitions), len(files))
	}
}

func TestEveryToolRefusesAnUnknownArgument(t *testing.T) {
	h := simtest.Host(t)
	for _, tool := range listTools(t, h) {
		if _, err := h.CallServer(t.Context(), h.Project, tool.Name, json.RawMessage(`{"nonsense":1}`)); err == nil || !strings.Contains(err.Error(), "nonsense") {
			t.Errorf("%s: %v", tool.Name, err)
		}
	}
}

// The hook does not link this package, so it has its own list of the tools.
func TestTheHookKnowsEveryTool(t *testing.T) {
	h := simtest.Host(t)
	s := h.Start("s")
	for _, tool := range listTools(t, h) {
		verdict := s.Begin(claude.ToolPrefix+tool.Name, struct{}{}).Verdict
		asks := tool.Meta != nil && tool.Meta.AdditionalFields["anthropic/requiresUserInteraction"] == true
		if allowed := verdict.Decision == "allow"; allowed == asks {
			t.Errorf("%s: the hook says %q", tool.Name, verdict.Decision)
		}
		if _, takesID := tool.InputSchema.Properties["session_id"]; takesID != (string(verdict.Input) == `{"session_id":"s"}`) {
			t.Errorf("%s: the hook passes %s", tool.Name, verdict.Input)
		}
	}
	for _, name := range []string{claude.ToolPrefix + "unknown", "mcp__other__propose_memory", "Bash"} {
		if verdict := s.Begin(name, struct{}{}).Verdict; verdict.Decision != "" || verdict.Input != nil {
			t.Errorf("%s: the hook says %+v", name, verdict)
		}
	}
}
