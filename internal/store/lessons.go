package store

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"retro/internal/atomicfile"
)

// A LessonFile is one of the files that this machine keeps about a project's lessons.
type LessonFile string

// The files. The server makes all but the first, from it, the lessons and the logs.
const (
	Approvals LessonFile = "approvals.json"
	Advice    LessonFile = "advice.jsonl"
	Guards    LessonFile = "guards.txt"
	Worst     LessonFile = "worst.txt" // for the nudge
	Deck      LessonFile = "dialog.jsonl"
)

// LessonPath is where a LessonFile is.
func (s Store) LessonPath(project string, file LessonFile) string {
	return s.path("lessons", key(project), string(file))
}

// LessonText returns a LessonFile's text. A missing one is empty.
func (s Store) LessonText(project string, file LessonFile) (string, error) {
	return readFrom(s.LessonPath(project, file), 0)
}

// LessonLines returns those lines of a LessonFile that contain text. It reads
// through one small buffer, so a hook pays little for the rest.
func (s Store) LessonLines(project string, file LessonFile, text string) (string, error) {
	f, err := os.Open(s.LessonPath(project, file))
	if err != nil {
		return "", unlessMissing(err)
	}
	defer f.Close()
	var found []byte
	lines, wanted := bufio.NewScanner(f), []byte(text)
	lines.Buffer(make([]byte, 16<<10), 8<<20)
	for lines.Scan() {
		if bytes.Contains(lines.Bytes(), wanted) {
			found = append(append(found, lines.Bytes()...), '\n')
		}
	}
	return string(found), lines.Err()
}

// SetLessonText replaces a LessonFile's text, if that differs.
func (s Store) SetLessonText(project string, file LessonFile, text string) error {
	path := s.LessonPath(project, file)
	if old, err := readFrom(path, 0); err == nil && old == text {
		return nil
	}
	if text == "" {
		return os.Remove(path)
	}
	return inFolder(path, func() error { return atomicfile.Write(path, []byte(text), fileMode) })
}

// LockLessons takes the lock that a server holds while it works on lessons.
func (s Store) LockLessons(wait time.Duration) (unlock func(), err error) {
	return s.lock("lessons.lock", wait)
}

func (s Store) advisedDir(id ID) string { return s.path("advised", string(id)) }

// ClaimAdvice reports true the first time that it is called for a lesson and
// one of a session's agents, and again after ForgetAdvice.
func (s Store) ClaimAdvice(id ID, agent, lesson string) (bool, error) {
	return create(filepath.Join(s.advisedDir(id), key(agent)+"."+key(lesson)), "")
}

// ClaimGuard reports true the first time that it is called for a lesson in a session.
func (s Store) ClaimGuard(id ID, lesson string) (bool, error) {
	return create(filepath.Join(s.advisedDir(id), "guard-"+key(lesson)), "")
}

// ForgetAdvice lets every lesson speak to an agent again.
func (s Store) ForgetAdvice(id ID, agent string) error {
	files, err := names(s.advisedDir(id))
	for _, name := range files {
		if strings.HasPrefix(name, key(agent)+".") {
			err = errors.Join(err, unlessMissing(os.Remove(filepath.Join(s.advisedDir(id), name))))
		}
	}
	return err
}

func (s Store) unanalysedPath(project string) string {
	return s.path("lessons", key(project), "unanalysed.flag")
}

// FlagUnanalysed notes that the project has had work since its last analysis.
func (s Store) FlagUnanalysed(project string) error {
	_, err := create(s.unanalysedPath(project), "")
	return err
}

// ClearUnanalysed takes that note away, and reports whether it was there.
func (s Store) ClearUnanalysed(project string) bool {
	return os.Remove(s.unanalysedPath(project)) == nil
}
