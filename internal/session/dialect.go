package session

import "retro/internal/rawjson"

// A Dialect reads one host's names and wording. A log keeps those as evidence,
// so each call is interpreted when it is made and again when it is read.
// Its methods are pure, and take any input without failing.
type Dialect interface {
	// HostID is the name that log lines carry, such as "claude".
	HostID() string
	// Action says what a call does.
	Action(tool string, input rawjson.Value) Action
	// Complaint says why the host's own tool failed, if the message is one that it knows.
	Complaint(message string) Complaint
	// Stopper says who refused a call, given the words that came with the refusal.
	Stopper(message string) Stopper
}

// A Complaint is an error of a host's own tool, in neutral terms.
type Complaint struct {
	Kind ComplaintKind
	// Line is the line of the message that gives the cause, if that is not the first.
	Line string
	// About is the word that a Forbidden call was refused for.
	About string
}

// A ComplaintKind is a reason for which the tools of any host fail.
type ComplaintKind int

// The kinds of Complaint.
const (
	NoComplaint   ComplaintKind = iota
	EditMissed                  // the text to replace is not in the file
	EditAmbiguous               // it is there more than once
	StaleRead                   // something else changed the file since it was read
	NoSuchFile                  // in words other than the system's
	Slip                        // any other routine mistake, such as editing a file before reading it
	Misuse                      // a skill, tool or agent that does not exist, or arguments of the wrong shape
	Forbidden                   // the host does not run such a command
)

// A Stopper is who or what refused a call.
type Stopper string

// The stoppers.
const (
	ByPerson Stopper = "person"
	ByRule   Stopper = "rule" // a permission rule or a hook
)

// Dialects are the hosts whose logs can be read. The first is that of lines
// which name no host, as those of format 1 do not.
type Dialects []Dialect

func (all Dialects) find(host string) Dialect {
	for _, d := range all {
		if host == "" || host == d.HostID() {
			return d
		}
	}
	return nil
}

// Interpret fills in the parts of a call that are not stored, from those that are.
func (s *Step) Interpret(d Dialect) {
	s.Host, s.Action = d.HostID(), d.Action(s.Tool, s.Input)
	switch {
	case s.Outcome.IsRefusal():
		s.StoppedBy = d.Stopper(s.Out)
	case s.Outcome == Rejected, s.Outcome == Failed && s.Op != Shell:
		s.Complaint = d.Complaint(s.Message())
	}
}
