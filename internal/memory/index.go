package memory

import (
	"slices"
	"strings"

	"retro/internal/textfile"
)

// An index is MEMORY.md as lines that join to the same text. There is always a
// last line with no line end, which is empty if the file ends in one.
type index struct {
	lines []*line
}

// A line is held by pointer, so that it can be followed while lines around it
// come and go.
type line struct{ text, eol string }

// An edit is a change made to one line, with what it takes to undo it even
// after other lines have come and gone.
type edit struct {
	Old rawString `json:"old,omitempty"` // empty if the line was added
	New rawString `json:"new,omitempty"` // empty if the line was removed
	At  int       `json:"at"`            // the line's position, from 0

	// The keys (see lineKey) of a removed line's neighbors, and the line end that went with it.
	Prev rawString `json:"prev,omitempty"`
	Next rawString `json:"next,omitempty"`
	EOL  string    `json:"eol,omitempty"`
}

func parseIndex(text string) *index {
	ix := &index{}
	for _, raw := range strings.SplitAfter(text, "\n") {
		text, eol := cutEOL(raw)
		ix.lines = append(ix.lines, &line{text, eol})
	}
	return ix
}

func (ix *index) String() string {
	var b strings.Builder
	for _, l := range ix.lines {
		b.WriteString(l.text)
		b.WriteString(l.eol)
	}
	return b.String()
}

// text returns line i, or "" beyond either end.
func (ix *index) text(i int) rawString {
	if i < 0 || i >= len(ix.lines) {
		return ""
	}
	return rawString(ix.lines[i].text)
}

func (ix *index) replace(at int, text string) edit {
	e := edit{Old: ix.text(at), New: rawString(text), At: at}
	ix.lines[at].text = text
	return e
}

func (ix *index) insert(at int, text string) edit {
	return ix.insertWithEOL(at, text, textfile.LineEnd(ix.String()))
}

func (ix *index) insertWithEOL(at int, text, eol string) edit {
	added := &line{text, eol}
	if at == len(ix.lines) { // a file without a final line end stays without one
		last := ix.lines[at-1]
		last.eol, added.eol = eol, ""
		if strings.HasSuffix(last.text, "\r") { // with "\n" alone, that "\r" would become part of the line end
			last.eol = "\r\n"
		}
	}
	ix.lines = slices.Insert(ix.lines, at, added)
	return edit{New: rawString(text), At: at}
}

func (ix *index) remove(at int) edit {
	e := edit{Old: ix.text(at), At: at, Prev: lineKey(ix.text(at - 1)), Next: lineKey(ix.text(at + 1)), EOL: ix.lines[at].eol}
	ix.lines = slices.Delete(ix.lines, at, at+1)
	switch len(ix.lines) {
	case 0:
		ix.lines = []*line{{}}
	case at:
		e.EOL, ix.lines[at-1].eol = ix.lines[at-1].eol, ""
	}
	return e
}

// undo reverses e. It reports false, and changes nothing, if the line that e
// wrote is no longer there.
func (ix *index) undo(e edit) (edit, bool) {
	if e.New == "" {
		return ix.restore(e, ix.restorePosition(e)), true
	}
	at := ix.find(e.New, e.At)
	switch {
	case at < 0:
		return edit{}, false
	case e.Old == "":
		return ix.remove(at), true
	}
	return ix.replace(at, string(e.Old)), true
}

// restore puts the line that e removed at a position.
func (ix *index) restore(e edit, at int) edit {
	switch {
	case e.EOL != "":
		return ix.insertWithEOL(at, string(e.Old), e.EOL)
	case ix.String() == "": // it was the whole file
		return ix.replace(0, string(e.Old))
	}
	return ix.insert(at, string(e.Old))
}

// lineKey returns what a line is recognized by after its description was reworded.
func lineKey(text rawString) rawString {
	if head, _, ok := strings.Cut(string(text), extension+")"); ok {
		return rawString(head + extension + ")")
	}
	return text
}

// betweenNeighbors returns the position between a removed line's neighbors, or -1 if they are apart.
func (ix *index) betweenNeighbors(e edit) int {
	return ix.nearest(e.At, func(i int) bool { return lineKey(ix.text(i-1)) == e.Prev && lineKey(ix.text(i)) == e.Next })
}

// restorePosition returns the best position for a removed line: between its neighbors,
// next to the one that is left, or else where it was.
func (ix *index) restorePosition(e edit) int {
	if at := ix.betweenNeighbors(e); at >= 0 {
		return at
	}
	if prev := ix.findKey(e.Prev, e.At); prev >= 0 {
		return prev + 1
	}
	if next := ix.findKey(e.Next, e.At); next >= 0 {
		return next
	}
	return min(e.At, ix.end())
}

// findKey is like find, for a line with a given lineKey.
func (ix *index) findKey(text rawString, at int) int {
	return ix.nearest(at, func(i int) bool { return !isBlank(string(text)) && lineKey(ix.text(i)) == text })
}

// find returns the position of the line with text that is nearest to at, or
// -1. A blank line is never found.
func (ix *index) find(text rawString, at int) int {
	if isBlank(string(text)) {
		return -1
	}
	return ix.nearest(at, func(i int) bool { return ix.text(i) == text })
}

// nearest returns the matching position that is closest to at, or -1.
func (ix *index) nearest(at int, match func(int) bool) int {
	best := -1
	distance := func(i int) int { return max(i-at, at-i) }
	for i := range len(ix.lines) + 1 {
		if match(i) && (best < 0 || distance(i) < distance(best)) {
			best = i
		}
	}
	return best
}

// end returns the position after the last line that is not blank.
func (ix *index) end() int {
	at := len(ix.lines)
	for at > 0 && isBlank(ix.lines[at-1].text) {
		at--
	}
	return at
}

var (
	heading  = lazyPattern(`^#{1,6}\s+(.*?)[\s#]*$`)
	listItem = lazyPattern(`^\s*([-*+]|\d+[.)])\s+`)
)

// newEntryPosition returns where a new entry goes: at the end of the list under a heading
// named after its type, or else at the end of the index.
func (ix *index) newEntryPosition(kind string) int {
	var code codeFence
	shown := ix.stripped()
	at := -1
	for i, l := range ix.lines {
		if _, ok := shown[l]; !ok || isBlank(l.text) {
			continue
		}
		inCode := code.contains(l.text)
		title := heading().FindStringSubmatch(l.text)
		switch {
		case at < 0:
			if !inCode && title != nil && kind != "" && strings.TrimSuffix(strings.ToLower(title[1]), "s") == kind {
				at = i + 1
			}
		case !inCode && (listItem().MatchString(l.text) || indentOf(l.text) > 0):
			at = i + 1
		case !inCode && title != nil:
			return at
		}
	}
	if at < 0 {
		return ix.end()
	}
	return at
}
