package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"retro/e2e/internal/rig"
)

func TestAForgottenSessionStaysForgotten(t *testing.T) {
	t.Parallel()
	in := install(t)
	retro := filepath.Join(rig.Plugin(t), "bin", "retro-mcp")
	s := in.Start(in.shop)
	s.Prompt("Feed the zebrafish.", rig.Bash("echo zebrafish"))
	in.Run(in.shop, retro, "forget", s.ID)
	s.Prompt("The zebrafish again.", rig.Bash("echo more zebrafish"))
	s.Close()

	fork := in.Start(in.shop, "--resume", s.ID, "--fork-session")
	fork.Prompt("Go on.", rig.Bash("ls"))
	fork.Close()
	resumed := in.Start(in.shop, "--resume", s.ID)
	resumed.Prompt("One more zebrafish.", rig.Bash("echo last zebrafish"))
	resumed.Close()

	in.Run(in.shop, retro, "import")
	in.Run(in.shop, retro, "report")
	wantEqual(t, "the verdict", in.doctor(t).Capture.Verdict, "working")
	files := readTree(t, in.DataDir())
	wantContains(t, "the fork's log", files["events-"+fork.ID+".jsonl"], "Go on.")
	for name, text := range files {
		if all := name + "\n" + text; strings.Contains(all, s.ID) || strings.Contains(all, "zebrafish") {
			t.Errorf("%s has the forgotten session:\n%.2000s", name, text)
		}
	}
}
