package rule

import (
	"slices"
	"strings"
)

// A phrase is some words of a piece of advice, which may be a command.
type phrase struct {
	words    []string
	isQuoted bool // so all of them belong to it
}

// recommendations returns what a piece of advice says to do. What it only
// mentions is left out: a guard that wrongly speaks costs a step, but one that
// wrongly keeps quiet lets the harm through.
func recommendations(advice string) (phrases []phrase) {
	for sentence := range strings.SplitSeq(strings.ReplaceAll(advice, "; ", ". "), ". ") {
		forbids := false
		for clause := range strings.SplitSeq(strings.ReplaceAll(sentence, ": ", ", "), ", ") {
			words := strings.Fields(strings.TrimRight(clause, ".!"))
			if slices.ContainsFunc(words, isAmong("fails", "fail", "breaks", "hangs", "forbidden", "wrong", "bad")) {
				forbids = true
				continue
			}
			if i := slices.IndexFunc(words, isAmong("never", "not", "no", "don't", "don’t", "avoid", "without", "of", "than", "nor")); i >= 0 {
				words, forbids = words[:i], true
			}
			phrases = append(phrases, phrasesIn(asked(words, forbids))...)
		}
	}
	return phrases
}

// asked returns the words of a clause that say what to do, if it asks for anything.
func asked(words []string, afterBan bool) []string {
	isVerb := isAmong("use", "run", "prefer", "try", "call", "set", "prefix", "add", "pass")
	leadsToOrder := isAmong("always", "please", "just", "only", "instead", "so", "and", "then", "but", "must", "should")
	for i, word := range words {
		if isVerb(word) && (i == 0 || leadsToOrder(words[i-1])) || isAmong("needs", "need", "requires", "through", "via", "correct", "right")(word) {
			return words[i+1:]
		}
	}
	text := strings.Join(words, " ")
	isJustCode := strings.HasPrefix(text, "`") && strings.Index(text[1:], "`") == len(text)-2
	if isJustCode && !afterBan || len(words) > 0 && isAmong("instead", "works")(words[len(words)-1]) {
		return words
	}
	return nil
}

// phrasesIn returns the quoted parts of the words, or else all of them, up to where a condition or a reason starts.
func phrasesIn(words []string) (phrases []phrase) {
	if i := slices.IndexFunc(words, isAmong("before", "after", "until", "unless", "if", "when", "because", "since", "instead", "for")); i >= 0 {
		words = words[:i]
	}
	text := strings.Join(words, " ")
	quote := strings.IndexAny(text, "`\"")
	if quote < 0 {
		return []phrase{{words: strings.Fields(strings.NewReplacer("'", "", "(", "", ")", "").Replace(text))}}
	}
	parts := strings.Split(text, text[quote:quote+1])
	for i := 1; i < len(parts); i += 2 {
		phrases = append(phrases, phrase{strings.Fields(parts[i]), true})
	}
	return phrases
}

func isAmong(words ...string) func(string) bool {
	return func(word string) bool { return slices.Contains(words, strings.ToLower(word)) }
}
