package store

import (
	"math"
	"strings"
	"time"

	"retro/internal/rawjson"
	"retro/internal/session"
)

// A Ledger is a shared log with one Entry a line.
type Ledger struct {
	store Store
	path  string
}

// Worthy is the ledger of sessions that deserve a retro.
func (s Store) Worthy() Ledger { return Ledger{s, s.path("retro-worthy.jsonl")} }

// Processed is the ledger of sessions that a retro has covered.
func (s Store) Processed() Ledger { return Ledger{s, s.path("retro-processed.jsonl")} }

// Analysed is the ledger of what analysts were given, and have done.
func (s Store) Analysed() Ledger { return Ledger{s, s.path("retro-analysed.jsonl")} }

// Offsets is a place in Worthy and one in Processed. The zero value is their starts.
type Offsets struct {
	Worthy    int64 `json:"worthy"`
	Processed int64 `json:"processed"`
}

// LedgerEnds returns where the next lines will go. A processed line that covers
// a worthy line from there on is also from there on.
func (s Store) LedgerEnds() Offsets {
	processed := s.Processed().Size() // first, or such a pair could be written in between
	return Offsets{Worthy: s.Worthy().Size(), Processed: processed}
}

// The events in Analysed.
const (
	Handed   = "handed"   // an analyst was given the session's view
	Recorded = "recorded" // and gave its result
)

// NoUpto is the Upto of a line that has none, as session-retro's do not. In
// Processed it covers every step.
const NoUpto = math.MaxInt32

// An Entry is a line of a ledger.
type Entry struct {
	Time    time.Time
	ID      ID
	Project string // empty for session-retro's sessions
	Upto    int    // the last step seen or covered
	Reasons string // only in Worthy
	Event   string // only in Analysed
	Skipped bool   // only in Processed: the person passed on the interview
	Expired bool   // only in Processed: no retro came before retention removed the log
}

func (e Entry) line() string {
	var o rawjson.Object
	o.Text("ts", session.FormatTime(e.Time)).Text("sid", string(e.ID)).Optional("event", e.Event).Optional("reasons", e.Reasons).Optional("project", e.Project)
	if e.Upto != NoUpto {
		o.Int("upto", e.Upto)
	}
	return string(o.Flag("skipped", e.Skipped).Flag("expired", e.Expired).Value())
}

func parseEntry(line string) (e Entry, ok bool) {
	e.Upto = NoUpto
	_, err := rawjson.Fields(line, func(key string, v rawjson.Value) {
		switch key {
		case "ts":
			e.Time = session.ParseTime(v.Text())
		case "sid":
			e.ID, _ = ParseID(v.Text())
		case "project":
			e.Project = v.Text()
		case "reasons":
			e.Reasons = v.Text()
		case "event":
			e.Event = v.Text()
		case "skipped":
			e.Skipped = v.IsTrue()
		case "expired":
			e.Expired = v.IsTrue()
		case "upto":
			if v != "null" {
				e.Upto = v.Int()
			}
		}
	})
	return e, err == nil && e.ID != ""
}

// Append adds entries, all in one write, but for those of forgotten sessions.
func (l Ledger) Append(entries ...Entry) error {
	lines := make([]string, 0, len(entries))
	for _, e := range entries {
		if !l.store.Session(e.ID).IsForgotten() {
			e.Project = l.store.nameOf(e.Project)
			lines = append(lines, e.line())
		}
	}
	return l.store.appendLines(l.path, lines...)
}

// Size is the ledger's length in bytes, which changes with every line.
func (l Ledger) Size() int64 { return size(l.path) }

// Entries returns the readable lines, oldest first.
func (l Ledger) Entries() ([]Entry, error) { return l.EntriesFrom(0) }

// EntriesFrom is Entries from a byte offset on. The error can be [ErrShrunk].
func (l Ledger) EntriesFrom(offset int64) ([]Entry, error) {
	text, err := readFrom(l.path, offset)
	entries := make([]Entry, 0, strings.Count(text, "\n"))
	rootOf := l.store.translator()
	for line := range strings.Lines(text) {
		if e, ok := parseEntry(line); ok {
			e.Project = rootOf(e.Project)
			entries = append(entries, e)
		}
	}
	return entries, err
}

// EntriesOf returns one session's lines from a byte offset on, without parsing
// the others, and the offset to go on from. The error can be [ErrShrunk].
func (l Ledger) EntriesOf(id ID, offset int64) (entries []Entry, next int64, err error) {
	text, err := readFrom(l.path, offset)
	next = offset + int64(strings.LastIndexByte(text, '\n')+1)
	for {
		at := strings.Index(text, string(id)+`"`)
		if at < 0 {
			return entries, next, err
		}
		line, rest, _ := strings.Cut(text[strings.LastIndexByte(text[:at], '\n')+1:], "\n")
		if e, ok := parseEntry(line); ok && e.ID == id {
			e.Project = l.store.rootOf(e.Project)
			entries = append(entries, e)
		}
		text = rest
	}
}
