// Package hook is what retro does on each of the host's events.
//
// A hook runs between the person and their agent, so it starts no process,
// waits for nothing slow, and turns every fault into a line in plugin.log.
package hook

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"retro/internal/claude"
	"retro/internal/config"
	"retro/internal/project"
	"retro/internal/queue"
	"retro/internal/store"
	"retro/internal/version"
)

// lockWait is the longest that a hook waits for another process.
const lockWait = 250 * time.Millisecond

// Run handles the one payload on in, and writes the reply, if any, to out.
func Run(in io.Reader, out io.Writer, env claude.Env, now time.Time) {
	dir, err := config.DataDir(env)
	if err != nil {
		return // and so there is no plugin.log either
	}
	h := handler{env: env, store: store.At(dir), now: now}
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
		if err != nil {
			h.store.NoteFault(now, cmp.Or(h.event.Name, "hook"), err)
		}
	}()
	payload, err := readPayload(in)
	if err != nil {
		return
	}
	if h.event, err = claude.ParseEvent(payload); err != nil {
		return
	}
	if h.event.Name == claude.VersionQuery {
		_, err = io.WriteString(out, "retro-hook "+version.Version+"\n")
		return
	}
	reply, err := h.handle()
	if text := reply.Encode(h.event.Name); text != "" {
		_, writeErr := io.WriteString(out, text)
		err = errors.Join(err, writeErr)
	}
}

// A handler deals with one event of one session.
type handler struct {
	env      claude.Env
	store    store.Store
	now      time.Time
	event    claude.Event
	id       store.ID
	info     store.Info
	project  string
	settings config.Settings
}

// handle may return a reply together with an error: what could not be stored
// must not cost the agent its answer.
func (h *handler) handle() (reply claude.Reply, err error) {
	if h.id, err = store.ParseID(h.event.SessionID); err != nil {
		return reply, fmt.Errorf("session_id: %w", err)
	}
	err = h.enter()
	if h.event.Name == claude.PreToolUse {
		reply = h.gate() // even when disabled, so that /retro still works
	}
	if err != nil || !h.settings.Enabled {
		return reply, err
	}
	switch h.event.Name {
	case claude.SessionStart:
		return h.sessionStart()
	case claude.UserPromptSubmit:
		return h.prompt()
	case claude.PreToolUse:
		return h.beforeCall(reply)
	case claude.PostToolUse, claude.PostToolUseFailure:
		reply.Context, err = h.logCall()
	case claude.PostToolBatch:
		reply.Context, err = h.logUnreported()
	case claude.SubagentStop:
		err = h.subagentStop()
	case claude.Stop:
		return h.stop()
	case claude.PreCompact:
		err = h.compact()
	case claude.SessionEnd:
		err = errors.Join(h.sessionEnd(), h.closeChronicle())
	}
	return reply, err
}

// enter finds the session's project and settings, and registers a session
// that is new. Any event can be a session's first.
func (h *handler) enter() error {
	known := h.store.Info(h.id)
	if h.info, h.project = known, known.Project; h.project == "" {
		h.project = project.Root(h.workDir())
	}
	if h.settings = config.Load(h.env, h.project); !h.settings.Enabled {
		return nil
	}
	if h.event.Name == claude.SessionStart && h.settings.Chronicle {
		if err := h.openChronicle(); err != nil {
			h.store.NoteFault(h.now, "chronicle", err) // and capture goes on
		}
	}
	if known.Origin != store.Live || known.Swept > 0 {
		if err := errors.Join(h.store.Revive(h.id, &h.info), h.store.MarkStarted(h.id, h.now)); err != nil {
			return err
		}
		h.info.Project, h.info.Transcript, h.info.Origin = h.project, h.event.Transcript, store.Live
		h.info.Resumed = known.Resumed || known.Origin == "" && h.event.Source == "resume"
		if dir := h.workDir(); dir != h.project {
			h.info.Dir = dir
		}
	}
	if h.info == known {
		return nil
	}
	return h.store.SetInfo(h.id, h.info)
}

// workDir is the folder in which the session started.
func (h *handler) workDir() string {
	dir := cmp.Or(h.env("CLAUDE_PROJECT_DIR"), h.event.Cwd)
	if dir == "" {
		dir, _ = os.Getwd()
	}
	return dir
}

func (h *handler) queue() (queue.Queue, error) { return queue.Open(h.store, lockWait) }
