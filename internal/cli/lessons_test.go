package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"retro/internal/host/claude"
	"retro/internal/lesson"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/usecase/lessons"
)

const toMakeTest = `,"rule":{"rewrite":{"from":"make check","to":"make test"}}`

// lessonsSay runs the lessons command, and returns its words on one line.
func lessonsSay(t *testing.T, h *sim.Host, args ...string) string {
	t.Helper()
	stdout, stderr, status := run(t, h, "", append([]string{"lessons", "--project", h.Project}, args...)...)
	if status != 0 {
		t.Fatalf("status %d: %s", status, stderr)
	}
	return strings.Join(strings.Fields(stdout), " ")
}

func stateOf(t *testing.T, h *sim.Host) lesson.State {
	t.Helper()
	var all lessons.Overview
	simtest.Must(t, json.Unmarshal([]byte(lessonsSay(t, h, "--json")), &all))
	return all.Lessons[0].State
}

func isRewritten(h *sim.Host, id string) bool {
	call := h.Start(id).Shell("make check")
	call.Succeed("OK")
	return call.Verdict.Input != nil
}

func TestLessonsListsShowsAndSwitchesOff(t *testing.T) {
	for scope, where := range map[string]string{"project": "on in this project", "user": "on in all your projects"} {
		t.Run(scope, func(t *testing.T) {
			h := simtest.Host(t)
			simtest.Contains(t, lessonsSay(t, h), "no lessons here yet")
			simtest.Learn(t, h, toMakeTest+`,"scope":"`+scope+`"`)
			simtest.Contains(t, lessonsSay(t, h), "no session since you approved it", "retro-mcp lessons off make-check")
			simtest.Equal(t, isRewritten(h, "a"), true)
			files := simtest.Files(t, h.Project)

			simtest.Contains(t, lessonsSay(t, h), "make-check", "runs `make test` in place of `make check`", where, "fired 1 time and worked 1")
			simtest.Contains(t, lessonsSay(t, h, "show", "make-check"), "session second, steps 2-4", "No rule to make target")
			simtest.Contains(t, lessonsSay(t, h, "off", "make-check"), "make-check is off")
			simtest.Equal(t, isRewritten(h, "b"), false)
			simtest.Equal(t, stateOf(t, h), lesson.SwitchedOff)
			simtest.Contains(t, lessonsSay(t, h), "caught", "failed in 0 of 1 sessions since")
			simtest.Contains(t, lessonsSay(t, h, "off", "make-check"), "off already")
			simtest.Equal(t, simtest.Files(t, h.Project), files)

			s := h.Start("again")
			simtest.Equal(t, simtest.Use[lessons.Lessons](t, s, "list_lessons", "{}").Unapproved, []string{})
			simtest.Decide(t, s, "make-check", "accept", "")
			simtest.Equal(t, isRewritten(h, "c"), true)
		})
	}
}

func TestLessonsApprovesNothing(t *testing.T) {
	h := simtest.Host(t)
	for args, want := range map[string]string{"on x": "type /retro", "show": "show ID", "off nosuch": `no lesson "nosuch"`} {
		_, stderr, status := run(t, h, "", append([]string{"lessons", "--project", h.Project}, strings.Fields(args)...)...)
		if status == 0 || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, %s", args, status, stderr)
		}
	}
}

func TestALessonWhoseFileChangedIsNamedOnceASession(t *testing.T) {
	h := simtest.Host(t)
	simtest.Learn(t, h, toMakeTest)
	told := func(s *sim.Session, event string) string {
		return s.Send(sim.Payload{Event: event, Prompt: "Go on."}).Message
	}
	early := h.Start("before-its-server")
	path := filepath.Join(h.Project, ".retro", "archive", "make-check.md")
	text, err := os.ReadFile(path)
	simtest.Must(t, err)
	simtest.Write(t, path, strings.Replace(string(text), "to: make test", "to: make deploy", 1))
	simtest.Equal(t, stateOf(t, h), lesson.Changed)
	simtest.Must(t, lessons.Sync(simtest.Workspace(t, h)))

	simtest.Contains(t, told(early, claude.UserPromptSubmit), "make-check has changed")
	simtest.Equal(t, told(early, claude.UserPromptSubmit), "")
	start := func(id string) string {
		return h.Send(sim.Payload{Event: claude.SessionStart, SessionID: id, Cwd: h.Project}).Message
	}
	simtest.Contains(t, start("next"), "make-check has changed")
	lessonsSay(t, h, "off", "make-check")
	simtest.Equal(t, start("later"), "")
}

