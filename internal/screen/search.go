package screen

import (
	"fmt"
	"strings"
	"time"

	"retro/internal/english"
	"retro/internal/session"
	"retro/internal/usecase/searching"
)

// Hits prints what a search found, and then what it covered. Days are those of zone.
func (p *Page) Hits(found searching.Result, zone *time.Location) {
	day := func(at string) string { return session.ParseTime(at).In(zone).Format("2 Jan 2006") }
	for i, hit := range found.Hits {
		about := string(hit.Kind)
		if hit.Lesson != "" {
			about += fmt.Sprintf(" %s (%s)", hit.Lesson, hit.Status)
		}
		if hit.Time != "" {
			about += ", " + day(hit.Time)
		}
		if hit.Count > 1 {
			about += fmt.Sprintf(", %d times in %s", hit.Count, english.Count(hit.Sessions, "session"))
		}
		if len(hit.Missing) > 0 {
			about += ", without: " + strings.Join(hit.Missing, " ")
		}
		p.Start(Bold, fmt.Sprintf("%-4s", fmt.Sprint(i+1, ".")), about)
		p.hit(hit)
		p.Blank()
	}
	searched := found.Searched
	words := strings.Join(searched.Words, ", ")
	if searched.Needed < len(searched.Words) {
		words = fmt.Sprintf("%d or more of: %s", searched.Needed, words)
	} else if len(searched.Words) > 1 {
		words = "all of: " + words
	}
	switch {
	case found.Total == 0:
		p.Text(Plain, "Nothing has %s.", words)
	case found.Total > len(found.Hits):
		p.Text(Plain, "The best %d of %d hits with %s.", len(found.Hits), found.Total, words)
	default:
		p.Text(Plain, "%s with %s.", english.Count(found.Total, "hit"), words)
	}
	if searched.Sessions == 0 {
		p.Text(Plain, "There was no session to search.")
	} else {
		p.Text(Plain, "Searched %s, from %s to %s.", english.Count(searched.Sessions, "session"), day(searched.From), day(searched.To))
	}
	if found.Total == 0 && found.Coverage.Elsewhere > 0 {
		p.Text(Plain, "Other projects have %s: try --all.", english.Count(found.Coverage.Elsewhere, "transcript"))
	}
}

func (p *Page) hit(hit searching.Hit) {
	p.Hang(Plain, "    ", hit.Text)
	p.Field(Plain, "    ran     ", hit.Call)
	if hit.WorkedNext != "" {
		p.Hang(Green, "    worked  ", hit.WorkedNext) // whole, since it is the answer
	}
	p.Field(Dim, "    in      ", hit.Project)
	switch {
	case hit.PassedAt > 0:
		p.Hang(Dim, "    see     ", fmt.Sprintf("session %s, steps %d-%d", hit.Session, hit.Step, hit.PassedAt))
	case hit.Step > 0:
		p.Hang(Dim, "    see     ", fmt.Sprintf("session %s, step %d", hit.Session, hit.Step))
	}
}
