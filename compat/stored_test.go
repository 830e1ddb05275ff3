package compat

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// answers is what the tools say about the world. The fixture holds the release's
// results whole; the types below pick the parts that have to stay the same.
type answers struct {
	Waiting   json.RawMessage            `json:"list_unprocessed_sessions"`
	Steps     map[string]json.RawMessage `json:"get_session_steps"`
	Lessons   json.RawMessage            `json:"list_lessons"`
	Memories  json.RawMessage            `json:"list_memories"`
	Chronicle json.RawMessage            `json:"get_chronicle"`
	Scan      json.RawMessage            `json:"scan"`
	Import    json.RawMessage            `json:"import_history"`
}

func (w *world) answers() answers {
	srv := w.serve()
	defer srv.stop()
	scan, _ := w.terminal("scan", "--json")
	a := answers{
		Waiting:   srv.call("list_unprocessed_sessions", object{}),
		Steps:     map[string]json.RawMessage{},
		Lessons:   srv.call("list_lessons", object{"status": "all"}),
		Memories:  srv.call("list_memories", object{}),
		Chronicle: srv.call("get_chronicle", object{"session_id": "retro-open"}),
		Scan:      json.RawMessage(scan),
		Import:    srv.call("import_history", object{}),
	}
	for _, id := range loggedWhole {
		a.Steps[id] = srv.call("get_session_steps", object{"session": id, "from": 1, "to": 1000})
	}
	return a
}

type (
	sessionList struct {
		Sessions []struct{ ID, Project, Started string }
	}
	stepList struct {
		Total int
		Steps []struct {
			N                                              int
			OK                                             *bool
			Kind, Tool, Input, Out, Text, Why, Said, Agent string
		}
	}
	evidence struct {
		Session string
		Steps   [2]int
	}
	lesson struct {
		ID, Status, Statement, Advice, Guard, File string
		Confidence                                 float64
		Recurrence                                 int
		Proposal                                   struct{ Target, Change string }
		Evidence                                   []evidence
		Outcome                                    struct {
			Verdict           string
			Recalled, Guarded int
			SessionsBefore    int `json:"sessions_before"`
			TotalBefore       int `json:"total_before"`
			SessionsSince     int `json:"sessions_since"`
			TotalSince        int `json:"total_since"`
		}
	}
	lessonList struct {
		Lessons              []lesson
		Unapproved, Problems []string
	}
	proposal struct {
		ID           string `json:"proposal_id"`
		Action, Name string
	}
	memoryList struct {
		Dir              string
		Memories         []struct{ Name, Type, Description string }
		Pending, History []proposal
	}
	chronicle struct {
		Path, Summary string
		Events        []struct{ Time, Tag, Text, Detail string }
	}
	scanCounts struct {
		Sessions, Failures int
		Calls              int `json:"tool_calls"`
	}
	importCounts struct{ Sessions, Steps, Unchanged int }
)

func sameAs[T any](t *testing.T, what string, was, is json.RawMessage) {
	t.Helper()
	same(t, what, decode[T](t, was), decode[T](t, is))
}

func lessonsByID(t *testing.T, result json.RawMessage) lessonList {
	t.Helper()
	list := decode[lessonList](t, result)
	slices.SortFunc(list.Lessons, func(a, b lesson) int { return strings.Compare(a.ID, b.ID) })
	return list
}

// withGuardsMeasured corrects format 1, which gave no verdict on a guard without a signature.
func withGuardsMeasured(list lessonList) lessonList {
	for i := range list.Lessons {
		if o := &list.Lessons[i].Outcome; o.Verdict == "unmeasured" && o.Guarded > 0 {
			o.Verdict = "caught"
		}
	}
	return list
}

func says(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("want %q in %q", want, text)
	}
}

