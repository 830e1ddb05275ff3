package screen

import (
	"cmp"
	"fmt"

	"retro/internal/english"
	"retro/internal/host"
	"retro/internal/lesson"
	"retro/internal/rule"
	"retro/internal/usecase/lessons"
)

// Lessons prints each lesson in a few lines.
func (p *Page) Lessons(all lessons.Overview) {
	if len(all.Lessons)+len(all.Problems) == 0 {
		p.Text(Plain, "There are no lessons here yet. In a session, %s finds some, and %s makes one from your words.",
			host.Invocation(p.Host, "retro"), host.Invocation(p.Host, "rule"))
	}
	if !all.Recall {
		p.Text(Red, "The recall setting is off, so none of these acts.")
		p.Blank()
	}
	for _, l := range all.Lessons {
		p.lesson(l, false)
		p.Blank()
	}
	for _, problem := range all.Problems {
		p.Hang(Red, "! ", problem)
	}
	if len(all.Lessons) > 0 {
		p.Text(Dim, "The evidence for one: retro-mcp lessons show %s", all.Lessons[0].ID)
		p.Text(Dim, "To switch one off: retro-mcp lessons off %s", all.Lessons[0].ID)
	}
}

// Lesson prints all of one lesson.
func (p *Page) Lesson(l lessons.Standing) {
	const most = 10
	p.lesson(l, true)
	p.Blank()
	if len(l.Cited) == 0 {
		p.Text(Plain, "It has no evidence: it was asked for.")
		return
	}
	p.Text(Bold, "Evidence, newest first")
	for _, c := range l.Cited[:min(len(l.Cited), most)] {
		where := fmt.Sprintf("session %s, steps %d-%d", c.Session, c.Steps[0], c.Steps[1])
		if c.Steps[0] == c.Steps[1] {
			where = fmt.Sprintf("session %s, step %d", c.Session, c.Steps[0])
		}
		if c.Time.IsZero() {
			p.Text(Dim, "%s: its log is not on this machine", where)
			continue
		}
		p.Text(Dim, "%s, %s", c.Time.Format("2 Jan 2006"), where)
		p.Field(Plain, "  ", c.Step)
		if c.Error != "" {
			p.Field(Red, "  ", c.Error)
		}
	}
	if more := len(l.Cited) - most; more > 0 {
		p.Text(Dim, "And %d more, which --json lists.", more)
	}
}

func (p *Page) lesson(l lessons.Standing, inFull bool) {
	p.Text(Bold, "%s", l.ID)
	p.Indent = "  "
	defer func() { p.Indent = "" }()
	field := func(style Style, label, text string) {
		if text != "" {
			p.Hang(style, fmt.Sprintf("%-9s", label), text)
		}
	}
	field(Plain, "problem", l.Statement+" ("+l.Seen+")")
	speaks := l.Outcome != nil && len(l.Signatures) > 0
	prevents := !l.Rule.IsZero() || l.Guard != ""
	if l.Proposal.Change != "" && (inFull || !speaks && !prevents) {
		field(Plain, "fix", fixOf(l.Proposal))
	}
	field(Plain, "rule", l.Rule.String())
	field(Red, "ignored", l.Ignored)
	if l.Guard != "" {
		field(Plain, "guard", "stops `"+l.Guard+"` once a session")
	}
	if speaks && (inFull || !prevents) {
		field(Plain, "advice", cmp.Or(l.Advice, l.Proposal.Change))
	} else if inFull {
		field(Plain, "advice", l.Advice)
	}
	field(Plain, "only for", l.When.String())
	style, state := stateOf(l, host.Invocation(p.Host, "retro"))
	field(style, "state", state)
	if o := l.Outcome; o != nil && l.State != lesson.Inert && (l.State == lesson.On || !isUntried(*o)) {
		field(Plain, "outcome", outcomeOf(*o))
	}
	if inFull {
		p.Field(Dim, "file     ", l.File)
	}
}

func fixOf(fix lesson.Proposal) string {
	if place := rule.FixPlace(fix.Target); place != "" {
		return place + ": " + fix.Change
	}
	return fix.Change
}

func stateOf(l lessons.Standing, retro string) (Style, string) {
	scope := "in this project"
	if l.Scope == rule.UserScope {
		scope = "in all your projects"
	}
	switch {
	case l.State == lesson.On && l.Status.IsOpen():
		return Green, "on " + scope + ", and open again: " + retro + " looks for a better fix"
	case l.State == lesson.On:
		return Green, "on " + scope
	case l.State == lesson.SwitchedOff:
		return Dim, "off " + scope + ": you switched it off"
	case l.State == lesson.Changed:
		return Red, "off where its file has changed since you approved it: " + retro + " shows it again"
	case l.State == lesson.Unapproved:
		return Red, "off until you approve it on this machine, in " + retro
	case l.State == lesson.Duplicate:
		return Dim, "off: " + l.DuplicateOf + " acts in its place"
	case l.Status == lesson.Accepted:
		return Dim, "accepted: it has no rule or advice to switch on"
	case l.Status.IsOpen():
		return Plain, "open: " + retro + " all decides on it"
	case l.Status == lesson.Evicted:
		return Dim, "set aside, since too many were open"
	}
	return Dim, "rejected"
}

func isUntried(o lesson.Outcome) bool { return o.Fired+o.Recalled+o.TotalSince == 0 }

func outcomeOf(o lesson.Outcome) string {
	switch {
	case o.Verdict == lesson.Held && o.SessionsBefore > 0:
		return fmt.Sprintf("held: in %d of %d sessions before, in none of the last %d", o.SessionsBefore, o.TotalBefore, o.Clean)
	case isUntried(o):
		return "too early to tell: no session since you approved it"
	case o.Fired+o.Recalled+o.SessionsSince == 0:
		return "too early to tell: nothing has set it off in " + english.Count(o.TotalSince, "session")
	}
	return verdictWords(o.Verdict) + ": " + o.String()
}

func verdictWords(verdict lesson.Verdict) string {
	switch verdict {
	case lesson.TooEarly:
		return "too early to tell"
	case lesson.Caught:
		return "still tried, and caught"
	case lesson.Recurred:
		return "not working"
	}
	return string(verdict)
}

// SwitchedOff says what came of switching a lesson off, given how it stood before.
func (p *Page) SwitchedOff(was lessons.Standing) {
	switch was.State {
	case lesson.Inert:
		p.Text(Plain, "%s has nothing switched on.", was.ID)
	case lesson.SwitchedOff:
		p.Text(Plain, "%s was off already.", was.ID)
	case lesson.Unapproved:
		p.Text(Plain, "%s was never approved in this data folder, and will not be offered again. If it acts all the same, "+
			"your sessions use another folder: retro-mcp doctor names it.", was.ID)
	default:
		p.Text(Plain, "%s is off on this machine, and its file is unchanged. To switch it on again, type in a session: %s switch on %s",
			was.ID, host.Invocation(p.Host, "rule"), was.ID)
		if !was.Rule.Shell.IsZero() {
			p.Text(Plain, "Sessions that are running keep its shell set-up until they end.")
		}
	}
}
