package store

import (
	"slices"
	"strconv"
	"strings"

	"retro/internal/rawjson"
	"retro/internal/session"
)

// A Cursor is how far a session has been judged. It is a cache: without it,
// the log and the processed ledger are read from their starts.
type Cursor struct {
	Unreviewed session.Unreviewed
	Queued     bool  // that work has its worthy line
	Log        int64 // bytes of the log that Unreviewed has seen
	Processed  int64 // bytes of the processed ledger that Unreviewed.After reflects
}

func (s Session) cursorPath() string { return s.store.path("cache", "tally-"+string(s.ID)+".json") }

// numbers lists the cursor's counts in the order in which they are saved.
func (c *Cursor) numbers() [9]*int {
	u, t := &c.Unreviewed, &c.Unreviewed.Tally
	return [...]*int{&u.After, &u.Steps, &t.Prompts, &t.Calls, &t.Edits, &t.Writes, &t.ShellCalls, &t.Failures, &t.Refusals}
}

// Cursor returns what SaveCursor kept, or else the zero Cursor.
func (s Session) Cursor() (c Cursor) {
	saved := rawjson.Value(readHint(s.cursorPath()))
	numbers, values := c.numbers(), slices.Collect(saved.Get("numbers").Items())
	if len(values) != len(numbers) || !strings.HasSuffix(string(saved), "}") {
		return Cursor{}
	}
	for i, v := range values {
		*numbers[i] = v.Int()
	}
	c.Log, c.Processed, c.Queued = int64(max(saved.Get("log").Int(), 0)), int64(max(saved.Get("processed").Int(), 0)), saved.Get("queued").IsTrue()
	tally := &c.Unreviewed.Tally
	tally.Files, tally.RanTests, tally.Committed = saved.Get("files").Texts(), saved.Get("tests").IsTrue(), saved.Get("commit").IsTrue()
	tally.First, tally.Last = session.ParseTime(saved.Get("first").Text()), session.ParseTime(saved.Get("last").Text())
	c.Unreviewed.Filter = session.WorkFilter{LastCall: session.ParseTime(saved.Get("retro").Text()), Marked: saved.Get("marked").IsTrue()}
	return c
}

// SaveCursor keeps the cursor for the next Cursor.
func (s Session) SaveCursor(c Cursor) error {
	var numbers []string
	for _, n := range c.numbers() {
		numbers = append(numbers, strconv.Itoa(*n))
	}
	tally, filter := c.Unreviewed.Tally, c.Unreviewed.Filter
	var o rawjson.Object
	o.Int("log", int(c.Log)).Int("processed", int(c.Processed)).Flag("queued", c.Queued)
	o.Texts("files", tally.Files).Flag("tests", tally.RanTests).Flag("commit", tally.Committed)
	o.Text("first", session.FormatTime(tally.First)).Text("last", session.FormatTime(tally.Last))
	o.Text("retro", session.FormatTime(filter.LastCall)).Flag("marked", filter.Marked)
	o.Raw("numbers", rawjson.Value("["+strings.Join(numbers, ",")+"]"))
	// Renaming over a file makes ext4 write it out at once, and a cursor that is missing or cut off only costs time.
	if err := s.store.discard(s.cursorPath()); err != nil {
		return err
	}
	_, err := s.store.create(s.cursorPath(), string(o.Value()))
	return err
}

func (s Session) viewedPath() string { return s.store.path("cache", "viewed-"+string(s.ID)+".txt") }

// Viewed returns what MarkViewed last kept, or 0.
func (s Session) Viewed() int {
	n, _ := strconv.Atoi(readHint(s.viewedPath())) // without it the session only stays due
	return n
}

// MarkViewed notes how far the session was last shown to a reader.
func (s Session) MarkViewed(upto int) error {
	return s.store.replace(s.viewedPath(), strconv.Itoa(upto))
}
