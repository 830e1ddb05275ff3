package store

import (
	"os"
	"slices"
	"time"

	"retro/internal/parallel"
)

// Logs returns the sessions that have a log, in no order.
func (s Store) Logs() (ids []ID, err error) {
	files, err := names(s.dir)
	for _, name := range files {
		if id, ok := idIn(name, "events-", ".jsonl"); ok {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// A Log is a session's log as it stood when it was listed.
type Log struct {
	ID      ID
	Written time.Time
	Size    int64
}

// ListLogs is Logs with each one's time and size.
func (s Store) ListLogs() ([]Log, error) {
	ids, err := s.Logs()
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	dir, err := os.OpenRoot(s.dir) // spares the system a walk down the whole path for each
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	logs := make([]Log, len(ids))
	parallel.Each(len(ids), func(i int) {
		if info, err := dir.Stat("events-" + string(ids[i]) + ".jsonl"); err == nil {
			logs[i] = Log{ids[i], info.ModTime(), info.Size()}
		}
	})
	return slices.DeleteFunc(logs, func(log Log) bool { return log.ID == "" }), nil
}

// HasFiles reports whether the folder holds at least n files, without listing the rest.
func (s Store) HasFiles(n int) bool {
	f, err := os.Open(s.dir)
	if err != nil {
		return false
	}
	defer f.Close()
	found, _ := f.Readdirnames(n) // an error leaves it short
	return len(found) == n
}

// LogWritten is when the session's log last changed, or the zero time.
func (s Session) LogWritten() time.Time { return modified(s.logPath()) }
