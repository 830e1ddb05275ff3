package tools_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/usecase/lessons"
)

// haveHabits plays sessions with an ask at step 1, waste at step 2 and a failure at step 3.
func haveHabits(h *sim.Host, ids ...string) {
	for _, id := range ids {
		s := h.Start(id)
		s.Prompt("Update the changelog.")
		s.Shell("npm run build").Succeed(strings.Repeat("compiled a module\n", 600))
		s.Shell("make check").Fail(simtest.NoTarget)
		s.Shell("make test").Succeed("OK")
		s.Stop("Done.")
		s.End()
	}
}

func topLists(t *testing.T, s *sim.Session) (lists []string) {
	t.Helper()
	for _, top := range snapshot(t, s).Top {
		lists = append(lists, top.List)
	}
	return lists
}

func nudgedAbout(t *testing.T, h *sim.Host) string {
	t.Helper()
	text, err := simtest.Workspace(t, h).Project().Worst()
	simtest.Must(t, err)
	return text
}

func TestAFindingOfAnyKindIsSettledByItsLesson(t *testing.T) {
	h := simtest.Host(t)
	haveHabits(h, "a", "b", "c")
	s := inRetro(h, "now")
	simtest.Equal(t, topLists(t, s), []string{"recurring", "waste", "asks"})
	simtest.Equal(t, snapshot(t, s).Top[2], lessons.Top{List: "asks", What: "Update the changelog.", Sessions: 3, Steps: 3})

	record(t, s, "a", "whole-session", `,"steps":[1,4],"statement":"The changelog and the build are slow."`)
	record(t, s, "a", "same-prompt", `,"steps":[1,1],"statement":"Replies are rude."`)
	snap := snapshot(t, s)
	simtest.Equal(t, []string{snap.Asks[0].Lesson, snap.Waste[0].Lesson}, []string{"", ""})

	record(t, s, "c", "check", `,"steps":[3,4]`+withSignature)
	record(t, s, "c", "changelog", `,"steps":[1,1],"statement":"The changelog is forgotten."`)
	record(t, s, "c", "loud", `,"steps":[2,2],"statement":"npm run build prints too much."`)
	simtest.Decide(t, s, "check", "reject", "")
	simtest.Decide(t, s, "loud", "accept", "")
	simtest.Equal(t, topLists(t, s), []string{"asks"})
	simtest.Contains(t, nudgedAbout(t, h), "Update the changelog")

	simtest.Contains(t, simtest.Decide(t, s, "changelog", "reject", ""), "(seen in 3 sessions)")
	haveHabits(h, "d", "e", "f", "g", "h", "i") // the cited sessions are no longer the latest
	snap = snapshot(t, s)
	simtest.Equal(t, snap.Top, nil)
	simtest.Equal(t, []lessons.About{snap.Asks[0].About, snap.Waste[0].About},
		[]lessons.About{{Lesson: "changelog", LessonStatus: "rejected"}, {Lesson: "loud", LessonStatus: "accepted"}})
	simtest.Equal(t, nudgedAbout(t, h), "")
}

func TestARetroPutsAbout20KBIntoTheConversation(t *testing.T) {
	h := simtest.Host(t)
	chores := []string{"Update the changelog.", "Fix the lint errors.", "Address the review comments.", "Update the docs.", "Rebase on main."}
	for i := range 30 {
		s := h.Start(fmt.Sprintf("%036d", i))
		s.Prompt(chores[i%len(chores)])
		s.Shell(fmt.Sprintf("npm run build-%c", 'a'+i%5)).Succeed(strings.Repeat("compiled a module\n", 600))
		for j := range 10 {
			program := fmt.Sprintf("generate-%c", 'a'+j)
			s.Shell(program + " --config services/billing/config/production.yaml --verbose").Fail("Exit code 127\nbash: " + program + ": command not found")
			s.Edit(fmt.Sprintf("services/billing/internal/invoices/handler_%d.go", j), "a", "b")
		}
		s.Stop("Done.")
	}
	s := inRetro(h, "now")
	sentence := strings.Repeat("some words ", 20)
	for i := range 8 {
		record(t, s, fmt.Sprintf("%036d", 0), fmt.Sprint("lesson-", i), `,"statement":"`+sentence+`","proposal":{"target":"CLAUDE.md","change":"`+sentence+`"}`)
	}
	total := 0
	for tool, args := range map[string]string{"get_batch_snapshot": `{}`, "list_memories": `{}`, "list_lessons": `{"limit":3}`} {
		total += len(simtest.Use[json.RawMessage](t, s, tool, args))
	}
	snap := snapshot(t, s)
	if total > 22_000 || len(snap.Top) != 3 || len(snap.Sessions) < 5 || len(snap.Recurring) < 3 {
		t.Errorf("%d bytes, with %d top findings, %d sessions and %d failures", total, len(snap.Top), len(snap.Sessions), len(snap.Recurring))
	}
}
