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
	"time"

	"retro/internal/config"
	"retro/internal/host"
	"retro/internal/queue"
	"retro/internal/session"
	"retro/internal/store"
	"retro/internal/version"
)

// lockWait is the longest that a hook waits for another process.
const lockWait = 250 * time.Millisecond

// Run handles the one payload on in, and writes the reply, if any, to out. It
// reads logs with the dialects, or if there are none with the host's own.
func Run(in io.Reader, out io.Writer, hooks host.Hooks, env host.Env, now time.Time, dialects ...session.Dialect) {
	if len(dialects) == 0 {
		dialects = session.Dialects{hooks}
	}
	source := config.Source{Env: env, Folders: hooks}
	dir, err := source.DataDir()
	if err != nil {
		return // and so there is no plugin.log either
	}
	h := handler{hooks: hooks, config: source, store: store.Open(dir, dialects...), now: now}
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
		if err != nil {
			h.store.NoteFault(now, cmp.Or(h.event.Name, "hook"), err)
		}
	}()
	answer, err := h.answer(in)
	if answer != "" {
		_, writeErr := io.WriteString(out, answer)
		err = errors.Join(err, writeErr)
	}
}

// A handler deals with the events of one payload, which are all of one session.
type handler struct {
	hooks    host.Hooks
	config   config.Source
	store    store.Store
	now      time.Time
	event    host.Event // the one in hand
	session  store.Session
	info     store.Info
	project  store.Project
	settings config.Settings
	tail     *store.Tail // of the session's log, read at most once
	notices  []string    // for the person
	// forgotten is set if the session was erased for good.
	forgotten bool
}

// answer may return an answer together with an error: what could not be stored
// must not cost the agent its reply.
func (h *handler) answer(in io.Reader) (string, error) {
	payload, err := readPayload(in)
	if err != nil {
		return "", err
	}
	events, err := h.hooks.Decode(payload)
	if err != nil || len(events) == 0 {
		return "", err
	}
	h.event = events[0]
	if h.event.Kind == host.VersionAsked {
		return "retro-hook " + version.Version + "\n", nil
	}
	id, err := store.ParseID(h.event.Session)
	if err != nil {
		return "", fmt.Errorf("the session's id: %w", err)
	}
	h.session = h.store.Session(id)
	h.tail = h.session.Tail()
	err = h.enter()
	var reply host.Reply
	for _, event := range events {
		h.event = event
		h.event.Call.Time, h.event.Message.Time, h.event.Call.Cwd = h.now, h.now, event.Cwd
		late, closeErr := h.closeUnreported()
		next, eventErr := h.handle()
		next.Context = joinContext(reply.Context, late, next.Context)
		reply, err = next, errors.Join(err, closeErr, eventErr)
	}
	notices, noticeErr := h.takeNotices()
	reply.Message, err = joinContext(reply.Message, notices), errors.Join(err, noticeErr, h.markAdviceRead())
	return h.hooks.Encode(h.event, reply), err
}

// handle deals with the event in hand. If it records nothing, it still lets retro's own tools work.
func (h *handler) handle() (reply host.Reply, err error) {
	if h.event.Kind == host.CallStarting {
		return h.beforeCall()
	}
	if !h.records() {
		return h.explainSilence(), nil
	}
	switch h.event.Kind {
	case host.SessionStarted:
		reply, err = h.sessionStart()
		err = errors.Join(err, h.restoreScheduled())
	case host.Messaged:
		return h.prompt()
	case host.CallEnded:
		reply.Context, err = h.callEnded()
	case host.CallAsking:
		err = h.callAsking()
	case host.CallBlocked:
		err = h.callBlocked()
	case host.CallDetached:
		reply.Context, err = h.callDetached()
	case host.TaskEnded:
		reply.Context, err = h.taskEnded()
	case host.CallClosed:
		reply.Context, err = h.callClosed()
	case host.SubagentEnded:
		return h.subagentStop()
	case host.TurnEnded:
		return h.stop()
	case host.Compacting:
		err = h.compact()
	case host.SessionEnded:
		err = errors.Join(h.sessionEnd(), h.closeChronicle())
	}
	return reply, err
}

func (h *handler) queue() (queue.Queue, error) { return queue.Open(h.store, lockWait) }
