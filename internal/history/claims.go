package history

import (
	"hash/maphash"
	"slices"

	"retro/internal/session"
)

// claims is the steps that already belong to some session.
type claims struct {
	seed  maphash.Seed
	taken map[uint64]struct{}
}

func newClaims() claims { return claims{maphash.MakeSeed(), map[uint64]struct{}{}} }

// take claims the steps, and returns those that were not claimed before.
func (c claims) take(steps []session.Step) []session.Step {
	type identity struct {
		kind           session.Kind
		id, tool, text string
		time           int64
		nth            int // of calls that are alike in all else
	}
	alike := map[identity]int{}
	return slices.DeleteFunc(steps, func(s session.Step) bool {
		who := identity{kind: s.Kind, id: s.ID}
		if !session.IsUniqueID(s.ID) {
			who.tool, who.time = s.Tool+s.Path()+s.Command, s.Time.Unix()
		}
		if s.ID == "" && s.Kind != session.Reply { // a skim has no replies' text
			who.text = s.Text
		}
		if s.Kind == session.Call && !session.IsUniqueID(s.ID) {
			alike[who]++
			who.nth = alike[who]
		}
		key := maphash.Comparable(c.seed, who)
		_, taken := c.taken[key]
		c.taken[key] = struct{}{}
		return taken
	})
}
