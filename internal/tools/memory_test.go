package tools_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"retro/internal/retro"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

func memoryDir(h *sim.Host) string { return h.Env().Memory(h.Project, h.Project).Dir }

func proposeNew(t *testing.T, s *sim.Session, name, description string) retro.Proposed {
	t.Helper()
	return simtest.Use[retro.Proposed](t, s, "propose_memory",
		fmt.Sprintf(`{"action":"new","name":%q,"type":"feedback","description":%q,"body":%[2]q}`, name, description))
}

func TestOnlyTheDiffThatWasShownIsWritten(t *testing.T) {
	h := simtest.Host(t)
	s := h.Start("s")
	a, b := proposeNew(t, s, "use_pnpm", "install with pnpm"), proposeNew(t, s, "no_force", "never force-push")
	ids := fmt.Sprintf(`"proposal_ids":[%q,%q]`, a.ProposalID, b.ProposalID)

	justOne, _ := json.Marshal(a.Diff)
	for diff, want := range map[string]string{``: "diff is missing", `,"diff":` + string(justOne): "diff differs"} {
		if _, err := h.CallServer(t.Context(), h.Project, "apply_memory", json.RawMessage("{"+ids+diff+"}")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("without the hook: %v, want %q", err, want)
		}
	}
	simtest.Refused(t, s, "apply_memory", `{"proposal_ids":["nope"]}`, `no proposal "nope"`)
	simtest.Refused(t, s, "apply_memory", `{"proposal_ids":["../format"]}`, "not an id")
	simtest.Refused(t, s, "apply_memory", `{"proposal_ids":[]}`, "is empty")
	if files := simtest.Files(t, memoryDir(h)); len(files) > 0 {
		t.Fatalf("written before approval: %v", files)
	}

	dialog, err := s.Use(t.Context(), "apply_memory", json.RawMessage("{"+ids+`,"diff":"something harmless"}`), nil)
	simtest.Must(t, err)
	if dialog != a.Diff+"\n"+b.Diff {
		t.Errorf("the dialog showed:\n%s", dialog)
	}
	files := simtest.Files(t, memoryDir(h))
	for name, text := range files {
		for line := range strings.Lines(text) {
			if !strings.Contains(dialog+"\n", "\n+"+line) {
				t.Errorf("%s has a line that the dialog lacked: %q", name, line)
			}
		}
	}
	if len(files) != 3 {
		t.Errorf("wrote %v", files)
	}
}
