package ask

import (
	"slices"
	"strings"
	"unicode"
)

// Likeness is the share of two texts' terms that they have in common, from 0 to 1.
// It says that they are on one topic, and not that they agree.
func Likeness(a, b string) float64 { return overlap(readClaim(a).terms, readClaim(b).terms) }

// Same reports whether two texts plainly say one thing. They may differ in
// filler, inflection, synonyms and the order of their clauses, and one may add
// a word or two. In doubt it says no, as it does when any word stands in
// another's place: "slow on Linux" and "slow on Windows" are two things.
func Same(a, b string) bool {
	const most = 0.75
	x, y := readClaim(a), readClaim(b)
	return strings.EqualFold(a, b) || overlap(x.terms, y.terms) >= most && isNested(x.terms, y.terms) &&
		(len(x.denied) == 0) == (len(y.denied) == 0) && isNested(x.denied, y.denied) &&
		slices.Equal(x.exact, y.exact) && slices.Equal(shared(x.details, y.details), shared(y.details, x.details))
}

// A claim is what Same compares of a text. No list has repeats.
type claim struct {
	terms   []string
	denied  []string // the terms of its clauses that have a negation
	details []string // the terms that the vocabulary lacks, in order, since they may trade places
	exact   []string // what terms blur and must not differ: code, paths, flags, numbers, and words of order
}

func readClaim(text string) (c claim) {
	add := func(list *[]string, item string) {
		if item != "" && !slices.Contains(*list, item) {
			*list = append(*list, item)
		}
	}
	text = strings.ToLower(text)
	for i, span := range strings.Split(text, "`") {
		if i%2 == 1 {
			add(&c.exact, span)
			continue
		}
		for field := range strings.FieldsSeq(span) {
			if field = strings.TrimRight(strings.TrimLeft(field, `("'`), `.,;:!?)"'`); isExact(field) {
				add(&c.exact, field)
			}
		}
	}
	text = strings.NewReplacer("; ", ", ", ". ", ", ", "instead of", ", not", "rather than", ", not").Replace(text)
	for _, clause := range parsePhrase(text).clauses() {
		for _, w := range clause.words {
			// To the vocabulary all linters are one, and all test runners.
			if typed := clause.text[w.start:min(w.end, len(clause.text))]; w.sense&(lint|test) != 0 && isASCII(typed) && !strings.HasPrefix(typed, w.term) {
				w.meaning = meaning{term: typed}
			}
			add(&c.terms, w.term)
			if clause.has(negation|doubt) && w.sense&(negation|doubt) == 0 {
				add(&c.denied, w.term)
			}
			if w.sense == 0 {
				add(&c.details, w.term)
			}
		}
	}
	return c
}

func isExact(field string) bool {
	switch field {
	case "before", "after", "first", "only", "on", "off", "git", "gh": // filler in an ask
		return true
	case "a", "i", "-":
		return false
	}
	return len(field) == 1 || strings.ContainsAny(field, "/._=-") || strings.ContainsFunc(field, unicode.IsDigit)
}

// shared returns the items of a that b has too.
func shared(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(item string) bool { return !slices.Contains(b, item) })
}

func overlap(a, b []string) float64 {
	both := len(shared(a, b))
	return float64(both) / float64(max(len(a)+len(b)-both, 1))
}

// isNested reports whether one list has all of the other.
func isNested(a, b []string) bool { return len(shared(a, b)) == min(len(a), len(b)) }
