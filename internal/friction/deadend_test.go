package friction_test

import (
	"testing"

	"retro/internal/friction"
	"retro/internal/host/claude"
	"retro/internal/session"
)

func TestNoPartOfAChainIsBlamedByGuess(t *testing.T) {
	chain := fails("gen api && pack api && ship api", "error: the vault is sealed")
	for _, part := range []string{"gen api", "pack api", "ship api"} {
		if got := spans(steps{chain}, friction.DeadEnd, friction.Instruction{Text: "Run `" + part + "`."}); got != nil {
			t.Errorf("%s is called a dead end", part)
		}
		if got := spans(steps{chain, ran(part+" --fast", "")}, friction.Workaround); got != nil {
			t.Errorf("%s alone is said to have worked", part)
		}
	}
}

func TestAWholeChainCanBeWhatWorked(t *testing.T) {
	const line = "gen api && pack api && ship api"
	chain := fails(line, "error: the vault is sealed")
	if got := spans(steps{chain, ran(line, "")}, friction.Workaround); got != nil {
		t.Errorf("a plain retry is a workaround at %v", got)
	}
	if got := spans(steps{chain, ran("vault unseal", ""), ran(line, "")}, friction.Workaround); len(got) != 1 {
		t.Errorf("workarounds after a preparation: %v", got)
	}
}

func TestARefusedCommitIsNoCommit(t *testing.T) {
	step := ran("rtk git commit -m x", "husky - pre-commit script failed (code 1)")
	if logged := session.ParseLine(step.Line(), session.Dialects{claude.Dialect{}}); step.Committed || logged.Committed {
		t.Errorf("committed: %t as captured, %t as logged", step.Committed, logged.Committed)
	}
}
