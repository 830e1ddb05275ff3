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

	"retro/internal/session"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

var update = flag.Bool("update", false, "rewrite the snapshots in testdata")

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
func TestDefinitionsMatchTheirSnapshots(t *testing.T) {
	tools := listTools(t, simtest.Host(t))
	for _, tool := range tools {
		got, err := json.MarshalIndent(tool, "", " ")
		simtest.Must(t, err)
		path := filepath.Join("testdata", tool.Name+".json")
		if *update {
			simtest.Write(t, path, string(got)+"\n")
		}
		want, _ := os.ReadFile(path)
		if diff := cmp.Diff(string(want), string(got)+"\n"); diff != "" {
			t.Errorf("%s changed; if on purpose, run with -update:\n%s", tool.Name, diff)
		}
		if len(tool.Description) > 2000 || len(tool.OutputSchema.Properties) == 0 {
			t.Errorf("%s has too long a description or no output schema", tool.Name)
		}
	}
	if snapshots, _ := filepath.Glob("testdata/*.json"); len(snapshots) != len(tools) {
		t.Errorf("%d tools for %d snapshots: a tool was removed", len(tools), len(snapshots))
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
		verdict := s.Begin(session.ToolPrefix+tool.Name, struct{}{}).Verdict
		asks := tool.Meta != nil && tool.Meta.AdditionalFields["anthropic/requiresUserInteraction"] == true
		if allowed := verdict.Decision == "allow"; allowed == asks {
			t.Errorf("%s: the hook says %q", tool.Name, verdict.Decision)
		}
		if _, takesID := tool.InputSchema.Properties["session_id"]; takesID != (string(verdict.Input) == `{"session_id":"s"}`) {
			t.Errorf("%s: the hook passes %s", tool.Name, verdict.Input)
		}
	}
	for _, name := range []string{session.ToolPrefix + "unknown", "mcp__other__propose_memory", "Bash"} {
		if verdict := s.Begin(name, struct{}{}).Verdict; verdict.Decision != "" || verdict.Input != nil {
			t.Errorf("%s: the hook says %+v", name, verdict)
		}
	}
}
