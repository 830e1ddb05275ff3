package waste

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"retro/internal/friction"
	"retro/internal/session"
)

// What a habit must come to before it is worth a person's attention.
const (
	minSessions = 3
	minBytes    = 20_000 // of long output, in all
	minChore    = 8      // calls
	minLookUps  = 8      // sessions, since looking something up is mostly ordinary work
	minWait     = 5      // calls
)

// What habits are weighed by, in minutes of an agent's work.
const (
	tokensPerMinute = 5000
	// callsPerMinute gives each call a weight, so that there is an order even if no cost was recorded.
	callsPerMinute = 4
	// halfLife is how long a habit must have stopped to weigh half as much.
	halfLife = 30 * 24 * time.Hour
)

const maxEvidence = 5

// A Waste is a habit that loses time or tokens, with no error, in three or more sessions of a project.
type Waste struct {
	Kind     Kind                `json:"kind" jsonschema_description:"long_output, rerun, wait or chore"`
	Example  string              `json:"example" jsonschema_description:"One of the calls"`
	Summary  string              `json:"summary" jsonschema_description:"What goes on"`
	Sessions int                 `json:"sessions"`
	Count    int                 `json:"count" jsonschema_description:"Calls"`
	Minutes  float64             `json:"minutes,omitempty" jsonschema_description:"Lost, as far as recorded"`
	Tokens   int                 `json:"tokens,omitempty" jsonschema_description:"Lost, as far as recorded, without cache reads"`
	Evidence []friction.Evidence `json:"evidence" jsonschema_description:"From the latest sessions"`
	LastSeen string              `json:"last_seen"`
	Project  string              `json:"project,omitempty"`

	Key string `json:"-"` // with Kind, that of its losses
}

// A Ranking gathers the losses of one project's sessions. Its size grows with
// the number of habits, not of sessions. The zero value is empty.
type Ranking struct{ byHabit map[habit]*tally }

// A tally sums up the losses of one habit.
type tally struct {
	sessions, count int
	size, sized     int // bytes of output, and the calls that they were recorded for
	cost            session.Cost
	latest          []sighting
	names           map[string]spelling
}

type sighting struct {
	at time.Time
	friction.Evidence
}

// A spelling is one of the names under which a habit's command was run.
type spelling struct {
	name     string
	sessions int
	example  string // the shortest
}

// Add takes all the losses of one session.
func (r *Ranking) Add(sessionID string, losses []Loss) {
	if r.byHabit == nil {
		r.byHabit = map[habit]*tally{}
	}
	for _, l := range losses {
		h := habit{l.Kind, l.Key}
		if r.byHabit[h] == nil {
			r.byHabit[h] = &tally{names: map[string]spelling{}}
		}
		r.byHabit[h].add(sessionID, l)
	}
}

func (t *tally) add(sessionID string, l Loss) {
	t.sessions++
	t.count += l.Count
	t.cost = t.cost.Plus(l.Cost)
	if l.Size > 0 {
		t.size += l.Size
		t.sized += l.Count
	}

	t.latest = append(t.latest, sighting{at: l.Time, Evidence: friction.Evidence{Session: sessionID, Steps: [2]int{l.From, l.To}}})
	slices.SortFunc(t.latest, func(a, b sighting) int { return cmp.Or(b.at.Compare(a.at), cmp.Compare(a.Session, b.Session)) })
	t.latest = t.latest[:min(len(t.latest), maxEvidence)]

	s := t.names[l.Name]
	if s.sessions == 0 || cmp.Or(len(s.example)-len(l.Example), cmp.Compare(s.example, l.Example)) > 0 {
		s.name, s.example = l.Name, l.Example
	}
	s.sessions++
	t.names[l.Name] = s
}

// Waste returns the habits that are worth fixing, worst first. It is never nil.
func (r *Ranking) Waste() []Waste {
	found := []Waste{}
	for h, t := range r.byHabit {
		if t.matters(h) {
			found = append(found, t.waste(h))
		}
	}
	slices.SortFunc(found, Worse)
	return found
}

func (t *tally) matters(h habit) bool {
	switch {
	case t.sessions < minSessions:
		return false
	case h.kind == LongOutput:
		return t.size+(t.count-t.sized)*longOutput >= minBytes
	case h.kind == Wait:
		return t.count >= minWait
	case strings.HasPrefix(h.key, lookUp):
		return t.sessions >= minLookUps
	case h.kind == Chore:
		return t.count >= minChore
	}
	return true
}

func (t *tally) waste(h habit) Waste {
	names := slices.SortedFunc(maps.Values(t.names), func(a, b spelling) int {
		return cmp.Or(b.sessions-a.sessions, cmp.Compare(a.name, b.name))
	})
	w := Waste{
		Kind: h.kind, Key: h.key, Example: names[0].example, Summary: t.summary(h, names), Sessions: t.sessions, Count: t.count,
		Minutes: t.cost.Minutes(), Tokens: t.cost.Tokens, LastSeen: session.FormatTime(t.latest[0].at),
	}
	for _, s := range t.latest {
		w.Evidence = append(w.Evidence, s.Evidence)
	}
	return w
}

// summary says what goes on. The commonest of the names is first.
func (t *tally) summary(h habit, names []spelling) string {
	name := names[0].name
	switch h.kind {
	case LongOutput:
		if t.sized == 0 {
			return name + " prints 2,000 characters or more when it passes"
		}
		return fmt.Sprintf("%s prints %.0f,000 characters when it passes", name, float64(t.size)/float64(t.sized)/1000)
	case Rerun:
		if len(names) > 1 {
			return name + " and " + names[1].name + " run again only to filter their output"
		}
		return name + " runs again only to filter its output"
	case Wait:
		return "the agent sleeps or polls to wait for " + h.key
	}
	return h.key
}

// Worse orders waste by what to fix first. It looks only at the two that it is
// given, so it also merges the lists of several projects.
func Worse(a, b Waste) int {
	return cmp.Or(cmp.Compare(b.weight(), a.weight()), cmp.Compare(a.Summary, b.Summary), cmp.Compare(a.Project, b.Project),
		cmp.Compare(a.Example, b.Example))
}

// weight is the logarithm of cost, times recurrence, times freshness. A half-life
// scales all habits alike as time passes, so the order needs no clock.
func (w Waste) weight() float64 {
	minutes := w.Minutes + float64(w.Tokens)/tokensPerMinute + float64(w.Count)/callsPerMinute
	halfLives := float64(session.ParseTime(w.LastSeen).Unix()) / halfLife.Seconds()
	return math.Log2(minutes*math.Sqrt(float64(w.Sessions))) + halfLives
}
