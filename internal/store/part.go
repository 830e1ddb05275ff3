package store

import (
	"iter"

	"retro/internal/session"
)

// A part has at most so many steps, and about so many bytes of log. Very few
// sessions have more, and one that has is read in parts, so that memory stays flat.
const (
	MaxPart      = 2000
	maxPartBytes = 2 << 20
)

// A Part is a run of a session's steps: all of them, unless it is very long.
type Part struct {
	Steps  []session.Step // lean: see [session.ParseLean]
	Before int            // how many steps precede it
	End    int            // the number of its last step
	More   bool           // another part follows

	next int64 // the offset of that part
}

// Parts yields the session's log, a part at a time, and stops after an error.
// No log gives one empty part.
func (s Session) Parts() iter.Seq2[Part, error] {
	return func(yield func(Part, error) bool) {
		part, err := s.PartAfter(Part{}, nil)
		for yield(part, err) && err == nil && part.More {
			part, err = s.PartAfter(part, nil)
		}
	}
}

// PartAfter returns the part that follows another, or the first after the zero Part.
// A search can save time with wanted: of each run of calls whose lines that
// does not want, there is only the [session.Outline] of the first.
func (s Session) PartAfter(previous Part, wanted func(line string) bool) (Part, error) {
	const usualLine = 1 << 10
	p := Part{Before: previous.End, End: previous.End, next: previous.next}
	if wanted == nil {
		p.Steps = make([]session.Step, 0, min(max(s.LogSize()-p.next, 0)/usualLine, MaxPart))
	}
	var offsets []int64 // of each step's line
	inRun := false
	_, err := eachLineWhile(s.logPath(), p.next, func(line string) bool {
		p.More = len(p.Steps) == MaxPart || p.next-previous.next > maxPartBytes
		if p.More {
			return false
		}
		p.End++
		if step, isOutline := s.leanStep(line, wanted); !isOutline || !inRun {
			step.N, inRun = p.End, isOutline
			p.Steps, offsets = append(p.Steps, step), append(offsets, p.next)
		}
		p.next += int64(len(line))
		return true
	})
	if !p.More {
		return p, err
	}
	if n := session.PartEnd(p.Steps); n < len(p.Steps) {
		p.Steps, p.End, p.next = p.Steps[:n], p.Steps[n].N-1, offsets[n]
	}
	return p, err
}

func (s Session) leanStep(line string, wanted func(line string) bool) (step session.Step, isOutline bool) {
	if wanted != nil {
		if step, ok := session.Outline(line); ok && !wanted(line) {
			return step, true
		}
	}
	return session.ParseLean(line, s.store.dialects), false
}
