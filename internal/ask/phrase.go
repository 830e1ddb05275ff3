package ask

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"retro/internal/clip"
)

// A phrase is a sentence or one of its clauses.
type phrase struct {
	text      string
	words     []word
	senses    sense // of all its words
	hasFiller bool  // it had words that were left out
}

// A word is a unit of meaning. In a script without spaces it may be any two characters.
type word struct {
	meaning
	start, end int // in the phrase's text
}

func parsePhrase(text string) phrase {
	p := phrase{text: text}
	for i := 0; i < len(text); {
		i = p.addNext(i)
	}
	return p
}

// addNext adds the words of what starts at i, and returns where that ends.
func (p *phrase) addNext(i int) int {
	rest := p.text[i:]
	if name := nameAt(rest); name != "" {
		p.add(ofName(strings.ToLower(name)), i, i+len(name))
		return i + len(name)
	}
	if m, size := compoundAt(rest); size > 0 {
		p.add(m, i, i+size)
		return i + size
	}
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case isUnspaced(r):
		run := prefixFunc(rest, isUnspaced)
		p.addUnspaced(run, i)
		return i + len(run)
	case isSpaced(r):
		run := prefixFunc(rest, func(r rune) bool { return isSpaced(r) || r == '\'' || r == '’' })
		m, after := ofWord(fold(run)), rest[len(run):]
		if m.sense&(commit|push|comment|review|address) != 0 && qualifies(after) {
			m.sense = 0
		}
		if !isInterjection(run, after) {
			p.add(m, i, i+len(run))
		}
		return i + len(run)
	case strings.ContainsRune(",+&，、", r):
		p.add(meaning{sense: joint}, i, i+size)
	}
	return i + size
}

// isInterjection reports whether a word is a "no" that forbids nothing, as in "no just commit" and "--no-verify".
func isInterjection(text, after string) bool {
	next, _, _ := strings.Cut(strings.TrimPrefix(after, " "), " ")
	return strings.EqualFold(text, "no") && (strings.HasPrefix(after, "-") || next == "just" || next == "only" || next == "please")
}

func (p *phrase) add(m meaning, start, end int) {
	if m == (meaning{}) {
		p.hasFiller = p.hasFiller || end-start > 1 && !strings.ContainsAny(p.text[start:end], "0123456789/.")
		return
	}
	p.words = append(p.words, word{m, start, end})
	p.senses |= m.sense
}

// addUnspaced adds the known words of a run of text without spaces, and pairs of characters for the rest.
func (p *phrase) addUnspaced(run string, offset int) {
	previous := -1 // where the last character starts, if it can begin a pair
	for i := 0; i < len(run); {
		if m, size := unspacedAt(run[i:]); size > 0 {
			p.add(m, offset+i, offset+i+size)
			i, previous = i+size, -1
			continue
		}
		r, size := utf8.DecodeRuneInString(run[i:])
		switch {
		case unicode.Is(unicode.Hiragana, r): // mostly grammar
			previous = -1
		case previous >= 0:
			p.add(meaning{term: run[previous : i+size]}, offset+previous, offset+i+size)
			fallthrough
		default:
			previous = i
		}
		i += size
	}
}

// nameAt returns the URL, path or file name that text starts with, if any.
func nameAt(text string) string {
	name := prefixFunc(text, func(r rune) bool { return r > ' ' && r < utf8.RuneSelf && !strings.ContainsRune("\"'`,()", r) })
	name = strings.TrimRight(name, ".:;!?")
	if !strings.ContainsAny(name, "/.") || strings.Contains(name, "...") {
		return ""
	}
	return name
}

// ofName gives the meaning of a URL, a path or a file name.
func ofName(name string) meaning {
	if strings.Contains(name, "://") {
		switch {
		case strings.Contains(name, "#discussion_r"), strings.Contains(name, "#pullrequestreview"), strings.Contains(name, "#note_"):
			return meaning{"comment", comment | pull}
		case strings.Contains(name, "/pull/"), strings.Contains(name, "/merge_requests/"):
			return meaning{"pr", pull}
		case strings.Contains(name, "/actions/runs/"), strings.Contains(name, "/pipelines/"):
			return meaning{"ci", ci}
		}
		return meaning{}
	}
	name = strings.TrimLeft(name, "@")
	file := path.Base(name)
	base := strings.TrimSuffix(file, path.Ext(file))
	m := ofWord(base)
	switch {
	case strings.HasSuffix(file, ".md") && (base == "agents" || base == "claude" || base == "gemini"):
		return meaning{"notes", notes}
	case m.sense&(changelog|docs|branch|ci|lint) != 0:
		return m
	case strings.HasPrefix(name, "docs/"):
		return meaning{"docs", docs}
	case strings.ContainsFunc(file, unicode.IsDigit): // a version, or one file of a series
		return meaning{}
	}
	return meaning{term: clip.Start(file, longestKey)}
}

func prefixFunc(text string, in func(rune) bool) string {
	for i, r := range text {
		if !in(r) {
			return text[:i]
		}
	}
	return text
}

