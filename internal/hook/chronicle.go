package hook

import (
	"errors"
	"io/fs"
	"strings"
	"unicode/utf8"

	"retro/internal/chronicle"
	"retro/internal/rule"
	"retro/internal/store"
)

const maxChronicleNotice = 500

// openChronicle makes sure that the session has a chronicle, and notes it in its Info.
func (h *handler) openChronicle(info *store.Info) (err error) {
	info.Chronicle, err = chronicle.Ensure(info.Chronicle, h.hooks.ChronicleDir(h.project.Root), h.workDir(), string(h.session.ID), h.now)
	return err
}

// offerChronicle tells the agent, and its shell, where the chronicle is.
func (h *handler) offerChronicle() (string, error) {
	path := h.info.Chronicle
	if !h.settings.Chronicle || path == "" {
		return "", nil
	}
	notice := func(path string) string {
		return "[retro] This session's chronicle is " + path + ". The log_chronicle tool adds to it: decisions, failures, " +
			"surprises and corrections, never routine work. Tags: " + strings.Join(chronicle.Tags(), ", ") + "."
	}
	text := notice(path)
	if utf8.RuneCountInString(text) > maxChronicleNotice {
		text = notice("$CHRONICLE_PATH")
	}
	_, err := h.export(rule.Shell{Env: map[string]string{"CHRONICLE_PATH": path}})
	return text, err
}

func (h *handler) closeChronicle() error {
	if h.info.Chronicle == "" {
		return nil
	}
	unlock, err := h.store.Lock(store.ChroniclesLock, lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	c, err := chronicle.Read(h.info.Chronicle, string(h.session.ID))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return c.Close()
}
