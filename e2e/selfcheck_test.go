package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"retro/e2e/internal/rig"
)

func TestDoctorNamesAModeInWhichTheClientRunsNoHooks(t *testing.T) {
	t.Parallel()
	for _, variable := range []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"} {
		t.Run(variable, func(t *testing.T) {
			t.Parallel()
			in := install(t)
			file := filepath.Join(in.Dir, ".claude", "settings.json")
			in.Write(file, strings.Replace(in.Read(file), "{", `{"env":{"`+variable+`":"1"},`, 1))
			in.work()
			got := in.doctor(t)
			wantEqual(t, "the heartbeat", got.Heartbeat.Last, "")
			if len(got.Problems) == 0 {
				t.Fatal("no problem is named")
			}
			wantContains(t, "the first problem", got.Problems[0].What, variable, file)
		})
	}
}

func TestTheClientRefusesTheModelThatDoctorNames(t *testing.T) {
	t.Parallel()
	const model = "claude-haiku-4-5"
	in := install(t)
	in.Write(filepath.Join(in.shop, "retro.config.json"), `{"model":"`+model+`"}`)
	s := in.Start(in.shop)
	got := s.Prompt("Delegate.", rig.Call("Agent", rig.Args{"description": "Look", "prompt": "Look.", "subagent_type": "retro:analyst", "model": model}))
	s.Close()
	result := got.Requests[1].Last()
	wantEqual(t, "whether the call failed", result.IsError, true)
	wantContains(t, "its error", result.Text, hostOf(in.Home).SubagentModels()...)
	if problems := in.doctor(t).Problems; len(problems) != 1 || !strings.Contains(problems[0].What, model) {
		t.Errorf("problems: %+v", problems)
	}
}

func TestAForksInheritedCallsAreNotMissed(t *testing.T) {
	t.Parallel()
	in := install(t)
	parent := in.Start(in.shop)
	// Times are kept to the second, so the sleep sets the inherited calls apart.
	parent.Prompt("Look around.", rig.Bash("ls"), rig.Bash("pwd"), rig.Bash("ls -a"), rig.Bash("sleep 1"))
	parent.Close()
	fork := in.Start(in.shop, "--resume", parent.ID, "--fork-session")
	fork.Prompt("Go on.", rig.Bash("ls"))
	fork.Close()
	wantEqual(t, "the verdict", in.doctor(t).Capture.Verdict, "working")
}