// isUnspaced reports whether r is of a script in which spaces do not set words apart from each other or from their particles.
func isUnspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func isSpaced(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || r >= 0x300 && r < 0xfe00 && unicode.IsMark(r)) && !isUnspaced(r)
}

// fold lowers a word's case and drops what people type inconsistently: accents and apostrophes.
func fold(text string) string {
	const accented, plain = "àáâãäåąăçćčďèéêëęěğìíîïıłñńňòóôõöøőřśšşșťțùúûüůűýÿźżžё", "aaaaaaaacccdeeeeeegiiiiilnnnooooooorssssttuuuuuuyyzzzе"
	return strings.Map(func(r rune) rune {
		if 'Ａ' <= r && r <= 'ｚ' {
			r += 'A' - 'Ａ'
		}
		r = unicode.ToLower(r)
		switch {
		case r == '\'', r == '’', 0x300 <= r && r <= 0x36f:
			return -1
		case r < utf8.RuneSelf:
			return r
		}
		if i := strings.IndexRune(accented, r); i >= 0 {
			r, _ = utf8.DecodeRuneInString(plain[i/2:]) // each accented letter takes two bytes
		}
		return r
	}, text)
}

// clauses splits a sentence at its commas and at words such as "and".
func (p phrase) clauses() []phrase {
	var all []phrase
	var clause phrase
	start := 0
	for _, w := range append(slices.Clip(p.words), word{meaning{sense: joint}, len(p.text), len(p.text)}) {
		if w.sense != joint {
			w.start, w.end = w.start-start, w.end-start
			clause.words = append(clause.words, w)
			clause.senses |= w.sense
			continue
		}
		if len(clause.words) > 0 {
			clause.text = strings.TrimRight(p.text[start:w.start], " ")
			all = append(all, clause)
		}
		clause, start = phrase{}, w.end
	}
	return all
}

// terms returns the phrase's distinct terms, sorted.
func (p phrase) terms() []string {
	terms := make([]string, 0, min(len(p.words), maxTerms))
	for _, w := range p.words {
		if w.term != "" && len(terms) < maxTerms && !slices.Contains(terms, w.term) {
			terms = append(terms, w.term)
		}
	}
	slices.Sort(terms)
	return terms
}

// has reports whether the phrase has a word of each of the senses, where a sense may be a choice such as add|update.
func (p phrase) has(senses ...sense) bool {
	return !slices.ContainsFunc(senses, func(s sense) bool { return p.senses&s == 0 })
}

// details counts the words that the vocabulary does not know.
func (p phrase) details() (n int) {
	for _, w := range p.words {
		if w.sense == 0 {
			n++
		}
	}
	return n
}

// asksSomething tells an ask from steering ("yes, fix them all"), news ("branch
// merged") and a fragment of a longer text. Alone says that the phrase is the
// whole of its prompt.
func (p phrase) asksSomething(alone bool) bool {
	const vague = verbs | negation | doubt | question | joint | fails | change | opinion
	if !slices.ContainsFunc(p.words, func(w word) bool { return w.sense&vague == 0 }) {
		return false
	}
	terms := len(p.terms())
	last := p.words[len(p.words)-1]
	switch {
	case terms <= 2 && strings.HasSuffix(strings.TrimRight(p.text, ".! "), "ed") && !p.has(verbs|negation):
		return false
	case terms <= 2 && strings.HasSuffix(p.text, ":"): // a label
		return false
	case terms <= 2 && p.senses != 0 && !p.has(verbs|negation|doubt|fails) && p.narrates(): // a topic
		return false
	case p.tellsOwnDeed():
		return false
	case terms == 1:
		// One short word in a language that the vocabulary lacks is most likely a yes.
		return alone && !strings.ContainsAny(p.text, "/.") && (last.sense != 0 || strings.Contains(p.text, " ") && isASCII(p.text) && len(last.term) > 3)
	}
	return true
}

// opening returns the folded words before the first that has a meaning.
func (p phrase) opening() []string { return spelled(p.text[:p.words[0].start]) }

// narrates reports whether an English phrase opens as a statement or a
// condition does ("the commit…", "I will…", "if we…"), and not as a request.
func (p phrase) narrates() bool {
	statement := false
	for _, text := range p.opening() {
		switch text {
		case "please", "pls", "can", "could", "lets", "let", "need", "needs", "should", "want", "id", "sure", "do", "get":
			return false
		case "i", "ive", "ill", "im", "it", "its", "they", "there", "theres", "the", "this", "if", "when", "before", "after", "did", "is", "are", "from":
			statement = true
		}
	}
	return statement && p.words[0].sense&(opinion|negation) == 0
}

// tellsOwnDeed reports whether the phrase opens as "I merged…" does.
func (p phrase) tellsOwnDeed() bool {
	first := fold(p.text[p.words[0].start:p.words[0].end])
	return strings.HasSuffix(first, "ed") && first != "asked" && slices.ContainsFunc(p.opening(), func(text string) bool { return text == "i" || text == "ive" })
}

func isForeignLetter(r rune) bool { return r >= utf8.RuneSelf && unicode.IsLetter(r) }

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
