package history

import (
	"hash/maphash"
	"slices"

	"retro/internal/session"
)

// uniqueID is the length from which an id is taken to be unique. Some models
// number their calls from zero in every session.
const uniqueID = 20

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
	}
	return slices.DeleteFunc(steps, func(s session.Step) bool {
		who := identity{kind: s.Kind, id: s.ID}
		if len(s.ID) < uniqueID {
			who.tool, who.time = s.Tool+s.Path()+s.Command, s.Time.Unix()
		}
		if s.ID == "" && s.Kind != session.Reply { // a skim has no replies' text
			who.text = s.Text
		}
		key := maphash.Comparable(c.seed, who)
		_, taken := c.taken[key]
		c.taken[key] = struct{}{}
		return taken
	})
}
