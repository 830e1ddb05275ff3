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

// Overview returns all the steps if they fit the budget with their output
// trimmed. Otherwise it leaves out steps, those of least worth first and from the
// middle outwards. Each run of missing steps becomes a gap. A step with the
// person's words is kept whatever the budget: see [Part].
func Overview(steps []session.Step, budget int, isEvidence func(n int) bool) []Step {
	views, sizes := make([]Step, len(steps)), make([]int, len(steps))
	var total int
	for _, d := range details {
		total = len("[]")
		afterFailure := map[string]bool{} // whether each agent's last call failed or is evidence
		for i, s := range steps {
			d := d
			if isEvidence(s.N) {
				d.output = d.failure // the output of a successful call may hold a hidden failure
			}
			if !afterFailure[s.AgentID] {
				s.Said = "" // the agent's words are worth their space only after a failure
			}
			if s.Kind == session.Call && s.Outcome != session.Unknown {
				afterFailure[s.AgentID] = s.Outcome != session.Succeeded || isEvidence(s.N)
			}
			views[i] = render(s, d)
			sizes[i] = Size(views[i]) + 1
			total += sizes[i]
		}
		if total <= budget {
			return views
		}
	}

	dropped := make([]bool, len(steps))
	for _, i := range dropOrder(steps, isEvidence) {
		if total <= budget {
			break
		}
		dropped[i] = true
		total += gapSize - sizes[i]
		for _, neighbour := range [...]int{i - 1, i + 1} {
			if neighbour >= 0 && neighbour < len(steps) && dropped[neighbour] {
				total -= gapSize // the gaps merge
			}
		}
	}
	kept := []Step{}
	for i, v := range views {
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

// Part returns how many of the steps, from the first, one [Overview] can cover.
// That is all of them unless the person's words alone exceed the budget. Then
// the words get half of it, so that there is room for what they were about, but
// a part always has the first of them.
func Part(steps []session.Step, budget int) int {
	total, part := len("[]")+gapSize, 0
	for i, s := range steps {
		if !isTyped(s) {
			continue
		}
		isFirst := total == len("[]")+gapSize
		total += Size(render(s, details[len(details)-1])) + len(",") + gapSize
		if part == 0 && !isFirst && total > budget/2 {
			part = i
		}
	}
	if total <= budget || part == 0 {
		return len(steps)
	}
	return part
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
)

func worth(s session.Step, isEvidence bool) int {
	switch {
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

// dropOrder returns the indexes of the steps that Overview may leave out, in the order that it does.
func dropOrder(steps []session.Step, isEvidence func(n int) bool) (order []int) {
	worths := make([]int, len(steps))
	for i, s := range steps {
		if !isTyped(s) {
			order, worths[i] = append(order, i), worth(s, isEvidence(s.N))
		}
	}
	fromMiddle := func(i int) int { return max(2*i-len(steps), len(steps)-2*i) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(worths[a]-worths[b], fromMiddle(a)-fromMiddle(b)) })
	return order
}
