package e2e

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"retro/e2e/internal/rig"
)

func TestATranscriptThatMovesToAWorktreeIsStillFound(t *testing.T) {
	t.Parallel()
	in := install(t)
	s := in.Start(in.shop)
	s.Prompt("Work apart.", rig.Bash("ls"), rig.Call("EnterWorktree", rig.Args{"name": "apart"}), rig.Bash("pwd"))
	rig.Eventually(t, "the transcript", func() bool { return in.doctor(t).Capture.LoggedCalls == 3 })
	var inside status
	s.Prompt("Is retro working?", rig.Retro("get_status", nil), into(t, &inside, rig.Say("It is.")))
	s.Close()
	if exists(filepath.Join(hostOf(in.Home).ArchiveDir(in.shop), s.ID+".jsonl")) {
		t.Fatal("the client did not move the transcript")
	}
	wantEqual(t, "the verdict in the session", inside.Capture.Verdict, "working")

	in.Run(in.shop, "git", "worktree", "remove", "--force", "--force", filepath.Join(".claude", "worktrees", "apart"))
	wantEqual(t, "the verdict once the worktree is gone", in.doctor(t).Capture.Verdict, "working")

	sessions := func(command string) int {
		var result struct{ Sessions int }
		out, err := in.Command(in.shop, filepath.Join(in.plugin, "bin", "retro-mcp"), command, "--json").Output()
		must(t, err)
		must(t, json.Unmarshal(out, &result))
		return result.Sessions
	}
	wantEqual(t, "sessions scanned", sessions("scan"), 1)
	wantEqual(t, "sessions imported beside their log", sessions("import"), 0)
	in.Env["RETRO_DATA_DIR"] = filepath.Join(in.Dir, "fresh")
	wantEqual(t, "sessions imported into an empty folder", sessions("import"), 1)
	wantEqual(t, "sessions scanned after that", sessions("scan"), 1)
}
