package search

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"retro/internal/clip"
	"retro/internal/redact"
	"retro/internal/session"
)

const (
	maxExcerpt = 320 // bytes
	maxLead    = 90  // of them, before the first word that was found
	// maxPlaces is how many places of one term in a text are looked at.
	maxPlaces = 20
)

// A place is where a term stands in a text.
type place struct{ term, at int }

// A match is what a text has of a query.
type match struct {
	found    termSet
	near     termSet // those that stand together in the excerpt
	spread   int     // bytes from the first to the last of those
	mentions int     // of the keys
	excerpt  string
	inCode   bool // the first of them is part of a path or of quoted code
	skipped  bool // the excerpt is not from the start
}

// hidesMarkers blanks what stands in for a secret, so that it is not found either.
var hidesMarkers = strings.NewReplacer(
	redact.Marker, strings.Repeat(" ", len(redact.Marker)), session.Withheld, strings.Repeat(" ", len(session.Withheld)))

// places returns where the terms stand in text, in order.
func (q *Query) places(text string) (places []place, found termSet) {
	if strings.Contains(text, redact.Marker) || strings.Contains(text, session.Withheld) {
		text = hidesMarkers.Replace(text)
	}
	folded := fold(text)
	for i, t := range q.terms {
		for at, n := 0, 0; n < maxPlaces; at += len(t.stem) {
			skip := strings.Index(folded[at:], t.stem)
			if skip < 0 {
				break
			}
			if at += skip; t.standsAt(text, folded, at) {
				places, found, n = append(places, place{i, at}), found|1<<i, n+1
			}
		}
	}
	slices.SortFunc(places, func(a, b place) int { return a.at - b.at })
	return places, found
}

// standsAt reports whether the term's stem, which is at that offset, starts a word that is the term.
func (t term) standsAt(text, folded string, at int) bool {
	if t.loose {
		return true
	}
	if !isBoundary(text, at) {
		return false
	}
	end := at + len(t.stem)
	for t.whole && !isBoundary(text, end) {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	return isEnding(t.stem, folded[at+len(t.stem):end])
}

// isBoundary reports whether a word starts or ends at an offset, as also in camelCase and HTTPServer.
func isBoundary(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, size := utf8.DecodeRuneInString(text[at:])
	next, _ := utf8.DecodeRuneInString(text[at+size:])
	switch {
	case !isWordRune(before) || !isWordRune(after) || scriptOf(before) != scriptOf(after):
		return true
	case unicode.IsUpper(after):
		return !unicode.IsUpper(before) || unicode.IsLower(next)
	}
	return unicode.IsDigit(before) != unicode.IsDigit(after)
}

// match finds the passage of text that has most of the terms. If none does, it is the start.
// With byLine the passage ends with the line of its last term.
func (q *Query) match(text string, byLine bool) match {
	places, found := q.places(text)
	m, start, best := match{found: found}, 0, 0
	for i, first := range places {
		if first.term < q.keys {
			m.mentions++
		}
		var near termSet
		spread := 0
		for _, p := range places[i:] {
			if p.at-first.at > maxExcerpt-maxLead {
				break
			}
			if !near.has(p.term) {
				near, spread = near|1<<p.term, p.at-first.at
			}
		}
		if worth := q.worth(near); worth > best || worth == best && spread < m.spread {
			m.near, m.spread, start, best = near, spread, first.at, worth
		}
	}
	before := text[strings.LastIndexAny(text[:start], " \n")+1 : start]
	m.inCode = strings.ContainsAny(before, "`/_(")
	if end := strings.IndexByte(text[start+m.spread:], '\n'); byLine && end >= 0 {
		text = text[:start+m.spread+end]
	}
	m.excerpt, m.skipped = excerpt(text, start)
	return m
}

// worth counts terms, and any key for more than all the others.
func (q *Query) worth(terms termSet) int {
	return bits.OnesCount32(uint32(terms)&(1<<q.keys-1))*maxTerms + bits.OnesCount32(uint32(terms))
}

// excerpt returns the passage from the sentence or line around an offset on, as one line.
func excerpt(text string, at int) (passage string, skipped bool) {
	lead := clip.End(text[:at], maxLead)
	prefix := ""
	if len(text) <= maxExcerpt && !strings.Contains(text[:at], "\n") {
		lead = text[:at]
	} else if i := max(strings.LastIndex(lead, "\n"), strings.LastIndex(lead, ". ")); i >= 0 {
		lead = lead[i+1:]
	} else if len(lead) < at {
		lead, prefix = lead[strings.IndexByte(lead, ' ')+1:], "…"
	}
	rest := text[at-len(lead):]
	skipped = len(lead) < at
	passage = strings.Join(strings.Fields(clip.Start(rest, 2*maxExcerpt)), " ")
	if len(passage) <= maxExcerpt && len(rest) <= 2*maxExcerpt {
		return prefix + passage, skipped
	}
	passage = clip.Start(passage, maxExcerpt)
	if space := strings.LastIndexByte(passage, ' '); space > maxExcerpt-30 {
		passage = passage[:space]
	}
	return prefix + strings.TrimRight(passage, " …") + "…", skipped
}

// Matches reports whether a Text with this Body and Call is a match.
func (q *Query) Matches(body, call string) bool {
	_, inBody := q.places(shown(body))
	_, inCall := q.places(shown(call))
	return q.worth(inBody) >= maxTerms && q.isEnough(inBody|inCall)
}
