package hook

// changedLessons tells the person, once a session, which approved lessons are off
// because their files have changed. The server finds that out as it starts, which
// may be after the session has, so each typed prompt looks too.
func (h *handler) changedLessons() (string, error) {
	if !h.settings.Recall || !h.event.Attended {
		return "", nil
	}
	notice, err := h.project.Changed()
	if notice == "" {
		return "", err
	}
	if first, err := h.session.ClaimNotice(notice); !first {
		return "", err
	}
	return notice, nil
}
