// Package search finds a person's words in texts, and ranks and folds what it
// finds. A query is plain text, never a pattern. The package does no I/O.
package search

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"retro/internal/clip"
	"retro/internal/redact"
	"retro/internal/session"

	"github.com/charmbracelet/x/ansi"
)

const (
	maxQuery = 2000 // bytes; the start of a pasted error says what it is
	maxKeys  = 12
	maxTerms = 32 // so that a termSet can hold them
)

// A Query is the words to look for. It is safe for concurrent use.
type Query struct {
	terms  []term // the keys come first
	keys   int    // how many of the terms can make a text a match; the rest only rank it
	needed int    // how many of the keys a match has
	phrase string // what was typed from the first key to the last, in the form of [words]
	intent intent
	cases  []recase
}

// A term is one word of a query.
type term struct {
	word   string  // as it was typed
	stem   string  // folded: what a text must have
	loose  bool    // its script has no spaces, so it may stand anywhere
	whole  bool    // the word in the text may go on only by an ending
	bonus  float64 // of a term that is no key: how much better it makes a match
	needle needle
}

// A termSet has a bit for each term of a query.
type termSet uint32

func (s termSet) has(term int) bool { return s>>term&1 == 1 }

// A role is how much a word says about what is sought.
type role int

const (
	subject  role = iota
	variable      // a number, an id or a part of a path, which may differ next time
	framing       // it words a question, as "decide" does
	filler
)

type typedWord struct {
	text string
	role role
}

// Parse reads a query. Its keys are the words that say most: a question's
// framing, and a pasted error's numbers and paths, are keys only if it has no others.
func Parse(text string) (*Query, error) {
	text = clean(clip.Start(text, maxQuery))
	typed := split(text)
	if len(typed) == 0 {
		return nil, errors.New("the query has no words: give some that the prompt, reply, command or error would contain")
	}
	q := &Query{intent: intentOf(text)}
	best := slices.MinFunc(typed, func(a, b typedWord) int { return cmp.Compare(a.role, b.role) }).role
	for _, w := range typed {
		if w.role == best && len(q.terms) < maxKeys {
			q.add(w)
		}
	}
	q.keys, q.phrase = len(q.terms), phraseOf(typed, best)
	q.needed = q.enough(isQuestion(text))
	for _, w := range typed {
		if w.role != filler {
			q.add(w)
		}
	}
	q.cases = recases(q.terms[:q.keys])
	return q, nil
}

func phraseOf(typed []typedWord, keys role) string {
	var phrase, pending string
	for _, w := range typed {
		pending += " " + w.text
		if w.role == keys {
			phrase, pending = phrase+pending, ""
		} else if phrase == "" {
			pending = ""
		}
	}
	return words(phrase)
}

// enough is all of a few chosen words, and three fifths of a sentence's. Keys that
// are pairs of characters often straddle two words, so half of those will do.
func (q *Query) enough(isQuestion bool) int {
	switch {
	case q.keys > 2 && !slices.ContainsFunc(q.terms, func(t term) bool { return !t.loose }):
		return (q.keys + 1) / 2
	case q.keys <= 3 && !isQuestion:
		return q.keys
	}
	return (q.keys*3 + 4) / 5
}

func (q *Query) add(w typedWord) {
	word := w.text
	first, _ := utf8.DecodeRuneInString(word)
	t := term{word: word, stem: fold(word), loose: scriptOf(first) != spaced, bonus: 0.15}
	if w.role == variable {
		t.bonus = 0.6
	}
	if !t.loose {
		t.stem = stem(t.stem)
		t.whole = utf8.RuneCountInString(t.stem) <= 4 && first < utf8.RuneSelf || strings.ContainsFunc(word, unicode.IsDigit)
	}
	t.needle = newNeedle(t.stem)
	if len(q.terms) < maxTerms && !slices.ContainsFunc(q.terms, func(have term) bool { return have.stem == t.stem }) {
		q.terms = append(q.terms, t)
	}
}

// Keys returns the words that a match is made of, and how many of them it needs.
func (q *Query) Keys() (keys []string, needed int) { return q.keysBut(0), q.needed }

