package store

import (
	"strconv"
	"strings"

	"retro/internal/clip"
)

// What a running session waits for is noted beside its calls, and goes with them.

func (s Session) scheduledPath() string { return s.runningPath("scheduled prompts") }
func (s Session) askedPath() string     { return s.runningPath("asked at") }

// promptKey stands for a prompt without holding its text. Hosts shorten long
// prompts when they list them, so only the start counts.
func promptKey(prompt string) string { return key(clip.Start(strings.TrimSpace(prompt), 200)) + ";" }

// SetScheduled notes all the prompts that the host will send by itself.
func (s Session) SetScheduled(prompts []string) error {
	if len(prompts) == 0 {
		return s.store.discard(s.scheduledPath())
	}
	return s.saveScheduled("", prompts)
}

// AddScheduled notes more such prompts.
func (s Session) AddScheduled(prompts []string) error {
	if len(prompts) == 0 {
		return nil
	}
	return s.saveScheduled(readHint(s.scheduledPath()), prompts)
}

func (s Session) saveScheduled(known string, prompts []string) error {
	keys := []string{known}
	for _, prompt := range prompts {
		keys = append(keys, promptKey(prompt))
	}
	return s.store.replace(s.scheduledPath(), strings.Join(keys, ""))
}

// IsScheduled reports whether a prompt is one of them.
func (s Session) IsScheduled(prompt string) bool {
	scheduled := readHint(s.scheduledPath())
	return scheduled != "" && strings.Contains(scheduled, promptKey(prompt))
}

// MarkAsked notes that the person's answer to a dialog may follow an offset in
// the transcript. An earlier mark stays.
func (s Session) MarkAsked(offset int64) error {
	_, err := s.store.create(s.askedPath(), strconv.FormatInt(offset, 10))
	return err
}

// TakeAsked removes that mark, and returns its offset if there was one.
func (s Session) TakeAsked() (offset int64, asked bool, err error) {
	text := readHint(s.askedPath())
	if text == "" {
		return 0, false, nil
	}
	asked, err = s.store.remove(s.askedPath())
	if err != nil {
		return 0, false, err
	}
	offset, err = strconv.ParseInt(text, 10, 64)
	return offset, asked && err == nil, err
}
