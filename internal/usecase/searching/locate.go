package searching

import (
	"context"
	"slices"
	"strings"
	"time"

	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/lesson"
	"retro/internal/search"
	"retro/internal/session"
	"retro/internal/store"
	"retro/internal/view"
)

// An origin is where a text came from.
type origin struct {
	project  string
	step     mark
	lesson   *lesson.Lesson
	evidence int // the step that the lesson cites
}

// A mark tells a step from the others of its session, whatever its number.
type mark struct {
	kind session.Kind
	id   string
	time int64
	n    int // its number, or more if the session is a fork
}

func markOf(s session.Step) mark { return mark{s.Kind, strings.Clone(s.ID), s.Time.Unix(), s.N} }

// locate reads the sessions of the best hits in full, for the numbers of their
// steps and for what followed their failures.
func locate(ctx context.Context, listing *history.Listing, best []search.Hit[origin], withProject bool) ([]Hit, error) {
	var ids []store.ID
	candidates := make([][]Hit, len(best))
	for i, hit := range best {
		if hit.Kind != search.Error {
			hit.Examples = hit.Examples[:1]
		}
		for _, e := range hit.Examples {
			ids = append(ids, store.ID(e.Session))
			candidates[i] = append(candidates[i], hitOf(hit, e, withProject))
		}
	}
	err := listing.Read(ctx, ids, func(s history.Session) error {
		var failures []*Hit
		for i, hits := range candidates {
			for j := range hits {
				if e := best[i].Examples[j]; e.Session == string(s.ID) {
					hits[j].place(s.Part, e)
					if hits[j].Kind == search.Error && hits[j].Step > s.Before {
						failures = append(failures, &hits[j])
					}
				}
			}
		}
		if len(failures) > 0 {
			incidents := friction.Incidents(session.GatherWork(s.Steps, 0))
			for _, hit := range failures {
				hit.addRecovery(incidents)
			}
		}
		return nil
	})
	hits := []Hit{}
	for _, examples := range candidates {
		hits = append(hits, slices.MaxFunc(examples, func(a, b Hit) int { return a.help() - b.help() }))
	}
	return hits, err
}

func hitOf(hit search.Hit[origin], e search.Example[origin], withProject bool) Hit {
	h := Hit{Time: view.Time(e.Time), Kind: hit.Kind, Text: e.Excerpt, Call: e.Call, Count: hit.Count, Sessions: hit.Sessions, Missing: hit.Missing}
	if l := e.Where.lesson; l != nil {
		h.Lesson, h.Status = view.Plain(l.ID, 100), view.Plain(string(l.Status), 20)
	}
	if withProject {
		h.Project = e.Where.project
	}
	return h
}

// help ranks the occurrences of one error by how much each says of its fix.
func (h Hit) help() int {
	switch {
	case h.WorkedNext != "":
		return 3
	case h.PassedAt > 0:
		return 2
	}
	return min(h.Step, 1)
}

// place gives the hit its session and step, if the session has that step. It is given each part in turn.
func (h *Hit) place(part store.Part, e search.Example[origin]) {
	switch h.Kind {
	case search.Lesson:
		if e.Where.evidence <= part.End {
			h.Step = e.Where.evidence
		}
	case search.Chronicle:
		h.Step = stepAt(part.Steps, e.Time, h.Step)
	default:
		h.Step = e.Where.step.in(part.Steps, h.Step)
	}
	if h.Step <= 0 {
		h.Step = 0
		return
	}
	h.Session = e.Session
}

// addRecovery says what followed the hit's failure.
func (h *Hit) addRecovery(incidents []friction.Incident) {
	for _, in := range incidents {
		if in.From == h.Step && in.To > in.From {
			h.PassedAt = in.To
		}
		if in.From == h.Step {
			h.WorkedNext = in.WorkedNext
		}
	}
}

// in returns the number of the marked step, or else n, which earlier steps gave.
// Of steps that are alike, it is the last that was not counted later.
func (m mark) in(steps []session.Step, n int) int {
	for _, s := range steps {
		if s.Kind == m.kind && s.ID == m.id && s.Time.Unix() == m.time && (n == 0 || s.N <= m.n) {
			n = s.N
		}
	}
	return n
}

// stepAt returns the step that wrote to the chronicle in a minute, or else the last one by its end.
// n is what earlier steps gave.
func stepAt(steps []session.Step, at time.Time, n int) int {
	minute := at.Truncate(time.Minute)
	for _, s := range steps {
		if n > 0 && s.Time.Sub(minute) >= time.Minute {
			break
		}
		n = s.N
		if s.Op == session.Retro && s.Name == "log_chronicle" && !s.Time.Before(minute) {
			break
		}
	}
	return n
}