func (q *Query) keysBut(found termSet) (keys []string) {
	for i, t := range q.terms[:q.keys] {
		if !found.has(i) {
			keys = append(keys, t.word)
		}
	}
	return keys
}

// split returns the words of a query, in order.
func split(text string) (typed []typedWord) {
	// Outside a question's frame, words such as "error" and "decision" are meant.
	inFrame := isQuestion(text)
	for field := range strings.FieldsSeq(text) {
		varies := isPath(field) || isID(field)
		isName := strings.HasPrefix(strings.TrimLeft(field, "\"'`"), "--") || strings.Contains(field, "_") // all of --no-verify is meant
		inFrame = inFrame && !isAmong(topicMarks, field)
		for _, run := range runs(field) {
			for _, w := range wordsOf(run, inFrame) {
				if varies {
					w.role = max(w.role, variable)
				} else if w.role > variable && isName {
					w.role = subject
				}
				typed = append(typed, w)
			}
		}
	}
	if len(typed) == 2 && typed[1].role == variable && !isPath(text) {
		typed[1].role = subject // as in "issue 92"
	}
	return typed
}

// isPath takes "a/b" for two words, as in "and/or" or a package's name.
func isPath(field string) bool {
	field = strings.TrimFunc(field, func(r rune) bool { return strings.ContainsRune("\"'`()[]<>,:;.?", r) })
	slashes := strings.Count(field, "/") + strings.Count(field, `\`)
	return slashes > 1 || slashes == 1 && (field[0] == '/' || strings.Contains(field, "."))
}

// isID recognises a hash, a UUID, an address or a time.
func isID(field string) bool {
	field = strings.TrimFunc(field, func(r rune) bool { return !isWordRune(r) })
	return len(field) >= 7 && strings.ContainsAny(field, "0123456789") && strings.Trim(strings.ToLower(field), "0123456789abcdefxtz-:.") == ""
}

// runs splits text wherever a word ends or its script changes.
func runs(text string) (all []string) {
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordRune(r) }) {
		start, current := 0, spaced
		for i, r := range field {
			if s := scriptOf(r); s != current && !unicode.IsMark(r) {
				if i > start {
					all = append(all, field[start:i])
				}
				start, current = i, s
			}
		}
		all = append(all, field[start:])
	}
	return all
}

func wordsOf(run string, inFrame bool) (typed []typedWord) {
	first, _ := utf8.DecodeRuneInString(run)
	switch scriptOf(first) {
	case spaced:
		if unicode.IsDigit(first) {
			return []typedWord{{run, variable}}
		}
		return []typedWord{{run, roleOf(run, inFrame)}}
	case hiragana: // it is mostly grammar
		return []typedWord{{run, framing}}
	case katakana:
		return []typedWord{{run, subject}}
	case hangul:
		return []typedWord{{withoutParticle(run), roleOf(withoutParticle(run), true)}}
	}
	for _, part := range withoutChineseFraming(run) {
		for _, pair := range pairs(part) {
			typed = append(typed, typedWord{pair, subject})
		}
		if utf8.RuneCountInString(part) == 1 { // alone it is a verb's stem, or what is left of the grammar
			typed[len(typed)-1].role = variable
		}
	}
	return append(typed, typedWord{run, framing})
}

// pairs returns each two neighbouring characters, since nothing says where the words end.
func pairs(run string) (all []string) {
	chars := []rune(run)
	for i := range max(len(chars)-1, 1) {
		all = append(all, string(chars[i:min(i+2, len(chars))]))
	}
	return all
}

var markers = strings.NewReplacer(redact.Marker, " ", session.Withheld, " ")

// clean removes colours and secrets, and what stands in for secrets.
func clean(text string) string { return markers.Replace(shown(text)) }

// shown is text as a hit may show it. It redacts again, because session-retro's logs and people's files are not redacted.
func shown(text string) string {
	if strings.Contains(text, "\x1b") {
		text = ansi.Strip(text)
	}
	return redact.Text(strings.ToValidUTF8(text, "\uFFFD"))
}
