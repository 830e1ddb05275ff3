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

// Events returns the chronicle's events, masked, in the order written.
func (c *Chronicle) Events() (events []Event) {
	end := c.heading(summaryHeading)
	if end < 0 {
		end = len(c.lines)
	}
	_, strays := c.afterSummary(isMarked)
	for _, line := range slices.Concat(c.lines[:end], strays) {
		if e, ok := parseEvent(line); isIndented(line) && len(events) > 0 && (!ok || e.Tag == "") {
			last := &events[len(events)-1]
			last.Detail = fold(last.Detail+" "+strings.TrimPrefix(strings.TrimSpace(line), `\`), maxDetail)
		} else if ok {
			e.Text = fold(e.Text, maxText)
			events = append(events, e)
		}
	}
	return events
}

// Summary returns the text under the summary's heading.
func (c *Chronicle) Summary() string {
	text, _ := c.afterSummary(isMarked)
	return strings.TrimSpace(strings.ReplaceAll(strings.Join(text, ""), "\r\n", "\n"))
}

// afterSummary tells the summary's lines from those that match an event, as one
// does that `echo … >> "$CHRONICLE_PATH"` appended.
func (c *Chronicle) afterSummary(matches func(Event) bool) (text, events []string) {
	from, to := c.summaryLines()
	inEvent := false
	for _, line := range c.lines[from:to] {
		e, ok := parseEvent(line)
		if inEvent = ok && matches(e) || inEvent && isIndented(line); inEvent {
			events = append(events, line)
		} else {
			text = append(text, line)
		}
	}
	return text, events
}

func isMarked(e Event) bool { return e.Tag != "" || e.Time != "" }

// summaryLines returns the range of lines from the summary's heading to any that a person added below it.
func (c *Chronicle) summaryLines() (from, to int) {
	if from = c.heading(summaryHeading) + 1; from == 0 {
		return 0, 0
	}
	if n := slices.IndexFunc(c.lines[from:], func(line string) bool { return strings.HasPrefix(line, "## ") }); n >= 0 {
		return from, from + n
	}
	return from, len(c.lines)
}

// parseEvent reads "- 14:05 [TAG] text", of which any one of the first three parts will do.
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
