package retro

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"retro/internal/config"
	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/lesson"
	"retro/internal/project"
	"retro/internal/recall"
	"retro/internal/store"
)

// guardTrials is how many of the latest sessions a proposed guard is tried on.
const guardTrials = 500

// A book is the project's lessons, open for one use case.
type book struct {
	*lesson.Book
	problems  []string
	recurring []friction.Recurring // ranked when first needed
}

// readBook reads the lessons and this machine's approvals, and writes nothing.
func (s *Service) readBook(settings config.Settings, digests []history.Digest) *book {
	b := &book{Book: &lesson.Book{
		Shelf: lesson.Open(s.root, settings.Dir), Past: lesson.NewPast(digests), Approvals: lesson.Approvals{},
		HalfLife: settings.HalfLife, Checkout: project.Checkout(s.workDir), Now: s.now(),
	}}
	b.problems = b.Problems()
	text, err := s.store.LessonText(s.root, store.Approvals)
	if err == nil && text != "" {
		err = json.Unmarshal([]byte(text), &b.Approvals)
	}
	if err != nil || b.Approvals == nil {
		b.Approvals = lesson.Approvals{}
		b.problems = append(b.problems, fmt.Sprintf("%s cannot be read (%v), so accepted lessons need approving again", s.store.LessonPath(s.root, store.Approvals), err))
	}
	return b
}

// withBook runs use with the lessons locked, and then gives the hook what they now say.
func (s *Service) withBook(settings config.Settings, digests []history.Digest, use func(*book) error) error {
	unlock, err := s.store.LockLessons(lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	b := s.readBook(settings, digests)
	if err = use(b); err != nil {
		b = s.readBook(settings, digests) // it may hold changes that were never saved
	}
	return errors.Join(err, s.publish(b))
}

// review updates the lessons from the logs. One that cannot be saved is reported, and stops nothing.
func (b *book) review() {
	b.Review()
	b.Cap()
	if err := b.saveAll(); err != nil {
		b.problems = append(b.problems, err.Error())
	}
}

func (b *book) saveAll() (err error) {
	for _, l := range b.Lessons {
		err = errors.Join(err, b.Save(l))
	}
	return err
}

func (s *Service) saveApprovals(b *book) error {
	data, err := json.MarshalIndent(b.Approvals, "", " ")
	if err != nil {
		return err
	}
	return s.store.SetLessonText(s.root, store.Approvals, string(data)+"\n")
}

// publish writes the hook's index, and the deck from which it makes the dialog.
func (s *Service) publish(b *book) error {
	var rules []recall.Rule
	for _, l := range b.Lessons {
		if rule, acts := b.Approvals.Of(l); acts {
			rules = append(rules, rule)
		}
	}
	deck := recall.Deck{Cards: b.cards()}
	for _, d := range slices.Backward(b.Past.Digests) {
		if len(deck.Cards) > 0 && len(deck.Logs) < guardTrials && d.ShellCalls+d.Refusals > 0 {
			deck.Logs = append(deck.Logs, recall.Log{ID: d.ID, Size: int(s.store.LogSize(d.ID))})
		}
	}
	advice, guards := recall.Index(rules)
	worst := ""
	if r := b.worst(); len(r) > 0 && !r[0].Noise && !r[0].isSettled() {
		worst = fmt.Sprintf("%q, in %d sessions", plain(r[0].Signature, 140), r[0].Sessions)
	}
	return errors.Join(
		s.store.SetLessonText(s.root, store.Worst, worst),
		s.store.SetLessonText(s.root, store.Advice, advice),
		s.store.SetLessonText(s.root, store.Guards, guards),
		s.store.SetLessonText(s.root, store.Deck, deck.Encode()))
}

func (b *book) cards() (cards []recall.Card) {
	for _, l := range b.Lessons {
		cards = append(cards, l.Card())
	}
	return cards
}

// SyncLessons brings what the hook knows in line with the logs and the lesson
// files, which git or a person may have changed. It writes nothing in the
// project, and nothing at all for one that has neither.
func (s *Service) SyncLessons() error {
	settings := s.settings()
	digests, err := s.History().Digests(s.root)
	if deck, _ := s.store.LessonText(s.root, store.Deck); deck == "" && len(digests) == 0 && len(lesson.Open(s.root, settings.Dir).Lessons) == 0 {
		return err
	}
	return errors.Join(err, s.withBook(settings, digests, func(*book) error { return nil }))
}

// endRetro counts a finished retro against the fixes that are still to be made.
func (s *Service) endRetro() error {
	unlock, err := s.store.LockLessons(lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	b := s.readBook(s.settings(), nil)
	if len(b.Approvals) == 0 {
		return nil
	}
	b.Approvals.EndRetro()
	return s.saveApprovals(b)
}
