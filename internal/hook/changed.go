package hook

import (
	"strings"
	"time"

	"retro/internal/approval"
	"retro/internal/host"
	"retro/internal/project"
)

const (
	// mostWatched is how many lesson files a session's start looks at. With more it goes by what the server last found.
	mostWatched = 40
	// startWait is how long it waits for a server that has just started to read them.
	startWait = time.Second
)

// changedLessons tells the person, once a session, which approved lessons are off
// because their files have changed. The server finds that out as it starts, which
// may take longer than a session's start waits, so each typed prompt looks too.
func (h *handler) changedLessons() (string, error) {
	if !h.settings.Recall || !h.event.Attended {
		return "", nil
	}
	if h.event.Kind == host.SessionStarted && !h.awaitLessons() {
		return "", nil // what the server last found may no longer be true
	}
	notice, err := h.project.Changed()
	if notice == "" {
		return "", err
	}
	if first, err := h.session.ClaimNotice(notice); !first {
		return "", err
	}
	return strings.ReplaceAll(notice, "/retro", host.Invocation(h.hooks, "retro")), nil // all hosts share the stored text
}

// awaitLessons reports whether the server has read the lesson files as they are.
// It waits for that only if something was approved here, and a file has changed.
func (h *handler) awaitLessons() bool {
	if h.project.ApprovedAt().IsZero() && h.store.User().ApprovedAt().IsZero() {
		return true
	}
	source, err := h.project.Source()
	if err != nil || source.Files > mostWatched || approval.IsCurrent(source) {
		return err == nil
	}
	return approval.AwaitSummaries(h.project, project.Checkout(h.workDir()), startWait) == nil
}
