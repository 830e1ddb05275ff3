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
	// Stopper says who stopped a call, going only by the words that came with that.
	Stopper(message string) Stopper
}

// A TaskSaver is a Dialect whose agent can look at the output of a call in the
// background: with a Background call, or in the file where the host saves it.
type TaskSaver interface {
	IsTaskOutput(path string) bool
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

// A Stopper is who or what stopped a call.
type Stopper string

// The stoppers.
const (
	ByPerson  Stopper = "person"
	ByRule    Stopper = "rule" // a permission rule, or a check of the host's own
	ByHook    Stopper = "hook"
	ByMode    Stopper = "mode"    // such as one in which the agent may only plan
	BySandbox Stopper = "sandbox" // the call ran, and failed on its limits
)

// stopperOf goes by a call's output, where the host has not said who stopped it.
func stopperOf(d Dialect, outcome Outcome, output string) Stopper {
	switch {
	case outcome == Interrupted:
		return ByPerson
	case outcome == Denied:
		return d.Stopper(output)
	case outcome == Failed && d.Stopper(output) == BySandbox:
		return BySandbox
	}
	return ""
}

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
	if s.StoppedBy == "" {
		s.StoppedBy = stopperOf(d, s.Outcome, s.Message())
	}
	if s.Outcome == Rejected || s.Outcome == Failed && s.Op != Shell {
		s.Complaint = d.Complaint(s.Message())
	}
}
