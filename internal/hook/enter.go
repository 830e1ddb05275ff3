package hook

import (
	"cmp"
	"errors"
	"os"

	"retro/internal/host"
	"retro/internal/place"
	"retro/internal/project"
	"retro/internal/session"
	"retro/internal/store"
)

// enter finds the session's project and settings, and registers a session that
// is new: any event can be a session's first. After an error the steps are still logged.
func (h *handler) enter() error {
	info, readErr := h.session.StoredInfo()
	// An erasure takes the session's file away, so one that has its file need not ask.
	h.forgotten = !isRegistered(info) && h.session.IsForgotten()
	here := info.Place()
	var placeErr error
	if h.mayHaveMoved(info) {
		here, placeErr = h.findPlace(here)
	} else {
		h.settings = h.config.Load(here.Checkout, here.Root)
	}
	h.store = h.store.At(here)
	h.info, h.session, h.project = info, h.store.Session(h.session.ID), h.store.Project(here.Root)
	if h.forgotten && h.store.Writable() == nil {
		return h.session.EraseStrays()
	}
	if !h.records() {
		return h.followResumed(here)
	}
	return errors.Join(placeErr, h.updateInfo(here, readErr))
}

// followResumed notes that a session was resumed in a project where retro is off.
// Its later events would otherwise go by the settings of the project that it left.
func (h *handler) followResumed(here store.Place) error {
	hasMoved := h.isStart() && isRegistered(h.info) && here.Checkout != h.info.Place().Checkout
	if mayWrite := hasMoved && h.store.Writable() == nil; !mayWrite {
		return nil
	}
	_, err := h.session.Update(lockWait, func(info *store.Info) error {
		info.Ran = here
		return nil
	})
	return err
}

// mayHaveMoved reports whether the session's place must be looked for. An
// ordinary event trusts the session's own file, and so reads nothing more.
func (h *handler) mayHaveMoved(info store.Info) bool {
	if !isRegistered(info) || h.isStart() {
		return true
	}
	checkout := info.Place().Checkout
	return !project.IsWithin(h.workDir(), checkout) && project.IsGone(checkout)
}

func (h *handler) isStart() bool { return h.event.Kind == host.SessionStarted && !h.event.Compacted }

// findPlace looks for the project around the working folder, and loads its settings.
func (h *handler) findPlace(last store.Place) (store.Place, error) {
	dir := h.workDir()
	if last.Root != "" && (h.event.Dir == "" || project.IsGone(dir)) {
		dir = last.Checkout
	}
	root, checkout := project.Around(dir)
	h.settings = h.config.Load(checkout, root)
	finder := place.Finder{Store: h.store, Config: h.config, Now: h.now, Wait: lockWait}
	var found place.Found
	var err error
	switch {
	case h.records():
		found, err = finder.Register(root, checkout)
	case h.event.Kind == host.CallStarting && h.event.Call.Action().Op == session.Retro: // retro's own tools still work
		found, err = finder.Find(root, checkout)
	default:
		return store.Place{Name: root, Root: root, Checkout: checkout}, nil
	}
	if found.Root != root { // the folder is gone, and known to be elsewhere
		h.settings = h.config.Load(found.Root)
	}
	h.store = found.Store
	return found.Place, err
}

// updateInfo brings the session's own file up to date, if it is not.
func (h *handler) updateInfo(here store.Place, readErr error) error {
	if errors.Is(readErr, store.ErrDamaged) {
		if err := h.session.SetAsideInfo(lockWait); err != nil {
			return errors.Join(readErr, err)
		}
	} else if readErr != nil {
		return readErr // it may be readable again at the next event, so it stays as it is
	}
	needsChronicle := h.event.Kind == host.SessionStarted && h.settings.Chronicle
	if isRegistered(h.info) && !needsChronicle && here == h.info.Place() && !h.transcriptMoved() {
		return nil
	}
	info, err := h.session.Update(lockWait, func(info *store.Info) error {
		if needsChronicle {
			if err := h.openChronicle(info); err != nil {
				h.store.NoteFault(h.now, "chronicle", err) // and capture goes on
			}
		}
		info.Ran = here
		if h.transcriptMoved() {
			info.Transcript = h.event.Transcript
		}
		return h.register(info)
	})
	if err == nil {
		h.info = info
	}
	if errors.Is(err, store.ErrForgotten) { // since this event began
		h.forgotten = true
		return nil
	}
	return errors.Join(readErr, err)
}

func (h *handler) transcriptMoved() bool {
	return h.event.Transcript != "" && h.event.Transcript != h.info.Transcript && h.event.AgentID == ""
}

// records reports whether the hook may write anything for this session.
func (h *handler) records() bool {
	return h.settings.Enabled && !h.forgotten && h.store.Writable() == nil
}

// explainSilence tells the person, as a session starts, why nothing is recorded though they expect it.
func (h *handler) explainSilence() host.Reply {
	err := h.store.Writable()
	switch {
	case h.isStart() && h.settings.Doubt != "":
		return host.Reply{Message: "retro records nothing until this file is corrected, since it may switch retro off: " + h.settings.Doubt + "."}
	case h.isStart() && h.settings.Enabled && h.forgotten:
		return host.Reply{Message: "retro is off in this session, which was erased with retro-mcp forget. It is on in new sessions."}
	case h.isStart() && h.settings.Enabled && err != nil:
		return host.Reply{Message: "retro records nothing: " + err.Error() + "."}
	}
	return host.Reply{}
}

func isRegistered(info store.Info) bool { return info.Origin == store.Live && info.Swept == 0 }

// register makes the session one that the hooks are logging.
func (h *handler) register(info *store.Info) error {
	if isRegistered(*info) {
		return nil
	}
	if info.Swept > 0 {
		if err := h.session.RestartLog(info.Swept); err != nil {
			return err
		}
	}
	info.Resumed = info.Resumed || info.Origin == "" && h.event.Resumed && !h.session.HasLog()
	info.Forked = info.Forked || h.event.Forked
	info.Host = h.hooks.HostID()
	info.Project, info.Transcript, info.Origin, info.Swept = cmp.Or(info.Project, h.project.Root), h.event.Transcript, store.Live, 0
	if dir := h.workDir(); dir != h.project.Root {
		info.Dir = dir
	}
	return h.session.MarkStarted(h.now)
}

// workDir is the folder in which the session started.
func (h *handler) workDir() string {
	dir := h.event.Dir
	if dir == "" {
		dir, _ = os.Getwd()
	}
	return dir
}
