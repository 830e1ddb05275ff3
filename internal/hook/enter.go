package hook

import (
	"errors"
	"os"

	"retro/internal/host"
	"retro/internal/project"
	"retro/internal/store"
)

// enter finds the session's project and settings, and registers a session that
// is new: any event can be a session's first. After an error the steps are still logged.
func (h *handler) enter() error {
	info, readErr := h.session.Info()
	root := info.Project
	if root == "" {
		root = project.Root(h.workDir())
	}
	h.info, h.project, h.settings = info, h.store.Project(root), h.config.Load(root)
	if !h.records() {
		return nil
	}
	if errors.Is(readErr, store.ErrDamaged) {
		if err := h.session.SetAsideInfo(lockWait); err != nil {
			return errors.Join(readErr, err)
		}
	} else if readErr != nil {
		return readErr // it may be readable again at the next event, so it stays as it is
	}
	needsChronicle := h.event.Kind == host.SessionStarted && h.settings.Chronicle
	if isRegistered(info) && !needsChronicle {
		return nil
	}
	info, err := h.session.Update(lockWait, func(info *store.Info) error {
		if needsChronicle {
			if err := h.openChronicle(info); err != nil {
				h.store.NoteFault(h.now, "chronicle", err) // and capture goes on
			}
		}
		return h.register(info)
	})
	if err == nil {
		h.info = info
	}
	return errors.Join(readErr, err)
}

// records reports whether the hook may write anything for this session.
func (h *handler) records() bool { return h.settings.Enabled && h.store.Writable() == nil }

// explainSilence tells the person, as a session starts, why nothing is recorded though they expect it.
func (h *handler) explainSilence() host.Reply {
	err := h.store.Writable()
	if h.event.Kind != host.SessionStarted || h.event.Compacted || !h.settings.Enabled || err == nil {
		return host.Reply{}
	}
	return host.Reply{Message: "retro records nothing: " + err.Error() + "."}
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
	info.Project, info.Transcript, info.Origin, info.Swept = h.project.Root, h.event.Transcript, store.Live, 0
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
