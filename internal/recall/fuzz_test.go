package recall_test

import (
	"testing"

	"retro/internal/recall"
)

func FuzzDecodeDeck(f *testing.F) {
	f.Add(recall.Deck{
		Cards: []recall.Card{{ID: "a", Status: "new", Statement: "b\nc", Guard: "make check", Signatures: []string{"d"}, Sessions: 2}},
		Logs:  []recall.Log{{ID: "s", Size: 3}},
	}.Encode())
	f.Fuzz(func(t *testing.T, text string) {
		once := recall.DecodeDeck(text).Encode()
		if twice := recall.DecodeDeck(once).Encode(); twice != once {
			t.Errorf("it is written as %q, and then as %q", once, twice)
		}
	})
}
