// Package host is the seam between retro and the coding agents that it runs in.
// It has the events, replies and small interfaces that all hosts share, and no
// host's names. Each host has an adapter in a package below this one.
package host

import (
	"retro/internal/rawjson"
	"retro/internal/rule"
	"retro/internal/session"
)

// MaxRecord is the most bytes in a hook payload, or in one record of a stored session.
const MaxRecord = 64 << 20

// Env looks up a variable in the environment that the host gave a process,
// returning "" for one that is not set. os.Getenv is an Env.
type Env func(key string) string

// Hooks is the part of an adapter that retro-hook links. It runs at every
// tool call, so it starts no process and does no work at start-up.
type Hooks interface {
	session.Dialect
	Folders
	// Decode reads a hook's payload. The events are all of one session, and
	// there may be none. Their calls and messages have no time yet.
	Decode(payload string) ([]Event, error)
	// Encode returns the answer to the payload that ended in the event, or "".
	Encode(Event, Reply) string
}

// An Exporter is Hooks that can set up the shell of a session's later calls,
// while it handles SessionStarted. It reports false if this session gives it no way to.
type Exporter interface {
	Export(rule.Shell) (bool, error)
}

// A Rewriter is Hooks whose host can run another command in a shell call's place.
type Rewriter interface {
	// Rewrite returns the Reply.Input with which a CallStarting runs command. It
	// reports false if that might let through what the person has told the host to
	// deny or to ask about.
	Rewrite(e Event, command string) (rawjson.Value, bool)
}

// A Corrector is a Rewriter whose refusals the agent should hear: the call is
// denied with the corrected command, which the host then judges as the agent's own.
type Corrector interface {
	Rewriter
	CorrectsByDenial()
}

// A Preparer is Hooks whose host has no way to export, but can set up the shell of one call.
type Preparer interface {
	// Prepare returns the Reply.Input with which a CallStarting runs command after the
	// set-up. It reports false if the call needs none, or for the reason that Rewrite does.
	Prepare(e Event, command string, setUp rule.Shell) (rawjson.Value, bool)
}

// An Asker is Hooks whose server asks for approval during the call, so that the hook has nothing to show.
type Asker interface{ AsksDuringCall() }

// A Closer is Hooks whose host reports the end of only some calls, and lets
// calls outlive their turn. It alone says how the others ended.
type Closer interface {
	// Close returns those of the open calls that are over by the event, with their outcomes.
	Close(e Event, open []OpenCall) []session.RawCall
}

// An OpenCall is a call that was announced in a turn, and has reported no end.
type OpenCall struct {
	session.Step
	Turn string
}

// An Overhearer is Hooks whose host keeps what a person types with a yes only
// in the session's transcript.
type Overhearer interface {
	// TypedSince returns such words from a byte offset on, and the offset to go on from.
	TypedSince(transcript string, offset int64) (typed []string, next int64, err error)
}

// A Kind says what has happened.
type Kind int

// The kinds of Event.
const (
	Ignored        Kind = iota // of no use, but it shows that the session exists
	SessionStarted             // or resumed, or went on after a compaction
	Messaged                   // a message was put to the agent
	CallStarting               // a reply can still stop or change the call
	CallAsking                 // the person is asked to allow a call
	CallBlocked                // by Call.StoppedBy; a CallClosed follows, with the reason
	CallEnded
	CallDetached // the call goes on in the background, as Task
	TaskEnded    // of its Call, only Dialect, Outcome and Output are set
	// CallClosed is a call that is over, and whose end may or may not have been
	// reported already. It is how a call shows that never ran. If it has no
	// Input, it is the announced call with its ID, or else the oldest of its Tool.
	CallClosed
	SubagentEnded
	TurnEnded
	Compacting
	SessionEnded
	VersionAsked // by retro's own self-check
)

// An Event is something that happened in a session.
type Event struct {
	Kind Kind
	Name string // the host's own name for it

	Session    string
	Dir        string // where the session started
	Cwd        string // where the agent's shell stands now
	Transcript string // where the host stores it
	Attended   bool   // a person is at it
	Turn       string // the prompt being served; one typed during a turn shares that turn's
	Agent      string // the subagent's type; empty for the main agent
	AgentID    string

	Resumed   bool // of SessionStarted
	Forked    bool // of SessionStarted: it is a new session that begins as a copy of another
	Compacted bool // of SessionStarted: it only goes on after a compaction
	Continued bool // of TurnEnded and SubagentEnded: the turn only went on because a hook asked

	// Message is the prompt of Messaged, the last reply of TurnEnded, or what set
	// off Compacting. It has no Kind if there is none, or only the host spoke.
	Message session.RawText
	Call    session.RawCall
	// Unsure is set on a CallClosed whose result does not say how it ended. Its
	// outcome then holds only if no end was reported.
	Unsure bool
	// IDRepeats is set if an earlier call of the session may have had the same id.
	IDRepeats bool
	// CaughtUp is set on a CallStarting if the agent has read all that it was told before.
	CaughtUp bool
	Task     string   // the host's id for work in the background
	Typed    []string // of CallEnded: the person's own words, in answer to the call
	// Scheduled is the prompts that the host will put to the agent by itself: all
	// of them at TurnEnded, and some at SessionStarted and CallEnded. They come as Messaged.
	Scheduled []string
}

// A Decision is a verdict on a CallStarting.
type Decision int

// The decisions.
const (
	Undecided Decision = iota // the host's own rules decide
	Allow
	Deny
)

// A Reply is what a hook says back. The zero Reply says nothing.
type Reply struct {
	Message  string // for the person
	Context  string // for the agent; at TurnEnded and SubagentEnded, it continues the turn
	Decision Decision
	Reason   string        // for the agent, with Deny
	Input    rawjson.Value // replaces the call's arguments
}