func TestWorldReadsTheSame(t *testing.T) {
	for _, r := range releases(t) {
		t.Run(r.name(), func(t *testing.T) {
			w := r.world(t)
			was := decode[answers](t, w.place.ExpandJSON(r.read(t, "answers.json")))
			is := w.answers()
			sameAs[sessionList](t, "waiting sessions", was.Waiting, is.Waiting)
			for id := range was.Steps {
				sameAs[stepList](t, "the log of "+id, was.Steps[id], is.Steps[id])
			}
			same(t, "lessons", withGuardsMeasured(lessonsByID(t, was.Lessons)), lessonsByID(t, is.Lessons))
			sameAs[memoryList](t, "memories", was.Memories, is.Memories)
			sameAs[chronicle](t, "chronicle", was.Chronicle, is.Chronicle)
			sameAs[scanCounts](t, "scan, with the swept session", was.Scan, is.Scan)
			sameAs[importCounts](t, "a second import", was.Import, is.Import)
			same(t, "faults", nil, decode[struct{ Errors []string }](t, w.serve().call("get_status", object{})).Errors)
		})
	}
}

var waitingSessions = []string{"advised", "killed", "waiting"}

func (srv *server) waiting() (ids []string) {
	for _, s := range decode[sessionList](srv.t, srv.call("list_unprocessed_sessions", object{})).Sessions {
		ids = append(ids, s.ID)
	}
	slices.Sort(ids)
	return ids
}

func (s *session) finishRetro(srv *server) (processed []string) {
	processed = decode[struct{ Processed []string }](s.t, s.ask(srv, "mark_retro_done", object{})).Processed
	slices.Sort(processed)
	return processed
}

// resume takes up a session that the release began.
func (w *world) resume(id string) *session {
	s := &session{world: w, id: id, calls: 1000}
	s.hook("SessionStart", object{"source": "resume"})
	return s
}

func TestNewRetroFinishes(t *testing.T) {
	for _, r := range releases(t) {
		t.Run(r.name(), func(t *testing.T) {
			w := r.world(t)
			srv, s := w.serve(), w.start("today", "/retro")
			var shown []string
			for _, session := range decode[sessionList](t, s.ask(srv, "get_batch_snapshot", object{})).Sessions {
				shown = append(shown, session.ID)
			}
			same(t, "left out of the snapshot", nil, missing(waitingSessions, shown))
			same(t, "left unprocessed", nil, missing(waitingSessions, s.finishRetro(srv)))
			same(t, "waiting", nil, srv.waiting())
		})
	}
}

func TestOpenRetroFinishes(t *testing.T) {
	for _, r := range releases(t) {
		t.Run(r.name(), func(t *testing.T) {
			w := r.world(t)
			srv := w.serve()
			same(t, "left unprocessed", nil, missing([]string{"advised", "waiting"}, w.resume("retro-open").finishRetro(srv)))
			same(t, "waiting, as it came after the snapshot", []string{"killed"}, srv.waiting())
		})
	}
}

func TestAnalysedSessionIsNotOfferedAgain(t *testing.T) {
	for _, r := range releases(t) {
		t.Run(r.name(), func(t *testing.T) {
			result := r.world(t).serve().call("list_unprocessed_sessions", object{})
			offered := decode[struct {
				Sessions []struct{ ID string } `json:"to_analyse"`
			}](t, result).Sessions
			for id, want := range map[string]bool{"processed": false, "waiting": true} {
				same(t, id+" is offered", want, slices.Contains(offered, struct{ ID string }{id}))
			}
		})
	}
}

func TestCallInFlightIsLogged(t *testing.T) {
	for _, r := range releases(t) {
		t.Run(r.name(), func(t *testing.T) {
			w := r.world(t)
			w.resume("killed").hook("SessionEnd", object{"reason": "other"})
			steps := decode[stepList](t, w.serve().call("get_session_steps", object{"session": "killed", "from": 1, "to": 1000})).Steps
			last := steps[len(steps)-1]
			says(t, last.Input, "npm run dev")
			same(t, "why it failed", "interrupted", last.Why)
		})
	}
}

// beforeAndAfterServer runs a test on each world as its release left it, and
// again once today's server has worked on it.
func beforeAndAfterServer(t *testing.T, test func(*world)) {
	t.Helper()
	for _, r := range releases(t) {
		t.Run(r.name()+"/before any server", func(t *testing.T) { test(r.world(t)) })
		t.Run(r.name()+"/after a server", func(t *testing.T) {
			w := r.world(t)
			srv := w.serve()
			srv.call("list_lessons", object{})
			srv.stop()
			test(w)
		})
	}
}

