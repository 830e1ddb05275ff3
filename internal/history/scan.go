package history

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"retro/internal/ask"
	"retro/internal/digest"
	"retro/internal/friction"
	"retro/internal/host"
	"retro/internal/parallel"
	"retro/internal/rule"
	"retro/internal/session"
	"retro/internal/store"
	"retro/internal/waste"
)

// Findings is what a scan found.
type Findings struct {
	Sessions   int          `json:"sessions"`
	ToolCalls  int          `json:"tool_calls"`
	Failures   int          `json:"failures"`
	Masked     int          `json:"masked_failures"`
	Everywhere []Widespread `json:"everywhere,omitzero"` // of all projects only
	digest.Findings
	Retired []digest.Digest `json:"-"` // the work among that of which only a digest is left
	Folders []string        `json:"-"` // the projects, and where the sessions started, on this machine or another
	// Invocations say how to start a retro in each host that the sessions ran in.
	Invocations []string `json:"-"`
	Coverage
}

// A tally is what a scan keeps of the sessions that it has read.
type tally struct {
	Findings
	rankings map[string]*digest.Ranking // by project
	visits   map[string]Visit           // by session
}

// Scan ranks what comes back in scope, and writes nothing. If each is set, it
// is given every session, or part of one, with its friction.
func (h History) Scan(ctx context.Context, scope Scope, each func(Session, friction.Report)) (Findings, error) {
	t := tally{rankings: map[string]*digest.Ranking{}, visits: map[string]Visit{}}
	retired, _, retiredErr := h.Store.Digests(0)
	retired = digest.Join(scope.among(retired), nil)
	swept := make(map[store.ID]digest.Digest, len(retired))
	for _, d := range retired {
		swept[store.ID(d.ID)] = d
	}
	h.skim = each == nil
	var coverage Coverage
	var err error
	sessions := func(yield func(study) bool) {
		var instructions func() []friction.Instruction
		coverage, err = h.Walk(ctx, scope, func(s Session) error {
			s.Work = session.GatherWork(s.Steps, 0)
			if s.Before == 0 { // they take a reading of the whole transcript, so later parts share them
				instructions = sync.OnceValue(func() []friction.Instruction { return h.Instructions(s.Visit(), s.Work) })
			}
			if !yield(study{Session: s, instructions: instructions}) {
				return context.Canceled
			}
			return nil
		})
	}
	var whole digest.Digest // of the session whose parts are coming
	for s := range parallel.Map(sessions, h.applyRules) {
		if s.Before == 0 {
			if d, ok := swept[s.ID]; ok && (len(s.Work) == 0 || s.Work[0].N > d.LastWork) { // and otherwise its steps are all there
				s.Earlier = d
				t.Retired = append(t.Retired, d)
			}
			whole = s.Earlier
		}
		if each != nil {
			each(s.Session, s.friction)
		}
		whole = whole.FollowedBy(s.digest)
		if !s.More {
			t.add(&whole, s.Visit())
		}
	}
	t.Coverage = coverage
	if retiredErr != nil {
		t.Skipped = append(t.Skipped, host.SkipFile("the digests of swept sessions", retiredErr))
	}
	for _, d := range retired {
		if _, walked := t.visits[d.ID]; !walked {
			t.Retired = append(t.Retired, d)
			info, _ := h.Store.Session(store.ID(d.ID)).Info() // without it the session is the first host's
			t.add(&d, Visit{Root: d.Project, Host: info.Host})
		}
	}
	t.rank(h, scope)
	t.Invocations = t.invocations(h)
	return t.Findings, err
}

// A study is a session, or a part of one, with what the rules make of its work.
type study struct {
	Session
	instructions func() []friction.Instruction
	friction     friction.Report
	digest       digest.Digest
}

func (h History) applyRules(s study) study {
	if h.skim {
		s.friction.Incidents = friction.Incidents(s.Work)
	} else {
		s.friction = friction.Find(s.Work, s.instructions())
	}
	s.digest = digest.With(string(s.ID), s.Work, s.friction)
	return s
}

func (t *tally) add(d *digest.Digest, visit Visit) {
	if t.rankings[visit.Root] == nil {
		t.rankings[visit.Root] = new(digest.Ranking)
	}
	t.rankings[visit.Root].Add(d)
	visit.Skills = d.Skills
	t.visits[d.ID] = visit
	for _, dir := range [...]string{visit.Root, visit.Dir} {
		if !slices.Contains(t.Folders, dir) {
			t.Folders = append(t.Folders, dir)
		}
	}
	t.Sessions++
	t.ToolCalls += d.Calls
	t.Failures += d.Failures
	for _, in := range d.Incidents {
		if in.Masked {
			t.Masked++
		}
	}
}

func (t *tally) invocations(h History) (all []string) {
	seen := map[string]bool{}
	for _, visit := range t.visits {
		seen[cmp.Or(visit.Host, h.Hosts[0].HostID())] = true
	}
	for _, each := range h.Hosts {
		if seen[each.HostID()] {
			all = append(all, host.Invocation(each, "retro")+" in "+each.Name())
		}
	}
	return all
}

// lessonFor returns the id of the lesson that this machine has on for a failure, or "".
func (h History) lessonFor(root string, r friction.Recurring) string {
	for _, scope := range [...]store.Project{h.Store.Project(root), h.Store.User()} {
		found, _ := scope.RuleFor(r.WithFormer(), func(rule.When) bool { return true }) // a rule that cannot be read is not on
		if found.Advice != "" {
			return found.Lesson
		}
	}
	return ""
}

// rank merges the findings of every project.
func (t *tally) rank(h History, scope Scope) {
	t.Recurring, t.Asks, t.Waste = []friction.Recurring{}, []ask.Ask{}, []waste.Waste{}
	var once []friction.Recurring
	for _, root := range slices.Sorted(maps.Keys(t.rankings)) {
		found := t.rankings[root].Findings()
		h.Trace(found.Recurring, func(id string) Visit { return t.visits[id] })
		project := ""
		if scope.All {
			project = root
			for _, r := range t.rankings[root].Once() {
				r.Project, r.EndedBy = root, h.lessonFor(root, r)
				once = append(once, r)
			}
		}
		for _, r := range found.Recurring {
			r.Project, r.Transcript = project, t.visits[r.Evidence[0].Session].Transcript
			if !r.Noise {
				r.EndedBy = h.lessonFor(root, r)
			}
			t.Recurring = append(t.Recurring, r)
		}
		for _, a := range found.Asks {
			a.Project = project
			t.Asks = append(t.Asks, a)
		}
		for _, w := range found.Waste {
			w.Project = project
			t.Waste = append(t.Waste, w)
		}
	}
	if scope.All {
		slices.SortStableFunc(t.Recurring, friction.Worse)
		slices.SortStableFunc(t.Asks, func(a, b ask.Ask) int { return cmp.Compare(b.Sessions, a.Sessions) })
		slices.SortStableFunc(t.Waste, waste.Worse)
		slices.SortFunc(once, func(a, b friction.Recurring) int {
			return cmp.Or(friction.Worse(a, b), cmp.Compare(a.Project, b.Project))
		})
		t.Everywhere = everywhere(slices.Concat(t.Fixable(), once))
	}
}
