package history

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"retro/internal/session"
)

// claims is the fingerprints of the steps that already belong to some session.
type claims struct {
	taken        map[uint64]bool
	hasForgotten bool
}

// newClaims starts from the steps of forgotten sessions, which so go to no other.
func newClaims(forgotten []uint64) claims {
	c := claims{make(map[uint64]bool, len(forgotten)), len(forgotten) > 0}
	for _, fingerprint := range forgotten {
		c.taken[fingerprint] = true
	}
	return c
}

// add claims the next steps of the session that seen has been given.
func (c claims) add(seen *fingerprinter, steps []session.Step) {
	for i := range steps {
		c.taken[seen.next(steps[i])] = true
	}
}

// take claims the steps, and returns those that were not claimed before.
func (c claims) take(steps []session.Step) []session.Step {
	var seen fingerprinter
	return slices.DeleteFunc(steps, func(s session.Step) bool {
		fingerprint := seen.next(s)
		taken := c.taken[fingerprint] || c.hasForgotten && s.Text != "" && c.taken[wordsAt(s, 0)]
		c.taken[fingerprint] = true
		return taken
	})
}

// An identity is what a step has in common with its copies.
type identity struct {
	kind           session.Kind
	id, tool, text string
	time           int64
	nth            int64 // of calls that are alike in all else
}

// fingerprint is saved for forgotten steps, so a change to it brings them back.
func (who identity) fingerprint() uint64 {
	data := make([]byte, 0, 256)
	for _, part := range [...]string{string(who.kind), who.id, who.tool, who.text} {
		data = append(append(data, part...), 0)
	}
	sum := sha256.Sum256(binary.AppendVarint(binary.AppendVarint(data, who.time), who.nth))
	return binary.BigEndian.Uint64(sum[:])
}

// A fingerprinter is given the steps of one session, in order.
type fingerprinter struct{ alike map[identity]int64 }

func (f *fingerprinter) next(s session.Step) uint64 {
	who := identity{kind: s.Kind, id: s.ID}
	if !session.IsUniqueID(s.ID) {
		who.tool, who.time = s.Tool+s.Path()+s.Command, s.Time.Unix()
	}
	if s.ID == "" && s.Kind != session.Reply { // a skim has no replies' text
		who.text = s.Text
	}
	if s.Kind == session.Call && !session.IsUniqueID(s.ID) {
		if f.alike == nil {
			f.alike = map[identity]int64{}
		}
		f.alike[who]++
		who.nth = f.alike[who]
	}
	return who.fingerprint()
}

// wordsAt is the fingerprint of a message by its text alone, had it come so many seconds later.
func wordsAt(s session.Step, later int64) uint64 {
	return identity{kind: s.Kind, tool: "words", text: s.Text, time: s.Time.Unix() + later}.fingerprint()
}
