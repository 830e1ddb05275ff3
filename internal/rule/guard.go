package rule

import (
	"slices"
	"strings"

	"retro/internal/shell"
)

// Guards reports whether the rule's guard stops the call. It lets through what
// the rule's own advice tells the agent to run.
func (r Rule) Guards(call Call) bool {
	guard := pattern(r.Guard)
	return slices.ContainsFunc(call.script, func(c shell.Command) bool {
		matched, found := guard.find(c)
		return found && !slices.ContainsFunc(recommendations(r.Advice), func(clause string) bool {
			return namesItsLead(clause, guard, c, matched) || namesItsWords(clause, guard, c)
		})
	})
}

// recommendations returns the clauses of a piece of advice, each up to where it turns to what not to do.
func recommendations(advice string) []string {
	var clauses []string
	for clause := range strings.SplitSeq(strings.NewReplacer(". ", "\n", "; ", "\n", ", ", "\n", ": ", "\n").Replace(advice), "\n") {
		words := strings.Fields(strings.TrimRight(clause, ".!"))
		if slices.ContainsFunc(words, isAmong("fails", "fail", "breaks", "hangs")) {
			continue
		}
		if i := slices.IndexFunc(words, isAmong("never", "not", "no", "don't", "don’t", "avoid", "without", "of", "than", "nor")); i >= 0 {
			words = words[:i]
		}
		clauses = append(clauses, strings.Join(words, " "))
	}
	return clauses
}

func isAmong(words ...string) func(string) bool {
	return func(word string) bool { return slices.Contains(words, strings.ToLower(word)) }
}

// namesItsLead reports whether the clause names the way in which c comes to the
// guarded program: a wrapper, a variable, a folder or another name.
func namesItsLead(clause string, guard Pattern, c, matched shell.Command) bool {
	clause = " " + strings.NewReplacer("`", "", `"`, "", "'", "", "(", "", ")", "").Replace(clause) + " "
	names := func(words ...string) bool { return strings.Contains(clause, " "+strings.Join(words, " ")+" ") }
	if slices.ContainsFunc(matched.Env, func(set string) bool { return names(set) }) {
		return true
	}
	for len(c.Words) > len(matched.Words) {
		inner, _ := c.Unwrap()
		if wrapper := c.Words[:len(c.Words)-len(inner.Words)]; names(wrapper[:min(len(wrapper), 2)]...) {
			return true
		}
		c = inner
	}
	return matched.Words[0] != guard.command.Words[0] && names(matched.Words[0])
}

// namesItsWords reports whether the clause says to run a narrower command than
// the guarded one, such as `go test -race`, and c is one.
func namesItsWords(clause string, guard Pattern, c shell.Command) bool {
	before, _, _ := strings.Cut(clause, guard.command.Words[0])
	if !slices.ContainsFunc(strings.Fields(before), isAmong("use", "run", "prefer", "try", "call", "always")) {
		return false
	}
	advised, _, isQuoted := strings.Cut(clause[len(before):], "`")
	words := strings.Fields(advised)
	if n := len(guard.command.Words); !isQuoted && len(words) > n { // only flags surely belong to it
		if end := slices.IndexFunc(words[n:], func(word string) bool { return !shell.IsFlag(word) }); end >= 0 {
			words = words[:n+end]
		}
	}
	narrower := pattern(strings.Join(words, " "))
	return guard.Matches(narrower.command) && !narrower.Matches(guard.command) && narrower.Matches(c)
}
