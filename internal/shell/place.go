package shell

import "strings"

// A Place is where a word is written in the line that was parsed:
// line[Start:End] is the whole word, with its quotes and escapes.
//
// Two places overlap only when one word is inside the other, as the words of
// $(…) are.
type Place struct {
	Start, End int

	// Nested is set inside backquotes and inside the quoted script of `bash -c`.
	// A shell reads that text twice, so quotes, backslashes and "$" put there
	// would not mean what they do in the rest of the line.
	Nested bool
}

// Place returns where c.Words[i] is written in the line that Parse was given.
// It stays right through Core and Unwrap, and when Words is resliced.
//
// It reports false if the word has no exact place:
//   - it is in a script that the shell changes before running it: backquotes
//     with an escape in them, or an argument of `bash -c` that is anything but
//     one quoted string without escapes or expansions;
//   - it did not come from Parse, as in a Command literal or a copy of Words;
//   - i is out of range.
func (c Command) Place(i int) (Place, bool) {
	if i < 0 || i >= len(c.Words) {
		return Place{}, false
	}
	// Reslicing can only lower a word's index, so the search starts at i.
	for _, placed := range c.places[min(i, len(c.places)):] {
		if placed.word == &c.Words[i] {
			return placed.Place, true
		}
	}
	return Place{}, false
}

// A wordPlace ties a place to an element of Words by its address, which unlike
// its index stays the same when Words is resliced.
type wordPlace struct {
	word *string
	Place
}

// A writtenWord is a word as the parser reads it.
type writtenWord struct {
	text       string // without its quotes
	start, end int
}

// setWords gives c its words and their places.
func (c *Command) setWords(words []writtenWord) {
	c.Words = make([]string, len(words))
	c.places = make([]wordPlace, len(words))
	for i, word := range words {
		c.Words[i] = word.text
		c.places[i] = wordPlace{&c.Words[i], Place{Start: word.start, End: word.end}}
	}
}

// nestAt moves the places of a script that was parsed by itself into the line
// that holds it, where its text starts at offset.
func (s Script) nestAt(offset int) {
	for _, c := range s {
		for i := range c.places {
			c.places[i].Start += offset
			c.places[i].End += offset
			c.places[i].Nested = true
		}
	}
}

// forgetPlaces is for a script whose text is not what the line has.
func (s Script) forgetPlaces() {
	for i := range s {
		s[i].places = nil
	}
}

// quotesVerbatim reports whether written is text in one pair of quotes, with
// nothing in it that the shell would remove or expand.
func quotesVerbatim(written, text string) bool {
	if len(written) < 2 || written[1:len(written)-1] != text || written[0] != written[len(written)-1] {
		return false
	}
	switch written[0] {
	case '\'':
		return !strings.Contains(text, "'")
	case '"':
		return !strings.ContainsAny(text, "\"$`")
	}
	return false
}

// hasQuotedEscape reports whether the shell may remove a backslash from text
// between backquotes before it parses that text.
func hasQuotedEscape(text string) bool {
	for i := 1; i < len(text); i++ {
		if text[i-1] == '\\' && strings.IndexByte(quotedEscapes, text[i]) >= 0 {
			return true
		}
	}
	return false
}
