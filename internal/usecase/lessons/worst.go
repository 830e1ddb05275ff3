package lessons

import (
	"fmt"
	"slices"

	"retro/internal/ask"
	"retro/internal/digest"
	"retro/internal/english"
	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/lesson"
	"retro/internal/store"
	"retro/internal/view"
	"retro/internal/waste"
	"retro/internal/workspace"
)

// A Recurring failure, with the lesson that is about it.
type Recurring struct {
	friction.Recurring
	Lesson       string        `json:"lesson,omitempty"`
	LessonStatus lesson.Status `json:"lesson_status,omitempty"`
}

// Worst is the first few findings of each kind, over all of a project's sessions.
type Worst struct {
	Recurring []Recurring   `json:"recurring" jsonschema_description:"Failures seen in two or more of the project's sessions, waiting or not, worst first"`
	Asks      []ask.Ask     `json:"asks" jsonschema_description:"What the person has had to say in two or more sessions, worst first"`
	Waste     []waste.Waste `json:"waste" jsonschema_description:"Habits that lose time or tokens with no error, worst first"`
	More      More          `json:"more" jsonschema_description:"How many more of each there are"`
}

// More counts the findings that were left out. Noise is not counted.
type More struct {
	Recurring int `json:"recurring"`
	Asks      int `json:"asks"`
	Waste     int `json:"waste"`
}

// FindWorst returns the findings that fit a retro. Failures that the person has
// settled, by accepting or rejecting a lesson, come after those they have not.
func FindWorst(ws workspace.Workspace, set *lesson.Set) Worst {
	const mostFailures, mostOthers = 8, 4
	const failuresBudget, othersBudget = 7000, 2000
	found := set.Sessions.Findings()
	open, settled := bySettlement(set, view.First(found.Recurring, 100))
	failures := view.First(slices.Concat(open, settled), mostFailures)
	ws.History().Trace(failures, func(id string) history.Visit { return visitOf(ws, set, id) })

	worst := Worst{Recurring: []Recurring{}, Asks: view.First(found.Asks, mostOthers), Waste: view.First(found.Waste, mostOthers)}
	for _, failure := range failures {
		r := Recurring{Recurring: failure}
		r.Evidence = view.First(r.Evidence, 3)
		if l := set.WithSignature(r.WithFormer()...); l != nil {
			r.Lesson, r.LessonStatus = l.ID, l.Status
		}
		worst.Recurring = append(worst.Recurring, r)
	}
	for i := range worst.Asks {
		a := &worst.Asks[i]
		a.Examples, a.Evidence = view.First(a.Examples, 1), view.First(a.Evidence, 2)
	}
	for i := range worst.Waste {
		worst.Waste[i].Evidence = view.First(worst.Waste[i].Evidence, 2)
	}
	worst.Recurring = view.Within(worst.Recurring, failuresBudget)
	worst.Asks, worst.Waste = view.Within(worst.Asks, othersBudget), view.Within(worst.Waste, othersBudget)

	worst.More = More{Recurring: len(found.Fixable()), Asks: len(found.Asks) - len(worst.Asks), Waste: len(found.Waste) - len(worst.Waste)}
	for _, r := range worst.Recurring {
		if !r.Noise {
			worst.More.Recurring--
		}
	}
	return worst
}

// bySettlement splits failures by whether the person has decided on their lesson.
func bySettlement(set *lesson.Set, failures []friction.Recurring) (open, settled []friction.Recurring) {
	for _, r := range failures {
		if l := set.WithSignature(r.WithFormer()...); l != nil && l.Status.IsDecided() {
			settled = append(settled, r)
		} else {
			open = append(open, r)
		}
	}
	return open, settled
}

func visitOf(ws workspace.Workspace, set *lesson.Set, id string) history.Visit {
	info, _ := ws.Store.Session(store.ID(id)).Info() // without it, the instructions are today's
	visit := history.Visit{Root: ws.Root, Dir: info.Dir, Transcript: info.Transcript}
	if i := slices.IndexFunc(set.Sessions.Digests, func(d digest.Digest) bool { return d.ID == id }); i >= 0 {
		visit.Skills = set.Sessions.Digests[i].Skills
	}
	return visit
}

// headline names what most needs fixing, for a nudge, or is "" if nothing does.
func headline(set *lesson.Set) string {
	const most = 140
	found := set.Sessions.Findings()
	found.Recurring, _ = bySettlement(set, found.Fixable())
	var text string
	switch lead := found.Lead(); {
	case lead.Failure != nil:
		text = fmt.Sprintf("%q, in %d sessions", view.Plain(lead.Failure.Name(), most), lead.Failure.Sessions)
	case lead.Ask != nil:
		text = fmt.Sprintf("that the user had to say %q, in %d sessions", view.Plain(lead.Ask.Text, most), lead.Ask.Sessions)
	case lead.Waste != nil:
		text = fmt.Sprintf("%q, in %d sessions", view.Plain(lead.Waste.Summary, most), lead.Waste.Sessions)
	default:
		return ""
	}
	if more := found.Count() - 1; more > 0 {
		text += " (and " + english.Count(more, "more finding") + ")"
	}
	return text
}
