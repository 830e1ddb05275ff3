package simtest

import (
	"encoding/json"
	"testing"

	"retro/internal/sim"
)

// NoTarget is how make fails in Stumble, and NoTargetSignature the signature of that.
const (
	NoTarget          = "Exit code 2\nmake: *** No rule to make target 'check'.  Stop."
	NoTargetSignature = "make: unknown task check"
)

// Stumble plays a session of five steps for each id, in which `make check`
// fails at step 2 and `make test` works at step 4.
func Stumble(h *sim.Host, ids ...string) {
	for _, id := range ids {
		s := h.Start(id)
		s.Prompt("Test it.")
		s.Shell("make check").Fail(NoTarget)
		s.Read("Makefile", "test:")
		s.Shell("make test").Succeed("OK")
		s.Stop("It passes.")
		s.End()
	}
}

// Report is the arguments of record_lessons for one lesson on steps 2 to 4.
// more is further JSON members, each after a comma, which beat the defaults.
func Report(sessionID, lessonID, more string) string {
	return `{"session":"` + sessionID + `","lessons":[{"id":"` + lessonID + `","statement":"There is no make check.","steps":[2,4],` +
		`"confidence":0.9,"proposal":{"target":"CLAUDE.md","change":"Run make test."}` + more + `}]}`
}

// Learn plays two stumbles and a retro that accepts the lesson "make-check" on
// them. more is further members of the decision. It returns what the dialog showed.
func Learn(tb testing.TB, h *sim.Host, more string) (dialog string) {
	tb.Helper()
	Stumble(h, "first", "second")
	s := h.Start("retro")
	s.Prompt("/retro")
	Use[json.RawMessage](tb, s, "record_lessons", Report("second", "make-check", `,"signatures":["`+NoTargetSignature+`"]`))
	return Decide(tb, s, "make-check", "accept", more)
}

// Decide decides on one lesson, and returns what the dialog showed.
func Decide(tb testing.TB, s *sim.Session, id, decision, more string) (dialog string) {
	tb.Helper()
	dialog, err := s.Use(tb.Context(), "decide_lessons", json.RawMessage(`{"decisions":[{"id":"`+id+`","decision":"`+decision+`"`+more+`}]}`), nil)
	Must(tb, err)
	return dialog
}
