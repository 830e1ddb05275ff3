package store

import (
	"errors"
	"os"
	"strconv"
	"strings"

	"retro/internal/rawjson"
	"retro/internal/session"
)

// worthSaving is how many bytes must have been read before saving a cursor
// costs less than reading them again.
const worthSaving = 8 << 10

// A Cursor is how far a session has been judged. It is a cache: without it,
// the log and the processed ledger are read from their starts.
type Cursor struct {
	Stretch session.Stretch
	Queued  bool // the stretch has its worthy line

	id        ID
	log       int64 // bytes of the log that Stretch has seen
	processed int64 // bytes of the processed ledger that Stretch.After reflects
	read      int   // bytes read since it was saved
	wasQueued bool
	midLine   bool
}

func (s Store) cursorPath(id ID) string { return s.path("cache", "tally-"+string(id)+".json") }

// Cursor returns the session's tally since its last retro, brought up to date.
// Once the stretch is Queued its log is no longer read.
func (s Store) Cursor(id ID) (*Cursor, error) {
	c := &Cursor{id: id}
	saved := rawjson.Value(readSmall(s.cursorPath(id)))
	if stretch, ok := session.ResumeStretch(saved.Get("stretch")); ok {
		c.Stretch, c.log, c.processed = stretch, int64(max(saved.Get("log").Int(), 0)), int64(max(saved.Get("processed").Int(), 0))
		c.Queued = saved.Get("queued").IsTrue()
		c.wasQueued = c.Queued
	}
	err := s.advance(c)
	if errors.Is(err, errShrunk) {
		c = &Cursor{id: id, read: worthSaving}
		err = s.advance(c)
	}
	return c, err
}

func (s Store) advance(c *Cursor) error {
	text, err := readFrom(s.path(string(Processed)), c.processed)
	if err != nil {
		return err
	}
	c.processed += int64(strings.LastIndexByte(text, '\n') + 1)
	c.read += len(text)
	for _, e := range entriesOf(text, c.id) {
		if e.Upto >= c.Stretch.After {
			c.Stretch, c.log, c.Queued = session.Stretch{After: e.Upto}, 0, false
		}
	}
	if c.Queued || c.Stretch.After == NoUpto {
		return nil
	}
	if c.log == 0 && c.Stretch.After == 0 {
		if c.Stretch.After, err = s.StepsBeforeOldRetro(c.id); err != nil {
			return err
		}
		// History is a baseline: a session that is resumed earns its retro anew.
		c.Stretch.After = max(c.Stretch.After, s.Info(c.id).Imported)
	}
	if text, err = readFrom(s.logPath(c.id), c.log); err != nil {
		return err
	}
	for line := range strings.Lines(text) {
		c.Stretch.Add(session.ParseLine(line, s.dialects))
		c.midLine = !strings.HasSuffix(line, "\n")
	}
	c.log += int64(len(text))
	c.read += len(text)
	return nil
}

// SaveCursor keeps the cursor for the next Cursor, if that is worth a write.
func (s Store) SaveCursor(c *Cursor) error {
	if c.midLine || c.read < worthSaving && c.Queued == c.wasQueued {
		return nil
	}
	if c.Queued {
		c.Stretch.Tally = session.Tally{} // no longer needed, and its files can be many
	}
	var o rawjson.Object
	o.Int("log", int(c.log)).Int("processed", int(c.processed)).Flag("queued", c.Queued).Raw("stretch", c.Stretch.Save())
	// Renaming over a file makes ext4 write it out at once, and a cursor that is missing or cut off only costs time.
	_ = os.Remove(s.cursorPath(c.id))
	_, err := create(s.cursorPath(c.id), string(o.Value()))
	return err
}

// WaitingCount returns what count says of the project, calling it only when a
// ledger has changed since the last time, or both are short.
func (s Store) WaitingCount(project string, count func() (int, error)) (int, error) {
	worthy, processed := size(s.path(string(Worthy))), size(s.path(string(Processed)))
	if worthy == 0 {
		return 0, nil
	}
	if worthy+processed < worthSaving {
		return count()
	}
	path := s.path("cache", "waiting-"+key(project)+".txt")
	sizes := strconv.FormatInt(worthy, 10) + " " + strconv.FormatInt(processed, 10) + " "
	if saved, current := strings.CutPrefix(readSmall(path), sizes); current {
		if n, err := strconv.Atoi(saved); err == nil {
			return n, nil
		}
	}
	n, err := count()
	if err == nil {
		_ = replace(path, sizes+strconv.Itoa(n)) // only a cache
	}
	return n, err
}
