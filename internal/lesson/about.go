package lesson

import (
	"cmp"
	"slices"
	"time"

	"retro/internal/ask"
	"retro/internal/digest"
	"retro/internal/friction"
)

// A habit is an ask or a waste: its words, and everywhere that it shows.
type habit struct {
	text  string
	shows []friction.Evidence
}

// AboutAsks returns the lesson on each of the findings' asks, or nil where there is none.
func (set *Set) AboutAsks() []*Lesson { return set.about(set.asks()) }

func (set *Set) asks() (habits []habit) {
	for _, a := range set.Sessions.Findings().Asks {
		habits = append(habits, habit{a.Text, a.All})
	}
	return habits
}

// AboutWaste is AboutAsks for the findings' waste.
func (set *Set) AboutWaste() []*Lesson { return set.about(set.waste()) }

func (set *Set) waste() (habits []habit) {
	type key struct{ kind, key string }
	shows := map[key][]friction.Evidence{}
	for i := range set.Sessions.Digests {
		d := &set.Sessions.Digests[i]
		for _, loss := range d.Losses {
			k := key{string(loss.Kind), loss.Key}
			shows[k] = append(shows[k], friction.Evidence{Session: d.ID, Steps: [2]int{loss.From, loss.To}})
		}
	}
	for _, w := range set.Sessions.Findings().Waste {
		habits = append(habits, habit{w.Summary + " " + w.Example, shows[key{string(w.Kind), w.Key}]})
	}
	return habits
}

// WithoutSettled returns findings less the asks and waste whose lessons are accepted or rejected.
// Waste is known by its latest evidence, so what goes on after its lesson comes back.
func (set *Set) WithoutSettled(found digest.Findings) digest.Findings {
	var habits []habit
	for _, a := range found.Asks {
		habits = append(habits, habit{a.Text, a.All})
	}
	for _, w := range found.Waste {
		habits = append(habits, habit{w.Summary + " " + w.Example, w.Evidence})
	}
	open := digest.Findings{Recurring: found.Recurring}
	for i, l := range set.about(habits) {
		switch {
		case l != nil && l.Status.IsDecided():
		case i < len(found.Asks):
			open.Asks = append(open.Asks, found.Asks[i])
		default:
			open.Waste = append(open.Waste, found.Waste[i-len(found.Asks)])
		}
	}
	return open
}

// observeHabits gives each open lesson about an ask or a waste the other sessions
// that show it, as a signature does for a failure.
func (set *Set) observeHabits() {
	if !slices.ContainsFunc(set.Lessons, func(l *Lesson) bool { return l.Status.IsOpen() && len(l.Signatures) == 0 }) {
		return
	}
	began := map[string]time.Time{}
	for i := range set.Sessions.Digests {
		began[set.Sessions.Digests[i].ID] = set.Sessions.Digests[i].Began
	}
	habits := append(set.asks(), set.waste()...)
	for i, l := range set.about(habits) {
		if l == nil || !l.Status.IsOpen() {
			continue
		}
		var seen []Sighting
		for _, e := range habits[i].shows {
			seen = append(seen, Sighting{e, began[e.Session]})
		}
		slices.SortFunc(seen, func(a, b Sighting) int { return cmp.Or(a.At.Compare(b.At), a.Steps[0]-b.Steps[0]) })
		set.home(l).observe(l, seen[max(len(seen)-maxSessions, 0):])
	}
}

// about ties lessons to habits, which have no signature, by their evidence. One
// prompt may hold several asks, so a lesson is about one habit at most: the one
// whose steps it cites in most sessions, and then whose words are most like its
// own. One session may be chance, and counts only with some words in common.
func (set *Set) about(habits []habit) []*Lesson {
	about := make([]*Lesson, len(habits))
	for _, l := range set.All() {
		if len(l.Signatures) > 0 {
			continue
		}
		cited := map[string][][2]int{}
		for _, e := range l.Evidence {
			cited[e.Session] = append(cited[e.Session], e.Steps)
		}
		best, bestScore := -1, 1.0
		for i, h := range habits {
			if n := h.sessionsAmong(cited); n > 0 {
				if score := float64(n) + ask.Likeness(h.text, l.Statement+" "+l.Proposal.Change); score > bestScore {
					best, bestScore = i, score
				}
			}
		}
		if best >= 0 && (about[best] == nil || cmp.Or(trueFirst(l.Status.IsDecided(), about[best].Status.IsDecided()), precedence(l, about[best])) < 0) {
			about[best] = l
		}
	}
	return about
}

// sessionsAmong counts the sessions in which cited steps are the habit's own.
// A longer range that happens to hold them is about something else.
func (h habit) sessionsAmong(cited map[string][][2]int) int {
	var sessions []string
	for _, e := range h.shows {
		isWithin := func(steps [2]int) bool { return e.Steps[0] <= steps[0] && steps[1] <= e.Steps[1] }
		if slices.ContainsFunc(cited[e.Session], isWithin) && !slices.Contains(sessions, e.Session) {
			sessions = append(sessions, e.Session)
		}
	}
	return len(sessions)
}