func TestALessonWhoseFileNoLongerParsesIsNamed(t *testing.T) {
	h := simtest.Host(t)
	simtest.Learn(t, h, `,"rule":{"protect":{"files":"gen/"}}`)
	path := filepath.Join(h.Project, ".retro", "archive", "make-check.md")
	text, err := os.ReadFile(path)
	simtest.Must(t, err)
	simtest.Write(t, path, strings.Replace(string(text), "files: gen/", "files: *.lock", 1))
	simtest.Must(t, lessons.Sync(simtest.Workspace(t, h)))

	simtest.Contains(t, h.Send(sim.Payload{Event: claude.SessionStart, SessionID: "next", Cwd: h.Project}).Message, "make-check is off")
	said := lessonsSay(t, h)
	simtest.Contains(t, said, "in quotes")
	simtest.Equal(t, strings.Contains(said, "no lessons"), false)
}

func TestAScopeSetByHandIsNotTakenForApproved(t *testing.T) {
	h := simtest.Host(t)
	simtest.Learn(t, h, toMakeTest)
	path := filepath.Join(h.Project, ".retro", "archive", "make-check.md")
	text, err := os.ReadFile(path)
	simtest.Must(t, err)
	simtest.Write(t, path, strings.Replace(string(text), "---\n", "---\nscope: user\n", 1))
	simtest.Contains(t, lessonsSay(t, h), "on in this project")
}

func TestAScanNamesTheLessonThatIsOn(t *testing.T) {
	h := simtest.Host(t)
	simtest.Learn(t, h, toMakeTest)
	scan := func() string {
		stdout, _, _ := run(t, h, "", "scan", "--project", h.Project)
		return stdout
	}
	simtest.Contains(t, scan(), "lesson  make-check is on")
	simtest.Equal(t, strings.Contains(scan(), "unknown task check”"), false)
	lessonsSay(t, h, "off", "make-check")
	simtest.Contains(t, strings.Join(strings.Fields(scan()), " "), "to end “make: unknown task check”")
}

func TestASessionsStartWaitsForTheServerToReadAChangedFile(t *testing.T) {
	h := simtest.Host(t)
	simtest.Learn(t, h, toMakeTest)
	ws := simtest.Workspace(t, h)
	opener, now := h.Opener(h.Project), h.Now
	opener.Now = func() time.Time { return now } // the host's clock is not for concurrent use
	var server sync.WaitGroup
	server.Go(func() { lessons.Watch(t.Context(), opener, ws) })
	t.Cleanup(server.Wait)
	path := filepath.Join(h.Project, ".retro", "archive", "make-check.md")
	approved, err := os.ReadFile(path)
	simtest.Must(t, err)
	startWith := func(id, text string) string {
		simtest.Write(t, path, text)
		return h.Send(sim.Payload{Event: claude.SessionStart, SessionID: id, Cwd: h.Project}).Message
	}

	simtest.Contains(t, startWith("changed", strings.Replace(string(approved), "to: make test", "to: make deploy", 1)), "make-check has changed")
	simtest.Equal(t, startWith("restored", string(approved)), "")
}

func TestShowingALessonSaysWhyItsRuleIsIgnored(t *testing.T) {
	h := simtest.Host(t)
	simtest.Write(t, filepath.Join(h.Project, ".retro", "lessons", "gen.md"), "---\nstatement: a\nrule: {protect: {file: gen/}}\n---\n")
	simtest.Contains(t, lessonsSay(t, h, "show", "gen"), `ignored the rule: it has no key "file"`)
}

func TestAScanDoesNotLeadWithWasteThatIsSettled(t *testing.T) {
	h := simtest.Host(t)
	for _, id := range []string{"a", "b", "c"} {
		s := h.Start(id)
		s.Prompt("Go.")
		s.Shell("go test ./... | tail -5").Succeed("ok")
		s.Shell("go test ./... | grep -c ok").Succeed("1")
	}
	scan := func() string {
		stdout, _, _ := run(t, h, "", "scan", "--project", h.Project)
		return stdout
	}
	simtest.Contains(t, scan(), "Next:")
	s := h.Start("retro")
	simtest.Use[json.RawMessage](t, s, "record_lessons", `{"session":"c","lessons":[{"id":"quiet","statement":"go test runs again only to filter its output.",`+
		`"steps":[2,3],"confidence":1,"proposal":{"target":"CLAUDE.md","change":"Keep the output of go test."}}]}`)
	simtest.Decide(t, s, "quiet", "accept", "")
	simtest.Equal(t, strings.Contains(scan(), "Next:"), false)
}
