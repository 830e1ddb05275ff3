package retro

import (
	"context"
	"fmt"
	"time"

	"retro/internal/config"
	"retro/internal/host"
	"retro/internal/lesson"
	"retro/internal/memory"
	"retro/internal/selfcheck"
	"retro/internal/store"
	"retro/internal/version"
)

// Doctor checks the installation from outside, as the host would find it.
func (s *Service) Doctor(ctx context.Context) selfcheck.Status {
	return s.check(s.inspect(ctx, false), "")
}

// Status checks the running plugin, and the capture of the caller's session.
func (s *Service) Status(ctx context.Context, sessionID string) (selfcheck.Status, error) {
	id, err := s.caller(sessionID)
	if err != nil && sessionID != "" { // with none at all the hook is not running, which is for the check to say
		return selfcheck.Status{}, err
	}
	status := s.check(s.inspect(ctx, true), id)
	if s.selfCheckIsDue(heartbeat(s.settings())) {
		s.NoteFault("self-check", s.store.SaveSelfCheck(status.Markdown()))
	}
	return status, nil
}

// Beat keeps selfcheck.md fresh while a session works, until ctx ends. It looks
// only at the times of files, so it costs the hooks nothing.
func (s *Service) Beat(ctx context.Context) {
	var setup *host.Setup
	for {
		subject := s.subject()
		beat := heartbeat(subject.Settings)
		active := s.store.Active()
		if files := s.host.Latest(s.root, s.workDir); len(files) > 0 && files[0].Modified.After(active) {
			active = files[0].Modified // the sign of work that survives broken hooks
		}
		if active.After(s.store.SelfChecked()) && s.selfCheckIsDue(beat) && subject.Settings.Enabled {
			if setup == nil {
				setup = new(s.inspect(context.WithoutCancel(ctx), true))
			}
			s.NoteFault("self-check", s.store.SaveSelfCheck(s.check(*setup, "").Markdown()))
		}
		const shortest, longest = 50 * time.Millisecond, 15 * time.Second
		wait := min(max(beat, shortest), longest)
		if beat == 0 {
			wait = longest
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

func (s *Service) inspect(ctx context.Context, isServer bool) host.Setup {
	if inspector, ok := s.host.(host.Inspector); ok {
		return inspector.Inspect(ctx, s.root, s.workDir, isServer)
	}
	return host.Setup{Versions: host.Versions{Server: version.Version}}
}

func heartbeat(settings config.Settings) time.Duration {
	return time.Duration(settings.HeartbeatMS) * time.Millisecond
}

func (s *Service) selfCheckIsDue(beat time.Duration) bool {
	return beat > 0 && s.now().Sub(s.store.SelfChecked()).Abs() >= beat
}

func (s *Service) subject() selfcheck.Subject {
	return selfcheck.Subject{Host: s.host, Store: s.store, Root: s.root, WorkDir: s.workDir, Settings: s.settings()}
}

// captureWarning says if the hooks are missing the caller's calls.
func (s *Service) captureWarning(current store.ID) string {
	subject := s.subject()
	subject.Session = current
	if warning := subject.Capture().Warning(); warning != "" {
		return warning + " So this retro sees only part of the work. The user can run retro-mcp doctor in a terminal."
	}
	return ""
}

// check reports what it cannot read and goes on, since it is most wanted when things are broken.
func (s *Service) check(setup host.Setup, current store.ID) selfcheck.Status {
	subject := s.subject()
	subject.Setup, subject.Session = setup, current
	var err error
	if subject.Memory, subject.HostFaults, err = s.MemoryListing(); err != nil {
		subject.BadFiles = append(subject.BadFiles, "The memory folder cannot be read: "+err.Error())
	}
	digests, _ := s.History().Digests(s.root) // the data folder has a check of its own
	for i := range digests {
		if d := &digests[i]; d.LastWork > d.Imported && d.Ended.After(subject.LastStep) {
			subject.LastStep = d.Ended
		}
	}
	b := s.readBook(subject.Settings, digests)
	subject.Waiting, subject.BadFiles = s.waiting(b), append(subject.BadFiles, b.problems...)
	return selfcheck.Check(subject, s.now())
}

// MemoryListing describes the memory folder, and names the host's settings for it that have no effect.
func (s *Service) MemoryListing() (listing memory.Listing, faults []string, err error) {
	folder, faults, err := s.memoryFolder()
	if err == nil {
		listing, err = folder.List()
	}
	return listing, faults, err
}

func (s *Service) waiting(b *book) selfcheck.Waiting {
	w := selfcheck.Waiting{SetAside: []selfcheck.SetAside{}, OpenLessons: len(b.Ranked(lesson.Status.IsOpen)), Unapproved: len(b.toDo().Unapproved)}
	if logs, _ := s.store.Logs(); len(logs) > 0 { // opening the queue would make the folder
		if q, err := s.queue(""); err == nil {
			w.Retro, _ = q.Count(s.root)
		}
	}
	done, _ := s.analysed()
	for i := range b.Past.Digests {
		d := &b.Past.Digests[i]
		switch p := done[d.ID]; {
		case !p.isDue(d):
		case !p.isSetAside(d):
			w.Analysis++
		case len(w.SetAside) < 20:
			why := fmt.Sprintf("%d analysts were given it, and none recorded a result; it is offered again if it grows", p.tries)
			w.SetAside = append(w.SetAside, selfcheck.SetAside{Session: string(d.ID), Why: why})
		}
	}
	return w
}
