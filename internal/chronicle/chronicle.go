// Package chronicle keeps a session's chronicle: a Markdown file in which the
// agent notes why things happened, which no log shows. People write in it too,
// so a change keeps every line that it is not about.
package chronicle

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"retro/internal/atomicfile"
	"retro/internal/english"
	"retro/internal/redact"
	"retro/internal/textfile"
)

const (
	eventsHeading  = "## Events"
	summaryHeading = "## Summary"
	autoPrefix     = "Auto-generated: "

	maxText    = 1000
	maxDetail  = 2000
	maxSummary = 8000
)

// A Chronicle is a file as it was read.
type Chronicle struct {
	Path string

	doc      textfile.Document
	lines    []string // of the body, each with its line end
	encoding textfile.Encoding
	newline  string
}

// Read returns the session's chronicle at path. The error is fs.ErrNotExist if
// there is no file, or if it is another session's. That happens when an empty
// chronicle was removed and a later one took its name.
func Read(path, sessionID string) (*Chronicle, error) {
	if path == "" {
		return nil, fs.ErrNotExist
	}
	raw, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	text, encoding := textfile.Decode(raw)
	if err := textfile.CheckLineEnds(text); err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	c := &Chronicle{Path: path, doc: textfile.Frontmatter(text), encoding: encoding, newline: textfile.LineEnd(text)}
	c.lines = slices.Collect(strings.Lines(c.doc.Body))
	for line := range strings.Lines(c.doc.Front) {
		if id, named := strings.CutPrefix(line, "session_id:"); named && strings.Trim(id, " \t\r\n\"'") != sessionID {
			return nil, fs.ErrNotExist
		}
	}
	return c, nil
}

// Add appends an event, with its text redacted and on one line.
func (c *Chronicle) Add(at time.Time, tag, text, detail string) error {
	if !IsTag(tag) {
		return errors.New("tag must be one of " + strings.Join(Tags(), ", "))
	}
	text, detail = oneLine(text, maxText), oneLine(detail, maxDetail)
	if text == "" {
		return errors.New("text is empty: say what happened, and why")
	}
	added := []string{"- " + at.Format("15:04") + " [" + tag + "] " + text + c.newline}
	if detail != "" {
		added = append(added, "  "+escape(detail)+c.newline)
	}
	c.insertEvents(added)
	return c.save()
}

// insertEvents puts lines after the last event, adding the headings if need be.
func (c *Chronicle) insertEvents(added []string) {
	c.ensureSummary()
	end := c.heading(summaryHeading)
	if c.heading(eventsHeading) < 0 {
		c.lines = slices.Insert(c.lines, end, eventsHeading+c.newline, c.newline)
		end += 2
	}
	for end > 0 && isBlank(c.lines[end-1]) {
		end--
	}
	if end-1 == c.heading(eventsHeading) {
		added = slices.Insert(added, 0, c.newline)
	}
	c.lines = slices.Insert(c.lines, end, added...)
}

// SetSummary replaces the summary, redacted and with each paragraph on one line.
func (c *Chronicle) SetSummary(summary string) error {
	var paragraphs []string
	summary, _ = redact.Excerpt(strings.ReplaceAll(summary, "\r\n", "\n"), maxSummary)
	for paragraph := range strings.SplitSeq(summary, "\n\n") {
		if line := oneLine(paragraph, maxSummary); line != "" {
			paragraphs = append(paragraphs, escape(line))
		}
	}
	if len(paragraphs) == 0 {
		return errors.New("summary is empty")
	}
	return c.replaceSummary(strings.Join(paragraphs, c.newline+c.newline))
}

// replaceSummary saves text as the summary. List items in the old one move up
// among the events: retro writes none there, so a person did.
func (c *Chronicle) replaceSummary(text string) error {
	c.ensureSummary()
	_, appended := c.splitSummary(func(Event) bool { return true })
	from, to := c.summaryLines()
	summary := []string{c.newline, text + c.newline}
	if to < len(c.lines) {
		summary = append(summary, c.newline)
	}
	c.lines = slices.Replace(c.lines, from, to, summary...)
	if len(appended) > 0 {
		c.insertEvents(appended)
	}
	return c.save()
}

// ensureSummary adds the summary's heading if it is missing. It also ends the
// last line, so that lines can go after it.
func (c *Chronicle) ensureSummary() {
	if n := len(c.lines); n > 0 && !strings.HasSuffix(c.lines[n-1], "\n") {
		c.lines[n-1] += c.newline
	}
	if c.heading(summaryHeading) < 0 {
		c.lines = append(c.lines, c.newline, summaryHeading+c.newline)
	}
}

// heading returns the index of a heading's line, or -1.
func (c *Chronicle) heading(text string) int {
	return slices.IndexFunc(c.lines, func(line string) bool { return strings.EqualFold(strings.TrimRight(line, " \t\r\n"), text) })
}

// IsEmpty reports whether the chronicle has nothing but its two headings.
func (c *Chronicle) IsEmpty() bool {
	written := slices.DeleteFunc(slices.Clone(c.lines), isBlank)
	return len(written) == 0 || len(written) == 2 && c.heading(eventsHeading) >= 0 && c.heading(summaryHeading) >= 0
}

// Close ends the session's chronicle: it removes an empty one, and counts the
// events into the summary unless somebody has written one.
func (c *Chronicle) Close() error {
	if c.IsEmpty() {
		return os.Remove(c.Path)
	}
	events, summary := c.Events(), c.Summary()
	if len(events) == 0 || summary != "" && !isAuto(summary) {
		return nil
	}
	perTag := map[string]int{}
	for _, e := range events {
		perTag[e.Tag]++
	}
	var counts []string
	for _, tag := range tags {
		if n := perTag[tag.name]; n > 0 {
			counts = append(counts, strconv.Itoa(n)+" "+tag.noun)
		}
	}
	auto := autoPrefix + english.Count(len(events), "event")
	if len(counts) > 0 {
		auto += " (" + strings.Join(counts, ", ") + ")"
	}
	return c.replaceSummary(auto)
}

// isAuto reports whether summary is one that Close wrote and nobody edited.
func isAuto(summary string) bool {
	return strings.HasPrefix(summary, autoPrefix) && !strings.Contains(summary, "\n") &&
		(strings.HasSuffix(summary, "s))") || strings.HasSuffix(summary, " event") || strings.HasSuffix(summary, " events"))
}

func (c *Chronicle) save() error {
	c.doc.Body = strings.Join(c.lines, "")
	data := c.encoding.Encode(c.doc.String())
	if len(data) > textfile.MaxSize {
		return &fs.PathError{Op: "write", Path: c.Path, Err: textfile.ErrTooLarge}
	}
	return atomicfile.WriteShared(c.Path, data)
}

// oneLine returns text redacted, cut to limit and on one line.
func oneLine(text string, limit int) string {
	text, _ = redact.Excerpt(text, limit)
	return redact.Visible(strings.Join(strings.Fields(text), " "))
}

// escape keeps a line of text from reading as a heading, a list item or an event.
func escape(line string) string {
	if _, isEvent := parseEvent(line); isEvent || strings.ContainsAny(line[:1], "#-*+=") && !strings.HasPrefix(line, "**") {
		return `\` + line
	}
	return line
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }
