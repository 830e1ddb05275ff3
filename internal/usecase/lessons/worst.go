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

// About names the lesson that is about a finding, if there is one.
type About struct {
	Lesson       string        `json:"lesson,omitempty"`
	LessonStatus lesson.Status `json:"lesson_status,omitempty"`
}

func about(l *lesson.Lesson) About {
	if l == nil {
		return About{}
	}
	return About{l.ID, l.Status}
}

// isSettled reports whether the person has accepted or rejected the lesson.
func (a About) isSettled() bool { return a.LessonStatus.IsDecided() }

// A Recurring failure, with the lesson that is about it.
type Recurring struct {
	friction.Recurring
	About
}

// An Ask comes with the lesson that is about it.
type Ask struct {
	ask.Ask
	About
}

// A Waste comes with the lesson that is about it.
type Waste struct {
	waste.Waste
	About
}

// Worst is the first few findings of each kind, over all of a project's sessions.
type Worst struct {
	Top       []Top       `json:"top" jsonschema_description:"What to open with: the worst finding of each kind that the person has not settled, made up to three with the next worst, in the order to deal with them"`
	Recurring []Recurring `json:"recurring" jsonschema_description:"Failures seen in two or more of the project's sessions, waiting or not, worst first"`
	Asks      []Ask       `json:"asks" jsonschema_description:"What the person has had to say in two or more sessions, worst first"`
	Waste     []Waste     `json:"waste" jsonschema_description:"Habits that lose time or tokens with no error, worst first"`
	More      More        `json:"more" jsonschema_description:"How many more of each there are"`
}

// A Top is a finding of any kind, in terms that compare.
type Top struct {
	List     string `json:"list" jsonschema_description:"Where the rest of it is: recurring, asks or waste"`
	What     string `json:"what" jsonschema_description:"Its title or signature, text, or summary in that list"`
	Sessions int    `json:"sessions"`
	Steps    int    `json:"steps" jsonschema_description:"What it has cost: calls, or for an ask the person's prompts"`
	Tokens   int    `json:"tokens,omitempty" jsonschema_description:"Likewise, as far as recorded"`
}

// More counts the findings that were left out. Noise is not counted.
type More struct {
	Recurring int `json:"recurring"`
	Asks      int `json:"asks"`
	Waste     int `json:"waste"`
}

// FindWorst returns the findings that fit a retro. Those that the person has
// settled, by accepting or rejecting a lesson, come after those they have not.
func FindWorst(ws workspace.Workspace, set *lesson.Set) Worst {
	const mostFailures, mostOthers = 8, 4
	const failuresBudget, othersBudget = 4500, 1500
	found := set.Sessions.Findings()
	all := withLessons(set, view.First(found.Recurring, 100))
	worst := Worst{Recurring: view.First(all.Recurring, mostFailures), Asks: view.First(all.Asks, mostOthers), Waste: view.First(all.Waste, mostOthers)}

	failures := make([]friction.Recurring, len(worst.Recurring))
	for i, r := range worst.Recurring {
		failures[i] = r.Recurring
	}
	ws.History().Trace(failures, func(id string) history.Visit { return visitOf(ws, set, id) })
	for i, failure := range failures {
		failure.Evidence = view.First(failure.Evidence, 3)
		worst.Recurring[i].Recurring = failure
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
	worst.Top = top(worst.unsettled())

	worst.More = More{Recurring: len(found.Fixable()), Asks: len(found.Asks) - len(worst.Asks), Waste: len(found.Waste) - len(worst.Waste)}
	for _, r := range worst.Recurring {
		if !r.Noise {
			worst.More.Recurring--
		}
	}
	return worst
}

// withLessons returns some failures and all asks and waste, each with its lesson, and the settled ones last.
func withLessons(set *lesson.Set, failures []friction.Recurring) (all Worst) {
	found := set.Sessions.Findings()
	for _, r := range failures {
		all.Recurring = append(all.Recurring, Recurring{r, about(set.WithSignature(r.WithFormer()...))})
	}
	for i, l := range set.AboutAsks() {
		all.Asks = append(all.Asks, Ask{found.Asks[i], about(l)})
	}
	for i, l := range set.AboutWaste() {
		all.Waste = append(all.Waste, Waste{found.Waste[i], about(l)})
	}
	return Worst{Recurring: settledLast(all.Recurring), Asks: settledLast(all.Asks), Waste: settledLast(all.Waste)}
}

func settledLast[T interface{ isSettled() bool }](findings []T) []T {
	var open, settled []T
	for _, f := range findings {
		if f.isSettled() {
			settled = append(settled, f)
		} else {
			open = append(open, f)
		}
	}
	return append(open, settled...)
}

// unsettled returns the findings that the person has yet to decide on.
func (w Worst) unsettled() (open digest.Findings) {
	for _, r := range w.Recurring {
		if !r.isSettled() {
			open.Recurring = append(open.Recurring, r.Recurring)
		}
	}
	for _, a := range w.Asks {
		if !a.isSettled() {
			open.Asks = append(open.Asks, a.Ask)
		}
	}
	for _, habit := range w.Waste {
		if !habit.isSettled() {
			open.Waste = append(open.Waste, habit.Waste)
		}
	}
	return open
}

// WithoutSettled returns a scan's findings less the asks and waste on whose lessons the person has decided. It writes nothing.
func WithoutSettled(ws workspace.Workspace, found digest.Findings) digest.Findings {
	return Read(ws, nil).WithoutSettled(found)
}

// top picks the first finding of each kind, and then others up to three, in the order of [digest.Findings.Leads].
func top(found digest.Findings) []Top {
	const most = 3
	var all []Top
	first := map[string]int{} // the index of each list's first
	for i, lead := range found.Leads() {
		var t Top
		switch {
		case lead.Failure != nil:
			t = Top{"recurring", lead.Failure.Name(), lead.Failure.Sessions, lead.Failure.StepsLost, lead.Failure.Tokens}
		case lead.Ask != nil:
			t = Top{"asks", lead.Ask.Text, lead.Ask.Sessions, lead.Ask.Count, 0}
		default:
			t = Top{"waste", lead.Waste.Summary, lead.Waste.Sessions, lead.Waste.Count, lead.Waste.Tokens}
		}
		if _, ok := first[t.List]; !ok {
			first[t.List] = i
		}
		all = append(all, t)
	}
	picked, spare := []Top{}, most-len(first)
	for i, t := range all {
		if first[t.List] == i {
			picked = append(picked, t)
		} else if spare > 0 {
			picked, spare = append(picked, t), spare-1
		}
	}
	return picked
}

func visitOf(ws workspace.Workspace, set *lesson.Set, id string) history.Visit {
	info, _ := ws.Store.Session(store.ID(id)).Info() // without it, the instructions are today's
	visit := history.VisitOf(ws.Root, info)
	if i := slices.IndexFunc(set.Sessions.Digests, func(d digest.Digest) bool { return d.ID == id }); i >= 0 {
		visit.Skills = set.Sessions.Digests[i].Skills
	}
	return visit
}

// headline names what most needs fixing, for a nudge, or is "" if nothing does.
func headline(set *lesson.Set) string {
	const most = 140
	found := withLessons(set, set.Sessions.Findings().Fixable()).unsettled()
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
