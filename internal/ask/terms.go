package ask

import (
	"iter"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// minTypo is the fewest letters in a term that may be taken for a typo. Shorter words differ by a letter on purpose.
const minTypo = 5

// A termList is the terms of all forms, by id.
type termList []term

type term struct {
	text     string
	forms    int     // that have it
	sessions int     // of those forms, summed
	weight   float64 // higher for a rarer term, so that a project's usual nouns count for little
}

// numberTerms lists the forms' terms, and gives each form their ids, with typos mended.
func numberTerms(forms []*form) termList {
	var terms termList
	size := 0
	for _, f := range forms {
		size += strings.Count(f.terms, " ") + 1
	}
	ids := make([]int32, 0, size)
	byText := map[string]int32{}
	for _, f := range forms {
		start := len(ids)
		for text := range strings.FieldsSeq(f.terms) {
			id, known := byText[text]
			if !known {
				id = int32(len(terms))
				byText[text] = id
				terms = append(terms, term{text: text})
			}
			f.reversed = f.reversed || text == "not" || text == "remove"
			terms[id].forms++
			terms[id].sessions += f.sessions
			ids = append(ids, id)
		}
		f.ids = ids[start:]
		f.reversed = f.reversed && !strings.HasPrefix(f.objection.Unwanted, "remove+") // "don't remove it" is to keep it
	}
	meant := terms.mendTypos()
	for id := range terms {
		// The constant keeps weights level in a history too short to say what is rare.
		terms[id].weight = math.Log(float64(len(forms)+50) / float64(terms[id].forms))
	}
	for _, f := range forms {
		for i, id := range f.ids {
			f.ids[i] = meant[id]
		}
		slices.Sort(f.ids)
		f.ids = slices.Compact(f.ids)
		for _, id := range f.ids {
			f.mask |= 1 << (id % 64)
			f.weight += terms[id].weight
		}
	}
	return terms
}

// mendTypos returns, for each term, the one that was meant: a term that was
// typed once gives way to a repeated one that differs by a slip. Two such terms
// are the same once a letter is dropped from one or both.
func (t termList) mendTypos() []int32 {
	repeated := make(map[short]int32, len(t))
	for id := len(t) - 1; id >= 0; id-- { // the terms of commoner forms come last, and win
		if t[id].sessions > 1 {
			for key := range shortenings(t[id].text) {
				repeated[key] = int32(id)
			}
		}
	}
	meant := make([]int32, len(t))
	for id := range t {
		meant[id] = int32(id)
		if t[id].sessions > 1 {
			continue
		}
		for key := range shortenings(t[id].text) {
			if other, ok := repeated[key]; ok {
				meant[id] = other
				t[other].forms++
				break
			}
		}
	}
	return meant
}

// A short is the letters of a stem, and then zeros.
type short [maxStem]rune

// shortenings yields a stem, and what is left of it without each letter but the first.
func shortenings(stem string) iter.Seq[short] {
	return func(yield func(short) bool) {
		length := utf8.RuneCountInString(stem)
		if length < minTypo || length > maxStem {
			return
		}
		var whole short
		copy(whole[:], []rune(stem))
		for drop := length; drop > 0; drop-- { // at first, past the end
			var s short
			copy(s[:], whole[:drop])
			copy(s[drop:], whole[min(drop+1, maxStem):])
			if !yield(s) {
				return
			}
		}
	}
}
