package store

import (
	"time"

	"retro/internal/rawjson"
	"retro/internal/session"
)

// An Origin says where a session's log came from.
type Origin string

// The origins of a log.
const (
	Live     Origin = "live"
	Imported Origin = "imported"
)

// Info is what is known of a session besides its steps. A session that
// session-retro logged has none.
type Info struct {
	Project    string
	Dir        string // where it started, if not in Project itself
	Transcript string
	Origin     Origin
	Chronicle  string // the path of its chronicle, if it ever had one
	Resumed    bool   // the hooks first saw it when it was resumed
	Imported   int    // how many of its first steps came from a transcript
	Swept      int    // how many steps its log had, if retention removed it
}

func (s Store) infoPath(id ID) string  { return s.path("session-" + string(id) + ".json") }
func (s Store) startPath(id ID) string { return s.path("session-start-" + string(id) + ".txt") }

// Info returns the session's Info, or the zero one.
func (s Store) Info(id ID) (info Info) {
	rawjson.Value(readSmall(s.infoPath(id))).Each(func(key string, v rawjson.Value) {
		switch key {
		case "project":
			info.Project = v.Text()
		case "transcript":
			info.Transcript = v.Text()
		case "origin":
			info.Origin = Origin(v.Text())
		case "chronicle":
			info.Chronicle = v.Text()
		case "dir":
			info.Dir = v.Text()
		case "resumed":
			info.Resumed = v.IsTrue()
		case "swept":
			info.Swept = v.Int()
		case "imported":
			info.Imported = v.Int()
		}
	})
	return info
}

// SetInfo replaces the session's Info.
func (s Store) SetInfo(id ID, info Info) error {
	var o rawjson.Object
	o.Text("project", info.Project).Text("transcript", info.Transcript).Text("origin", string(info.Origin)).Optional("chronicle", info.Chronicle)
	o.Optional("dir", info.Dir).Flag("resumed", info.Resumed)
	if info.Swept > 0 {
		o.Int("swept", info.Swept)
	}
	if info.Imported > 0 {
		o.Int("imported", info.Imported)
	}
	return replace(s.infoPath(id), string(o.Value())+"\n")
}

// Started returns when the session first started, or the zero time.
func (s Store) Started(id ID) time.Time { return readTime(s.startPath(id)) }

// MarkStarted records the session's start, unless it has started before.
func (s Store) MarkStarted(id ID, at time.Time) error {
	return ensure(s.startPath(id), session.FormatTime(at))
}
