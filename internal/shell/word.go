package shell

import "strings"

const (
	// The characters that a backslash escapes, inside double quotes and outside
	// them. Before any other it is kept, since that is most often a Windows path.
	quotedEscapes = "\"\\$`"
	bareEscapes   = quotedEscapes + " '()[]{}*?;&|<>!#"
)

func endsWord(c byte) bool {
	switch c {
	case ' ', '\t', '\r', '\n', ';', '&', '|', '(', ')', '<', '>':
		return true
	}
	return false
}

func (p *parser) atWordEnd() bool {
	return p.rest == "" || endsWord(p.rest[0]) && !p.atProcessSubstitution()
}

func (p *parser) atProcessSubstitution() bool {
	return strings.HasPrefix(p.rest, "<(") || strings.HasPrefix(p.rest, ">(")
}

// word reads a word without its quotes. Expansions stay as written, and the
// commands in them join the script.
func (p *parser) word() writtenWord {
	var word []byte
	start, end := p.offset(), p.offset()
	for {
		n := 0
		for n < len(p.rest) && !endsWord(p.rest[n]) && !isQuoting(p.rest[n]) {
			n++
		}
		plain := p.rest[:n]
		if n > 0 {
			p.advance(n)
			end = p.offset()
		}
		// A bracket belongs to the word, as in x=(1 2), unless it is the "()" after a function's name.
		namesFunction := strings.HasPrefix(p.rest, "()") && p.offset() > start
		if namesFunction || p.atWordEnd() && !strings.HasPrefix(p.rest, "(") {
			if word == nil { // most words have no quotes, and need no copy
				return writtenWord{plain, start, end}
			}
			return writtenWord{string(append(word, plain...)), start, end}
		}
		continuesLine := strings.HasPrefix(p.rest, "\\\n")
		word = p.part(append(word, plain...), n == 0)
		if !continuesLine { // which is part of the word only if more of it follows
			end = p.offset()
		}
	}
}

func isQuoting(c byte) bool { return c == '\'' || c == '"' || c == '\\' || c == '$' || c == '`' }

// part reads a quoted, escaped or expanded part of a word, and appends it to word.
func (p *parser) part(word []byte, isFirst bool) []byte {
	switch {
	case strings.HasPrefix(p.rest, "$'"):
		end := closing(p.rest, 2, '\'')
		p.doubt(end == len(p.rest))
		word = append(word, p.rest[2:end]...)
		p.advance(end + 1)
	case p.rest[0] == '\'':
		quoted, rest, closed := strings.Cut(p.rest[1:], "'")
		p.doubt(!closed)
		word, p.rest = append(word, quoted...), rest
	case p.rest[0] == '"':
		p.advance(1)
		for p.rest != "" && p.rest[0] != '"' {
			switch p.rest[0] {
			case '\\':
				word = p.escape(word, quotedEscapes, false)
			case '$', '`':
				word = p.expansion(word)
			default:
				word, p.rest = append(word, p.rest[0]), p.rest[1:]
			}
		}
		p.doubt(p.rest == "")
		p.advance(1)
	case p.rest[0] == '\\':
		word = p.escape(word, bareEscapes, isFirst)
	default:
		word = p.expansion(word)
	}
	return word
}

// escape reads a backslash and what it escapes. One that comes first is dropped
// before any character, since it only turns an alias off, as in \ls.
func (p *parser) escape(word []byte, escapable string, isFirst bool) []byte {
	p.advance(1)
	switch {
	case p.rest == "":
	case p.rest[0] == '\n':
		p.rest = p.rest[1:]
	case strings.IndexByte(escapable, p.rest[0]) >= 0:
		word, p.rest = append(word, p.rest[0]), p.rest[1:]
	case !isFirst:
		word = append(word, '\\')
	}
	return word
}

// expansion reads what starts with $, a backquote or a bracket, and appends it as written.
func (p *parser) expansion(word []byte) []byte {
	before := p.rest
	switch {
	case strings.HasPrefix(p.rest, "$(("), strings.HasPrefix(p.rest, "${"):
		p.rest = p.rest[1:]
		p.skipBrackets()
	case strings.HasPrefix(p.rest, "$("), p.atProcessSubstitution():
		p.rest = p.rest[2:]
		p.subshellList()
	case p.rest[0] == '`':
		p.backquotes()
	case p.rest[0] == '(': // an array, a glob's qualifiers, or PowerShell
		p.unsure = true
		p.skipBrackets()
	default:
		p.rest = p.rest[1:]
	}
	return append(word, p.readSince(before)...)
}

// backquotes reads `…`, whose text is a script of its own.
func (p *parser) backquotes() {
	end := closing(p.rest, 1, '`')
	text := p.rest[1:end]
	inner := parser{rest: text, size: len(text), script: p.script, depth: p.depth + 1, subshell: p.subshell + "`"}
	inner.program()
	p.doubt(inner.unsure || end == len(p.rest))
	if added := inner.script[len(p.script):]; hasQuotedEscape(text) {
		added.forgetPlaces()
	} else {
		added.nestAt(p.offset() + len("`"))
	}
	p.script = inner.script
	p.advance(end + 1)
}

// closing returns the index of the first quote from i on that is not escaped, or the length of s.
func closing(s string, i int, quote byte) int {
	for ; i < len(s) && s[i] != quote; i++ {
		if s[i] == '\\' {
			i++
		}
	}
	return min(i, len(s))
}

// skipBrackets passes over a round or curly bracket and all up to its match.
func (p *parser) skipBrackets() {
	open, shut := p.rest[0], byte(')')
	if open == '{' {
		shut = '}'
	}
	end, depth := 1, 1
	for ; end < len(p.rest) && depth > 0; end++ {
		switch p.rest[end] {
		case open:
			depth++
		case shut:
			depth--
		}
	}
	p.doubt(depth > 0 || strings.ContainsAny(p.rest[:end], "'\"`\\\n")) // any of these can hide a bracket
	p.rest = p.rest[end:]
}
