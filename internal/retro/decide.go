package retro

import (
	"errors"

	"retro/internal/recall"
	"retro/internal/store"
)

// Decided is the outcome of the person's decisions.
type Decided struct {
	Lessons []DecidedLesson `json:"lessons" jsonschema_description:"The first 200"`
	Note    string          `json:"note,omitempty"`
}

// A DecidedLesson is a lesson's new status.
type DecidedLesson struct {
	ID      string `json:"id"`
	Status  string `json:"status"`
	Recalls bool   `json:"recalls,omitempty" jsonschema_description:"Its advice now follows the failure"`
	Guards  bool   `json:"guards,omitempty"`
}

// DecideLessons applies the decisions. shown is the text that the person saw
// in the dialog, and must be that of these decisions on the lessons as they are now.
func (s *Service) DecideLessons(decisions []recall.Decision, shown string) (result Decided, err error) {
	digests, err := s.History().Digests(s.root)
	if err != nil {
		return result, err
	}
	settings := s.settings()
	err = s.withBook(settings, digests, func(b *book) error {
		if err := s.checkDialog(b, decisions, shown); err != nil {
			return err
		}
		for _, d := range decisions {
			l := b.Find(d.ID)
			b.Decide(l, d)
			if err := b.Save(l); err != nil {
				return errors.Join(err, errors.New("the decisions before it were saved, and are safe to repeat"))
			}
			rule, acts := b.Approvals.Of(l)
			result.Lessons = append(result.Lessons, DecidedLesson{l.ID, string(l.Status), acts && len(rule.Signatures) > 0, acts && rule.Guard != ""})
		}
		// Last, so that a kill leaves a lesson off and offered again, never on unasked.
		return s.saveApprovals(b)
	})
	if result.Lessons = first(result.Lessons, 200); !settings.Recall {
		result.Note = "The recall setting is off, so no advice is given and no guard acts."
	}
	return result, err
}

func (s *Service) checkDialog(b *book, decisions []recall.Decision, shown string) error {
	for _, d := range decisions {
		if err := b.Blocked(d.ID); err != nil {
			return err
		}
	}
	published, err := s.store.LessonText(s.root, store.Deck)
	if err != nil {
		return err
	}
	diff, err := recall.Deck{Cards: b.cards(), Logs: recall.DecodeDeck(published).Logs}.Diff(decisions, s.store)
	if err != nil {
		return err
	}
	return checkShown(shown, diff)
}
