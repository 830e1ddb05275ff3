package friction

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// A group is the strands of one cause.
type group struct {
	title   string // set if no one signature says what the cause is
	tied    bool   // they were found to share a cure, a folder or a hook
	strands []*strand
}

// sightings returns the group's incidents by session, and in each by step.
func (g *group) sightings() (all []sighting) {
	for _, t := range g.strands {
		all = append(all, t.sightings...)
	}
	slices.SortFunc(all, func(a, b sighting) int {
		return cmp.Or(cmp.Compare(a.Session, b.Session), a.Steps[0]-b.Steps[0], cmp.Compare(a.of.signature, b.of.signature))
	})
	return all
}

func (g *group) sessions() int {
	return g.sessionsWith(func(sighting) bool { return true })
}

// sessionsWith counts the sessions that have an incident which matches.
func (g *group) sessionsWith(matches func(sighting) bool) int {
	var seen []int
	for _, t := range g.strands {
		for _, s := range t.sightings {
			if matches(s) {
				seen = append(seen, s.ordinal)
			}
		}
	}
	slices.Sort(seen)
	return len(slices.Compact(seen))
}

// span returns the times of the first and the last incident.
func (g *group) span() (first, last time.Time) {
	first = g.strands[0].sightings[0].at
	for _, t := range g.strands {
		for _, s := range t.sightings {
			if s.at.Before(first) {
				first = s.at
			}
			if s.at.After(last) {
				last = s.at
			}
		}
	}
	return first, last
}

// only returns the part of the group whose strands match.
func (g *group) only(matches func(*strand) bool) *group {
	return &group{strands: slices.DeleteFunc(slices.Clone(g.strands), func(t *strand) bool { return !matches(t) })}
}

// A share is a value of some trait, with the number of sessions that have it.
type share struct {
	value    string
	sessions int
}

// shares returns the values that a trait has in the group, commonest first. It leaves out "".
func (g *group) shares(trait func(*strand) string) (all []share) {
	parts := split(g.strands, trait)
	for _, value := range slices.Sorted(maps.Keys(parts)) {
		if value != "" {
			all = append(all, share{value: value, sessions: parts[value].sessions()})
		}
	}
	slices.SortStableFunc(all, func(a, b share) int { return b.sessions - a.sessions })
	return all
}

// commonest returns the first of the shares, or the zero share.
func (g *group) commonest(trait func(*strand) string) share {
	if all := g.shares(trait); len(all) > 0 {
		return all[0]
	}
	return share{}
}

// split sorts strands into groups by a trait.
func split(strands []*strand, trait func(*strand) string) map[string]*group {
	groups := map[string]*group{}
	for _, t := range strands {
		value := trait(t)
		if groups[value] == nil {
			groups[value] = new(group)
		}
		groups[value].strands = append(groups[value].strands, t)
	}
	return groups
}

func bySignature(t *strand) string   { return t.signature }
func byCure(t *strand) string        { return t.Cure }
func byStrayFolder(t *strand) string { return t.Folder }
