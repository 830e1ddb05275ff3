package store

import (
	"errors"
	"os"
	"time"

	"retro/internal/rawjson"
	"retro/internal/session"
)

// A Session is the files of one session, which need not exist.
type Session struct {
	ID    ID
	store Store
}

// Session returns the files of a session.
func (s Store) Session(id ID) Session { return Session{id, s} }

func (s Session) path(prefix, suffix string) string {
	return s.store.path(prefix + string(s.ID) + suffix)
}

func (s Session) infoPath() string  { return s.path("session-", ".json") }
func (s Session) startPath() string { return s.path("session-start-", ".txt") }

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
	Host       string // its host's id; if empty, that of the log lines which name none
	Transcript string
	Origin     Origin
	Chronicle  string // the path of its chronicle, if it ever had one
	Resumed    bool   // the hooks first saw it when it was resumed
	Forked     bool   // it began as a copy of another session
	Imported   int    // how many of its first steps came from a transcript
	Swept      int    // how many steps its log had, if retention removed it
	// Ran is where the hooks last saw it start, if that is not simply the folder that names its project.
	Ran Place
}

// Place returns where the hooks last saw the session start. Call it on a StoredInfo.
func (info Info) Place() Place {
	if info.Ran.Name != "" {
		return info.Ran
	}
	return Place{Name: info.Project, Root: info.Project, Checkout: info.Project}
}

// Info returns the session's Info, which is zero if it has none. If the file
// is not what retro wrote, the error wraps [ErrDamaged].
func (s Session) Info() (Info, error) {
	info, err := s.StoredInfo()
	info.Project = s.store.rootOf(info.Project)
	return info, err
}

// InfoWritten is when the session's Info last changed, or the zero time.
func (s Session) InfoWritten() time.Time { return modified(s.infoPath()) }

// StoredInfo is Info with the project's name in place of its root, which spares reading the Registry.
func (s Session) StoredInfo() (Info, error) {
	data, err := os.ReadFile(s.infoPath())
	if err != nil {
		return Info{}, unlessMissing(err)
	}
	var info Info
	if _, err := rawjson.Fields(string(data), info.set); err != nil {
		return Info{}, damaged(s.infoPath(), err)
	}
	return info, nil
}

func (info *Info) set(key string, v rawjson.Value) {
	switch key {
	case "project":
		info.Project = v.Text()
	case "host":
		info.Host = v.Text()
	case "transcript":
		info.Transcript = v.Text()
	case "origin":
		info.Origin = Origin(v.Text())
	case "chronicle":
		info.Chronicle = v.Text()
	case "dir":
		info.Dir = v.Text()
	case "ran":
		info.Ran = Place{Name: v.Get("project").Text(), Root: v.Get("root").Text(), Checkout: v.Get("checkout").Text()}
	case "resumed":
		info.Resumed = v.IsTrue()
	case "forked":
		info.Forked = v.IsTrue()
	case "swept":
		info.Swept = v.Int()
	case "imported":
		info.Imported = v.Int()
	}
}

func (info *Info) line() string {
	var o rawjson.Object
	o.Text("project", info.Project).Text("transcript", info.Transcript).Text("origin", string(info.Origin))
	o.Optional("host", info.Host).Optional("chronicle", info.Chronicle).Optional("dir", info.Dir).Flag("resumed", info.Resumed).Flag("forked", info.Forked)
	if info.Swept > 0 {
		o.Int("swept", info.Swept)
	}
	if info.Imported > 0 {
		o.Int("imported", info.Imported)
	}
	if info.Ran.Name != "" && info.Ran != (Place{info.Project, info.Project, info.Project}) {
		var ran rawjson.Object
		o.Raw("ran", ran.Text("project", info.Ran.Name).Text("root", info.Ran.Root).Text("checkout", info.Ran.Checkout).Value())
	}
	return string(o.Value()) + "\n"
}

// Update changes the session's Info under a lock, so that no update is lost to
// another, and returns the result. Nothing is saved if change fails, or if the
// file cannot be read, and a forgotten session gets none. change may use the session's other files.
func (s Session) Update(wait time.Duration, change func(*Info) error) (Info, error) {
	unlock, err := s.store.Lock(sessionsLock, wait)
	if err != nil {
		return Info{}, err
	}
	defer unlock()
	stored, err := s.StoredInfo()
	if err != nil {
		return Info{}, err
	}
	if stored.Origin == "" && s.IsForgotten() {
		return Info{}, ErrForgotten
	}
	before := stored
	before.Project = s.store.rootOf(stored.Project)
	after := before
	if err := change(&after); err != nil {
		return before, err
	}
	next := after
	next.Project = stored.Project // a session that is only shared with this project stays its own project's
	if after.Project != before.Project {
		next.Project = s.store.nameOf(after.Project)
	}
	if next.line() == stored.line() {
		return after, nil
	}
	return after, s.store.replace(s.infoPath(), next.line())
}

// SetAsideInfo renames an Info that is damaged, so that the session can get a new one.
func (s Session) SetAsideInfo(wait time.Duration) error {
	unlock, err := s.store.Lock(sessionsLock, wait)
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := s.Info(); !errors.Is(err, ErrDamaged) {
		return err // another process was faster
	}
	return os.Rename(s.infoPath(), s.infoPath()+".damaged")
}

// Started returns when the session first started, or the zero time.
func (s Session) Started() time.Time { return readTime(s.startPath()) }

// MarkStarted records the session's start, unless it has started before.
func (s Session) MarkStarted(at time.Time) error {
	return s.store.ensure(s.startPath(), session.FormatTime(at))
}
