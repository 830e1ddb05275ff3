package shell

import (
	"slices"
	"strings"
)

// skipBlanks passes over spaces, continued lines and a comment. They mean
// nothing between words, so every method here that looks ahead skips them first.
func (p *parser) skipBlanks() {
	for p.rest != "" {
		switch c := p.rest[0]; {
		case c == ' ' || c == '\t' || c == '\r':
			p.rest = p.rest[1:]
		case strings.HasPrefix(p.rest, "\\\n"):
			p.rest = p.rest[2:]
		case c == '#':
			comment, _, _ := strings.Cut(p.rest, "\n")
			p.rest = p.rest[len(comment):]
		default:
			return
		}
	}
}

// skipLines also passes over newlines, and the here-documents that follow them.
func (p *parser) skipLines() {
	for p.at("\n") {
		p.advance(1)
		for _, delimiter := range p.hereDocs {
			p.skipHereDoc(delimiter)
		}
		p.hereDocs = nil
	}
}

// skipHereDoc passes over lines up to and including the delimiter's.
func (p *parser) skipHereDoc(delimiter string) {
	continued := false
	for p.rest != "" {
		// In $(cat <<EOF … EOF), the bracket can share the delimiter's line.
		if p.depth > 1 && strings.HasPrefix(p.rest, delimiter+")") {
			p.advance(len(delimiter))
			p.unsure = true // shells differ on this
			return
		}
		line, rest, _ := strings.Cut(p.rest, "\n")
		p.rest = rest
		if strings.Trim(line, "\t\r") == delimiter {
			p.doubt(line != delimiter || continued)
			return
		}
		continued = strings.HasSuffix(line, `\`)
	}
	p.unsure = true
}

// advance passes over n bytes, or as many as are left.
func (p *parser) advance(n int) { p.rest = p.rest[min(n, len(p.rest)):] }

// offset is how many bytes have been read.
func (p *parser) offset() int { return p.size - len(p.rest) }

// readSince returns what was read since p.rest was before.
func (p *parser) readSince(before string) string { return before[:len(before)-len(p.rest)] }

// at reports whether text comes next, after any blanks.
func (p *parser) at(text string) bool {
	p.skipBlanks()
	return strings.HasPrefix(p.rest, text)
}

// take reads the first of the texts that comes next, if any does.
func (p *parser) take(texts ...string) {
	for _, text := range texts {
		if p.at(text) {
			p.advance(len(text))
			return
		}
	}
}

// peek returns as much of the next word as it takes to tell a keyword.
func (p *parser) peek() string {
	const longestKeyword = len("function")
	p.skipBlanks()
	n := 0
	for n < len(p.rest) && n <= longestKeyword && !endsWord(p.rest[n]) {
		n++
	}
	return p.rest[:n]
}

// atKeyword reports whether the next word is one of the keywords.
func (p *parser) atKeyword(keywords ...string) bool { return slices.Contains(keywords, p.peek()) }

// takeKeyword reads the next word if it is one of the keywords.
func (p *parser) takeKeyword(keywords ...string) {
	if p.atKeyword(keywords...) {
		p.take(p.peek())
	}
}

// close reads the keyword that ends a statement.
func (p *parser) close(keywords ...string) {
	p.doubt(!p.atKeyword(keywords...))
	p.takeKeyword(keywords...)
}

// doubt notes, if so, that the line is not plainly valid.
func (p *parser) doubt(so bool) { p.unsure = p.unsure || so }
