package view

import (
	"cmp"
	"slices"
	"strings"

	"retro/internal/session"
)

// gapSize is the most bytes that a gap takes as JSON.
const gapSize = len(`{"n":1000000,"kind":"gap","ok":null,"omitted":1000000},`)

// details are tried in turn until the steps fit. The output of calls is cut
// first, and then the agent's replies. The person's words are never cut.
var details = [...]detail{
	{text: session.MaxLine, reply: session.MaxLine, input: 600, output: 300, failure: 800},
	{text: session.MaxLine, reply: 1500, input: 300, output: 100, failure: 400},
	{text: 1500, reply: 600, input: 200, output: 0, failure: 240},
}

// An Overview gathers a session's work for an analyst. It keeps of each step
// only what could be shown, so a long session may be added part by part. The zero value is empty.
type Overview struct {
	worths       []int
	layouts      [len(details)]layout
	afterFailure map[string]bool // whether each agent's last call failed or is evidence
}

// A layout is the steps at one detail. All but the least detailed stop once no result could hold them.
type layout struct {
	steps []Step
	sizes []int // with a comma each
	total int
}

// Len is how many steps it has.
func (o *Overview) Len() int { return len(o.worths) }

// Add takes the next steps. isEvidence tells those that signals point at.
func (o *Overview) Add(steps []session.Step, isEvidence func(n int) bool) {
	if o.afterFailure == nil {
		o.afterFailure = map[string]bool{}
	}
	for _, s := range steps {
		o.worths = append(o.worths, worth(s, isEvidence(s.N)))
		if !o.afterFailure[s.AgentID] {
			s.Said = "" // the agent's words are worth their space only after a failure
		}
		if s.Kind == session.Call && s.Outcome != session.Unknown {
			o.afterFailure[s.AgentID] = s.Outcome != session.Succeeded || isEvidence(s.N)
		}
		for i, d := range details {
			if isEvidence(s.N) {
				d.output = d.failure // the output of a successful call may hold a hidden failure
			}
			if l := &o.layouts[i]; l.total <= MaxResult || i == len(details)-1 {
				l.add(render(s, d))
			}
		}
	}
}

func (l *layout) add(v Step) {
	v.Input, v.Out = strings.Clone(v.Input), strings.Clone(v.Out) // or they would keep alive what they were cut from
	size := Size(v) + len(",")
	l.steps, l.sizes, l.total = append(l.steps, v), append(l.sizes, size), l.total+size
}

func (o *Overview) briefest() *layout { return &o.layouts[len(details)-1] }

// Cut drops the later steps if the person's words alone exceed the budget, and
// returns the number of the first that it dropped. The words that stay take half
// of the budget, so that there is room for what they were about, but the first always stay.
func (o *Overview) Cut(budget int) (next int, wasCut bool) {
	total, keep, isFirst := len("[]")+gapSize, 0, true
	for i, worth := range o.worths {
		if worth != typed {
			continue
		}
		total += o.briefest().sizes[i] + gapSize
		if keep == 0 && !isFirst && total > budget/2 {
			keep = i
		}
		isFirst = false
	}
	if total <= budget || keep == 0 {
		return 0, false
	}
	o.worths = o.worths[:keep]
	return o.briefest().steps[keep].N, true
}

// Within returns all the steps if they fit the budget with their output
// trimmed. Otherwise it leaves out steps, those of least worth first and from the
// middle outwards. Each run of missing steps becomes a gap. A step with the
// person's words is kept whatever the budget: see [Overview.Cut].
func (o *Overview) Within(budget int) []Step {
	n, total := o.Len(), 0
	for _, l := range o.layouts {
		total = len("[]")
		for _, size := range First(l.sizes, n) {
			total += size
		}
		if total <= budget && len(l.steps) >= n {
			return First(l.steps, n)
		}
	}

	dropped := make([]bool, n)
	for _, i := range o.dropOrder() {
		if total <= budget {
			break
		}
		dropped[i] = true
		total += gapSize - o.briefest().sizes[i]
		for _, neighbour := range [...]int{i - 1, i + 1} {
			if neighbour >= 0 && neighbour < n && dropped[neighbour] {
				total -= gapSize // the gaps merge
			}
		}
	}
	kept := []Step{}
	for i, v := range o.briefest().steps[:n] {
		switch {
		case !dropped[i]:
			kept = append(kept, v)
		case i > 0 && dropped[i-1]:
			kept[len(kept)-1].Omitted++
		default:
			kept = append(kept, Step{N: v.N, Kind: Gap, Omitted: 1})
		}
	}
	return kept
}

// isTyped reports whether a step holds the person's own words: a prompt, a
// command, or what they said at a refusal.
func isTyped(s session.Step) bool {
	if s.Kind == session.Call {
		return s.Out != "" && s.RefusedByPerson()
	}
	return s.Kind == session.Prompt || s.Kind == session.Context && !strings.HasPrefix(s.Text, session.PlanLead)
}

// What a step is worth to an analyst, least first.
const (
	lookedUp = iota
	passed
	replied
	notable // a failure, a plan or a question
	evidence
	typed // by the person, and never left out
)

func worth(s session.Step, isEvidence bool) int {
	switch {
	case isTyped(s):
		return typed
	case isEvidence:
		return evidence
	case s.Kind == session.Reply:
		return replied
	case s.Kind != session.Call || s.Outcome != session.Succeeded || s.Op == session.Plan || s.Op == session.Ask:
		return notable
	case s.OnlyReads():
		return lookedUp
	}
	return passed
}

// dropOrder returns the indexes of the steps that Within may leave out, in the order that it does.
func (o *Overview) dropOrder() (order []int) {
	for i, worth := range o.worths {
		if worth != typed {
			order = append(order, i)
		}
	}
	fromMiddle := func(i int) int { return max(2*i-o.Len(), o.Len()-2*i) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(o.worths[a]-o.worths[b], fromMiddle(a)-fromMiddle(b)) })
	return order
}
