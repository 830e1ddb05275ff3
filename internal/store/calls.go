package store

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"retro/internal/rawjson"
	"retro/internal/session"
)

// The host announces every call before it runs, but reports no end for one
// that was denied or escaped. So each announced call has a file in calls/ until
// it is logged. A session has an empty file in running/ until its turn's work
// has been judged, which so marks one that was killed. No session has a folder
// of its own, since removing one can take a quarter of a hook's time.

const callsDir, turnsDir = "calls", "running"

// A Running call has been announced and not yet logged.
type Running struct {
	Step    session.Step
	Agent   string // the id of its subagent; empty for the main agent
	Turn    string // the host's id for the prompt that it serves
	Task    string // the host's id for it, once it has gone to the background
	Dir     string // where the shell stood when it was announced
	began   int
	logSize int64 // when it was announced
}

func (s Session) turnPath() string { return s.store.path(turnsDir, string(s.ID)) }

func (s Session) runningPath(callID string) string {
	return s.store.path(callsDir, key(string(s.ID))+"-"+key(callID))
}

// name is what the call's file is named after. A task has a file of its own,
// since its call's id may be used again while it runs.
func (r Running) name() string {
	if r.Task != "" {
		return "task " + r.Task
	}
	return r.Step.ID
}

// StartCall notes that a call was announced, or went to the background.
func (s Session) StartCall(call Running, at time.Time) error {
	var o rawjson.Object
	o.Optional("agent", call.Agent).Optional("turn", call.Turn).Optional("task", call.Task).Int("began", at.Nanosecond())
	o.Int("log_size", int(s.LogSize())).Optional("dir", call.Dir)
	_, err := s.store.create(s.runningPath(call.name()), string(o.Raw("step", rawjson.Value(call.Step.Line())).Value()))
	return err
}

// EndCall forgets an announced call, and reports whether it was one. Of
// several processes that end the same call, one is told so.
func (s Session) EndCall(callID string) (bool, error) { return s.store.remove(s.runningPath(callID)) }

// IsAnnounced reports whether a call was announced and has not ended.
func (s Session) IsAnnounced(callID string) bool { return exists(s.runningPath(callID)) }

// StartDir returns the Dir of an announced call, or "".
func (s Session) StartDir(callID string) string {
	return rawjson.Value(readHint(s.runningPath(callID))).Get("dir").Text()
}

// IsLogged reports whether an announced call is in the log all the same, as it is
// if a hook was killed between logging and forgetting it. An earlier call with its id does not count.
func (s Session) IsLogged(call Running) (logged bool) {
	_, _, _ = s.Scan(call.logSize, func(step session.Step) { // in doubt, the call is logged again and not lost
		logged = logged || step.Kind == session.Call && step.ID == call.Step.ID && step.AgentID == call.Step.AgentID
	})
	return logged
}

// EndRunning is EndCall for one of RunningCalls, which may be in the background.
func (s Session) EndRunning(call Running) (bool, error) { return s.EndCall(call.name()) }

// RunningCalls returns the session's announced calls, oldest first.
func (s Session) RunningCalls() ([]Running, error) {
	files, err := s.runningFiles()
	var calls []Running
	for _, name := range files {
		v := rawjson.Value(readHint(s.store.path(callsDir, name)))
		if step := session.ParseLine(string(v.Get("step")), s.store.dialects); step.Kind == session.Call {
			calls = append(calls, Running{
				Step: step, Agent: v.Get("agent").Text(), Turn: v.Get("turn").Text(), Task: v.Get("task").Text(), began: v.Get("began").Int(),
				logSize: int64(v.Get("log_size").Int()), Dir: v.Get("dir").Text(),
			})
		}
	}
	slices.SortFunc(calls, func(a, b Running) int { return cmp.Or(a.Step.Time.Compare(b.Step.Time), a.began-b.began) })
	return calls, err
}

func (s Session) runningFiles() ([]string, error) {
	files, err := names(s.store.path(callsDir))
	prefix := key(string(s.ID)) + "-"
	return slices.DeleteFunc(files, func(name string) bool { return !strings.HasPrefix(name, prefix) }), err
}

// OpenTurn marks the session as having work that was not judged yet.
func (s Session) OpenTurn() error {
	_, err := s.store.create(s.turnPath(), "")
	return err
}

// HasOpenTurn reports whether the session has that mark.
func (s Session) HasOpenTurn() bool { return exists(s.turnPath()) }

// CloseTurn takes the mark off. A call that is still running puts it back as it ends.
func (s Session) CloseTurn() error { return s.store.discard(s.turnPath()) }

// DropTurn takes the mark off a session that is over, and forgets its calls.
func (s Session) DropTurn() error {
	files, err := s.runningFiles()
	for _, name := range files {
		err = errors.Join(err, s.store.discard(s.store.path(callsDir, name)))
	}
	return errors.Join(err, s.CloseTurn())
}

// An OpenTurn is a session that is working, or was killed while it worked.
type OpenTurn struct {
	ID      ID
	Changed time.Time // when its first call was logged
}

// OpenTurns returns the sessions that have work which was not judged yet.
func (s Store) OpenTurns() ([]OpenTurn, error) {
	dirs, err := names(s.path(turnsDir))
	slices.SortFunc(dirs, strings.Compare)
	var turns []OpenTurn
	for _, name := range dirs {
		if id, ok := idIn(name, "", ""); ok {
			if info, err := os.Stat(s.Session(id).turnPath()); err == nil {
				turns = append(turns, OpenTurn{id, info.ModTime()})
			}
		}
	}
	return turns, err
}
