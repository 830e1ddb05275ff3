package selfcheck

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"retro/internal/claude/transcript"
	"retro/internal/session"
	"retro/internal/store"
)

// The verdicts on capture.
const (
	Working = "working"
	Broken  = "broken"
	Unknown = "unknown" // no call has run that the hooks should have seen
)

const (
	// tailBytes bounds what is read of a transcript, since the check repeats while a session works.
	tailBytes = 4 << 20
	// maxTried is how many of the latest sessions are searched for one that made a call.
	maxTried = 5
)

// Capture compares a session's latest calls in the host's transcript with its log.
type Capture struct {
	Verdict         string `json:"verdict" jsonschema_description:"working, broken, or unknown if there is no call to compare yet"`
	Session         string `json:"session,omitempty"`
	TranscriptCalls int    `json:"transcript_calls"`
	LoggedCalls     int    `json:"logged_calls"`

	version  string // of the host, in that session
	modified time.Time
}

// Warning says that capture is broken, or is empty.
func (c Capture) Warning() string {
	if c.Verdict != Broken {
		return ""
	}
	return fmt.Sprintf("Capture is broken: the hooks are not firing, or cannot write. They logged %d of the latest %d calls of session %s.",
		c.LoggedCalls, c.TranscriptCalls, c.Session)
}

// Capture checks the caller's session, or else the latest that made a call since retro was installed.
func (s Subject) Capture() (c Capture) {
	c.Verdict = Unknown
	if !s.Settings.Enabled {
		return c
	}
	files := Transcripts(s)
	if s.Session != "" {
		files = slices.DeleteFunc(files, func(f File) bool { return filepath.Base(f.Path) != string(s.Session)+".jsonl" })
		if path := s.Store.Info(s.Session).Transcript; path != "" {
			files = []File{{Path: path, Modified: s.Setup.Since}}
		}
	}
	for _, f := range files[:min(len(files), maxTried)] {
		id, err := store.ParseID(strings.TrimSuffix(filepath.Base(f.Path), ".jsonl"))
		if s.Session != "" {
			id, err = s.Session, nil
		}
		if err != nil || f.Modified.Before(s.Setup.Since) {
			continue
		}
		t := transcript.Read(transcript.Source{Files: []string{f.Path}}, transcript.Depth{Skim: true, Tail: tailBytes})
		if c.version == "" {
			c.version, c.modified = t.Version, f.Modified
		}
		if c.compare(s.Store, id, t.Steps); c.Verdict != Unknown {
			break
		}
	}
	return c
}

func (c *Capture) compare(st store.Store, id store.ID, shown []session.Step) {
	info, logged := st.Info(id), map[string]bool{}
	steps, _ := st.Steps(id) // a log that cannot be read has logged nothing
	for _, step := range steps[min(info.Imported, len(steps)):] {
		logged[step.ID] = true
	}
	// A resumed or forked session has calls from before any hook saw it.
	var since time.Time
	if info.Origin == store.Live && len(steps) > info.Imported {
		since = steps[info.Imported].Time.Add(-time.Second)
	} else if info.Origin == store.Live {
		since = st.Started(id)
	}
	lastLogged := false
	for _, call := range shown {
		if call.Kind == session.Call && call.Outcome.Ran() && !call.Time.Before(since) && info.Swept == 0 {
			c.TranscriptCalls++
			if lastLogged = logged[call.ID]; lastLogged {
				c.LoggedCalls++
			}
		}
	}
	switch missing := c.TranscriptCalls - c.LoggedCalls; {
	case c.TranscriptCalls == 0:
	case c.LoggedCalls == 0, missing >= 2 && !lastLogged, missing >= 3 && 5*missing >= c.TranscriptCalls:
		c.Verdict, c.Session = Broken, string(id)
	default:
		c.Verdict, c.Session = Working, string(id)
	}
}

func (st *Status) checkCapture(s Subject) {
	if warning := st.Capture.Warning(); warning != "" {
		st.add("hooks_not_firing", warning, "Fix any other problem named here, then start a new session: one that began before the install has no hooks. "+
			"If that is not enough, see /hooks in Claude Code, and plugin.log in the data folder.")
	}
	// A session from before the program was updated says nothing of today's.
	if v := st.Capture.version; v != "" && (st.Versions.ClaudeCode == "" || isOlder(v, minClaude) && st.Capture.modified.After(s.Setup.claudeUpdated)) {
		st.Versions.ClaudeCode = v
	}
	if v := st.Versions.ClaudeCode; isOlder(v, minClaude) {
		st.add("claude_too_old", "Claude Code "+v+" is too old to enforce approval: an allow rule could skip retro's dialog.",
			"Update it to "+minClaude+" or later: claude update")
	}
}

// A File is a session's transcript.
type File struct {
	Path     string
	Modified time.Time
}

// Transcripts lists those of the sessions that began in the project's root or
// in the working folder, latest first. It opens none.
func Transcripts(s Subject) (files []File) {
	for _, dir := range slices.Compact([]string{s.Env.ProjectDir(s.Root), s.Env.ProjectDir(s.WorkDir)}) {
		entries, _ := os.ReadDir(dir) // there may have been no session yet
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && filepath.Ext(entry.Name()) == ".jsonl" && !strings.HasPrefix(entry.Name(), "agent-") {
				files = append(files, File{filepath.Join(dir, entry.Name()), info.ModTime()})
			}
		}
	}
	slices.SortFunc(files, func(a, b File) int { return b.Modified.Compare(a.Modified) })
	return files
}
