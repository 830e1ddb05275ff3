// Package session is retro's model of a session: its steps, their form as log
// lines, and the rules for when it deserves a retro. It does no I/O.
package session

import (
	"cmp"
	"strings"
	"time"

	"retro/internal/rawjson"
)

// A Kind says what a step is.
type Kind string

// The kinds of step.
const (
	Call       Kind = "call"
	Prompt     Kind = "prompt"  // typed by a person
	Context    Kind = "context" // an approved plan, a slash command or a ! command
	Reply      Kind = "reply"
	Compact    Kind = "compact"
	Unreadable Kind = "unreadable" // a torn line, which keeps its number
)

// An Outcome says how a call ended.
type Outcome string

// The outcomes of a call. The last four are the log's `why`.
const (
	Unknown     Outcome = ""
	Succeeded   Outcome = "ok"
	Failed      Outcome = "failed"      // it ran and failed
	Rejected    Outcome = "rejected"    // by the tool, before running
	Denied      Outcome = "denied"      // before it ran; Step.StoppedBy says by whom
	Interrupted Outcome = "interrupted" // by a person, at the dialog or while it ran
	Guarded     Outcome = "guarded"     // by retro
)

// IsFailure reports whether the call itself was at fault.
func (o Outcome) IsFailure() bool { return o == Failed || o == Rejected }

// IsRefusal reports whether anyone but retro stopped the call. Only those that
// are [Step.RefusedByPerson] count as refusals.
func (o Outcome) IsRefusal() bool { return o == Denied || o == Interrupted }

// Ran reports whether the call ran to its end, well or badly.
func (o Outcome) Ran() bool { return o == Succeeded || o == Failed }

// OK is the log's `ok`: nil when the outcome is unknown.
func (o Outcome) OK() *bool {
	if o == Unknown {
		return nil
	}
	return new(o == Succeeded)
}

// Why is the log's `why`: set for a call that never ran or never finished.
func (o Outcome) Why() string {
	if o.Ran() {
		return ""
	}
	return string(o)
}

// A Step is one line of a session's log. Make one with package capture, or
// with ParseLine.
type Step struct {
	N     int // position in the log, from 1; not stored
	Time  time.Time
	Kind  Kind
	Text  string // of every kind but Call
	ID    string // a call's id; for other kinds, that of the transcript record
	Agent string // the subagent's type
	// Unattended is set on a message that came through a program, which may or
	// may not have had a person behind it.
	Unattended bool

	// The call as its host gave it, which is kept as evidence.
	Host      string
	AgentID   string // tells parallel subagents of one type apart
	Tool      string
	Input     rawjson.Value // always an object
	Clipped   []string      // the keys of Input whose values were clipped
	Dropped   bool          // Input lost whole keys
	Outcome   Outcome
	StoppedBy Stopper // for a line that has none, the Dialect goes by Out
	Err       string  // the start of the error
	Out       string  // the output or the whole error
	Said      string  // what the agent wrote just before; only transcripts have it
	Dir       string  // the folder that the agent's shell stood in, if below the one where the session started
	Usage

	// What the host's Dialect makes of that. It is not stored.
	Action
	Complaint Complaint

	// What retro noted of the call.
	Cause     string   // why it failed, if Out was cut too short to show that
	Former    []string // with Cause: the signatures that earlier releases gave to it
	Lesson    string   // whose advice followed the call, or whose guard stopped it
	RanTests  bool
	Committed bool

	Acts []Act // of rules, at a call or at the reply that ends a turn
}

// Message is the call's output, or the start of its error if no output was kept.
func (s Step) Message() string { return cmp.Or(s.Out, s.Err) }

// RefusedByPerson reports whether the person themselves denied or interrupted the call.
func (s Step) RefusedByPerson() bool { return s.Outcome.IsRefusal() && s.StoppedBy == ByPerson }

// uniqueID is the length from which an id is taken to be random.
const uniqueID = 20

// IsUniqueID reports whether an id names one step only. Some models number
// their calls from zero in every turn, as in "Edit:0".
func IsUniqueID(id string) bool { return len(id) >= uniqueID && !strings.Contains(id, ":") }

// ChangedFile reports whether the step is an edit or a write that went through.
func (s Step) ChangedFile() bool { return s.WritesFile() && s.Outcome == Succeeded }

// FormatTime writes a time as every file in the data folder has it.
func FormatTime(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// ParseTime reads an RFC 3339 time. Anything else gives the zero time.
func ParseTime(s string) time.Time {
	// Naming the zone spares loading the local one, which a hook would feel.
	t, _ := time.ParseInLocation(time.RFC3339, s, time.UTC)
	return t.UTC()
}
