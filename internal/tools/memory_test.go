package tools_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"retro/internal/host/claude/plugin"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/usecase/memories"
	"retro/internal/view"
)

func memoryDir(h *sim.Host) string { return plugin.New(h.Env()).Memory(h.Project, h.Project).Dir }

func proposeNew(t *testing.T, s *sim.Session, name, description string) memories.Proposed {
	t.Helper()
	return simtest.Use[memories.Proposed](t, s, "propose_memory",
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
	if !strings.HasPrefix(dialog, a.Diff+"\n"+b.Diff+"\nIN SHORT") {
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

func apply(t *testing.T, s *sim.Session, p memories.Proposed) (dialog string) {
	t.Helper()
	dialog, err := s.Use(t.Context(), "apply_memory", json.RawMessage(fmt.Sprintf(`{"proposal_ids":[%q]}`, p.ProposalID)), nil)
	simtest.Must(t, err)
	return dialog
}

func TestEachActionAndItsRevert(t *testing.T) {
	h := simtest.Host(t)
	simtest.Write(t, filepath.Join(memoryDir(h), "MEMORY.md"), "# Notes\r\n\r\n- [Pnpm](pnpm.md) — use pnpm")
	simtest.Write(t, filepath.Join(memoryDir(h), "pnpm.md"), "---\nname: pnpm\ndescription: use pnpm\ntype: feedback\n---\nUse pnpm.\n")
	original := simtest.Files(t, memoryDir(h))
	s := h.Start("s")
	propose := func(args string) memories.Proposed {
		return simtest.Use[memories.Proposed](t, s, "propose_memory", args)
	}
	for heading, args := range map[string]string{
		"[STRENGTHEN]": `{"action":"strengthen","name":"pnpm","description":"never npm, always pnpm"}`,
		"[STALE?]":     `{"action":"stale","name":"pnpm","body":"there is a bun.lock now"}`,
		"[DELETE]":     `{"action":"delete","name":"pnpm"}`,
	} {
		proposed := propose(args)
		if list := simtest.Use[memories.Memories](t, s, "list_memories", `{}`); len(list.Pending) != 1 || list.Pending[0].ProposalID != proposed.ProposalID {
			t.Errorf("%s: pending %+v", heading, list.Pending)
		}
		dialog := apply(t, s, proposed)
		changed := simtest.Files(t, memoryDir(h))
		apply(t, s, proposed) // a second time, which changes nothing
		if !strings.HasPrefix(dialog, heading) || maps.Equal(changed, original) || !maps.Equal(changed, simtest.Files(t, memoryDir(h))) {
			t.Errorf("%s: the dialog was\n%s\nand the folder %q", heading, dialog, simtest.Files(t, memoryDir(h)))
		}
		dialog = apply(t, s, propose(`{"action":"revert","name":"pnpm"}`))
		if !strings.HasPrefix(dialog, "[REVERT]") || !maps.Equal(original, simtest.Files(t, memoryDir(h))) {
			t.Errorf("%s reverted to %q", heading, simtest.Files(t, memoryDir(h)))
		}
	}
	if list := simtest.Use[memories.Memories](t, s, "list_memories", `{}`); len(list.History) != 6 || len(list.Pending) != 0 || list.Dir != memoryDir(h) {
		t.Errorf("got %+v", list)
	}
	simtest.Refused(t, s, "propose_memory", `{"action":"rename","name":"pnpm"}`, "action")
}

func TestALargeFolderIsPaged(t *testing.T) {
	const total = 300
	h := simtest.Host(t)
	for i := range total {
		simtest.Write(t, filepath.Join(memoryDir(h), fmt.Sprint("m", i, ".md")), strings.Repeat(fmt.Sprint("word", i, " "), 30))
	}
	s := h.Start("s")
	seen := map[string]bool{}
	for offset, pages := 0, 0; pages == 0 || offset > 0; pages++ {
		page := simtest.Use[memories.Memories](t, s, "list_memories", fmt.Sprintf(`{"offset":%d}`, offset))
		for _, m := range page.Memories {
			seen[m.Name] = true
		}
		offset = page.Next
		if view.Size(page) > 40_000 || page.Total != total {
			t.Fatalf("a page of %d bytes, of %d memories", view.Size(page), page.Total)
		}
	}
	if len(seen) != total {
		t.Errorf("saw %d memories", len(seen))
	}
}

func TestAProposalSaysWhenMemoryIsOff(t *testing.T) {
	h := simtest.Host(t)
	h.Vars["CLAUDE_CODE_DISABLE_AUTO_MEMORY"] = "1"
	if p := proposeNew(t, h.Start("s"), "a", "a rule"); !strings.Contains(p.Diff, "CLAUDE_CODE_DISABLE_AUTO_MEMORY") || len(p.Warnings) != 1 {
		t.Errorf("got %+v", p)
	}
}
