package lesson

import (
	"cmp"
	"slices"
)

// WithSignature returns the lesson that stands for the first of the signatures that any holds, or nil.
func (set *Set) WithSignature(signatures ...string) *Lesson {
	all := set.All()
	for _, signature := range signatures {
		var holders []*Lesson
		for _, l := range all {
			if slices.Contains(l.Signatures, signature) {
				holders = append(holders, l)
			}
		}
		if len(holders) > 0 {
			return slices.MinFunc(holders, func(a, b *Lesson) int {
				return cmp.Or(trueFirst(set.answers(a, signature), set.answers(b, signature)), precedence(a, b))
			})
		}
	}
	return nil
}

// DuplicateOf returns another lesson that stands for one of this one's
// signatures, or nil. Two clones can each record a failure under an id of their
// own. Rejecting one of the two settles that.
func (set *Set) DuplicateOf(l *Lesson) *Lesson {
	for _, signature := range l.Signatures {
		if original := set.WithSignature(signature); original != nil && original != l && l.Status != Rejected && original.When == l.When {
			return original
		}
	}
	return nil
}

// answers reports whether the lesson is approved for a signature on this machine.
func (set *Set) answers(l *Lesson, signature string) bool {
	approved, acts := set.Approved(l)
	return acts && slices.Contains(approved.Signatures, signature)
}

// precedence orders lessons by what their files say, and so alike on every machine.
func precedence(a, b *Lesson) int {
	return cmp.Or(
		trueFirst(a.InForce(), b.InForce()),
		trueFirst(a.Status != Rejected, b.Status != Rejected),
		a.RecordedAt.Compare(b.RecordedAt),
		cmp.Compare(a.ID, b.ID))
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
