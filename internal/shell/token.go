package shell

import "strings"

// skipBlanks passes over spaces, continued lines and a comment.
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
	for p.take("\n") {
		for _, end := range p.hereDocs {
			for found := false; !found && p.rest != ""; {
				if found = p.depth > 1 && strings.HasPrefix(p.rest, end+")"); found { // $(cat <<EOF … EOF)
					p.rest = p.rest[len(end):]
					break
				}
				var line string
				line, p.rest, _ = strings.Cut(p.rest, "\n")
				found = strings.Trim(line, "\t\r") == end
			}
		}
		p.hereDocs = nil
	}
}

// at reports whether text comes next.
func (p *parser) at(text string) bool {
	p.skipBlanks()
	return strings.HasPrefix(p.rest, text)
}

// take reads text, if it comes next.
func (p *parser) take(text string) bool {
	found := p.at(text)
	if found {
		p.rest = p.rest[len(text):]
	}
	return found
}

// peek returns as much of the next word as it takes to tell a keyword.
func (p *parser) peek() string {
	p.skipBlanks()
	n := 0
	for n < min(len(p.rest), len("function?")) && !endsWord(p.rest[n]) {
		n++
	}
	return p.rest[:n]
}

// takeWord reads a keyword, if it comes next.
func (p *parser) takeWord(keyword string) bool {
	return p.at(keyword) && p.peek() == keyword && p.take(keyword)
}
