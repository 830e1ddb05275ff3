package lessons

import (
	"cmp"
	"math"
	"slices"

	"retro/internal/friction"
	"retro/internal/lesson"
	"retro/internal/prompts"
	"retro/internal/rule"
	"retro/internal/view"
	"retro/internal/workspace"
)

// Lessons is the project's lessons of one status, and what is to be done about any.
type Lessons struct {
	Lessons    []ListedLesson `json:"lessons" jsonschema_description:"Best first"`
	Total      int            `json:"total"`
	Dropped    []string       `json:"dropped" jsonschema_description:"The ids of those left out, up to 50"`
	Unapproved []string       `json:"unapproved" jsonschema_description:"Accepted lessons whose advice, rule, guard or signature came by git or has changed, and is off until decide_lessons accepts it here"`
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
	Rule         rule.Spec           `json:"rule,omitzero"`
	When         rule.When           `json:"when,omitzero"`
	Scope        string              `json:"scope,omitempty"`
	Evidence     []friction.Evidence `json:"evidence" jsonschema_description:"The last five"`
	DuplicateOf  string              `json:"duplicate_of,omitempty" jsonschema_description:"The lesson with the same signature that acts in its place"`
	Resembles    string              `json:"resembles,omitempty" jsonschema_description:"A lesson listed before it with much the same words. If it is the same problem, offer only one"`
	Reopened     string              `json:"reopened,omitempty" jsonschema_description:"Why it is open again"`
	Outcome      *lesson.Outcome     `json:"outcome,omitempty" jsonschema_description:"Of one that was accepted"`
	File         string              `json:"file"`
}

// List reviews the lessons against the logs, and lists those of a status:
// one of a lesson's, "open" or "all". A limit of 0 is propose_limit for open ones.
func List(ws workspace.Workspace, status string, limit int) (list Lessons, err error) {
	digests, err := ws.Digests()
	if err != nil {
		return list, err
	}
	wanted := func(is lesson.Status) bool {
		return status == "all" || status == string(is) || status == "open" && is.IsOpen()
	}
	if limit == 0 && status == "open" {
		limit = ws.Settings.ProposeLimit
	}
	set, err := Review(ws, digests)
	if err != nil {
		return list, err
	}
	prompt := prompts.For(checkout(ws), ws.Settings).Load(prompts.Propose)
	list = toDo(set)
	list.Prompt, list.Problems = view.Fit(prompt.Text, view.MaxResult/3), view.Briefs(slices.Concat(set.Problems, prompt.Problems))
	list.fill(set, set.Ranked(wanted), cmp.Or(limit, math.MaxInt))
	return list, nil
}

// Unapproved returns the lessons in force that have a part which is off for want of a yes
// on this machine. A duplicate is left out, unless it has a rule or guard to add.
func Unapproved(set *lesson.Set) (ids []string) {
	for _, l := range set.All() {
		if set.Awaits(l) && (l.Summary().Rule().Prevents() || set.DuplicateOf(l) == nil) {
			ids = append(ids, l.ID)
		}
	}
	return ids
}

// toDo lists the accepted lessons that need something of the person.
func toDo(set *lesson.Set) Lessons {
	list, room := Lessons{Unapproved: []string{}, Unfixed: []Unfixed{}}, view.MaxResult/3
	for _, id := range Unapproved(set) {
		room -= len(id) + len(`"",`)
		if room > 0 {
			list.Unapproved = append(list.Unapproved, id)
		}
	}
	for _, l := range set.Lessons {
		if len(list.Unfixed) < 5 && set.Unfixed(l) {
			list.Unfixed = append(list.Unfixed, Unfixed{l.ID, briefProposal(l.Proposal)})
		}
	}
	return list
}

func (list *Lessons) fill(set *lesson.Set, ranked []*lesson.Lesson, limit int) {
	const maxDropped = 50
	list.Lessons, list.Dropped, list.Total = []ListedLesson{}, []string{}, len(ranked)
	room := view.MaxResult - view.Size(list) - maxDropped*(rule.MaxID+len(`"",`))
	for i, l := range view.First(ranked, limit) {
		item := listed(set, l)
		if other := l.Resembling(ranked[:i]); other != nil {
			item.Resembles = other.ID
		}
		room -= view.Size(item) + 1
		if room < 0 {
			break
		}
		list.Lessons = append(list.Lessons, item)
	}
	for _, l := range view.First(ranked[len(list.Lessons):], maxDropped) {
		list.Dropped = append(list.Dropped, l.ID)
	}
}

func listed(set *lesson.Set, l *lesson.Lesson) ListedLesson {
	listed := ListedLesson{
		ID: l.ID, Status: l.Status, Statement: view.Plain(l.Statement, maxReportText), Seen: rule.Seen(l.Recurrence),
		Score: math.Round(set.Score(l)*1000) / 1000, Cost: l.Cost, Recurrence: l.Recurrence, Confidence: l.Confidence,
		Proposal: lesson.Proposal{Target: view.Plain(l.Proposal.Target, 200), Change: view.Plain(l.Proposal.Change, maxReportText)},
		Ask:      view.Plain(l.Ask, 500), Signatures: view.Briefs(l.Signatures), Advice: view.Plain(l.Advice, 1200), Guard: view.Plain(l.Guard, 200),
		Evidence: view.First(l.Evidence[max(len(l.Evidence)-5, 0):], 5), File: l.Path(),
		Rule: l.Rule.Plain(), When: l.When.Plain(), Scope: set.ScopeOf(l),
	}
	listed.Alternatives = view.First(l.Alternatives, 3)
	for i, p := range listed.Alternatives {
		listed.Alternatives[i] = briefProposal(p)
	}
	if l.Status.IsOpen() {
		listed.Reopened = view.Plain(l.Last(lesson.New).Note, 500)
	}
	if original := set.DuplicateOf(l); original != nil {
		listed.DuplicateOf = original.ID
	}
	if l.InForce() {
		listed.Outcome = new(set.Outcome(l))
	}
	return listed
}

func briefProposal(p lesson.Proposal) lesson.Proposal {
	return lesson.Proposal{Target: view.Plain(p.Target, 200), Change: view.Plain(p.Change, 500)}
}
