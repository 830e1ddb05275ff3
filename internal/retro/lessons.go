package retro

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"retro/internal/friction"
	"retro/internal/lesson"
	"retro/internal/prompts"
	"retro/internal/recall"
	"retro/internal/session"
	"retro/internal/view"
)

// Lessons is the project's lessons of one status, and what is to be done about any.
type Lessons struct {
	Lessons    []ListedLesson `json:"lessons" jsonschema_description:"Best first"`
	Total      int            `json:"total"`
	Dropped    []string       `json:"dropped" jsonschema_description:"The ids of those left out, up to 50"`
	Unapproved []string       `json:"unapproved" jsonschema_description:"Accepted lessons whose advice, guard or signature came by git or has changed, and is off until decide_lessons accepts it here"`
	Unfixed    []Unfixed      `json:"unfixed" jsonschema_description:"Accepted lessons whose target file has not changed since"`
	Problems   []string       `json:"problems"`
	Prompt     string         `json:"prompt" jsonschema_description:"How to hand lessons over to the person"`
}

// Unfixed is an accepted lesson whose fix was not made.
type Unfixed struct {
	ID       string          `json:"id"`
	Proposal lesson.Proposal `json:"proposal"`
}

// A ListedLesson is a lesson with its rank and outcome.
type ListedLesson struct {
	ID           string              `json:"id"`
	Status       lesson.Status       `json:"status"`
	Statement    string              `json:"statement"`
	Seen         string              `json:"seen"`
	Score        float64             `json:"score" jsonschema_description:"cost × recurrence × confidence × freshness"`
	Cost         float64             `json:"cost" jsonschema_description:"Steps"`
	Recurrence   int                 `json:"recurrence" jsonschema_description:"Sessions"`
	Confidence   float64             `json:"confidence"`
	Proposal     lesson.Proposal     `json:"proposal"`
	Alternatives []lesson.Proposal   `json:"alternatives" jsonschema_description:"Other fixes that were proposed for it"`
	Ask          string              `json:"ask,omitempty"`
	Signatures   []string            `json:"signatures"`
	Advice       string              `json:"advice,omitempty"`
	Guard        string              `json:"guard,omitempty"`
	Evidence     []friction.Evidence `json:"evidence" jsonschema_description:"The last five; the file has all"`
	Reopened     string              `json:"reopened,omitempty" jsonschema_description:"Why it is open again"`
	Outcome      *lesson.Outcome     `json:"outcome,omitempty" jsonschema_description:"Of one that was accepted"`
	File         string              `json:"file"`
}

// ListLessons reviews the lessons against the logs, and lists those of a status:
// one of a lesson's, "open" or "all". A limit of 0 is propose_limit for open ones.
func (s *Service) ListLessons(status string, limit int) (list Lessons, err error) {
	digests, err := s.History().Digests(s.root)
	if err != nil {
		return list, err
	}
	settings := s.settings()
	wanted := func(is lesson.Status) bool {
		return status == "all" || status == string(is) || status == "open" && is.IsOpen()
	}
	if limit == 0 {
		if limit = math.MaxInt; status == "open" {
			limit = settings.ProposeLimit
		}
	}
	prompt := prompts.For(s.root, settings).Load(prompts.Propose)
	err = s.withBook(settings, digests, func(b *book) error {
		b.review()
		list = b.toDo()
		list.Prompt, list.Problems = view.Fit(prompt.Text, maxResult/3), briefs(slices.Concat(b.problems, prompt.Problems))
		list.fill(b, b.Ranked(wanted), limit)
		return nil
	})
	return list, err
}

// toDo lists the accepted lessons that need something of the person.
func (b *book) toDo() Lessons {
	list, room := Lessons{Unapproved: []string{}, Unfixed: []Unfixed{}}, maxResult/3
	for _, l := range b.Lessons {
		if b.Approvals.Awaits(l) {
			if room -= len(l.ID) + len(`"",`); room > 0 {
				list.Unapproved = append(list.Unapproved, l.ID)
			}
		}
		if len(list.Unfixed) < 5 && b.Unfixed(l) {
			list.Unfixed = append(list.Unfixed, Unfixed{l.ID, briefProposal(l.Proposal)})
		}
	}
	return list
}

