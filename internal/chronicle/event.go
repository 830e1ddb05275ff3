package chronicle

import (
	"slices"
	"strings"
)

// noBreakSpace stands for a space in text pasted from a web page.
const noBreakSpace = "\u00a0"

var tags = [...]struct{ name, noun string }{
	{"DECISION", "decision(s)"}, {"PIVOT", "pivot(s)"}, {"ERROR", "error(s)"}, {"BLOCKED", "blocker(s)"}, {"INSIGHT", "insight(s)"},
	{"USER-CORRECTION", "correction(s)"}, {"MEMORY-HIT", "memory hit(s)"}, {"MEMORY-MISS", "memory miss(es)"},
}

// Tags lists the kinds of event.
func Tags() (names []string) {
	for _, tag := range tags {
		names = append(names, tag.name)
	}
	return names
}

// IsTag reports whether name is one of Tags.
func IsTag(name string) bool { return slices.Contains(Tags(), name) }

// An Event is an entry of a chronicle. One written by hand may have no time or tag.
type Event struct {
	Time   string `json:"time,omitempty"`
	Tag    string `json:"tag,omitempty"`
	Text   string `json:"text"`
	Detail string `json:"detail,omitempty"`
}

// Events returns the chronicle's events, redacted, in the order written.
func (c *Chronicle) Events() (events []Event) {
	end := c.heading(summaryHeading)
	if end < 0 {
		end = len(c.lines)
	}
	_, appended := c.splitSummary(hasTagOrTime)
	for _, line := range slices.Concat(c.lines[:end], appended) {
		e, ok := parseEvent(line)
		isDetail := isIndented(line) && len(events) > 0 && e.Tag == ""
		if isDetail {
			last := &events[len(events)-1]
			last.Detail = oneLine(last.Detail+" "+strings.TrimPrefix(strings.TrimSpace(line), `\`), maxDetail)
		} else if ok {
			e.Text = oneLine(e.Text, maxText)
			events = append(events, e)
		}
	}
	return events
}

// Summary returns the text under the summary's heading.
func (c *Chronicle) Summary() string {
	text, _ := c.splitSummary(hasTagOrTime)
	return strings.TrimSpace(strings.ReplaceAll(strings.Join(text, ""), "\r\n", "\n"))
}

// splitSummary divides the lines under the summary's heading into its text and
// the events that match, with their details. An event lands there when it is
// appended to the file, as by `echo … >> "$CHRONICLE_PATH"`.
func (c *Chronicle) splitSummary(matches func(Event) bool) (text, events []string) {
	from, to := c.summaryLines()
	inEvent := false
	for _, line := range c.lines[from:to] {
		e, ok := parseEvent(line)
		inEvent = (ok && matches(e)) || (inEvent && isIndented(line))
		if inEvent {
			events = append(events, line)
		} else {
			text = append(text, line)
		}
	}
	return text, events
}

func hasTagOrTime(e Event) bool { return e.Tag != "" || e.Time != "" }

// summaryLines returns the range of lines under the summary's heading, up to
// the next heading if a person added one.
func (c *Chronicle) summaryLines() (from, to int) {
	at := c.heading(summaryHeading)
	if at < 0 {
		return 0, 0
	}
	from = at + 1
	if n := slices.IndexFunc(c.lines[from:], func(line string) bool { return strings.HasPrefix(line, "## ") }); n >= 0 {
		return from, from + n
	}
	return from, len(c.lines)
}

// parseEvent reads "- 14:05 [TAG] text". A line is an event if it has at least
// one of the bullet, the time and the tag.
func parseEvent(line string) (e Event, ok bool) {
	rest := strings.TrimSpace(strings.ReplaceAll(line, noBreakSpace, " "))
	if len(rest) > 2 && strings.ContainsAny(rest[:1], "-*+") && rest[1] == ' ' {
		rest, ok = strings.TrimSpace(rest[2:]), true
	}
	if word, after, _ := strings.Cut(rest, " "); isTime(word) {
		e.Time, rest, ok = word, strings.TrimSpace(after), true
	}
	if tag, after, closed := strings.Cut(rest, "]"); closed && strings.HasPrefix(tag, "[") && IsTag(strings.ToUpper(tag[1:])) {
		e.Tag, rest, ok = strings.ToUpper(tag[1:]), strings.TrimSpace(after), true
	}
	e.Text = rest
	return e, ok
}

func isTime(word string) bool {
	hours, minutes, _ := strings.Cut(word, ":")
	return len(hours) > 0 && len(hours) <= 2 && len(minutes) == 2 && strings.Trim(hours+minutes, "0123456789") == ""
}

func isIndented(line string) bool {
	return !isBlank(line) && (line[0] == ' ' || line[0] == '\t' || strings.HasPrefix(line, noBreakSpace))
}
