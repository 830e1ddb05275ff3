package memory

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"retro/internal/redact"
)

// How many bytes of old text a diff shows. New text is always shown whole.
const (
	removedShown  = 4000
	restoredShown = 20000
	contextShown  = 120 // characters of a line
)

// diff returns c as a person reads it. It gives no positions in the index, so
// it stays the same when other lines come and go there.
func (f Folder) diff(c *change, warnings []string) string {
	d := diffWriter{removed: diffSide{sign: "-", room: removedShown, old: true}, added: diffSide{sign: "+", room: math.MaxInt}}
	label := strings.ToUpper(c.Action)
	if c.Action == ActionStale {
		label += "?"
	}
	d.line("[" + label + "] " + c.Name)
	if r := c.undoes; r != nil {
		d.line("undoes: " + r.Action + " of " + r.Time.Format(time.RFC3339))
		d.added.room, d.added.old = restoredShown, true
	}
	if c.Evidence != "" {
		d.line("evidence: " + oneLine(c.Evidence))
	}

	d.file(f.path(c.Name+extension), c.before, c.after)
	if len(c.edits) > 0 {
		d.line("=== " + indexFile)
		d.removed.room, d.added.room = max(d.removed.room, removedShown), max(d.added.room, removedShown)
		for _, e := range c.edits {
			d.run(&d.removed, string(e.Old))
			d.run(&d.added, string(e.New))
		}
		d.noteSkipped()
	}
	for _, warning := range warnings {
		d.line("warning: " + warning)
	}
	return d.String()
}

type diffWriter struct {
	strings.Builder
	removed, added diffSide
}

// A diffSide is the removed or the added lines of a diff.
type diffSide struct {
	sign    string
	old     bool // others wrote it, so it may hold secrets
	room    int  // bytes left to show
	skipped []string
}

func (d *diffWriter) line(text string) { d.WriteString(redact.Visible(text) + "\n") }

func (d *diffWriter) file(path string, before, after *version) {
	old, _ := before.decode()
	text, _ := after.decode()
	switch {
	case before.sum() == after.sum():
		return
	case before == nil:
		d.line("=== " + path + " (new file)")
		d.run(&d.added, text)
	case after == nil:
		d.line("=== " + path + " (deleted)")
		d.run(&d.removed, old)
	default:
		d.line("=== " + path)
		d.hunks(old, text)
	}
	d.noteSkipped()
}

// hunks shows each changed run of lines after the line that precedes it.
func (d *diffWriter) hunks(old, text string) {
	var edits []udiff.Edit
	for _, e := range udiff.Lines(old, text) {
		if last := len(edits) - 1; last >= 0 && edits[last].End == e.Start {
			edits[last].End, edits[last].New = e.End, edits[last].New+e.New
		} else {
			edits = append(edits, e)
		}
	}
	shown := 0
	for _, e := range edits {
		kept := slices.Collect(strings.Lines(old[shown:e.Start]))
		if d.removed.room > 0 || e.New != "" && d.added.room > 0 {
			if len(kept) > 1 {
				d.line("@@")
			}
			if len(kept) > 0 {
				context, _ := cutEOL(kept[len(kept)-1])
				d.line(" " + excerpt(context, contextShown))
			}
		}
		d.run(&d.removed, old[e.Start:e.End])
		d.run(&d.added, e.New)
		shown = e.End
	}
}

// run writes a run of removed or added lines, as far as there is room.
func (d *diffWriter) run(s *diffSide, text string) {
	if s.old {
		text = redact.Text(text)
	}
	for line := range strings.Lines(text) {
		shown, _ := cutEOL(line)
		shown = s.sign + redact.Visible(shown)
		s.room -= len(shown) + 1
		if s.room >= 0 {
			d.line(shown)
		} else {
			s.skipped = append(s.skipped, line)
		}
	}
}

// noteSkipped counts the lines that there was no room to show.
func (d *diffWriter) noteSkipped() {
	for _, part := range []struct {
		*diffSide
		verb string
	}{{&d.removed, "removed"}, {&d.added, "restored"}} {
		if text := strings.Join(part.skipped, ""); text != "" {
			d.line(fmt.Sprintf("… and %d more lines %s (%d bytes, sha256 %s)", len(part.skipped), part.verb, len(text), digest(text)[:12]))
		}
		part.skipped = nil
	}
}