func (list *Lessons) fill(b *book, ranked []*lesson.Lesson, limit int) {
	const maxDropped = 50
	list.Lessons, list.Dropped, list.Total = []ListedLesson{}, []string{}, len(ranked)
	room := maxResult - view.Size(list) - maxDropped*(lesson.MaxID+len(`"",`))
	for _, l := range first(ranked, limit) {
		listed := b.listed(l)
		if room -= view.Size(listed) + 1; room < 0 {
			break
		}
		list.Lessons = append(list.Lessons, listed)
	}
	for _, l := range first(ranked[len(list.Lessons):], maxDropped) {
		list.Dropped = append(list.Dropped, l.ID)
	}
}

func (b *book) listed(l *lesson.Lesson) ListedLesson {
	listed := ListedLesson{
		ID: l.ID, Status: l.Status, Statement: plain(l.Statement, maxReportText), Seen: recall.Seen(l.Recurrence),
		Score: math.Round(b.Score(l)*1000) / 1000, Cost: l.Cost, Recurrence: l.Recurrence, Confidence: l.Confidence,
		Proposal: lesson.Proposal{Target: plain(l.Proposal.Target, 200), Change: plain(l.Proposal.Change, maxReportText)},
		Ask:      plain(l.Ask, 500), Signatures: briefs(l.Signatures), Advice: plain(l.Advice, 1200), Guard: plain(l.Guard, 200),
		Evidence: first(l.Evidence[max(len(l.Evidence)-5, 0):], 5), File: l.Path(),
	}
	listed.Alternatives = first(l.Alternatives, 3)
	for i, p := range listed.Alternatives {
		listed.Alternatives[i] = briefProposal(p)
	}
	if l.Status.IsOpen() {
		listed.Reopened = plain(l.Last(lesson.New).Note, 500)
	}
	if l.InForce() {
		listed.Outcome = new(b.Outcome(l))
	}
	return listed
}

func briefProposal(p lesson.Proposal) lesson.Proposal {
	return lesson.Proposal{Target: plain(p.Target, 200), Change: plain(p.Change, 500)}
}

// outcomes is one line on whether the accepted lessons held, or "" if there are none.
func (b *book) outcomes() string {
	byVerdict := map[lesson.Verdict][]string{}
	for _, l := range b.Lessons {
		if _, approved := b.Approvals[l.ID]; !approved || !l.InForce() {
			continue
		}
		o := b.Outcome(l)
		detail := l.ID
		switch o.Verdict {
		case lesson.Held:
			detail += fmt.Sprintf(": in %d of %d sessions before, in none of the last %d", o.SessionsBefore, o.TotalBefore, o.Clean)
		case lesson.Caught, lesson.Recurred:
			detail += fmt.Sprintf(": recalled %d, guarded %d, failed in %d of %d sessions since", o.Recalled, o.Guarded, o.SessionsSince, o.TotalSince)
		}
		byVerdict[o.Verdict] = append(byVerdict[o.Verdict], detail)
	}
	var parts []string
	for _, verdict := range [...]lesson.Verdict{lesson.Recurred, lesson.Held, lesson.Caught, lesson.TooEarly, lesson.Unmeasured} {
		if details := byVerdict[verdict]; len(details) > 0 {
			part := fmt.Sprintf("%d %s", len(details), strings.Replace(string(verdict), "too_early", "too early to judge", 1))
			if len(details) <= 2 && len(parts) < 2 {
				part += " (" + strings.Join(details, "; ") + ")"
			}
			parts = append(parts, part)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "Accepted fixes: " + strings.Join(parts, ", ") + "."
}

// plain is text from a lesson's file, which anyone may have written, fit for a result.
func plain(text string, limit int) string { return view.Fit(recall.Plain(text), limit+len(`""`)) }

// briefs is the first few of some messages, each on one short line.
func briefs(messages []string) []string {
	kept := first(messages, 10)
	for i := range kept {
		kept[i] = session.Brief(kept[i], 400)
	}
	return kept
}
