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

	release release
	name    string
}

// failures returns every stored failure. Signatures may be renamed, merged and
// split, so no test compares them: what counts is that a lesson with the
// release's signature goes on acting on the same call.
func failures(t *testing.T) (all []failure) {
	t.Helper()
	for _, r := range releases(t) {
		for file, text := range readTree(t, filepath.Join(r.dir, "failures")) {
			f := decode[failure](t, text)
			f.release, f.name = r, r.name()+"/"+strings.TrimSuffix(file, ".json")
			all = append(all, f)
		}
	}
	return all
}

func (f failure) world(t *testing.T) *world {
	t.Helper()
	t.Logf("the release's signature is %q", f.Signature)
	return f.release.load(t, f.Files)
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
	for _, f := range failures(t) {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			w := f.world(t)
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
}

// An accepted lesson counts failures in its outcome. It is an open one that cites them.
func TestStoredSignatureGathersEvidence(t *testing.T) {
	for _, f := range failures(t) {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			maps.DeleteFunc(f.Files, func(path, _ string) bool {
				return strings.Contains(path, "/archive/") || strings.Contains(path, "/lessons/")
			})
			f.Files[openLessonPath] = f.OpenLesson
			w := f.world(t)
			w.start("today", "Try it.").run(f.Call)
			got := w.onlyLesson().Evidence
			for _, id := range []string{"cited", "uncited", "today"} {
				if !slices.Contains(got, evidence{Session: id, Steps: [2]int{2, 2}}) {
					t.Errorf("the failure in session %s is not in the evidence %v", id, got)
				}
			}
		})
	}
}
