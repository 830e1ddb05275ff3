package ask

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
)

const (
	// alike is the share of their terms' weight that two forms of one ask have in common.
	alike = 0.6
	// maxLeaders bounds the groups that are tried for each term, which keeps the cost linear.
	maxLeaders = 16
)

// A form is the mentions that have the same chore, terms, choice and objection.
type form struct {
	chore, terms string
	choice       Choice
	objection    Objection
	sessions     int
	lastSession  *heard

	ids      []int32 // of its terms, sorted
	mask     uint64  // a bit for each id, to rule a match out quickly
	weight   float64 // of its terms together
	reversed bool    // it asks for the opposite of what its other terms say
	typical  float64 // of its group: higher is more so
	group    *group
}

// A group is the forms of one ask.
type group struct {
	forms    []*form // the first is the leader, which the others resemble
	mentions []int   // in order
	size     int     // in mentions, before any group joins another
	number   int     // in the order of their leaders
	into     *group  // the boilerplate or the refusal that it turned out to be part of
}

// groupForms puts each form into a group, and returns the groups that may span
// sessions. The commonest forms lead, and each other form joins the leader that
// it is most like. It never joins by way of a third form, so a topic cannot
// chain different asks together.
func groupForms(forms []*form, mentions []mention) []*group {
	sortForms(forms)
	terms := numberTerms(forms)
	choices := nameChoices(forms)
	banned := nameBans(forms, choices)
	byName := map[string]*group{}
	leaders := make([][]leader, len(terms))
	var groups []*group
	for _, f := range forms {
		name := cmp.Or(f.chore, choices[f.choice])
		// A ban is also said in ways that are not read as one, so its forms are still compared by their terms.
		byTerms := name == ""
		name = cmp.Or(name, banned.of(f.objection))
		f.group = byName[name]
		if byTerms {
			like := terms.closest(f, leaders)
			if like == nil {
				terms.lead(f, leaders)
			}
			f.group = cmp.Or(f.group, like)
		}
		if f.group == nil {
			f.group = &group{number: len(groups)}
			groups = append(groups, f.group)
		}
		if name != "" {
			byName[name] = f.group
		}
		f.group.forms = append(f.group.forms, f)
	}
	groups = slices.DeleteFunc(joinRefusals(groups, mentions), func(g *group) bool { return len(g.forms) == 1 && g.forms[0].sessions == 1 })
	uses := make([]int, len(terms))
	for _, g := range groups {
		g.rateForms(uses)
	}
	return groups
}

// sortForms puts the forms of the most sessions first, and of those the shortest.
func sortForms(forms []*form) {
	// With the keys copied out, few comparisons follow a pointer.
	type keyed struct {
		sessions int
		terms    string
		form     *form
	}
	keys := make([]keyed, len(forms))
	for i, f := range forms {
		keys[i] = keyed{f.sessions, f.terms, f}
	}
	slices.SortFunc(keys, func(a, b keyed) int {
		switch {
		case a.sessions != b.sessions:
			return b.sessions - a.sessions
		case len(a.terms) != len(b.terms):
			return len(a.terms) - len(b.terms)
		case a.terms != b.terms:
			return strings.Compare(a.terms, b.terms)
		}
		x, y := a.form, b.form
		return cmp.Or(strings.Compare(x.chore, y.chore), strings.Compare(x.choice.Use, y.choice.Use), strings.Compare(x.choice.Not, y.choice.Not),
			strings.Compare(x.objection.Unwanted, y.objection.Unwanted))
	})
	for i := range keys {
		forms[i] = keys[i].form
	}
}

// A leader is a group's first form, with what it takes to rule it out without reading it.
type leader struct {
	mask   uint64
	weight float64
	form   *form
}

// lead lists a form under its three rarest terms that another form has too.
func (t termList) lead(f *form, leaders [][]leader) {
	ids := make([]int32, 0, maxTerms)
	for _, id := range f.ids {
		if t[id].forms >= 2 && len(leaders[id]) < maxLeaders {
			ids = append(ids, id)
		}
	}
	slices.SortStableFunc(ids, func(a, b int32) int { return t[a].forms - t[b].forms })
	for _, id := range ids[:min(len(ids), 3)] {
		leaders[id] = append(leaders[id], leader{mask: f.mask, weight: f.weight, form: f})
	}
}

