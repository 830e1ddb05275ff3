package compat

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	pinnedAdvice   = "Do it the way that worked."
	openLessonPath = "shop/.retro/lessons/pinned.md"
)

// A failure is a failing call, and a project in which the release accepted a
// lesson about it. The call is in two logs: "cited", which the lesson names as
// evidence, and "uncited", which came later.
type failure struct {
	Call       call   `json:"call"`
	Signature  string `json:"signature"`
	Files      files  `json:"files"`
	OpenLesson string `json:"open_lesson"` // the lesson's file before it was accepted
}

// eachFailure runs a test on every stored failure. Signatures may be renamed,
// merged and split, so no test compares them: what counts is that a lesson with
// the release's signature goes on acting on the same call.
func eachFailure(t *testing.T, test func(*testing.T, release, failure)) {
	t.Helper()
	eachRelease(t, func(t *testing.T, r release) {
		for name, text := range readTree(t, filepath.Join(r.dir, "failures")) {
			t.Run(strings.TrimSuffix(name, ".json"), func(t *testing.T) {
				t.Parallel()
				f := decode[failure](t, text)
				t.Logf("the release's signature is %q", f.Signature)
				test(t, r, f)
			})
		}
	})
}

// onlyLesson starts a server, and returns the one lesson that it lists.
func (w *world) onlyLesson() lesson {
	w.t.Helper()
	srv := w.serve()
	defer srv.stop()
	list := decode[lessonList](w.t, srv.call("list_lessons", object{"status": "all"}))
	if len(list.Lessons) != 1 || len(list.Unapproved) > 0 {
		w.t.Fatalf("want one lesson and nothing to approve, got %+v", list)
	}
	return list.Lessons[0]
}

func TestStoredSignatureGivesAdvice(t *testing.T) {
	eachFailure(t, func(t *testing.T, r release, f failure) {
		w := r.load(t, f.Files)
		if told := w.start("before", "Try it.").run(f.Call); !strings.Contains(told, pinnedAdvice) {
			t.Errorf("no advice before any server has run: %q", told)
		}
		outcome := w.onlyLesson().Outcome
		same(t, "failing sessions in the outcome, two stored and one new", 3, outcome.SessionsBefore+outcome.SessionsSince)
		if told := w.start("after", "Try it.").run(f.Call); !strings.Contains(told, pinnedAdvice) {
			t.Errorf("no advice after a server has run: %q", told)
		}
	})
}

// An accepted lesson counts failures in its outcome. It is an open one that cites them.
func TestStoredSignatureGathersEvidence(t *testing.T) {
	eachFailure(t, func(t *testing.T, r release, f failure) {
		maps.DeleteFunc(f.Files, func(path, _ string) bool {
			return strings.Contains(path, "/archive/") || strings.Contains(path, "/lessons/")
		})
		f.Files[openLessonPath] = f.OpenLesson
		w := r.load(t, f.Files)
		w.start("today", "Try it.").run(f.Call)
		got := w.onlyLesson().Evidence
		for _, id := range []string{"cited", "uncited", "today"} {
			if !slices.Contains(got, evidence{Session: id, Steps: [2]int{2, 2}}) {
				t.Errorf("the failure in session %s is not in the evidence %v", id, got)
			}
		}
	})
}
