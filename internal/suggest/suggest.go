// Package suggest derives the rule that would have ended a recurring failure, from
// what failed and what then worked. A wrong rule is worse than none, so it gives
// one only where the difference between the two is mechanical. It does no I/O.
package suggest

import (
	"cmp"
	"slices"
	"strings"

	"retro/internal/failure"
	"retro/internal/rule"
)

// A Fix is a rule that would have turned one failed call into one that worked.
type Fix struct {
	Rule rule.Spec `json:"rule"`
	// Sure is set if the error itself names what the rule changes. Otherwise the
	// change may be one session's choice, and a second must make the same.
	Sure bool `json:"sure,omitempty"`
	// Machine is set if the fault is in the person's shell or machine, and not in the project.
	Machine bool `json:"machine,omitempty"`
}

// Scope is that of a lesson with the fix, or "" for the default.
func (f Fix) Scope() string {
	if f.Machine {
		return rule.UserScope
	}
	return ""
}

// A Case is one time that a shell call failed.
type Case struct {
	Session   int
	Signature string
	Words     []string // the start of the command that failed
	Fix       *Fix
}

// Choose returns the narrowest rule that covers most of one cause's cases and
// spares the commands that passed, or nil.
func Choose(cases []Case, passed Passed) *Fix {
	for _, fix := range candidates(cases, passed) {
		covered := fix.covered(cases)
		if n := sessions(covered); n < 2 || 2*n < sessions(cases) {
			continue
		}
		if fix.narrow(covered, passed) && fix.Rule.Check() == nil {
			return &fix
		}
	}
	return nil
}

// candidates returns the fix that most sessions found, and then those that are
// known without a pair. If the sessions disagree, only true equivalents are left.
func candidates(cases []Case, passed Passed) (fixes []Fix) {
	votes, seen := map[string][]Case{}, map[string]bool{}
	var voters []Case
	var known []Fix
	for _, c := range cases {
		if c.Fix != nil {
			vote := c.Fix.Rule.String()
			votes[vote], voters = append(votes[vote], c), append(voters, c)
		}
		if !seen[c.Signature] {
			seen[c.Signature], known = true, append(known, knownFixes(c.Signature, passed)...)
		}
	}
	slices.SortFunc(known, func(a, b Fix) int { return cmp.Compare(a.Rule.String(), b.Rule.String()) })
	if len(voters) > 0 {
		known = slices.DeleteFunc(known, func(f Fix) bool { return !f.Sure })
	}
	for _, agreed := range votes {
		n := sessions(agreed)
		isSure := slices.ContainsFunc(agreed, func(c Case) bool { return c.Fix.Sure })
		if 2*n > sessions(voters) && (n > 1 || isSure) {
			fix := *agreed[0].Fix
			fix.Machine = !slices.ContainsFunc(agreed, func(c Case) bool { return !c.Fix.Machine })
			fixes = append(fixes, fix)
		}
	}
	if len(fixes) > 1 { // the same sessions did both
		return known
	}
	return append(fixes, known...)
}

// covered returns the cases that the fix covers. It judges those that are alike once, since there can be thousands.
func (f Fix) covered(cases []Case) []Case {
	type alike struct{ signature, words string }
	verdicts := map[alike]bool{}
	return slices.DeleteFunc(slices.Clone(cases), func(c Case) bool {
		key := alike{c.Signature, strings.Join(c.Words, "\x00")}
		if _, judged := verdicts[key]; !judged {
			verdicts[key] = f.covers(c, cases)
		}
		return !verdicts[key]
	})
}

// covers reports whether the fix would have acted on a case. A shell's set-up
// cannot be replayed, so it covers the signatures that it was seen to end.
func (f Fix) covers(c Case, all []Case) bool {
	switch {
	case f.Rule.Shell.PlainGlobs:
		return c.Signature == failure.UnmatchedGlob
	case f.Rule.Shell.IsZero():
		return changes(f.Rule.Rewrite, outline(c.Words))
	}
	return slices.ContainsFunc(all, func(other Case) bool {
		return other.Signature == c.Signature && other.Fix != nil && other.Fix.Rule.Equal(f.Rule)
	})
}

// narrow adds words that all the cases share to a rewrite, until it spares what
// passed, and reports whether it does. One pass among many failures is forgiven,
// since a line can pass without running all of its commands.
func (f *Fix) narrow(cases []Case, passed Passed) bool {
	const failuresPerPass = 10
	w := &f.Rule.Rewrite
	for w.From != "" && failuresPerPass*passed.changedBy(*w) > sessions(cases) {
		next := wordAfter(w.From, cases[0])
		if next == "" || slices.ContainsFunc(cases, func(c Case) bool { return wordAfter(w.From, c) != next }) {
			return false
		}
		w.From, w.To = w.From+" "+next, w.To+" "+next
	}
	return true
}

// wordAfter returns the plain word that follows some others in a case's command, or "".
func wordAfter(words string, c Case) string {
	_, rest, _ := strings.Cut(" "+outline(c.Words)+" ", " "+words+" ")
	if next, _, _ := strings.Cut(rest, " "); next != anyWord && isPlain(next) {
		return next
	}
	return ""
}

func sessions(cases []Case) int {
	seen := map[int]bool{}
	for _, c := range cases {
		seen[c.Session] = true
	}
	return len(seen)
}
