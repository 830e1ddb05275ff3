package memory

import (
	"strings"
	"unicode"
)

// commonWords say nothing about a memory's subject. The last few are the
// headings of Claude Code's format.
var commonWords = set(`a about after all also always an and any are as at be because been before but by
	can do does don for from has have if in instead into is it its must never no not of on one only or
	should so than that the their them then there these they this to use used uses using was we were
	what when where which while will with would you your user why how apply`)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

// words returns the terms by which text is compared. Scripts that have no
// spaces between words give each pair of neighboring characters.
func words(text string) []string {
	var found []string
	var run []rune
	flush := func() {
		switch word := string(run); {
		case len(run) > 2 && isUnspaced(run[0]):
			for i := range len(run) - 1 {
				found = append(found, string(run[i:i+2]))
			}
		case len(word) > 1 && !commonWords[word]:
			found = append(found, stem(word))
		}
		run = run[:0]
	}
	for _, r := range text {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) {
			flush()
			continue
		}
		if len(run) > 0 && isUnspaced(run[0]) != isUnspaced(r) {
			flush()
		}
		run = append(run, unicode.ToLower(r))
	}
	flush()
	return found
}

// isUnspaced includes Korean, whose particles attach to the word before them.
func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// stem drops the commonest English endings, so that "caches" meets "cached".
func stem(word string) string {
	for _, suffix := range []string{"ing", "ed", "es", "s", "e"} {
		if root, ok := strings.CutSuffix(word, suffix); ok && len(root) >= 3 && !strings.HasSuffix(word, "ss") {
			return root
		}
	}
	return word
}
