package friction_test

import (
	"testing"

	"retro/internal/friction"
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
