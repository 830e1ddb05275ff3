package history

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"retro/internal/host"
)

// stored is a session in the archive of one of the hosts.
type stored struct {
	host.Stored
	host host.Host
}

func (s stored) read(depth host.Depth) host.Transcript { return s.host.Read(s.Stored, depth) }

// mayHold is false only if the session's files are known to fail a test.
func (s stored) mayHold(test func(io.Reader) bool) bool {
	glancer, ok := s.host.(host.Glancer)
	return !ok || glancer.Holds(s.Stored, test)
}

// ended is when the session was last active.
func (s stored) ended() time.Time {
	if glancer, ok := s.host.(host.Glancer); ok {
		return glancer.Ended(s.Stored)
	}
	return s.Modified
}

// file is the session's first file, which in a database it shares with others.
func (s stored) file() string {
	if len(s.Files) == 0 {
		return ""
	}
	return s.Files[0]
}

// archived is what the hosts' archives hold.
type archived struct {
	dirs     []string
	sessions []stored // oldest first
	skipped  []skip
}

type skip struct {
	host.Skip
	host host.Host
}

// archived lists every host's sessions: those under dir, or with an empty dir those in its own archive.
func (h History) archived(dir string) (all archived) {
	for _, each := range h.Hosts {
		in := cmp.Or(dir, each.ArchiveDir(""))
		if in == "" {
			continue
		}
		if !slices.Contains(all.dirs, in) {
			all.dirs = append(all.dirs, in)
		}
		sessions, skipped := each.List(in)
		for _, s := range sessions {
			all.sessions = append(all.sessions, stored{s, each})
		}
		for _, s := range skipped {
			all.skipped = append(all.skipped, skip{s, each})
		}
	}
	if dir != "" {
		all.skipUnread(dir, all.giveEachFileOneReader(), h.Hosts[0])
	}
	slices.SortStableFunc(all.sessions, func(a, b stored) int { return a.Began.Compare(b.Began) })
	return all
}

// giveEachFileOneReader drops what a host made of another's files. A file is the
// first host's that found in it where a session started, or else the first's to list or to skip it.
// It returns each file's host.
func (all *archived) giveEachFileOneReader() (readers map[string]string) {
	readers = map[string]string{}
	claim := func(by host.Host, files ...string) {
		for _, file := range files {
			readers[file] = cmp.Or(readers[file], by.HostID())
		}
	}
	for _, s := range all.sessions {
		if s.Dir != "" {
			claim(s.host, s.Files...)
		}
	}
	for _, s := range all.sessions {
		claim(s.host, s.Files...)
	}
	for _, s := range all.skipped {
		claim(s.host, s.File)
	}
	all.sessions = slices.DeleteFunc(all.sessions, func(s stored) bool { return len(s.Files) > 0 && readers[s.file()] != s.host.HostID() })
	all.skipped = slices.DeleteFunc(all.skipped, func(s skip) bool { return readers[s.File] != s.host.HostID() })
	return readers
}

// skipUnread names the files under dir that look like transcripts, and that no host took for its own.
func (all *archived) skipUnread(dir string, readers map[string]string, first host.Host) {
	errUnknown := errors.New("not a transcript of a host that retro knows, or an older copy of one")
	// The hosts have reported any folder that cannot be read.
	names, _ := doublestar.Glob(os.DirFS(dir), "**/*.jsonl", doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	for _, name := range names {
		if path := filepath.Join(dir, name); readers[path] == "" {
			all.skipped = append(all.skipped, skip{host.SkipFile(path, errUnknown), first})
		}
	}
}

// projectDir is where a host stores the sessions of the project at root and of no other, or "".
func projectDir(archive host.Archive, root string) string {
	if dir := archive.ArchiveDir(root); dir != archive.ArchiveDir("") {
		return dir
	}
	return ""
}

// ProjectDirs returns the hosts' folders that hold the sessions of the project at root and of no other.
func (h History) ProjectDirs(root string) (dirs []string) {
	for _, each := range h.Hosts {
		if dir := projectDir(each, root); dir != "" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// hostOf returns the host with an id, or nil if this release does not know it.
func (h History) hostOf(id string) host.Host {
	for _, each := range h.Hosts {
		if id == "" || id == each.HostID() {
			return each
		}
	}
	return nil
}
