package screen

import (
	"fmt"

	"retro/internal/english"
	"retro/internal/selfcheck"
)

// Status prints the self-check, with its problems last, where the eye lands.
func (p *Page) Status(status selfcheck.Status) {
	for _, section := range status.Sections() {
		p.Text(Bold, "%s", section.Title)
		for _, row := range section.Rows {
			if row.Label == "" {
				p.Hang(Plain, "  ", row.Text)
			} else {
				p.Hang(Plain, fmt.Sprintf("  %-19s", row.Label), row.Text)
			}
		}
		p.Blank()
	}
	if status.OK {
		p.Text(Green, "No problems.")
		return
	}
	p.Text(Bold, "%s", english.Count(len(status.Problems), "problem"))
	for i, problem := range status.Problems {
		p.Blank()
		p.Hang(Red, fmt.Sprintf("%d. ", i+1), problem.What)
		p.Hang(Plain, "   Fix: ", problem.Fix)
	}
}