// closest returns the group of the leader that a form is most like, or nil if it is like none.
func (t termList) closest(f *form, leaders [][]leader) *group {
	var best *group
	bestLikeness := 0.0
	for _, id := range f.ids {
		for _, l := range leaders[id] {
			if 2*bits.OnesCount64(l.mask&f.mask) <= bits.OnesCount64(l.mask) || l.weight < f.weight*alike/2 {
				continue
			}
			if likeness := t.likeness(l.form, f); likeness >= alike && likeness > bestLikeness {
				best, bestLikeness = l.form.group, likeness
			}
		}
	}
	return best
}

// likeness is the share of two forms' weight that they have in common, or 0 if they are opposites.
func (t termList) likeness(leader, f *form) float64 {
	if leader.reversed != f.reversed {
		return 0
	}
	count, shared := 0, 0.0
	for _, id := range leader.ids {
		if f.mask&(1<<(id%64)) != 0 && slices.Contains(f.ids, id) {
			count++
			shared += t[id].weight
		}
	}
	if count == 1 && len(leader.ids)+len(f.ids) > 2 {
		return 0 // one word in common is a topic
	}
	likeness := shared / (leader.weight + f.weight - shared)
	// What is said by itself in several sessions is the same ask with some more words around it.
	if count == len(leader.ids) && count >= 2 && leader.sessions >= 2 && likeness >= alike/2 {
		return max(likeness, alike)
	}
	return likeness
}

// rateForms rates each form by how often it was said and by how usual its
// terms are in the group. Uses is scratch space, which is left as zeros.
func (g *group) rateForms(uses []int) {
	total := 0
	for _, f := range g.forms {
		if len(f.ids) > 0 {
			total += f.sessions
		}
		for _, id := range f.ids {
			uses[id] += f.sessions
		}
	}
	for _, f := range g.forms {
		if len(f.ids) == 0 { // a paste
			continue
		}
		// A term counts for the form if a quarter of the rest has it, and against it otherwise.
		usual := 0.0
		for _, id := range f.ids {
			usual += float64(uses[id]-1)/float64(total) - 0.25
		}
		f.typical = 2 + float64(f.sessions)/float64(total) + math.Tanh(usual/2) // above a paste's zero
	}
	for _, f := range g.forms {
		for _, id := range f.ids {
			uses[id] = 0
		}
	}
}

// joinBoilerplate gives each group its mentions, and makes one group of
// sentences that nearly always come together.
func joinBoilerplate(groups []*group, mentions []mention) []*group {
	for i := range mentions {
		g := mentions[i].form.group
		g.mentions = append(g.mentions, i)
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return len(b.mentions) - len(a.mentions) })
	var kept []*group
	order := map[*group]int{} // in kept
	for _, g := range groups {
		together := map[int]int{} // how many of g's prompts each kept group is in
		for _, i := range g.mentions {
			prompt := mentions[i].prompt
			for j := prompt; j < len(mentions) && mentions[j].prompt == prompt; j++ {
				if j == i {
					continue
				}
				if k, ok := order[mentions[j].form.group]; ok {
					together[k]++
				}
			}
		}
		host := len(kept)
		for k, n := range together {
			if g.isPartOf(kept[k], n) {
				host = min(host, k)
			}
		}
		if host < len(kept) {
			g.into = kept[host]
			continue
		}
		order[g] = len(kept)
		kept = append(kept, g)
	}
	for _, g := range groups {
		if g.into != nil {
			g.into.mentions = append(g.into.mentions, g.mentions...)
		}
	}
	for _, g := range kept {
		slices.Sort(g.mentions)
	}
	return kept
}

// isPartOf reports whether g is a sentence of a larger group's boilerplate,
// given how many prompts they share. Two chores stay two asks, and a sign-off
// that ends many different prompts takes none of them in.
func (g *group) isPartOf(larger *group, shared int) bool {
	if g.forms[0].chore != "" && larger.forms[0].chore != "" {
		return false
	}
	return 4*shared >= 3*len(g.mentions) && 3*shared >= len(larger.mentions)
}
