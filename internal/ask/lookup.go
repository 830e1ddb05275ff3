package ask

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"retro/internal/clip"
)

// An index finds the vocabulary's entries by what a person typed.
type index struct{ words, roots, unspaced map[string]meaning }

var (
	indexOnce sync.Once
	indexed   index
)

// lookup returns the index, which it builds on first use.
func lookup() *index {
	indexOnce.Do(func() {
		indexed = index{words: map[string]meaning{}, roots: map[string]meaning{}, unspaced: map[string]meaning{}}
		for _, e := range vocabulary {
			for text := range strings.FieldsSeq(e.words) {
				indexed.words[fold(text)] = e.meaning
			}
			for text := range strings.FieldsSeq(e.roots) {
				indexed.roots[text] = e.meaning
			}
			for text := range strings.FieldsSeq(e.unspaced) {
				indexed.unspaced[text] = e.meaning
			}
		}
	})
	return &indexed
}

// maxStem is the most letters in a stem.
const maxStem = 6

// longestKey is the most bytes in a root or an unspaced word.
const longestKey = 24

// ofWord gives the meaning of a folded word.
func ofWord(text string) meaning {
	known := lookup()
	if m, ok := known.words[text]; ok {
		return m
	}
	if utf8.RuneCountInString(text) == 1 || strings.ContainsFunc(text, unicode.IsDigit) {
		return meaning{}
	}
	// Most linters are named so. With a hyphen it is a path in a log.
	if strings.HasSuffix(text, "lint") && !strings.Contains(text, "-") && !oneOf(text, "flint", "glint", "splint", "clint") {
		return known.words["lint"]
	}
	if !isASCII(text) {
		if m, size := longestPrefix(known.roots, text); size > 0 {
			return m
		}
	}
	// These are often mistyped, and no common word is one slip away from them.
	for _, meant := range [...]string{"commit", "committing", "changelog", "review", "comments", "failing", "update", "create", "description", "continue", "proceed", "screenshot"} {
		if text != "" && text[0] == meant[0] && oneSlipApart(text, meant) && !strings.HasSuffix(text, "ed") {
			return known.words[meant]
		}
	}
	return meaning{term: stem(text)}
}

// compoundAt gives the meaning and size of the name in two words that text starts with, if any.
func compoundAt(text string) (meaning, int) {
	for _, c := range [...]struct{ name, word string }{
		{"pull request", "pr"}, {"merge request", "pr"}, {"change log", "changelog"}, {"release notes", "changelog"}, {"type check", "typecheck"},
	} {
		if len(text) >= len(c.name) && strings.EqualFold(text[:len(c.name)], c.name) {
			return lookup().words[c.word], len(c.name)
		}
	}
	return meaning{}, 0
}

// unspacedAt gives the meaning and size of the longest known word that text starts with.
func unspacedAt(text string) (meaning, int) { return longestPrefix(lookup().unspaced, text) }

func longestPrefix(known map[string]meaning, text string) (meaning, int) {
	for size := min(len(text), longestKey); size > 0; size-- {
		if m, ok := known[text[:size]]; ok {
			return m, size
		}
	}
	return meaning{}, 0
}

// stem cuts off the end of a word, which is where most languages inflect it.
func stem(text string) string {
	if !isASCII(text) {
		return clip.Start(text, max(10, 5*len(text)/utf8.RuneCountInString(text))) // five letters
	}
	for _, ending := range [...]string{"s", "ed", "e"} {
		if len(text) >= len(ending)+3 {
			text = strings.TrimSuffix(text, ending)
		}
	}
	return clip.Start(text, maxStem)
}

// oneSlipApart reports whether at most one letter was added, dropped, changed or swapped with the next.
func oneSlipApart(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	for b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	switch {
	case len(a) != len(b):
		return a[1:] == b
	case len(a) < 2:
		return true
	}
	return a[1:] == b[1:] || a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
}
