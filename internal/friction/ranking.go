package friction

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"retro/internal/failure"
	"retro/internal/session"
	"retro/internal/shell"
	"retro/internal/suggest"
)

// A Session is what a Ranking needs to know of one.
type Session struct {
	ID        string
	Ended     time.Time
	Counts    session.Counts
	Incidents []Incident
	Passed    []string // see [suggest.Outlines]
}

// A Ranking gathers the incidents of one project's sessions. It keeps the text
// of one incident of each sort, and a few numbers of the others. The zero value is empty.
type Ranking struct {
	ends    []time.Time // of every session that made a call
	counts  session.Counts
	strands map[traits]*strand
	tasks   map[string]string // of the calls that standIn has parsed
	passed  suggest.Passed
}

// traits are all that decides which cause an incident belongs to, and what is said of that cause.
type traits struct {
	Ties
	signature, detail string
	file              string // that a compiler's error is in
	op                session.Op
	worked            bool
	next              string // see [Ranking.standIn]
	released          bool   // it is from a digest of release 0.1, which has only that release's signature
}

// A strand is the incidents that have the same traits.
type strand struct {
	traits
	example   Incident
	exampleIn string // its session
	former    []string
	sightings []sighting
}

// A sighting is where an incident was, and what it cost.
type sighting struct {
	Evidence
	ordinal int // of its session
	of      *strand
	at      time.Time
	lost    int
	cost    session.Cost
	hidden  bool
	words   []string // only of a failure that a rewrite might end
	fix     *suggest.Fix
}

// Add takes one session.
func (r *Ranking) Add(s Session) {
	if r.strands == nil {
		r.strands, r.tasks, r.passed = map[traits]*strand{}, map[string]string{}, suggest.Passed{}
	}
	r.passed.Add(s.Passed)
	if s.Counts.Calls > 0 || len(s.Incidents) > 0 {
		r.ends, r.counts = append(r.ends, s.Ended), r.counts.Plus(s.Counts)
	}
	for _, in := range s.Incidents {
		key := traits{
			Ties: in.Ties, signature: in.Signature, detail: in.Detail, file: fileAt(in.Error), op: in.Op,
			worked: in.WorkedNext != "", next: r.standIn(in), released: in.Tool == "",
		}
		t := r.strands[key]
		if t == nil {
			t = &strand{traits: key, example: in, exampleIn: s.ID}
			r.strands[key] = t
		}
		if plainer(in, t.example) < 0 {
			t.example, t.exampleIn = in, s.ID
		}
		t.former = union(t.former, in.Former)
		if in.Kind != failure.Habit && in.Kind != failure.Setup {
			in.Words = nil
		}
		t.sightings = append(t.sightings, sighting{
			Evidence: Evidence{Session: s.ID, Steps: [2]int{in.From, in.To}},
			ordinal:  len(r.ends), of: t, at: in.Time, lost: in.Lost, cost: in.Cost, hidden: in.Masked, words: in.Words, fix: in.Fix,
		})
	}
}

// Recurring returns the causes that two or more sessions show, worst first.
func (r *Ranking) Recurring() []Recurring {
	found := []Recurring{}
	for _, g := range r.groups() {
		if g.sessions() >= 2 {
			entry := g.recurring()
			entry.Noise = r.isNoise(g)
			entry.Weight = r.weigh(g, entry)
			if !entry.Noise {
				r.suggest(g, &entry)
			}
			found = append(found, entry)
		}
	}
	leaveToOwners(found)
	slices.SortFunc(found, Worse)
	spreadLintRules(found)
	slices.SortFunc(found, Worse)
	return found
}

// Once returns the wrong commands that only one session shows. Other projects may have them too.
func (r *Ranking) Once() (found []Recurring) {
	for _, g := range r.groups() {
		if example := g.lead().example; g.sessions() == 1 && example.Kind == failure.Habit && example.Subject != "" {
			entry := g.recurring()
			entry.Weight = r.weigh(g, entry)
			found = append(found, entry)
		}
	}
	return found
}

// leaveToOwners takes from each entry the signatures that name another. A few of
// a git hook's rejections are the formatter's, but a lesson on the one is not about the other.
func leaveToOwners(found []Recurring) {
	owned := map[string]bool{}
	for i := range found {
		owned[found[i].Signature] = owned[found[i].Signature] || !found[i].Noise
	}
	for i := range found {
		own := found[i].Signature
		found[i].Signatures = slices.DeleteFunc(found[i].Signatures, func(signature string) bool { return signature != own && owned[signature] })
	}
}

// plainer orders incidents by how well they serve as an example: the shorter first, and then the later.
func plainer(a, b Incident) int {
	return cmp.Or(len(a.Example)+len(a.WorkedNext)-len(b.Example)-len(b.WorkedNext), b.Time.Compare(a.Time),
		cmp.Compare(a.Example, b.Example), cmp.Compare(a.Error, b.Error))
}

// standIn returns the task that was run in place of one that does not exist, or "".
// Each session may have chosen another, and then none of them is the fix.
func (r *Ranking) standIn(in Incident) string {
	if !strings.Contains(in.Signature, ": unknown task ") {
		return ""
	}
	task, parsed := r.tasks[in.WorkedNext]
	if !parsed {
		if work := shell.Parse(in.WorkedNext).Work(); len(work) > 0 {
			task = work[0].Core().Program() + " " + taskOf(work[0])
		}
		r.tasks[in.WorkedNext] = task
	}
	return task
}

// fileAt returns the name of the file that an error starts with, as in "a.ts(3,1): …", or "".
func fileAt(message string) string {
	place, _, _ := strings.Cut(message, " ")
	name := fileName(place)
	if at := strings.IndexAny(name, ":("); at > 0 && strings.Contains(name[:at], ".") {
		return name[:at]
	}
	return ""
}

// union adds to a list the words that it lacks, up to a bound.
func union(list, more []string) []string {
	const most = 50
	for _, word := range more {
		if len(list) < most && !slices.Contains(list, word) {
			list = append(list, word)
		}
	}
	return list
}
