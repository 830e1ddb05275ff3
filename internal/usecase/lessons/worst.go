package lessons

import (
	"retro/internal/friction"
	"retro/internal/lesson"
	"retro/internal/view"
)

// A Recurring failure, with the lesson that is about it.
type Recurring struct {
	friction.Recurring
	Lesson       string        `json:"lesson,omitempty"`
	LessonStatus lesson.Status `json:"lesson_status,omitempty"`
}

func (r Recurring) isSettled() bool {
	return r.LessonStatus.IsDecided()
}

// Worst returns the first few recurring failures. Those that the person has
// settled, by accepting or rejecting a lesson, come after those they have not.
func Worst(set *lesson.Set) []Recurring {
	const most, budget = 8, 7000
	var open, settled []Recurring
	for _, found := range view.First(set.Sessions.Recurring(), 100) {
		r := Recurring{Recurring: found}
		r.Evidence = view.First(r.Evidence, 3)
		if l := set.WithSignature(r.Signatures()...); l != nil {
			r.Lesson, r.LessonStatus = l.ID, l.Status
		}
		if r.isSettled() {
			settled = append(settled, r)
		} else {
			open = append(open, r)
		}
	}
	kept := view.First(append(open, settled...), most)
	for view.Size(kept) > budget {
		kept = kept[:len(kept)-1]
	}
	return kept
}
