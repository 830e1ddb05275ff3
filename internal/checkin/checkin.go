// Package checkin words the mid-session check-in, and says when one is due. It does no I/O.
package checkin

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"retro/internal/clip"
	"retro/internal/english"
	"retro/internal/friction"
	"retro/internal/session"
)

// maxPrompt keeps a check-in within what the host takes from a hook.
const maxPrompt = 7000

// Boundary returns the last multiple of the interval on the local clock, at or before t.
func Boundary(t time.Time, interval time.Duration) time.Time {
	_, offset := t.Zone()
	local := t.UnixMilli() + int64(offset)*1000
	return time.UnixMilli(t.UnixMilli() - local%interval.Milliseconds()).In(t.Location())
}

// Text returns the check-in for the segment of a session that began at start, or
// "" if the segment has no call. now is at or past the segment's end.
func Text(start, now time.Time, interval time.Duration, work []session.Step, prompt string) string {
	calls := slices.DeleteFunc(slices.Clone(work), func(s session.Step) bool {
		return s.Kind != session.Call || s.Outcome == session.Guarded
	})
	if len(calls) == 0 {
		return ""
	}
	// Subagents can work on past a boundary, so the segment grows by whole intervals
	// until it holds the last call. It does not grow over the idle time after that.
	end, lastCall := start.Add(interval), calls[len(calls)-1].Time
	for !lastCall.Before(end) && now.Sub(end) >= interval {
		end = end.Add(interval)
	}
	const clock = "03:04 PM"
	period := start.Format(clock) + " → " + end.Format(clock) + " (" + Length(end.Sub(start)) + ")"
	lines := []string{"Segment: " + period + ", " + countCalls(calls)}
	var failures, repeats []string
	report := friction.Find(work, nil)
	for _, in := range report.Incidents {
		if line := "`" + clip.Middle(in.Example, 100) + "`: " + in.Error; !slices.Contains(failures, line) {
			failures = append(failures, line)
		}
	}
	for _, signal := range report.Signals {
		if signal.Kind == friction.Repeat {
			repeats = append(repeats, signal.Summary)
		}
	}
	lines = slices.Concat(lines, list("Failures:", failures), list("Repeats:", repeats))
	return strings.Join(lines, "\n") + "\n\n" + clip.Middle(strings.TrimSpace(prompt), maxPrompt)
}

// Length is a duration as a check-in's header gives it.
func Length(d time.Duration) string {
	if d%time.Minute == 0 {
		return strconv.Itoa(int(d.Minutes())) + "min"
	}
	return d.String()
}

func countCalls(calls []session.Step) string {
	const maxTools = 8
	counts := map[string]int{}
	for _, call := range calls {
		counts[call.Tool]++
	}
	tools := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, tool := range tools {
		tools[i] = strconv.Itoa(counts[tool]) + " " + tool
	}
	if len(tools) > maxTools {
		tools = append(tools[:maxTools], "…")
	}
	return english.Count(len(calls), "call") + " (" + strings.Join(tools, ", ") + ")"
}

func list(heading string, items []string) (lines []string) {
	const maxItems = 3
	for i, item := range items {
		if i == maxItems {
			return append(lines, "- and "+strconv.Itoa(len(items)-i)+" more")
		}
		if i == 0 {
			lines = append(lines, heading)
		}
		lines = append(lines, "- "+item)
	}
	return lines
}
