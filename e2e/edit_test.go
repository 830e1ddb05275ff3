package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"retro/e2e/internal/rig"
)

func TestTheDialogShowsAHandEditTheFirstTime(t *testing.T) {
	t.Parallel()
	const lesson = "---\nstatement: Pushes skip review.\nproposal: {target: CLAUDE.md, change: Open a pull request.}\n" +
		"advice: Do not push.\nguard: git push\n---\n"
	home := rig.Installed(t)
	shop := home.NewRepo("shop")
	home.Write(filepath.Join(shop, ".retro", "lessons", "no-push.md"), lesson)
	accept := rig.Retro("decide_lessons", rig.Args{"decisions": []rig.Args{{"id": "no-push", "decision": "accept"}}})
	s := home.Start(shop)
	defer s.Close()
	wantDialog(t, s.Prompt("/retro", rig.Retro("list_lessons", nil), accept), "Advice to the agent: Do not push.")

	path := filepath.Join(shop, ".retro", "archive", "no-push.md")
	home.Write(path, strings.Replace(home.Read(path), "Do not push.", "Ask me first.", 1))
	got := s.Prompt("I have reworded it.", accept, rig.Bash("git push"))
	wantDialog(t, got, "Advice to the agent: Ask me first.")
	wantContains(t, "the decision's result", got.Requests[1].Last().Text, `"guards":true`)
	wantContains(t, "the denial", got.Requests[2].Last().Text, "Ask me first.")
}
