package lessons

import (
	"fmt"
	"strings"

	"retro/internal/lesson"
)

// Outcomes is one line on whether the accepted lessons held, or "" if there are none.
func Outcomes(set *lesson.Set) string {
	byVerdict := map[lesson.Verdict][]string{}
	for _, l := range set.All() {
		if !set.WasPut(l) || !l.InForce() {
			continue
		}
		o := set.Outcome(l)
		detail := l.ID
		switch {
		case o.Verdict == lesson.Held && o.SessionsBefore > 0:
			detail += fmt.Sprintf(": in %d of %d sessions before, in none of the last %d", o.SessionsBefore, o.TotalBefore, o.Clean)
		case o.Fired+o.Recalled+o.SessionsSince > 0:
			detail += ": " + o.String()
		}
		byVerdict[o.Verdict] = append(byVerdict[o.Verdict], detail)
	}
	var parts []string
	for _, verdict := range [...]lesson.Verdict{lesson.Recurred, lesson.Held, lesson.Caught, lesson.TooEarly, lesson.Unmeasured} {
		if details := byVerdict[verdict]; len(details) > 0 {
			part := fmt.Sprintf("%d %s", len(details), strings.Replace(string(verdict), "too_early", "too early to judge", 1))
			if len(details) <= 2 && len(parts) < 2 {
				part += " (" + strings.Join(details, "; ") + ")"
			}
			parts = append(parts, part)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "Accepted fixes: " + strings.Join(parts, ", ") + "."
}
