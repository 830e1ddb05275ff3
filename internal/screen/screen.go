// Package screen prints results for a person at a terminal: within 80 columns,
// and with logged text unable to move the cursor or change a colour.
package screen

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Columns is the width that every line fits.
const Columns = 80

// A Style is a terminal attribute.
type Style string

// The styles. None of them carries meaning that the words do not.
const (
	Plain Style = ""
	Bold  Style = "1"
	Dim   Style = "2"
	Red   Style = "31"
	Green Style = "32"
)

// A Page writes lines, and keeps the first error.
type Page struct {
	Out    io.Writer
	Colour bool
	Home   string // shown as ~
	Indent string
	Err    error
}

// Blank writes an empty line.
func (p *Page) Blank() { p.write("") }

// Text writes a paragraph, wrapped.
func (p *Page) Text(style Style, format string, args ...any) {
	p.Hang(style, "", fmt.Sprintf(format, args...))
}

// Hang writes a paragraph after a label, with its later lines indented to match.
// A word that is too long for a line, such as a path, is split.
func (p *Page) Hang(style Style, label, text string) {
	room := Columns - cells(p.Indent+label)
	line := ""
	flush := func() {
		p.write(label + p.styled(style, line))
		label, line = strings.Repeat(" ", cells(label)), ""
	}
	for word := range strings.FieldsSeq(p.safe(text)) {
		if line != "" && cells(line)+1+cells(word) > room {
			flush()
		}
		for cells(word) > room {
			line = head(word, room)
			word = word[len(line):]
			flush()
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	flush()
}

// Field writes text after a label on one line, leaving out its middle if need be.
func (p *Page) Field(style Style, label, text string) {
	if text = p.safe(text); text == "" {
		return
	}
	if room := Columns - cells(p.Indent+label); cells(text) > room {
		start := head(text, room*2/3)
		runes := []rune(text)
		end := len(runes)
		for used := cells(start) + 1; used+cells(string(runes[end-1])) <= room; end-- {
			used += cells(string(runes[end-1]))
		}
		text = start + "…" + string(runes[end:])
	}
	p.write(label + p.styled(style, text))
}

func (p *Page) styled(style Style, text string) string {
	if !p.Colour || style == Plain {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

func (p *Page) safe(text string) string {
	if len(p.Home) > 1 {
		text = strings.ReplaceAll(text, p.Home+"/", "~/")
	}
	return Harmless(text)
}

func (p *Page) write(line string) {
	if p.Err == nil {
		_, p.Err = fmt.Fprintln(p.Out, strings.TrimRight(p.Indent+line, " "))
	}
}

// Harmless is text on one line, with control and invisible characters shown as �.
func Harmless(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Cf):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// cells is the number of columns that text takes.
func cells(text string) (n int) {
	for _, r := range text {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
		n++
	}
	return n
}

// head is the longest start of text that fits in room columns.
func head(text string, room int) string {
	for i, r := range text {
		if room -= cells(string(r)); room < 0 {
			return text[:i]
		}
	}
	return text
}
