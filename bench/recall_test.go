package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retro/internal/failure"
	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/session"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// accept records and accepts a lesson on a signature, through the real tools.
func accept(b *testing.B, h *sim.Host, sessionID string, step int, lessonID, signature, decision string) {
	b.Helper()
	s := h.Start("retro")
	signatures, err := json.Marshal([]string{signature})
	simtest.Must(b, err)
	more := fmt.Sprintf(`,"steps":[%d,%[1]d],"signatures":%s`, step, signatures)
	simtest.Use[json.RawMessage](b, s, "record_lessons", simtest.Report(sessionID, lessonID, more))
	simtest.Decide(b, s, lessonID, "accept", decision)
}

// BenchmarkRecall replays each public project through the hook in time order,
// and accepts each of its five worst failures after its second session.
func BenchmarkRecall(b *testing.B) {
	projects, err := filepath.Glob(filepath.Join(simtest.Shared(b, "transcripts"), "*-*"))
	simtest.Must(b, err)
	var r replay
	for b.Loop() {
		r = replay{}
		for _, dir := range projects {
			r.project(b, dir)
		}
	}
	b.ReportMetric(float64(r.due), "later-sessions")
	b.ReportMetric(100*float64(r.advised)/float64(r.due), "%advised")
	b.ReportMetric(float64(r.calls), "calls")
	b.ReportMetric(float64(r.wrong), "wrongly-advised")
	if r.advised*100 < r.due*95 || r.wrong > 0 {
		b.Errorf("%+v", r)
	}
}

type replay struct{ due, advised, calls, wrong int }

func (r *replay) project(b *testing.B, dir string) {
	b.Helper()
	h := simtest.Host(b)
	var sessions []history.Session
	found, err := h.History().Scan(b.Context(), history.Scope{Root: h.Project, Transcripts: dir},
		func(s history.Session, _ friction.Report) { sessions = append(sessions, s) })
	simtest.Must(b, err)
	top := found.Recurring[:min(len(found.Recurring), 5)]
	slices.SortFunc(sessions, func(a, b history.Session) int { return a.Steps[0].Time.Compare(b.Steps[0].Time) })

	seen := make([]int, len(top))
	for _, past := range sessions {
		failedAt, heard := r.session(b, h, past, top)
		for i, step := range failedAt {
			seen[i] += min(step, 1)
			switch {
			case step > 0 && seen[i] == 2:
				accept(b, h, string(past.ID), step, fmt.Sprint("l", i), top[i].Signature, "")
			case step > 0 && seen[i] > 2:
				r.due, r.advised = r.due+1, r.advised+min(heard[i], 1)
			}
		}
	}
}

// session returns, for each of the top failures, a step that shows it and how often its advice came.
func (r *replay) session(b *testing.B, h *sim.Host, past history.Session, top []friction.Recurring) (failedAt, heard []int) {
	b.Helper()
	failedAt, heard = make([]int, len(top)), make([]int, len(top))
	s, n := h.Start(string(past.ID)), 0
	for _, step := range past.Steps {
		var told string
		switch input := json.RawMessage(step.Input); step.Outcome {
		case session.Succeeded:
			told = s.Begin(step.Tool, input).Succeed(step.Out)
		case session.Failed:
			told = s.Begin(step.Tool, input).Fail(step.Out)
		case session.Rejected:
			told = s.Reject(step.Tool, input, step.Out)
		default:
			continue
		}
		n, r.calls = n+1, r.calls+1
		cause, _ := failure.Of(step)
		for i := range top {
			isIt := cause.Signature == top[i].Signature
			if isIt {
				failedAt[i] = cmp.Or(failedAt[i], n)
			}
			if strings.Contains(told, fmt.Sprint("Lesson l", i)) {
				heard[i]++
				if !isIt {
					r.wrong++
				}
			}
		}
	}
	return failedAt, heard
}
