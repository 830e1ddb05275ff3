package friction

import (
	"cmp"
	"slices"
	"strings"

	"retro/internal/english"
	"retro/internal/failure"
)

// One paragraph of instructions ends the breaches of every lint rule, so they must not fill the list.

// ownLintEntries is how many lint rules have an entry each, if there are several more.
const ownLintEntries = 3

// moreLintRules starts the title of the entry that the others share.
const moreLintRules = "more lint rules: "

// tieRareLintRules joins the lint rules that are broken often, apart from the commonest.
func (r *Ranking) tieRareLintRules(groups map[string]*group) {
	var rules []share
	for name, g := range groups {
		if strings.HasPrefix(name, failure.LintRule) && r.isOften(g.sessions()) {
			rules = append(rules, share{value: name, sessions: g.sessions()})
		}
	}
	if len(rules) < ownLintEntries+2 {
		return
	}
	slices.SortFunc(rules, func(a, b share) int { return cmp.Or(b.sessions-a.sessions, cmp.Compare(a.value, b.value)) })
	rare, names := new(group), []string{}
	for _, rule := range rules[ownLintEntries:] {
		rare.strands = append(rare.strands, groups[rule.value].strands...)
		names = append(names, strings.TrimPrefix(rule.value, failure.LintRule))
	}
	title := moreLintRules + english.Some(names, 3)
	move(groups, rare, title).title = title
}

// spreadLintRules weighs the second lint rule a half, the third a third, and so on.
// The shared entry counts as the next after those that have their own.
func spreadLintRules(worstFirst []Recurring) {
	rules := 0.0
	for i := range worstFirst {
		switch name := worstFirst[i].Name(); {
		case strings.HasPrefix(name, failure.LintRule):
			rules++
			worstFirst[i].Weight /= rules
		case strings.HasPrefix(name, moreLintRules):
			worstFirst[i].Weight /= ownLintEntries + 1
		}
	}
}
