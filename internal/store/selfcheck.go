package store

import (
	"io/fs"
	"os"
	"slices"
	"time"
)

const selfCheckFile = "selfcheck.md"

// Usage is the size of a data folder.
type Usage struct {
	Bytes int64 `json:"bytes"`
	Logs  int   `json:"logs"`
}

// Usage measures as much of the folder as can be read.
func (s Store) Usage() (u Usage) {
	_ = fs.WalkDir(os.DirFS(s.dir), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			u.add(entry)
		}
		return nil
	})
	return u
}

func (u *Usage) add(file fs.DirEntry) {
	if info, err := file.Info(); err == nil {
		u.Bytes += info.Size()
	}
	if _, isLog := idIn(file.Name(), "events-", ".jsonl"); isLog {
		u.Logs++
	}
}

// SaveSelfCheck replaces selfcheck.md.
func (s Store) SaveSelfCheck(text string) error { return s.replace(s.path(selfCheckFile), text) }

// SelfChecked is when selfcheck.md was last written, or the zero time.
func (s Store) SelfChecked() time.Time { return modified(s.path(selfCheckFile)) }

// Active is roughly when a hook last ran, in any project. It reads no log.
func (s Store) Active() time.Time {
	return slices.MaxFunc([]time.Time{modified(s.path(callsDir)), modified(s.path(turnsDir))}, time.Time.Compare)
}

// ReportPath is where the report goes by default.
func (s Store) ReportPath() string { return s.path("report.html") }
