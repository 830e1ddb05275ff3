package view

import (
	"cmp"
	"slices"

	"retro/internal/session"
)

// gapSize is the most bytes that a gap takes as JSON.
const gapSize = len(`{"n":1000000,"kind":"gap","ok":null,"omitted":1000000},`)

// details are tried in turn until the steps fit. The output of calls is cut
// first, and what people wrote is cut last.
var details = [...]detail{
	{text: session.MaxLine, input: 600, output: 300, failure: 800},
	{text: session.MaxLine, input: 300, output: 100, failure: 400},
	{text: 1500, input: 200, output: 0, failure: 240},
}

// Overview returns all the steps if they fit the budget with their output
// trimmed. Otherwise it leaves out steps from the middle outwards: routine
// calls first, then the conversation and failures, and last the steps that are
// evidence. Each run of missing steps becomes a gap.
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

// dropOrder returns the indexes of the steps in the order that Overview leaves them out.
func dropOrder(steps []session.Step, isEvidence func(n int) bool) []int {
	order, worth := make([]int, len(steps)), make([]int, len(steps))
	for i, s := range steps {
		order[i] = i
		switch {
		case isEvidence(s.N):
			worth[i] = 2
		case s.Kind != session.Call || s.Outcome != session.Succeeded || s.Op == session.Plan:
			worth[i] = 1
		}
	}
	fromMiddle := func(i int) int { return max(2*i-len(steps), len(steps)-2*i) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(worth[a]-worth[b], fromMiddle(a)-fromMiddle(b)) })
	return order
}
