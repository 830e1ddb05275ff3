package lesson_test

import (
	"testing"
	"time"

	"retro/internal/lesson"
)

func TestACostlyLessonOutlastsABusyWeek(t *testing.T) {
	now := time.Date(2026, 3, 9, 12, 0, 0, 0, time.UTC)
	var starts []time.Time
	for at := now.AddDate(0, 0, -8); at.Before(now); at = at.Add(time.Hour) {
		starts = append(starts, at)
	}
	score := func(steps float64, daysAgo int) float64 {
		var l lesson.Lesson
		l.Cost, l.Recurrence, l.Confidence, l.LastSeenAt = steps, 1, 1, now.AddDate(0, 0, -daysAgo)
		return l.Score(starts, 10)
	}
	if costly, cheap := score(40, 7), score(6, 1); costly <= cheap || costly >= 40 {
		t.Errorf("40 steps a week ago score %.1f, and 6 yesterday %.1f", costly, cheap)
	}
}
