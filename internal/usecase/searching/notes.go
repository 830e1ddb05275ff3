package searching

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"retro/internal/chronicle"
	"retro/internal/history"
	"retro/internal/lesson"
	"retro/internal/rule"
	"retro/internal/search"
	"retro/internal/usecase/lessons"
)

func (f *finder) addChronicles(sessions []history.Listed) {
	for _, s := range sessions {
		if s.Chronicle == "" || !f.wants(search.Chronicle) {
			continue
		}
		c, err := chronicle.Read(s.Chronicle, string(s.ID))
		if err != nil {
			continue // a chronicle in which nothing was noted is removed
		}
		t := text{Kind: search.Chronicle, Session: string(s.ID), Time: s.Began, Where: origin{project: s.Project}}
		for _, e := range c.Events() {
			t.Body, t.Time = e.Text, nextAt(e.Time, t.Time.In(f.ws.Now().Location()), s.Ended)
			if e.Tag != "" {
				t.Body = "[" + e.Tag + "] " + t.Body
			}
			if e.Detail != "" {
				t.Body += " (" + e.Detail + ")"
			}
			f.add(t)
		}
		t.Body, t.Time = c.Summary(), s.Ended
		f.add(t)
	}
}

// nextAt returns the first time from one minute on at which the clock showed
// hours and minutes, which are all that a chronicle notes. It is no later than end.
func nextAt(clock string, from, end time.Time) time.Time {
	shown, err := time.Parse("15:04", clock)
	if err != nil {
		return from
	}
	at := time.Date(from.Year(), from.Month(), from.Day(), shown.Hour(), shown.Minute(), 0, 0, from.Location())
	if at.Before(from.Truncate(time.Minute)) {
		at = at.AddDate(0, 0, 1)
	}
	if at.After(end) {
		return end
	}
	return at
}

// addLessons adds the person's own lessons, and those of each project in scope.
func (f *finder) addLessons(sessions []history.Listed) {
	if !f.wants(search.Lesson) {
		return
	}
	roots, began := []string{f.ws.Root}, map[string]time.Time{}
	for _, s := range sessions {
		began[string(s.ID)] = s.Began
		if f.all && !slices.Contains(roots, s.Project) {
			roots = append(roots, s.Project)
		}
	}
	added := map[string]bool{} // by file, since every project has the person's own
	for _, root := range roots {
		ws := f.ws.At(root)
		if !ws.Settings.Enabled {
			continue
		}
		for _, l := range lessons.Read(ws, nil).All() {
			if !added[l.Path()] {
				added[l.Path()] = true
				f.add(textOfLesson(l, root, began))
			}
		}
	}
}

// textOfLesson leads to the latest of its evidence among the sessions that can be opened, whose starts it is given.
func textOfLesson(l *lesson.Lesson, root string, began map[string]time.Time) text {
	parts := []string{l.Statement, "Fix: " + cmp.Or(l.Advice, l.Proposal.Change)}
	if l.Advice != "" && l.Advice != l.Proposal.Change {
		parts = append(parts, l.Proposal.Change)
	}
	if l.Guard != "" {
		parts = append(parts, "Stops: "+l.Guard)
	}
	if len(l.Signatures) > 0 {
		parts = append(parts, "Cause: "+strings.Join(l.Signatures, "; "))
	}
	t := text{
		Kind: search.Lesson, Body: rule.Plain(strings.Join(parts, " ")), Time: cmp.Or(l.LastSeenAt, l.RecordedAt),
		Where: origin{project: root, lesson: l},
	}
	if l.Summary().Scope == rule.UserScope {
		t.Where.project = ""
	}
	for _, e := range l.Evidence {
		if began[e.Session].After(began[t.Session]) {
			t.Session, t.Where.evidence = e.Session, e.Steps[0]
		}
	}
	return t
}