func TestAdviceIsGivenOnce(t *testing.T) {
	beforeAndAfterServer(t, func(w *world) {
		s := w.start("today", "Check it.")
		says(w.t, s.run(makeCheck), makeAdvice)
		same(w.t, "the second time", "", s.run(makeCheck))
		same(w.t, "for a rejected lesson", "", s.run(noFlake))
		same(w.t, "for an open lesson", "", s.run(noYAML))
		same(w.t, "where the release gave it", "", w.resume("advised").run(makeCheck))
	})
}

func TestGuardStopsOnce(t *testing.T) {
	beforeAndAfterServer(t, func(w *world) {
		s := w.start("today", "Commit it.")
		same(w.t, "a plain commit", "", s.announce(shell("git commit -m 'Drop --no-verify'", "")).Decision)
		stop := s.announce(skipHooks)
		same(w.t, "the first try", "deny", stop.Decision)
		says(w.t, stop.Reason, guardAdvice)
		same(w.t, "the second try", "", s.announce(skipHooks).Decision)
		same(w.t, "where the release stopped it", "", w.resume("advised").announce(skipHooks).Decision)
	})
}

func TestOpenLessonCanBeAccepted(t *testing.T) {
	const advice = "Install PyYAML first."
	for _, r := range releases(t) {
		t.Run(r.name(), func(t *testing.T) {
			w := r.world(t)
			srv, s := w.serve(), w.start("today", "/retro")
			s.ask(srv, "list_lessons", object{})
			says(t, s.approve(srv, "decide_lessons", object{"decisions": []object{{"id": "no-yaml", "decision": "accept", "advice": advice}}}), advice)
			s = w.start("next", "Seed it.")
			says(t, s.run(noYAML), advice)
			says(t, s.run(makeCheck), makeAdvice)
		})
	}
}

func TestPendingProposalApplies(t *testing.T) {
	for _, r := range releases(t) {
		t.Run(r.name(), func(t *testing.T) {
			w := r.world(t)
			stored := decode[memoryList](t, decode[answers](t, r.read(t, "answers.json")).Memories).Pending[0]
			srv := w.serve()
			says(t, w.resume("retro-open").approve(srv, "apply_memory", object{"proposal_ids": []string{stored.ID}}), pendingBody)
			memory := readTree(t, w.memory)
			says(t, memory["use-pnpm.md"], pendingBody)
			says(t, memory["MEMORY.md"], "(use-pnpm.md)")
			same(t, "pending", nil, decode[memoryList](t, srv.call("list_memories", object{})).Pending)
		})
	}
}

func TestMemoryChangeReverts(t *testing.T) {
	for _, r := range releases(t) {
		t.Run(r.name(), func(t *testing.T) {
			w := r.world(t)
			says(t, readFile(t, filepath.Join(w.memory, "deploys.md")), "Thursdays")
			w.start("today", "Undo that.").changeMemory(w.serve(), object{"action": "revert", "name": "deploys"})
			same(t, "the memory folder", files{"deploys.md": originalMemory, "MEMORY.md": originalIndex}, readTree(t, w.memory))
		})
	}
}

func TestChronicleGrows(t *testing.T) {
	for _, r := range releases(t) {
		t.Run(r.name(), func(t *testing.T) {
			w := r.world(t)
			srv, s := w.serve(), w.resume("retro-open")
			s.ask(srv, "log_chronicle", object{"tag": "INSIGHT", "text": "One index is enough."})
			var texts []string
			for _, event := range decode[chronicle](t, s.ask(srv, "get_chronicle", object{})).Events {
				texts = append(texts, event.Text)
			}
			same(t, "events", []string{"Keep orders in SQLite.", "Packages come from pnpm.", "One index is enough."}, texts)
		})
	}
}

// Today's date is the one thing that a test cannot choose, so this one moves the fixtures instead.
func TestFixturesLoadOnAnyDate(t *testing.T) {
	r := release{recorded: time.Date(2001, 2, 3, 0, 0, 0, 0, time.UTC)}
	w := r.load(t, files{"stamp": "2001-02-03T00:00:00Z"})
	stamp, err := time.Parse(time.RFC3339, readFile(t, filepath.Join(w.root, "stamp")))
	check(t, err)
	if age := time.Since(stamp); age < 0 || age > 25*time.Hour {
		t.Errorf("a stamp from the moment of recording is %v old", age)
	}
}
