package selfcheck

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"retro/internal/capture"
	"retro/internal/host"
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
func (s Subject) Capture() Capture {
	c := Capture{Verdict: Unknown}
	if !s.Settings.Enabled {
		return c
	}
	candidates := s.candidates()
	for _, stored := range candidates[:min(len(candidates), maxTried)] {
		id, err := store.ParseID(stored.ID)
		if err != nil || stored.Modified.Before(s.Setup.Since) || s.Store.Session(id).IsForgotten() {
			continue
		}
		t := s.Host.Read(stored, host.Depth{Depth: capture.Depth{Skim: true}, Tail: tailBytes})
		if c.version == "" {
			c.version, c.modified = t.Version, stored.Modified
		}
		s.compare(&c, s.Store.Session(id), t.Steps)
		if c.Verdict != Unknown {
			break
		}
	}
	return c
}

// candidates returns the stored sessions that could show whether capture works, best first.
func (s Subject) candidates() []host.Stored {
	latest := s.Host.Latest(s.Root, s.WorkDir)
	if s.Session == "" {
		return latest
	}
	if info, err := s.Store.Session(s.Session).Info(); err == nil && info.Transcript != "" {
		stored := s.Host.Open(info.Transcript)
		stored.ID, stored.Files, stored.Modified = string(s.Session), stored.Files[:min(len(stored.Files), 1)], s.Setup.Since
		return []host.Stored{stored}
	}
	return slices.DeleteFunc(latest, func(stored host.Stored) bool { return stored.ID != string(s.Session) })
}

// compare gives c its verdict on a session, if the transcript shows a call that should have been logged.
func (s Subject) compare(c *Capture, files store.Session, shown []session.Step) {
	// What cannot be read has logged nothing, which is the verdict that a person needs.
	info, _ := files.Info()
	running, _ := files.RunningCalls() // first, since a call is logged before it stops being one
	logged, first := findLogged(files, info.Imported, shown)
	for _, call := range running { // a host may store its end before it runs the hook
		logged[call.Step.ID] = true
	}
	since := s.watchedSince(files, info, first)
	lastLogged := false
	for _, call := range shown {
		if call.Kind == session.Call && call.Outcome.Ran() && !call.Time.Before(since) && info.Swept == 0 {
			c.TranscriptCalls++
			lastLogged = logged[call.ID]
			if lastLogged {
				c.LoggedCalls++
			}
		}
	}
	switch missing := c.TranscriptCalls - c.LoggedCalls; {
	case c.TranscriptCalls == 0:
	case c.LoggedCalls == 0, missing >= 2 && !lastLogged, missing >= 3 && 5*missing >= c.TranscriptCalls:
		c.Verdict, c.Session = Broken, string(files.ID)
	default:
		c.Verdict, c.Session = Working, string(files.ID)
	}
}

// findLogged tells by id which of the shown calls the hooks logged. It also
// returns the first step that they logged, which has the number 0 if there is none.
func findLogged(files store.Session, imported int, shown []session.Step) (logged map[string]bool, first session.Step) {
	logged = make(map[string]bool, len(shown))
	for i := range shown {
		logged[shown[i].ID] = false
	}
	n := 0
	_, _, _ = files.Scan(0, func(step session.Step) {
		if n++; n <= imported {
			return
		}
		if _, isShown := logged[step.ID]; isShown {
			logged[strings.Clone(step.ID)] = true // or the key would keep a part of the log alive
		}
		if first.N == 0 && !step.Time.IsZero() { // a sweep leaves blank steps
			first = session.Step{N: n, Time: step.Time}
		}
	})
	return logged, first
}

// watchedSince returns the time from which a session's calls should be in its log.
func (s Subject) watchedSince(files store.Session, info store.Info, first session.Step) time.Time {
	if info.Origin != store.Live {
		return time.Time{}
	}
	seen := files.Started()
	switch {
	case first.N > 1 || first.N == 1 && first.Time.Before(seen): // it was resumed after an import or a sweep
		return first.Time.Add(-time.Second)
	case first.N == 0 && files.HasLog():
		return seen
	}
	if info.Resumed || info.Forked {
		return seen
	}
	if s.Setup.Since.Before(seen) { // retro may have been installed while the session ran
		return s.Setup.Since
	}
	return seen
}

func (st *Status) checkCapture(s Subject) {
	if warning := st.Capture.Warning(); warning != "" {
		st.add("hooks_not_firing", warning, s.Setup.Fixes.HooksNotFiring)
	}
	st.Versions.Host = cmp.Or(st.Versions.Host, st.Capture.version)
	inspector, ok := s.Host.(host.Inspector)
	if !ok {
		return
	}
	// A session can run another copy of the host, but one from before the update says nothing of today's.
	if _, old := inspector.Outdated(st.Capture.version); old && st.Capture.modified.After(s.Setup.HostUpdated) {
		st.Versions.Host = st.Capture.version
	}
	if problem, old := inspector.Outdated(st.Versions.Host); old {
		st.Problems = append(st.Problems, problem)
	}
}
