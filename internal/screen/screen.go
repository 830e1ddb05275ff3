// Package screen prints results for a person at a terminal: within 80 columns,
// and with logged text unable to move the cursor or change a colour.
package screen

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"retro/internal/host"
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
	Colour bool      // whether styles are shown
	Home   string    // shown as ~
	Host   host.Host // whose way to start a skill is shown; may be nil
	Indent string    // starts every line
	Err    error     // the first write that failed

	folders []string // paths are shown from these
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
	for line := range strings.SplitSeq(wrap(p.safe(text), p.widthAfter(label)), "\n") {
		p.write(label + p.styled(style, line))
		label = strings.Repeat(" ", ansi.StringWidth(label))
	}
}

// wrap breaks text between words. ansi.Wrap also breaks after every hyphen,
// which would split --flags and ids, so a no-break space stands in for each
// hyphen meanwhile. strings.Fields leaves no other in the text.
func wrap(text string, width int) string {
	const noBreakSpace = "\u00a0"
	text = strings.Join(strings.Fields(text), " ")
	text = ansi.Wrap(strings.ReplaceAll(text, "-", noBreakSpace), width, "")
	return strings.ReplaceAll(text, noBreakSpace, "-")
}

// Field writes text after a label on one line, leaving out its middle if need
// be. It writes nothing if text is empty.
func (p *Page) Field(style Style, label, text string) {
	if text != "" {
		p.write(label + p.styled(style, shorten(p.safe(text), p.widthAfter(label))))
	}
}

// Start writes as much of the start of text as fits on one line after a label.
func (p *Page) Start(style Style, label, text string) {
	p.write(label + p.styled(style, ansi.Truncate(p.safe(text), p.widthAfter(label), "…")))
}

// shorten fits text to width: two thirds of its start, an ellipsis, and its end.
func shorten(text string, width int) string {
	excess := ansi.StringWidth(text) - width
	if excess <= 0 {
		return text
	}
	start := ansi.Truncate(text, width*2/3, "") + "…"
	drop := excess + ansi.StringWidth(start)
	end := ansi.TruncateLeft(text, drop, "")
	if ansi.StringWidth(start+end) > width { // the cut fell inside a wide character, which was kept
		end = ansi.TruncateLeft(text, drop+1, "")
	}
	return start + end
}

// widthAfter returns how many columns a line has left after label.
func (p *Page) widthAfter(label string) int { return Columns - ansi.StringWidth(p.Indent+label) }

func (p *Page) styled(style Style, text string) string {
	if !p.Colour || style == Plain {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// safe shortens paths, and makes text [Harmless].
func (p *Page) safe(text string) string {
	text = p.relative(text)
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

// Harmless returns text on one line, with control and invisible characters shown as �.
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
