package demo

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

const width = 80

// A page prints the story in numbered parts, and keeps the first write error.
type page struct {
	out   io.Writer
	home  string // shown as ~
	parts int
	err   error
}

func (p *page) say(text string) { p.wrap("", text) }

func (p *page) heading(text string) {
	p.parts++
	p.line("")
	p.wrap("", fmt.Sprintf("%d. %s", p.parts, text))
	p.line("")
}

func (p *page) item(format string, args ...any)   { p.wrap("   ", fmt.Sprintf(format, args...)) }
func (p *page) detail(format string, args ...any) { p.wrap("     ", fmt.Sprintf(format, args...)) }

func (p *page) quote(text string) {
	for line := range strings.Lines(text) {
		p.line(strings.TrimRight("   | "+line, " \n"))
	}
}

func (p *page) wrap(indent, text string) {
	line := ""
	for word := range strings.FieldsSeq(text) {
		if line != "" && utf8.RuneCountInString(indent+line+word) >= width {
			p.line(indent + strings.TrimSpace(line))
			line = ""
		}
		line += word + " "
	}
	p.line(indent + strings.TrimSpace(line))
}

func (p *page) line(text string) {
	if p.err == nil {
		_, p.err = fmt.Fprintln(p.out, strings.ReplaceAll(text, p.home, "~"))
	}
}
