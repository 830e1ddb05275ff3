package host

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"retro/internal/capture"
	"retro/internal/session"
)

// An Archive is a host's own store of past sessions.
type Archive interface {
	// ArchiveDir is where the host stores the sessions of the project at root, or
	// with an empty root those of all projects. It is "" if that is unknown.
	ArchiveDir(root string) string
	// List returns the sessions stored under dir, oldest first, so that a session
	// comes before its forks. A dir that does not exist has none. Other hosts' files
	// may lie in dir: what is said of those is dropped, so long as it gives no Dir.
	List(dir string) ([]Stored, []Skip)
	// Latest returns the sessions that began in any of the folders or their worktrees, latest first.
	// It opens none, so it gives only their ID, first file and Modified.
	Latest(folders ...string) []Stored
	// Open returns the session whose Event.Transcript was path, even if the host has moved it since.
	Open(path string) Stored
	// Read returns the steps that the hooks would have logged for a session.
	Read(Stored, Depth) Transcript
}

// A Glancer is an Archive that can tell a little of a session without reading
// it. A search reads every session of any other.
type Glancer interface {
	// Holds reports whether test passes on the JSON of any of a session's files, or one cannot be read.
	Holds(s Stored, test func(io.Reader) bool) bool
	// Ended returns when a session was last active, without reading it all.
	Ended(Stored) time.Time
}

// Stored is a session in an Archive.
type Stored struct {
	ID       string
	Dir      string   // where it started; "" if no record says
	Owner    string   // if Dir is a worktree that the host made, the repository that it made it in
	Files    []string // its own file, if that still exists, then its subagents'; sessions may share one, such as a database
	Size     int64
	Began    time.Time
	Modified time.Time
}

// A Depth is how much of a session to read, and of each step to keep.
type Depth struct {
	capture.Depth
	Tail int64 // if set, only about so many bytes from the end of each file
}

// A Transcript is a stored session's content.
type Transcript struct {
	Steps   []session.Step // not numbered
	Running int            // how many of the last steps are calls that may yet get a result
	Version string         // of the host that last wrote to it
	Skipped []Skip
}

// A Skip is a file, or some lines of one, that could not be read.
type Skip struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty" jsonschema_description:"The first such line; absent if it is the whole file"`
	Count  int    `json:"count"`
	Reason string `json:"reason"`
}

func (s Skip) String() string {
	switch {
	case s.Line == 0:
		return s.File + ": " + s.Reason
	case s.Count == 1:
		return fmt.Sprintf("%s:%d: %s", s.File, s.Line, s.Reason)
	}
	return fmt.Sprintf("%s:%d: %s (%d such lines)", s.File, s.Line, s.Reason, s.Count)
}

// SkipFile reports a whole file as unreadable.
func SkipFile(path string, err error) Skip {
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		err = pathErr.Err
	}
	return Skip{File: path, Count: 1, Reason: err.Error()}
}
