package store

import (
	"errors"
	"time"
)

// HasFiles reports whether anything is kept about the project besides its sessions.
func (p Project) HasFiles() bool { return exists(p.stampsPath()) || exists(p.lessonsPath("")) }

// Erase removes the project's files, and its name from what is kept of other
// projects' sessions. Erase its own sessions before, and take it out of the
// Registry after. Hold the HistoryLock and the LessonsLock.
func (p Project) Erase(wait time.Duration) error {
	s := p.store.At(Place{})
	return errors.Join(
		p.leaveLedgers(),
		s.editBatches(wait, func(sessions []Entry) []Entry {
			for i, e := range sessions {
				if e.Project == p.Root {
					sessions[i].Project = s.homeOf(e.ID)
				}
			}
			return sessions
		}),
		p.leaveSessions(wait),
		s.discard(p.stampsPath()),
		s.removeIn(s.path(lessonsDir), func(name string) bool { return name == p.key }),
	)
}

// homeOf returns the root of a session's own project, or "" if it has no Info that says so.
func (s Store) homeOf(id ID) string {
	info, _ := s.At(Place{}).Session(id).Info()
	return info.Project
}

// leaveLedgers keeps what the project's retros and analysts did for the sessions that it only shared.
func (p Project) leaveLedgers() (err error) {
	s := p.store.At(Place{})
	// A worthy line needs a project, whose name may be too long to be written in place.
	worthy, err := s.Worthy().Entries()
	for _, e := range worthy {
		if home := s.homeOf(e.ID); e.Project == p.Root && home != "" {
			e.Project = home
			err = errors.Join(err, s.Worthy().Append(e))
		}
	}
	if err != nil {
		return err
	}
	for _, path := range [...]string{s.Worthy().path, s.Processed().path, s.Analysed().path, s.path(digestsFile)} {
		needsProject := path == s.Worthy().path || path == s.path(digestsFile)
		err = errors.Join(err, s.overwriteLines(path, func(line string) string {
			if _, name := ownerOfLine(line); name != p.name {
				return line
			}
			e, ok := parseEntry(line)
			if !ok || needsProject || s.homeOf(e.ID) == "" {
				return blankLine
			}
			e.Project = ""
			return e.line()
		}))
	}
	return err
}

// leaveSessions takes the project out of the Info of each session that only went on in it.
func (p Project) leaveSessions(wait time.Duration) error {
	files, err := names(p.store.dir)
	for _, name := range files {
		id, ok := idIn(name, "session-", ".json")
		if !ok {
			continue
		}
		other := p.store.Session(id)
		if info, readErr := other.StoredInfo(); readErr == nil && info.Ran.Name == p.name {
			_, updateErr := other.Update(wait, func(info *Info) error {
				info.Ran = Place{}
				return nil
			})
			err = errors.Join(err, updateErr)
		}
	}
	return err
}
